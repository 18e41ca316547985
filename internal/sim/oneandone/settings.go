package oneandone

import (
	"net/http"
	"slices"
	"unicode/utf8"

	"k8s.io/utils/ptr"
)

// settings are partial: null and absent both leave a field as it is.
type settings struct {
	Name                  *string `json:"name"`
	Description           *string `json:"description"`
	Method                *string `json:"method"`
	HealthCheckTest       *string `json:"health_check_test"`
	HealthCheckInterval   *int    `json:"health_check_interval"`
	HealthCheckPath       *string `json:"health_check_path"`
	HealthCheckParse      *string `json:"health_check_parse"`
	HealthCheckParser     *string `json:"health_check_parser"`
	HealthCheckPathParser *string `json:"health_check_path_parser"`
	Persistence           *bool   `json:"persistence"`
	PersistenceTime       *int    `json:"persistence_time"`
}

func (s *Simulator) updateSettings(r *http.Request, b *Balancer) error {
	body, err := decode[settings](r)
	if err != nil {
		return err
	}
	return s.apply(body, b)
}

func (s *Simulator) apply(in settings, b *Balancer) error {
	if outside(in.HealthCheckInterval, 5, 300) {
		return invalid("health_check_interval must be between 5 and 300")
	}
	if outside(in.PersistenceTime, 30, 1200) {
		return invalid("persistence_time must be between 30 and 1200")
	}
	parser := in.HealthCheckParse
	switch {
	case s.Switch(ParserAsPathParser):
		parser = in.HealthCheckPathParser
	case s.Switch(ParserAsParser):
		parser = in.HealthCheckParser
	}

	b.Name = ptr.Deref(in.Name, b.Name)
	b.Method = ptr.Deref(in.Method, b.Method)
	b.HealthCheckTest = ptr.Deref(in.HealthCheckTest, b.HealthCheckTest)
	b.HealthCheckInterval = ptr.Deref(in.HealthCheckInterval, b.HealthCheckInterval)
	b.Persistence = ptr.Deref(in.Persistence, b.Persistence)
	setText(&b.HealthCheckPath, in.HealthCheckPath)
	setText(&b.HealthCheckPathParser, parser)
	if ptr.Deref(in.Description, "") != "" || !s.Switch(KeepDescription) {
		setText(&b.Description, in.Description)
	}
	if in.PersistenceTime != nil {
		b.PersistenceTime = in.PersistenceTime
	}

	if s.Switch(ResetIdleDurations) {
		if !b.Persistence {
			b.PersistenceTime = nil
		}
		if b.HealthCheckTest == "NONE" {
			b.HealthCheckInterval = 0
		}
	}
	return nil
}

func setText(field **string, value *string) {
	switch {
	case value == nil:
	case *value == "":
		*field = nil
	default:
		*field = value
	}
}

func outside(value *int, lowest, highest int) bool {
	return value != nil && (*value < lowest || *value > highest)
}

func longer(text *string, limit int) bool {
	return text != nil && utf8.RuneCountInString(*text) > limit
}

// validate checks a balancer as a write would leave it.
func (s *Simulator) validate(b Balancer) error {
	sameName := func(other *balancer) bool { return other.Name == b.Name && other.ID != b.ID }
	switch {
	case b.Name == "" || longer(&b.Name, 128):
		return invalid("name must have 1 to 128 characters")
	case s.Switch(UniqueNames) && slices.ContainsFunc(s.balancers, sameName):
		return invalid("name is already in use")
	case longer(b.Description, 256):
		return invalid("description must have at most 256 characters")
	case longer(b.HealthCheckPath, 1000):
		return invalid("health_check_path must have at most 1000 characters")
	case longer(b.HealthCheckPathParser, 64):
		return invalid("health_check_path_parser must have at most 64 characters")
	case b.Method != "ROUND_ROBIN" && b.Method != "LEAST_CONNECTIONS":
		return invalid("method must be ROUND_ROBIN or LEAST_CONNECTIONS")
	case !slices.Contains([]string{"NONE", "TCP", "ICMP", "HTTP"}, b.HealthCheckTest),
		b.HealthCheckTest == "HTTP" && s.Switch(RefuseHTTPCheck):
		return invalid("health_check_test %q is not allowed", b.HealthCheckTest)
	case b.HealthCheckTest != "NONE" && b.HealthCheckInterval == 0:
		return invalid("health_check_interval is required")
	case b.Persistence && b.PersistenceTime == nil:
		return invalid("persistence_time is required with persistence")
	}
	return s.validateRules(b)
}

package oneandone

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// A Rule forwards one port of a balancer.
type Rule struct {
	ID           string `json:"id"`
	Protocol     string `json:"protocol"`
	PortBalancer int    `json:"port_balancer"`
	PortServer   int    `json:"port_server"`
	Source       string `json:"source"`
}

// ruleRequest is a rule whose every field may be null.
type ruleRequest struct {
	ID           *string `json:"id"`
	Protocol     *string `json:"protocol"`
	PortBalancer *int    `json:"port_balancer"`
	PortServer   *int    `json:"port_server"`
	Source       *string `json:"source"`
}

func (s *Simulator) newRules(requests []ruleRequest) ([]Rule, error) {
	if len(requests) == 0 {
		return nil, invalid("rules must not be empty")
	}
	rules := make([]Rule, len(requests))
	for i, in := range requests {
		source := *cmp.Or(in.Source, new("0.0.0.0"))
		switch {
		case in.Protocol == nil || in.PortBalancer == nil || in.PortServer == nil:
			return nil, invalid("protocol, port_balancer and port_server are required")
		case *in.Protocol != "TCP" && *in.Protocol != "UDP":
			return nil, invalid("protocol must be TCP or UDP")
		case outside(in.PortBalancer, 0, 65535) || outside(in.PortServer, 0, 65535):
			return nil, invalid("ports must be between 0 and 65535")
		case (*in.PortBalancer == 0) != (*in.PortServer == 0):
			return nil, invalid("port_balancer and port_server must both be 0, or neither")
		case !s.validSource(source):
			return nil, invalid("source %q is not allowed", source)
		}
		rules[i] = Rule{ID: newID(), Protocol: *in.Protocol, PortBalancer: *in.PortBalancer, PortServer: *in.PortServer, Source: source}
	}
	return rules, nil
}

func (s *Simulator) validSource(source string) bool {
	if s.Switch(RefuseSourceRanges) {
		_, err := netip.ParseAddr(source)
		return err == nil
	}
	for item := range strings.SplitSeq(source, ",") {
		_, notAddress := netip.ParseAddr(item)
		_, notRange := netip.ParsePrefix(item)
		if notAddress != nil && notRange != nil {
			return false
		}
	}
	return true
}

func (s *Simulator) validateRules(b Balancer) error {
	unique := s.Switch(UniquePorts)
	for i, rule := range b.Rules {
		if rule.PortBalancer == 0 && b.HealthCheckTest != "NONE" && b.HealthCheckTest != "ICMP" {
			return invalid("a rule for all ports needs health_check_test NONE or ICMP")
		}
		if unique && slices.ContainsFunc(b.Rules[:i], rule.overlaps) {
			return invalid("%s port %d already has a rule", rule.Protocol, rule.PortBalancer)
		}
	}
	return nil
}

func (r Rule) overlaps(other Rule) bool {
	return r.Protocol == other.Protocol && (r.PortBalancer == other.PortBalancer || r.PortBalancer == 0 || other.PortBalancer == 0)
}

func reissue(rules []Rule) {
	rand.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
	for i := range rules {
		rules[i].ID = newID()
	}
}

func listRules(_ *http.Request, b Balancer) ([]Rule, error) { return b.Rules, nil }

// getRule answers an object of nulls for a rule that is gone, as the real API
// does.
func getRule(r *http.Request, b Balancer) (ruleRequest, error) {
	for _, rule := range b.Rules {
		if rule.ID == r.PathValue("rule") {
			return ruleRequest{&rule.ID, &rule.Protocol, &rule.PortBalancer, &rule.PortServer, &rule.Source}, nil
		}
	}
	return ruleRequest{}, nil
}

func (s *Simulator) addRules(r *http.Request, b *Balancer) error {
	body, err := decode[struct {
		Rules []ruleRequest `json:"rules"`
	}](r)
	if err != nil {
		return err
	}
	rules, err := s.newRules(body.Rules)
	b.Rules = append(b.Rules, rules...)
	return err
}

func (s *Simulator) deleteRule(r *http.Request, b *Balancer) error {
	i := slices.IndexFunc(b.Rules, func(rule Rule) bool { return rule.ID == r.PathValue("rule") })
	switch {
	case i < 0:
		return notFound("rule")
	case len(b.Rules) == 1 && s.Switch(KeepLastRule):
		return invalid("The last rule cannot be removed")
	}
	b.Rules = slices.Delete(b.Rules, i, i+1)
	return nil
}

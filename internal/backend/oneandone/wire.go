package oneandone

import "encoding/json"

const (
	stateActive = "ACTIVE"
	stateFailed = "FAILED"
)

// A Balancer is a load balancer as the API returns it.
type Balancer struct {
	ID                    string     `json:"id"`
	Name                  string     `json:"name"`
	Description           string     `json:"description"`
	State                 string     `json:"state"`
	CreationDate          string     `json:"creation_date"`
	IP                    string     `json:"ip"`
	Method                string     `json:"method"`
	Persistence           bool       `json:"persistence"`
	PersistenceTime       *int32     `json:"persistence_time"`
	HealthCheckTest       string     `json:"health_check_test"`
	HealthCheckInterval   *int32     `json:"health_check_interval"`
	HealthCheckPath       string     `json:"health_check_path"`
	HealthCheckPathParser string     `json:"health_check_path_parser"`
	Datacenter            datacenter `json:"datacenter"`
	Rules                 []rule     `json:"rules"`
	ServerIPs             []member   `json:"server_ips"`

	malformed error
}

// UnmarshalJSON keeps its error in the balancer, so that one malformed item
// does not fail a whole list.
func (b *Balancer) UnmarshalJSON(data []byte) error {
	type fields Balancer
	b.malformed = json.Unmarshal(data, (*fields)(b))
	return nil
}

type datacenter struct {
	ID          string `json:"id"`
	CountryCode string `json:"country_code"`
}

type rule struct {
	ID           string `json:"id,omitempty"`
	Protocol     string `json:"protocol"`
	PortBalancer int32  `json:"port_balancer"`
	PortServer   int32  `json:"port_server"`
	Source       string `json:"source"`
}

type member struct {
	ID         string `json:"id"`
	IP         string `json:"ip"`
	ServerName string `json:"server_name"`
}

type publicIP struct {
	ID         string `json:"id"`
	IP         string `json:"ip"`
	AssignedTo struct {
		Type string `json:"type"`
	} `json:"assigned_to"`
}

func (b Balancer) id() string   { return b.ID }
func (d datacenter) id() string { return d.ID }
func (p publicIP) id() string   { return p.ID }

// settings is the body of an update, which leaves absent fields as they are.
type settings struct {
	Name                string  `json:"name,omitempty"`
	Description         string  `json:"description"`
	Method              string  `json:"method,omitempty"`
	Persistence         *bool   `json:"persistence,omitempty"`
	PersistenceTime     *int32  `json:"persistence_time,omitempty"`
	HealthCheckTest     string  `json:"health_check_test,omitempty"`
	HealthCheckInterval *int32  `json:"health_check_interval,omitempty"`
	HealthCheckPath     *string `json:"health_check_path,omitempty"`

	// The vendor's own SDKs disagree on this field's name in requests, and the
	// API ignores names that it does not know, so all three are sent.
	HealthCheckParse      *string `json:"health_check_parse,omitempty"`
	HealthCheckParser     *string `json:"health_check_parser,omitempty"`
	HealthCheckPathParser *string `json:"health_check_path_parser,omitempty"`
}

type creation struct {
	settings

	DatacenterID string `json:"datacenter_id,omitempty"`
	Rules        []rule `json:"rules"`
}

type newRules struct {
	Rules []rule `json:"rules"`
}

type newMembers struct {
	IDs []string `json:"server_ips"`
}

package oneandone

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

// States of a balancer.
const (
	Active      = "ACTIVE"
	Configuring = "CONFIGURING"
	Removing    = "REMOVING"
	// Failed is what is left of a create that failed. It can only be deleted.
	Failed = "FAILED"
)

const dateLayout = "2006-01-02T15:04:05-07:00"

// A Balancer is the API's load balancer object.
type Balancer struct {
	ID                    string   `json:"id"`
	Name                  string   `json:"name"`
	State                 string   `json:"state"`
	CreationDate          string   `json:"creation_date"`
	Description           *string  `json:"description"`
	IP                    *string  `json:"ip"`
	HealthCheckTest       string   `json:"health_check_test"`
	HealthCheckInterval   int      `json:"health_check_interval"`
	HealthCheckPath       *string  `json:"health_check_path"`
	HealthCheckPathParser *string  `json:"health_check_path_parser"`
	Persistence           bool     `json:"persistence"`
	PersistenceTime       *int     `json:"persistence_time"`
	Method                string   `json:"method"`
	Datacenter            Location `json:"datacenter,omitzero"`
	Rules                 []Rule   `json:"rules"`
	ServerIPs             []Member `json:"server_ips"`
	CloudPanelID          string   `json:"cloudpanel_id"`
}

func (b Balancer) clone() Balancer {
	b.Description, b.IP = clonePointer(b.Description), clonePointer(b.IP)
	b.HealthCheckPath, b.HealthCheckPathParser = clonePointer(b.HealthCheckPath), clonePointer(b.HealthCheckPathParser)
	b.PersistenceTime = clonePointer(b.PersistenceTime)
	b.Rules, b.ServerIPs = append([]Rule{}, b.Rules...), append([]Member{}, b.ServerIPs...)
	return b
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

type balancer struct {
	Balancer

	addressID string
	// due is when the running operation ends, or zero if there is none.
	due time.Time
	// afterFailure, if set, is what the running operation leaves behind.
	afterFailure *Balancer
}

// start begins an operation that leads to next. A failed create leaves a
// FAILED balancer, and any other failed write is undone.
func (s *Simulator) start(r *http.Request, b *balancer, next Balancer, state string) Balancer {
	if b.afterFailure == nil && s.Fires(r, control.OperationFails) {
		b.afterFailure = new(b.clone())
		b.afterFailure.State = Active
		if b.IP == nil {
			b.afterFailure.State = Failed
		}
	}
	b.Balancer = next
	b.State = state
	b.due = time.Now().Add(s.operationTime)
	return b.clone()
}

func (s *Simulator) finishOperations() {
	now := time.Now()
	s.balancers = slices.DeleteFunc(s.balancers, func(b *balancer) bool {
		if b.due.IsZero() || now.Before(b.due) {
			return false
		}
		b.due = time.Time{}
		switch {
		case b.afterFailure != nil:
			b.Balancer, b.afterFailure = *b.afterFailure, nil
		case b.State == Removing:
			return true
		default:
			s.activate(b)
		}
		return false
	})
}

func (s *Simulator) activate(b *balancer) {
	b.State = Active
	if b.IP != nil {
		return
	}
	s.addressesUsed++
	n := s.addressesUsed
	b.IP = new(fmt.Sprintf("203.0.113.%d", n))
	if n >= 255 { // The documentation range is full: go on in the benchmarking range.
		b.IP = new(fmt.Sprintf("198.%d.%d.%d", 18+n>>16&1, n>>8&255, n&255))
	}
}

func (s *Simulator) find(id string) (*balancer, error) {
	i := slices.IndexFunc(s.balancers, func(b *balancer) bool { return b.ID == id })
	if i < 0 {
		return nil, notFound("load balancer")
	}
	return s.balancers[i], nil
}

func (s *Simulator) findWritable(id string) (*balancer, error) {
	b, err := s.find(id)
	if err != nil {
		return nil, err
	}
	if b.State == Removing || b.State == Configuring && s.Switch(RefuseWhileBusy) {
		return nil, wrongState(b.State)
	}
	return b, nil
}

func wrongState(state string) error {
	return invalid("The load balancer cannot be changed while it is %s", state)
}

func (s *Simulator) snapshot() []Balancer {
	all := make([]Balancer, len(s.balancers))
	for i, b := range s.balancers {
		all[i] = b.clone()
	}
	return all
}

func (s *Simulator) listBalancers(r *http.Request) []Balancer {
	if s.Fires(r, control.StaleList) {
		return s.listed
	}
	s.listed = s.snapshot()
	if s.Fires(r, control.ShortList) {
		return s.listed[:len(s.listed)/2]
	}
	return s.listed
}

func read[T any](s *Simulator, view func(*http.Request, Balancer) (T, error)) endpoint[T] {
	return func(r *http.Request) (T, error) {
		b, err := s.find(r.PathValue("id"))
		if err != nil {
			return *new(T), err
		}
		return view(r, b.clone())
	}
}

func getBalancer(_ *http.Request, b Balancer) (Balancer, error) { return b, nil }

// write edits a copy, so that a refused request changes nothing.
func (s *Simulator) write(edit func(*http.Request, *Balancer) error) endpoint[Balancer] {
	return func(r *http.Request) (Balancer, error) {
		b, err := s.findWritable(r.PathValue("id"))
		if err != nil {
			return Balancer{}, err
		}
		if b.State == Failed {
			return Balancer{}, wrongState(b.State)
		}
		next := b.clone()
		if err := edit(r, &next); err != nil {
			return Balancer{}, err
		}
		if err := s.validate(next); err != nil {
			return Balancer{}, err
		}
		if s.Switch(UnstableRules) {
			reissue(next.Rules)
		}
		return s.start(r, b, next, Configuring), nil
	}
}

func (s *Simulator) createBalancer(r *http.Request) (Balancer, error) {
	body, err := decode[struct {
		settings
		DatacenterID string        `json:"datacenter_id"`
		Rules        []ruleRequest `json:"rules"`
	}](r)
	if err != nil {
		return Balancer{}, err
	}
	if body.Persistence == nil || body.HealthCheckInterval == nil {
		return Balancer{}, invalid("persistence and health_check_interval are required")
	}
	datacenter, found := s.datacenter(cmp.Or(body.DatacenterID, s.datacenterIn(defaultCountry).ID))
	if !found {
		return Balancer{}, invalid("datacenter_id names no datacenter")
	}
	b := s.newBalancer(Balancer{Datacenter: datacenter.Location})
	if b.Rules, err = s.newRules(body.Rules); err != nil {
		return Balancer{}, err
	}
	if err := s.apply(body.settings, &b.Balancer); err != nil {
		return Balancer{}, err
	}
	if err := s.validate(b.Balancer); err != nil {
		return Balancer{}, err
	}
	s.balancers = append(s.balancers, b)
	return s.start(r, b, b.Balancer, Configuring), nil
}

func (s *Simulator) newBalancer(b Balancer) *balancer {
	b.ID = cmp.Or(b.ID, newID())
	b.CreationDate = cmp.Or(b.CreationDate, time.Now().UTC().Format(dateLayout))
	b.CloudPanelID = cmp.Or(b.CloudPanelID, fmt.Sprintf("LB99AA4_%d", len(s.balancers)+1))
	return &balancer{Balancer: b, addressID: newID()}
}

func (s *Simulator) deleteBalancer(r *http.Request) (Balancer, error) {
	b, err := s.findWritable(r.PathValue("id"))
	if err != nil {
		return Balancer{}, err
	}
	return s.start(r, b, b.Balancer, Removing), nil
}

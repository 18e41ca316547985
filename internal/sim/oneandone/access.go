package oneandone

import (
	"cmp"
	"slices"
	"time"
)

// These methods read and change the account directly, as its owner would in
// the panel. They count as no request, and meet no fault or validation.

// Balancers returns a copy of every balancer, oldest first.
func (s *Simulator) Balancers() []Balancer {
	defer s.lock()()
	return s.snapshot()
}

// Balancer returns a copy of the balancer with this id.
func (s *Simulator) Balancer(id string) (Balancer, bool) {
	defer s.lock()()
	b, err := s.find(id)
	if err != nil {
		return Balancer{}, false
	}
	return b.clone(), true
}

// AddBalancer stores a balancer and returns it with what the API would have
// set: ids, the datacenter that its country code names and, unless it has a
// state, ACTIVE and an address.
func (s *Simulator) AddBalancer(in Balancer) Balancer {
	defer s.lock()()
	b := s.newBalancer(in.clone())
	if b.Datacenter.ID == "" {
		b.Datacenter = s.datacenterIn(cmp.Or(b.Datacenter.CountryCode, defaultCountry))
	}
	if b.State == "" {
		s.activate(b)
	}
	s.identify(&b.Balancer)
	s.balancers = append(s.balancers, b)
	return b.clone()
}

// EditBalancer changes a balancer at once and reports whether it exists. New
// rules need no id, and new members only their address.
func (s *Simulator) EditBalancer(id string, edit func(*Balancer)) bool {
	defer s.lock()()
	b, err := s.find(id)
	if err != nil {
		return false
	}
	edit(&b.Balancer)
	s.identify(&b.Balancer)
	return true
}

func (s *Simulator) identify(b *Balancer) {
	for i, rule := range b.Rules {
		b.Rules[i].ID = cmp.Or(rule.ID, newID())
	}
	for i, member := range b.ServerIPs {
		for _, server := range s.servers {
			for _, ip := range server.IPs {
				if member.ID == "" && member.IP == ip.IP {
					b.ServerIPs[i] = Member{ID: ip.ID, IP: ip.IP, ServerName: server.Name}
				}
			}
		}
	}
}

// RemoveBalancer deletes a balancer at once and reports whether it existed.
func (s *Simulator) RemoveBalancer(id string) bool {
	defer s.lock()()
	before := len(s.balancers)
	s.balancers = slices.DeleteFunc(s.balancers, func(b *balancer) bool { return b.ID == id })
	return len(s.balancers) < before
}

// Datacenters returns the datacenters that the API lists.
func (s *Simulator) Datacenters() []Datacenter {
	return slices.Clone(s.listDatacenters(nil))
}

// Servers returns every server. Callers must not change their IPs.
func (s *Simulator) Servers() []Server {
	defer s.lock()()
	return slices.Clone(s.servers)
}

// AddServer adds a server with these addresses. It panics on a country code
// that no datacenter has.
func (s *Simulator) AddServer(name, country string, addresses ...string) Server {
	server := Server{ID: newID(), Name: name, Datacenter: s.datacenterIn(country)}
	for _, a := range addresses {
		server.IPs = append(server.IPs, ServerIP{ID: newID(), IP: a})
	}
	s.PutServer(server)
	return server
}

// PutServer stores a server as given, in place of any with the same id.
func (s *Simulator) PutServer(server Server) {
	defer s.lock()()
	s.servers = append(slices.DeleteFunc(s.servers, func(other Server) bool { return other.ID == server.ID }), server)
}

// SetOperationTime changes how long later operations take.
func (s *Simulator) SetOperationTime(d time.Duration) {
	defer s.lock()()
	s.operationTime = d
}

// FinishOperations ends every running operation now.
func (s *Simulator) FinishOperations() {
	defer s.lock()()
	for _, b := range s.balancers {
		if !b.due.IsZero() {
			b.due = time.Now()
		}
	}
}

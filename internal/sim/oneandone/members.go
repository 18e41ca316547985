package oneandone

import (
	"net/http"
	"slices"
)

// A Member is a server IP that a balancer sends traffic to.
type Member struct {
	ID         string `json:"id"`
	IP         string `json:"ip"`
	ServerName string `json:"server_name"`
}

func (b Balancer) memberIndex(id string) int {
	return slices.IndexFunc(b.ServerIPs, func(m Member) bool { return m.ID == id })
}

func listMembers(_ *http.Request, b Balancer) ([]Member, error) { return b.ServerIPs, nil }

func getMember(r *http.Request, b Balancer) (Member, error) {
	i := b.memberIndex(r.PathValue("ip"))
	if i < 0 {
		return Member{}, notFound("server IP")
	}
	return b.ServerIPs[i], nil
}

func (s *Simulator) addMembers(r *http.Request, b *Balancer) error {
	body, err := decode[struct {
		ServerIPs []string `json:"server_ips"`
	}](r)
	if err != nil {
		return err
	}
	if len(body.ServerIPs) == 0 {
		return invalid("server_ips must not be empty")
	}
	for _, id := range body.ServerIPs {
		server, ip, found := s.serverIP(id)
		switch {
		case !found:
			return notFound("server IP")
		case server.Datacenter.ID != b.Datacenter.ID && s.Switch(RefuseDistantMember):
			return invalid("The server IP %s is in another datacenter", id)
		case b.memberIndex(id) < 0:
			b.ServerIPs = append(b.ServerIPs, Member{ID: id, IP: ip.IP, ServerName: server.Name})
		case s.Switch(RefuseExistingMember):
			return invalid("The server IP %s is already assigned", id)
		}
	}
	return nil
}

func deleteMember(r *http.Request, b *Balancer) error {
	i := b.memberIndex(r.PathValue("ip"))
	if i < 0 {
		return notFound("server IP")
	}
	b.ServerIPs = slices.Delete(b.ServerIPs, i, i+1)
	return nil
}

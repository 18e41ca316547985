package oneandone

import (
	"fmt"
	"net/http"
	"slices"
)

const (
	defaultCountry = "US"
	seedDate       = "2015-05-04T07:21:37+00:00"
)

// A Location is a datacenter as other objects name it.
type Location struct {
	ID          string `json:"id"`
	Location    string `json:"location"`
	CountryCode string `json:"country_code"`
}

// A Datacenter is an item of /datacenters.
type Datacenter struct {
	Location

	// Default is 0 or 1, not a boolean.
	Default int `json:"default"`
}

// A Server holds addresses that balancers can send traffic to.
type Server struct {
	ID         string     `json:"id"`
	Name       string     `json:"name"`
	Datacenter Location   `json:"datacenter"`
	IPs        []ServerIP `json:"ips"`
}

// A ServerIP is one address of a server.
type ServerIP struct {
	ID string `json:"id"`
	IP string `json:"ip"`
}

type named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type holder struct {
	named

	Type string `json:"type"`
}

type address struct {
	ServerIP

	Type       string  `json:"type"`
	ReverseDNS *string `json:"reverse_dns"`
}

type publicIP struct {
	address

	Datacenter   Location `json:"datacenter"`
	AssignedTo   holder   `json:"assigned_to"`
	IsDHCP       bool     `json:"is_dhcp"`
	State        string   `json:"state"`
	CreationDate string   `json:"creation_date"`
}

type serverAddress struct {
	address

	FirewallPolicy *named  `json:"firewall_policy"`
	LoadBalancers  []named `json:"load_balancers"`
}

// seed adds servers at 192.0.2.10 to .15 in DE and 198.51.100.10 to .15 in US.
func (s *Simulator) seed() {
	s.datacenters = []Datacenter{
		{Location: Location{newID(), "Spain", "ES"}},
		{Location: Location{newID(), "United States of America", defaultCountry}, Default: 1},
		{Location: Location{newID(), "Germany", "DE"}},
		{Location: Location{newID(), "United Kingdom of Great Britain and Northern Ireland", "GB"}},
		{Location: Location{newID(), "Spain 2", "ES"}}, // Only under SharedCountryCode.
	}
	for i := range 6 {
		s.AddServer(fmt.Sprintf("de-%d", i+1), "DE", fmt.Sprintf("192.0.2.%d", 10+i))
		s.AddServer(fmt.Sprintf("us-%d", i+1), defaultCountry, fmt.Sprintf("198.51.100.%d", 10+i))
	}
}

func (s *Simulator) listDatacenters(*http.Request) []Datacenter {
	if s.Switch(SharedCountryCode) {
		return s.datacenters
	}
	return s.datacenters[:len(s.datacenters)-1]
}

func (s *Simulator) datacenter(id string) (Datacenter, bool) {
	for _, d := range s.listDatacenters(nil) {
		if d.ID == id {
			return d, true
		}
	}
	return Datacenter{}, false
}

func (s *Simulator) datacenterIn(country string) Location {
	for _, d := range s.datacenters {
		if d.CountryCode == country {
			return d.Location
		}
	}
	panic(fmt.Sprintf("no datacenter has the country code %q", country))
}

func (s *Simulator) getDatacenter(r *http.Request) (Datacenter, error) {
	d, found := s.datacenter(r.PathValue("id"))
	if !found {
		return d, notFound("datacenter")
	}
	return d, nil
}

func (s *Simulator) listServers(*http.Request) []Server { return s.servers }

func (s *Simulator) serverIP(id string) (Server, ServerIP, bool) {
	for _, server := range s.servers {
		for _, ip := range server.IPs {
			if ip.ID == id {
				return server, ip, true
			}
		}
	}
	return Server{}, ServerIP{}, false
}

func (s *Simulator) listIPsOfServer(r *http.Request) ([]serverAddress, error) {
	i := slices.IndexFunc(s.servers, func(server Server) bool { return server.ID == r.PathValue("id") })
	if i < 0 {
		return nil, notFound("server")
	}
	addresses := []serverAddress{}
	for _, ip := range s.servers[i].IPs {
		a := serverAddress{address: address{ServerIP: ip, Type: "IPV4"}, LoadBalancers: []named{}}
		for _, b := range s.balancers {
			if b.memberIndex(ip.ID) >= 0 {
				a.LoadBalancers = append(a.LoadBalancers, named{b.ID, b.Name})
			}
		}
		addresses = append(addresses, a)
	}
	return addresses, nil
}

func (s *Simulator) listPublicIPs(*http.Request) []publicIP {
	var all []publicIP
	add := func(ip ServerIP, at Location, by holder, since string) {
		all = append(all, publicIP{
			address:    address{ServerIP: ip, Type: "IPV4"},
			Datacenter: at, AssignedTo: by, IsDHCP: by.Type == "SERVER", State: Active, CreationDate: since,
		})
	}
	for _, server := range s.servers {
		for _, ip := range server.IPs {
			add(ip, server.Datacenter, holder{named{server.ID, server.Name}, "SERVER"}, seedDate)
		}
	}
	for _, b := range s.balancers {
		if b.IP != nil {
			add(ServerIP{b.addressID, *b.IP}, b.Datacenter, holder{named{b.ID, b.Name}, "LOAD_BALANCER"}, b.CreationDate)
		}
	}
	return all
}

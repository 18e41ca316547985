package oneandone

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

const (
	maxDescription         = 256
	defaultPersistenceTime = 1200
	defaultCheckInterval   = 15

	checkNone = "NONE"
	checkICMP = "ICMP"
	checkTCP  = "TCP"
)

// Describe maps a balancer to our terms. It gives the datacenter by id, as a
// country may have several.
func (c *client) Describe(b *Balancer) (driver.Remote[parameters, observation], error) {
	var remote driver.Remote[parameters, observation]
	if b.malformed != nil {
		return remote, fault.Unknown.Errorf("cannot read load balancer %s: %w", b.ID, b.malformed)
	}
	description, mark := driver.CutMark(b.Description)
	rules := slices.SortedFunc(slices.Values(convert(b.Rules, rule.spec)), compareRules)
	members := convert(b.ServerIPs, func(m member) v1alpha1.ServerIP {
		return v1alpha1.ServerIP{ID: m.ID, Address: canonicalAddress(m.IP), ServerName: m.ServerName}
	})
	slices.SortFunc(members, func(a, b v1alpha1.ServerIP) int { return cmp.Compare(a.Address, b.Address) })

	remote.ID, remote.Mark, remote.Address = b.ID, mark, b.IP
	remote.Parameters = *(&parameters{
		Name: b.Name, Description: description, Method: b.Method, Datacenter: b.Datacenter.ID,
		Persistence: &b.Persistence, PersistenceTime: b.PersistenceTime,
		HealthCheckTest: b.HealthCheckTest, HealthCheckInterval: b.HealthCheckInterval,
		HealthCheckPath: b.HealthCheckPath, HealthCheckPathParser: b.HealthCheckPathParser,
		Rules: rules, ServerIPs: convert(members, func(m v1alpha1.ServerIP) string { return m.Address }),
	}).DeepCopy()
	remote.Observation = observation{
		ID: b.ID, Address: b.IP, State: b.State, CreationDate: b.CreationDate,
		Name: b.Name, Description: description, Method: b.Method,
		Datacenter: b.Datacenter.CountryCode, DatacenterID: b.Datacenter.ID,
		Persistence: &b.Persistence, PersistenceTime: b.PersistenceTime,
		HealthCheckTest: b.HealthCheckTest, HealthCheckInterval: b.HealthCheckInterval,
		HealthCheckPath: b.HealthCheckPath, HealthCheckPathParser: b.HealthCheckPathParser,
		Rules: rules, ServerIPs: members,
	}
	if b.State != stateActive {
		remote.NotReady = "the load balancer is " + b.State
		// The set of states is open. Those that pass by themselves are all
		// named like CONFIGURING and REMOVING; FAILED or DISABLED may last.
		remote.Busy = strings.HasSuffix(b.State, "ING")
		// The address arrives with the first ACTIVE, so without one nothing can depend on the balancer.
		remote.CreateFailed = b.State == stateFailed && b.IP == ""
	}
	return remote, nil
}

// Normalize fills in defaults and gives each set and name one spelling.
func (c *client) Normalize(ctx context.Context, key driver.Key, want, have *parameters, _ driver.Secrets) error {
	if have == nil {
		have = &parameters{}
	}
	for i := range want.Rules {
		want.Rules[i].SourceIP = canonicalSource(want.Rules[i].SourceIP)
	}
	slices.SortFunc(want.Rules, compareRules)
	want.Rules = slices.Compact(want.Rules)

	want.Name = cmp.Or(want.Name, key.Resource)
	want.Method = cmp.Or(want.Method, "ROUND_ROBIN")
	want.Persistence = cmp.Or(want.Persistence, new(false))
	want.HealthCheckTest = cmp.Or(want.HealthCheckTest, defaultCheck(want.Rules))
	want.HealthCheckInterval = cmp.Or(want.HealthCheckInterval, new(int32(defaultCheckInterval)))
	// What a duration reads back as while it has no effect is not documented.
	if *want.Persistence {
		want.PersistenceTime = cmp.Or(want.PersistenceTime, new(int32(defaultPersistenceTime)))
	} else {
		have.PersistenceTime = want.PersistenceTime
	}
	if want.HealthCheckTest == checkNone {
		have.HealthCheckInterval = want.HealthCheckInterval
	}

	if err := c.normalizeDatacenter(ctx, want, have); err != nil {
		return err
	}
	return c.normalizeServerIPs(ctx, want, have)
}

// defaultCheck avoids TCP where it is refused or would find every server down.
func defaultCheck(rules []v1alpha1.Rule) string {
	if slices.ContainsFunc(rules, isAllPorts) || !slices.ContainsFunc(rules, func(r v1alpha1.Rule) bool { return r.Protocol == protocolTCP }) {
		return checkICMP
	}
	return checkTCP
}

func (c *client) normalizeDatacenter(ctx context.Context, want, have *parameters) error {
	current := datacenter{ID: have.Datacenter, CountryCode: c.directory.country(have.Datacenter)}
	if want.Datacenter == "" || current.is(want.Datacenter) {
		want.Datacenter = have.Datacenter
		return nil
	}
	wanted, err := c.directory.findDatacenter(ctx, want.Datacenter)
	switch {
	case err != nil:
		return err
	case current.ID == "": // Not created yet, or the reply left it out.
		want.Datacenter, have.Datacenter = wanted.ID, wanted.ID
	case wanted.ID == current.ID:
		want.Datacenter = current.ID
	case !strings.EqualFold(want.Datacenter, wanted.ID): // Show the drift in the user's terms.
		want.Datacenter, have.Datacenter = wanted.CountryCode, cmp.Or(current.CountryCode, current.ID)
	}
	return nil
}

func (c *client) normalizeServerIPs(ctx context.Context, want, have *parameters) error {
	if want.ServerIPs == nil {
		// Dropped, not copied: members that others attach are not ours to answer for.
		have.ServerIPs = nil
		return nil
	}
	ips, err := c.directory.findServerIPs(ctx, want.ServerIPs)
	if err != nil {
		return err
	}
	want.ServerIPs = sortedSet(convert(ips, func(ip serverIP) string { return ip.address }))
	return nil
}

// markedDescription is the description to send.
func markedDescription(text string, mark driver.Mark) (string, error) {
	marked := mark.AppendTo(text)
	if over := utf8.RuneCountInString(marked) - maxDescription; over > 0 {
		return "", fault.Invalid.Errorf("description: shorten it to %d characters, to leave room for the ownership mark", utf8.RuneCountInString(text)-over)
	}
	return marked, nil
}

// settingsFor sends the HTTP probe's fields only when they change, as the API
// may refuse them for other probes.
func settingsFor(want *parameters, description string, live *Balancer) settings {
	s := settings{
		Name: want.Name, Description: description, Method: want.Method,
		Persistence: want.Persistence, PersistenceTime: want.PersistenceTime,
		HealthCheckTest: want.HealthCheckTest, HealthCheckInterval: want.HealthCheckInterval,
	}
	if want.HealthCheckPath != live.HealthCheckPath {
		s.HealthCheckPath = &want.HealthCheckPath
	}
	if parser := &want.HealthCheckPathParser; *parser != live.HealthCheckPathParser {
		s.HealthCheckParse, s.HealthCheckParser, s.HealthCheckPathParser = parser, parser, parser
	}
	return s
}

// canonicalAddress leaves text that is no address as it is.
func canonicalAddress(text string) string {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String()
	}
	return text
}

// convert never returns nil, since an empty serverIps differs from none.
func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}

// prune removes the timings that the API reports for features which are off.
func prune(p document.Object) {
	if !document.Get[bool](p, "persistence") {
		delete(p, "persistenceTime")
	}
	if p["healthCheckTest"] == "NONE" {
		delete(p, "healthCheckInterval")
	}
}

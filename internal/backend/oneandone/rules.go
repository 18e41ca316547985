package oneandone

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
)

const (
	protocolTCP = "TCP"
	protocolUDP = "UDP"

	anyone = "0.0.0.0"
	// nobody is reserved for documentation, so no client on the internet has it.
	nobody          = "192.0.2.1"
	placeholderPort = 65535
)

func (r rule) spec() v1alpha1.Rule {
	return v1alpha1.Rule{Protocol: r.Protocol, PortBalancer: r.PortBalancer, PortServer: r.PortServer, SourceIP: canonicalSource(r.Source)}
}

func wireRule(r v1alpha1.Rule) rule {
	return rule{Protocol: r.Protocol, PortBalancer: r.PortBalancer, PortServer: r.PortServer, Source: r.SourceIP}
}

func canonicalSource(source string) string {
	items := convert(strings.Split(cmp.Or(source, anyone), ","), func(item string) string {
		item = strings.TrimSpace(item)
		prefix, err := netip.ParsePrefix(item)
		switch {
		case err != nil:
			return canonicalAddress(item)
		case prefix.Addr().Is4() && prefix.Bits() == 0:
			return anyone
		case prefix.IsSingleIP() && !prefix.Addr().IsUnspecified(): // Bare, 0.0.0.0/32 would admit anyone.
			return prefix.Addr().String()
		}
		return prefix.Masked().String()
	})
	return strings.Join(sortedSet(items), ",")
}

func compareRules(a, b v1alpha1.Rule) int {
	return cmp.Or(
		cmp.Compare(a.PortBalancer, b.PortBalancer), cmp.Compare(a.Protocol, b.Protocol),
		cmp.Compare(a.PortServer, b.PortServer), cmp.Compare(a.SourceIP, b.SourceIP),
	)
}

func isAllPorts(r v1alpha1.Rule) bool { return r.PortBalancer == 0 }

func (r rule) overlaps(other rule) bool {
	return r.Protocol == other.Protocol && (r.PortBalancer == other.PortBalancer || r.PortBalancer == 0 || other.PortBalancer == 0)
}

// A ruleStep is one request: it adds rules or removes one. The zero step means done.
type ruleStep struct {
	add    []rule
	remove *rule
}

// planRules returns the next step from live to want, which must not be empty.
// No call edits a rule, and the API may refuse both two rules on one port and
// a balancer with none, so no step leads to either. Within those limits rules
// are added before others are removed.
func planRules(want []v1alpha1.Rule, live []rule) ruleStep {
	missing := convert(want, wireRule)
	var stale []rule
	for _, r := range live {
		if i := slices.Index(missing, wireRule(r.spec())); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else {
			stale = append(stale, r)
		}
	}

	free := slices.DeleteFunc(slices.Clone(missing), func(r rule) bool { return slices.ContainsFunc(stale, r.overlaps) })
	switch {
	case len(free) > 0:
		return ruleStep{add: free}
	case len(stale) == 0:
		return ruleStep{}
	case len(live) == 1:
		return ruleStep{add: []rule{placeholderFor(live[0])}}
	case len(missing) > 0:
		// Clear the way for one rule at a time, so that one port at a time is closed.
		return ruleStep{remove: &stale[slices.IndexFunc(stale, missing[0].overlaps)]}
	}
	return ruleStep{remove: &stale[0]}
}

// placeholderFor returns a rule that admits nobody, to stand in while a sole
// rule is replaced. Every wanted rule overlaps the sole one, so the other
// protocol is free.
func placeholderFor(sole rule) rule {
	protocol := protocolUDP
	if sole.Protocol == protocolUDP {
		protocol = protocolTCP
	}
	return rule{Protocol: protocol, PortBalancer: placeholderPort, PortServer: placeholderPort, Source: nobody}
}

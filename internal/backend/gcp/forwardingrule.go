package gcp

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	rule         = v1alpha1.GlobalForwardingRuleParameters
	observedRule = v1alpha1.GlobalForwardingRuleObservation
)

var rulePatched = []string{
	"loadBalancingScheme",
	"externalManagedBackendBucketMigrationState",
	"externalManagedBackendBucketMigrationTestingPercentage",
}

// GlobalForwardingRule defines the kind.
var GlobalForwardingRule = define(v1alpha1.NewGlobalForwardingRule, &kind[rule, observedRule]{
	Traits: driver.Traits{
		Collection:    "forwardingRules",
		Import:        terraform("google_compute_global_forwarding_rule"),
		Tree:          driver.Tree{Stage: driver.StageForwardingRule},
		Immutable:     allBut[rule](append([]string{"target", "labels"}, rulePatched...)...),
		ReplaceAdvice: "Traffic stops while a rule is replaced, and its IP changes unless ipAddress is a reserved one.",
		Links: map[string]driver.Link{
			"target": linkTo(
				v1alpha1.TargetHTTPProxyGroupVersionKind, v1alpha1.TargetHTTPSProxyGroupVersionKind,
				v1alpha1.TargetTCPProxyGroupVersionKind, v1alpha1.TargetSSLProxyGroupVersionKind,
			),
			"ipAddress": linkTo(v1alpha1.GlobalAddressGroupVersionKind),
		},
	},
	setters:  []setter{{field: "target", method: "setTarget"}},
	patched:  rulePatched,
	labelled: true,
	prune: func(r *rule) {
		if r.IPAddress != nil || r.IPAddressRef != nil || r.IPAddressSelector != nil {
			r.IPVersion = nil // Google shows both, and refuses to be sent both.
		}
	},
	tidy:      tidyRule,
	align:     alignRule,
	immutable: immutableInRule,
	describe: func(_ *Object, body document.Object, remote *driver.Remote[rule, observedRule]) error {
		if address, _, ok := parseIP(document.Get[string](body, "IPAddress")); ok {
			remote.Address = address.String()
		}
		return nil
	},
	complete: completeRule,
	extend:   func(c *client[rule, observedRule]) driver.Client[rule, observedRule, Object] { return ruleClient{c} },
})

// isBundle reports whether a target is Google's APIs, by Private Service Connect.
func isBundle(target string) bool { return target == "all-apis" || target == "vpc-sc" }

func tidyRule(r *rule) {
	if r.PortRange != nil {
		*r.PortRange, _ = portRange(*r.PortRange)
	}
	if r.LoadBalancingScheme == nil && !isBundle(ptr.Deref(r.Target, "")) {
		r.LoadBalancingScheme = new("EXTERNAL")
	}
}

func alignRule(want, have *rule) {
	// The version is not always read back, but the address shows it.
	address, _, _ := parseIP(ptr.Deref(have.IPAddress, ""))
	if wants6 := ptr.Deref(want.IPVersion, "") == "IPV6"; want.IPAddress != nil || wants6 == address.Is6() {
		have.IPVersion = want.IPVersion
	} else if address.Is6() {
		have.IPVersion = new("IPV6")
	}
	leaveToServer(want.IPAddress, &have.IPAddress)
	if have.Subnetwork != nil || strings.HasSuffix(ptr.Deref(have.Network, ""), "/networks/default") {
		leaveToServer(want.Network, &have.Network)
	}
	leaveToServer(want.Subnetwork, &have.Subnetwork)
	if ptr.Deref(have.PortRange, "") == "1-65535" {
		leaveToServer(want.PortRange, &have.PortRange)
	}
	leaveToServer(want.ServiceDirectoryRegistrations, &have.ServiceDirectoryRegistrations)
	if w, h := want.ServiceDirectoryRegistrations, have.ServiceDirectoryRegistrations; h != nil {
		leaveToServer(w.Namespace, &h.Namespace)
		leaveToServer(w.ServiceDirectoryRegion, &h.ServiceDirectoryRegion)
	}
	have.NoAutomateDNSZone = want.NoAutomateDNSZone
}

func immutableInRule(want, have *rule) []string {
	paths := immutableScheme(want.LoadBalancingScheme, have.LoadBalancingScheme)
	if targetType(want) != targetType(have) {
		paths = append(paths, "target")
	}
	return paths
}

// targetType is the same for two targets if setTarget can swap them.
func targetType(r *rule) string {
	target := ptr.Deref(r.Target, "")
	if link, ok := wire.ParseLink(target); ok {
		return link.Collection
	}
	return target
}

// immutableScheme allows the one change of scheme that Google has a migration for.
func immutableScheme(want, have *string) []string {
	external := func(scheme *string) bool { return strings.HasPrefix(ptr.Deref(scheme, ""), "EXTERNAL") }
	if ptr.Equal(want, have) || (external(want) && external(have)) {
		return nil
	}
	return []string{"loadBalancingScheme"}
}

var bundleRuleName = regexp.MustCompile(`^[a-z][a-z0-9]{0,19}$`)

func completeRule(body, _ document.Object, request driver.Request[rule]) error {
	if isBundle(document.Get[string](body, "target")) {
		if !bundleRuleName.MatchString(request.Name) {
			return fault.Invalid.Errorf("cannot use the name %q: Private Service Connect takes up to 20 lower-case letters and digits; set the annotation crossplane.io/external-name", request.Name)
		}
		if document.Get[string](body, "IPProtocol") == "TCP" {
			// These rules refuse fields that they have no use for.
			delete(body, "IPProtocol")
		}
	}
	if strings.HasPrefix(document.Get[string](body, "loadBalancingScheme"), "EXTERNAL") && body["networkTier"] == nil {
		// The project's default tier may be one that a global rule cannot have.
		body["networkTier"] = "PREMIUM"
	}
	return nil
}

// A ruleClient adds the look-ups that ipAddress needs, being an IP or a link.
type ruleClient struct{ *client[rule, observedRule] }

func (c ruleClient) Normalize(ctx context.Context, key driver.Key, want, have *rule, secrets driver.Secrets) error {
	if err := c.client.Normalize(ctx, key, want, have, secrets); err != nil || want.IPAddress == nil {
		return err
	}
	var live string
	if have != nil {
		live = ptr.Deref(have.IPAddress, "")
	}
	same := sameIP(*want.IPAddress, live)
	if !isIP(*want.IPAddress) {
		link, ok := wire.ParseLink(wire.Path(*want.IPAddress, key.Location, addresses))
		if !ok || link != globalLink(key.Location, addresses, link.Name) || !validName.MatchString(link.Name) {
			return fault.Invalid.Errorf("cannot read ipAddress: %q is neither an IP address nor the name or link of a global address in project %s", *want.IPAddress, key.Location)
		}
		want.IPAddress = new(link.String())
		if live != "" {
			var err error
			if same, err = c.holds(ctx, link, live); err != nil {
				return err
			}
		}
	}
	if same {
		have.IPAddress = want.IPAddress
	}
	return nil
}

func (c ruleClient) Capabilities() driver.Capabilities[rule, Object] {
	capabilities := c.client.Capabilities()
	capabilities.Referents = c.Referents
	return capabilities
}

// Referents includes the reserved address, even if the spec gives only its IP.
func (c ruleClient) Referents(ctx context.Context, key driver.Key, r *rule) ([]driver.Referent, error) {
	referents, err := c.client.Referents(ctx, key, r)
	if err != nil || r.IPAddress == nil {
		return referents, err
	}
	if link, ok := wire.ParseLink(*r.IPAddress); ok {
		return append(referents, c.referent("ipAddress", link)), nil
	}
	reserved, err := c.reservedAddresses(ctx, key.Location)
	if err != nil {
		return nil, err
	}
	for link, address := range reserved {
		// Two networks can each have the same internal IP.
		network := wire.Path(document.Get[string](address, "network"), key.Location, "")
		if sameIP(document.Get[string](address, "address"), *r.IPAddress) && (network == "" || r.Network == nil || network == *r.Network) {
			referent := c.referent("ipAddress", link)
			referent.Names = append(referent.Names, document.Get[string](address, "address"))
			referents = append(referents, referent)
		}
	}
	slices.SortFunc(referents, func(a, b driver.Referent) int { return strings.Compare(a.Names[0], b.Names[0]) })
	return referents, nil
}

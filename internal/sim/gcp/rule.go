package gcp

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	external            = "EXTERNAL"
	externalManaged     = "EXTERNAL_MANAGED"
	internalSelfManaged = "INTERNAL_SELF_MANAGED"

	ruleMigrationState = "externalManagedBackendBucketMigrationState"
)

var pscNamePattern = regexp.MustCompile(`^[a-z][a-z0-9]{0,19}$`)

// isGoogleAPIs reports whether a target makes a rule a Private Service Connect endpoint.
func isGoogleAPIs(target string) bool { return target == "all-apis" || target == "vpc-sc" }

func normalizeRule(d *draft) error {
	if !has(d.doc, "target") {
		return d.invalid("target", "A global forwarding rule must have a target.")
	}
	var err error
	switch d.call.verb {
	case "setTarget":
		err = checkRetarget(d)
	case "patch":
		err = checkRulePatch(d)
	default:
		err = normalizeNewRule(d)
	}
	d.needs = append(d.needs, ruleIPKey(d))
	if isGoogleAPIs(text(d.doc, "target")) {
		d.needs = append(d.needs, serviceDirectoryKey(d))
	}
	return err
}

// serviceDirectoryKey is held by every Private Service Connect rule of a network.
func serviceDirectoryKey(d *draft) string {
	return "service directory " + d.call.project + " " + text(d.doc, "network")
}

func ruleIPKey(d *draft) string {
	return ipKey(d.object.project, text(d.doc, "network"), text(d.doc, "IPAddress"))
}

func checkRetarget(d *draft) error {
	from, to := text(d.old, "target"), text(d.doc, "target")
	if isGoogleAPIs(from) && !d.on(PSCSetTarget) {
		return invalid("target", to, "The target of a Private Service Connect forwarding rule cannot be changed.")
	}
	if path.Base(path.Dir(from)) != path.Base(path.Dir(to)) {
		return invalid("target", to, "The new target must be of the same type as the old one.")
	}
	return nil
}

func checkRulePatch(d *draft) error {
	mutable := []string{"loadBalancingScheme", ruleMigrationState, "externalManagedBackendBucketMigrationTestingPercentage", "fingerprint"}
	for _, key := range slices.Sorted(maps.Keys(d.call.body)) {
		if !slices.Contains(mutable, key) && !reflect.DeepEqual(d.doc[key], d.old[key]) {
			return d.invalid(key, "This field cannot be patched.")
		}
	}
	return checkMigration(d, ruleMigrationState)
}

// checkMigration enforces the stages between EXTERNAL and EXTERNAL_MANAGED.
func checkMigration(d *draft, stateField string) error {
	if d.old == nil {
		return nil
	}
	scheme := func(o Object) string {
		if !has(o, "loadBalancingScheme") {
			return external
		}
		return text(o, "loadBalancingScheme")
	}
	const lastStage = "TEST_ALL_TRAFFIC"
	switch from, to := scheme(d.old), scheme(d.doc); {
	case from == to:
		if !has(d.old, stateField) && has(d.doc, stateField) && d.doc[stateField] != "PREPARE" {
			return d.invalid(stateField, "A migration must begin with PREPARE.")
		}
		return nil
	case from == external && to == externalManaged && d.old[stateField] == lastStage,
		from == externalManaged && to == external && d.doc[stateField] == lastStage:
		return nil
	default:
		return d.invalid("loadBalancingScheme", "The scheme changes only between EXTERNAL and EXTERNAL_MANAGED, with "+stateField+" at "+lastStage+".")
	}
}

func normalizeNewRule(d *draft) error {
	fill(d.doc, Object{"description": "", "networkTier": "PREMIUM"})
	if d.doc["networkTier"] != "PREMIUM" {
		return d.invalid("networkTier", "A global forwarding rule must use the PREMIUM tier.")
	}
	if text(d.doc, "IPAddress") != "" && has(d.doc, "ipVersion") {
		return d.invalid("ipVersion", "Both IP Version and IP Address cannot be specified.")
	}
	normalize, defaults := normalizeProxyRule, Object{"IPProtocol": "TCP", "loadBalancingScheme": external}
	if isGoogleAPIs(text(d.doc, "target")) {
		normalize, defaults = normalizePSCRule, Object{"IPProtocol": "TCP"}
	}
	if !d.on(NoRuleDefaults) {
		fill(d.doc, defaults)
	}
	if err := normalize(d); err != nil {
		return err
	}
	if d.on(OmitIPVersion) {
		delete(d.doc, "ipVersion")
	}
	return checkPortsFree(d)
}

func normalizeProxyRule(d *draft) error {
	switch text(d.doc, "loadBalancingScheme") {
	case internalSelfManaged:
		fill(d.doc, Object{"network": linkPrefix + objectPath(d.call.project, "networks", "default")})
	case "", external, externalManaged:
		if has(d.doc, "network") {
			return d.invalid("network", "An external forwarding rule cannot have a network.")
		}
	}
	if has(d.doc, "IPProtocol") && d.doc["IPProtocol"] != "TCP" {
		return d.invalid("IPProtocol", "A target proxy takes only TCP.")
	}
	low, high, ok := portRange(d.doc)
	if !ok {
		return d.invalid("portRange", "Must be a port or a range of ports between 1 and 65535.")
	}
	d.doc["portRange"] = fmt.Sprintf("%d-%d", low, high)
	_, err := resolveRuleIP(d)
	return err
}

func normalizePSCRule(d *draft) error {
	switch {
	case !pscNamePattern.MatchString(text(d.doc, "name")):
		return d.invalid("name", "The name of a Private Service Connect forwarding rule for Google APIs must be 1-20 lowercase letters and digits, a letter first.")
	case has(d.doc, "loadBalancingScheme"):
		return d.invalid("loadBalancingScheme", "Invalid field set in Private Service Connect Forwarding Rule. This field should not be set.")
	case len(child(d.call.body, "labels")) > 0:
		return d.invalid("labels", "Invalid field set in Private Service Connect Forwarding Rule. This field should not be set.")
	case !has(d.doc, "network"):
		return required("resource.network")
	case text(d.doc, "IPAddress") == "":
		return required("resource.IPAddress")
	}
	address, err := resolveRuleIP(d)
	if err != nil {
		return err
	}
	if !d.on(NoReferentChecks) && (address == nil || address.doc["purpose"] != "PRIVATE_SERVICE_CONNECT") {
		return d.invalid("IPAddress", "Must be an internal address of this network with the purpose PRIVATE_SERVICE_CONNECT.")
	}
	d.doc["pscConnectionId"] = d.sim.newID()
	delete(d.doc, "noAutomateDnsZone") // It never reads back.
	return registerInServiceDirectory(d)
}

func registerInServiceDirectory(d *draft) error {
	const field = "serviceDirectoryRegistrations"
	p, network := d.object.project, text(d.doc, "network")
	registration := Object{}
	if sent := items[Object](d.doc, field); len(sent) > 0 {
		registration = sent[0]
		maps.DeleteFunc(registration, func(_ string, value any) bool { return value == "" })
	}
	// The network's first endpoint decides for as long as any endpoint lives.
	if d.sim.users[serviceDirectoryKey(d)] == nil {
		fill(registration, Object{"namespace": "goog-psc-" + path.Base(network) + "-" + p.number(), "serviceDirectoryRegion": "us-central1"})
		p.serviceDirectories[network] = registration
	}
	fill(registration, p.serviceDirectories[network])
	if !maps.Equal(registration, p.serviceDirectories[network]) {
		return d.invalid(field, "All endpoints of a network must share one namespace and region.")
	}
	d.doc[field] = []any{registration}
	return nil
}

// resolveRuleIP turns a literal, a name, a link or nothing into a literal. It
// returns the address that reserves it, if any.
func resolveRuleIP(d *draft) (*object, error) {
	given, network := text(d.doc, "IPAddress"), text(d.doc, "network")
	ip, isLiteral := parseIP(given)
	if given == "" || isLiteral {
		if given == "" {
			ip = d.allocateIP(network)
		}
		d.doc["IPAddress"] = d.spellIP(ip)
		address := d.object.project.reserved[ruleIPKey(d)]
		switch {
		case address != nil:
			return address, d.checkUsable(address, address.path)
		case isLiteral && network == "" && d.on(ReservedIPOnly):
			return nil, d.invalid("IPAddress", "The specified IP address is not allocated to the project.")
		}
		return address, nil
	}

	if namePattern.MatchString(given) {
		given = "global/" + addresses + "/" + given
	}
	link, err := d.expand("resource.IPAddress", given, addresses)
	if err != nil {
		return nil, err
	}
	address := d.sim.lookup(link)
	if address == nil && d.on(NoReferentChecks) {
		d.doc["IPAddress"] = d.spellIP(d.allocateIP(network))
		return address, nil
	}
	if err := d.checkUsable(address, link); err != nil {
		return nil, err
	}
	if address.project != d.object.project || text(address.doc, "network") != network {
		return nil, d.invalid("IPAddress", "The address belongs to another project or network.")
	}
	d.doc["IPAddress"] = address.doc["address"]
	return address, nil
}

// portRange returns every port for a rule that names none.
func portRange(rule Object) (low, high uint64, ok bool) {
	const highest = 65535
	if text(rule, "portRange") == "" {
		return 1, highest, true
	}
	first, last, isRange := strings.Cut(text(rule, "portRange"), "-")
	if !isRange {
		last = first
	}
	low, lowErr := strconv.ParseUint(first, 10, 16)
	high, highErr := strconv.ParseUint(last, 10, 16)
	return low, high, lowErr == nil && highErr == nil && 1 <= low && low <= high
}

func checkPortsFree(d *draft) error {
	low, high, _ := portRange(d.doc)
	for other := range d.sim.users[ruleIPKey(d)] {
		if otherLow, otherHigh, _ := portRange(d.sim.lookup(other).doc); low <= otherHigh && otherLow <= high {
			return d.invalid("IPAddress", "Specified IP address is in-use and would result in a conflict.")
		}
	}
	return nil
}

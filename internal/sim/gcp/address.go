package gcp

import (
	"fmt"
	"net/netip"
	"strings"
)

// An ipKey names an IP within a project's network, or on the internet if the
// network is empty. It starts unlike any object's path.
func ipKey(p *project, network, ip string) string {
	parsed, _ := parseIP(ip)
	return "ip " + parsed.String() + " " + p.name + " " + network
}

func addressKey(p *project, address Object) string {
	return ipKey(p, text(address, "network"), text(address, "address"))
}

// parseIP ignores the mask that an IPv6 address may carry.
func parseIP(s string) (netip.Addr, bool) {
	if prefix, err := netip.ParsePrefix(s); err == nil && prefix.Addr().Is6() {
		return prefix.Addr(), true
	}
	ip, err := netip.ParseAddr(s)
	return ip, err == nil
}

func (d *draft) spellIP(ip netip.Addr) string {
	if ip.Is4() || !d.on(ExpandIPv6) {
		return ip.String()
	}
	groups := strings.Split(ip.StringExpanded(), ":")
	for i, group := range groups {
		groups[i] = strings.TrimLeft(group[:3], "0") + group[3:]
	}
	return strings.Join(groups, ":") + "/96"
}

// allocateIP draws from ranges that lead nowhere: the benchmarking range, the
// documentation range and, inside a network, a private one.
func (d *draft) allocateIP(network string) netip.Addr {
	p := d.object.project
	for {
		d.sim.lastIP++
		n := d.sim.lastIP
		ip := netip.AddrFrom4([4]byte{198, 18 + byte(n>>16&1), byte(n >> 8), byte(n)})
		switch {
		case text(d.doc, "ipVersion") == "IPV6":
			ip = netip.MustParseAddr(fmt.Sprintf("2001:db8:%x:%x:8000::", n>>16, n&0xffff))
		case network != "":
			ip = netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)})
		}
		if key := ipKey(p, network, ip.String()); p.reserved[key] == nil && d.sim.users[key] == nil {
			return ip
		}
	}
}

func normalizeAddress(d *draft) error {
	fill(d.doc, Object{"addressType": "EXTERNAL", "description": "", "status": "RESERVED"})
	if err := checkAddressType(d); err != nil {
		return err
	}
	fill(d.doc, Object{"networkTier": "PREMIUM"})

	ip, ok := parseIP(text(d.doc, "address"))
	switch {
	case text(d.doc, "address") == "":
		ip = d.allocateIP(text(d.doc, "network"))
	case !ok:
		return d.invalid("address", "Must be a valid IP address.")
	case has(d.doc, "ipVersion") && ip.Is6() != (d.doc["ipVersion"] == "IPV6"):
		return d.invalid("address", "The address is not of the given IP version.")
	}
	if d.doc["purpose"] == "PRIVATE_SERVICE_CONNECT" && ip.Is6() {
		return d.invalid("address", "A Private Service Connect address must be IPv4.")
	}
	d.doc["address"] = d.spellIP(ip)
	if d.object.project.reserved[addressKey(d.object.project, d.doc)] != nil {
		return d.invalid("address", "Specified IP address is already reserved.")
	}
	if d.doc["ipVersion"] == "IPV4" && d.on(OmitIPVersion) {
		delete(d.doc, "ipVersion")
	}
	return nil
}

func checkAddressType(d *draft) error {
	if d.doc["addressType"] != "INTERNAL" {
		switch {
		case has(d.doc, "network"):
			return d.invalid("network", "An external address cannot have a network.")
		case d.doc["networkTier"] == "STANDARD", !has(d.doc, "networkTier") && d.on(StandardTierProject):
			return invalid("resource.networkTier", "STANDARD", "A global address must use the PREMIUM tier.")
		}
		return nil
	}
	switch {
	case has(d.doc, "networkTier"):
		return d.invalid("networkTier", "An internal address cannot have a network tier.")
	case !has(d.doc, "network"):
		return required("resource.network")
	case d.doc["purpose"] != "PRIVATE_SERVICE_CONNECT" && d.doc["purpose"] != "VPC_PEERING":
		return d.invalid("purpose", "A global internal address is for PRIVATE_SERVICE_CONNECT or VPC_PEERING.")
	}
	return nil
}

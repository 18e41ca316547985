package rest

import (
	"net/netip"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

func TestOnlyLocalAndMetadataAddressesAreRefused(t *testing.T) {
	for refused, addresses := range map[bool][]string{
		true: {
			"127.0.0.1", "127.255.0.9", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::", "224.0.0.1", "ff02::1",
			"169.254.169.254", "169.254.170.23", "::ffff:169.254.169.254", "64:ff9b::169.254.169.254", "fe80::1%eth0",
			"fd00:ec2::254", "fd00:ec2::23%eth0", "fd20:ce::254", "100.100.100.200", "168.63.129.16", "192.0.0.192",
		},
		// Clusters and Ranchers are often on private networks.
		false: {"203.0.113.7", "10.0.0.1", "192.168.1.1", "100.100.100.201", "2001:db8::1", "fd12::1", "64:ff9b::203.0.113.7"},
	} {
		for _, address := range addresses {
			if err := CheckAddress(netip.MustParseAddr(address)); (fault.Of(err) == fault.Denied) != refused {
				t.Errorf("%s gave %v", address, err)
			}
		}
	}
}

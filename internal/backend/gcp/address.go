package gcp

import (
	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	address         = v1alpha1.GlobalAddressParameters
	observedAddress = v1alpha1.GlobalAddressObservation
)

const addresses = "addresses"

// GlobalAddress defines the kind.
var GlobalAddress = define(v1alpha1.NewGlobalAddress, &kind[address, observedAddress]{
	Traits: driver.Traits{
		Collection:    addresses,
		Import:        terraform("google_compute_global_address"),
		Tree:          driver.Tree{Stage: driver.StageAddress, Entry: true},
		AddressField:  "address",
		Immutable:     allBut[address]("labels"),
		ReplaceAdvice: "Replacing an address gives up its IP.",
	},
	labelled: true,
	align:    alignAddress,
	check:    checkAddress,
	describe: func(_ *Object, body document.Object, remote *driver.Remote[address, observedAddress]) error {
		remote.Address = document.Get[string](body, "address")
		if remote.Observation.Status == "RESERVING" {
			remote.Busy, remote.NotReady = true, "the address is being reserved"
		}
		return nil
	},
	complete: func(body, _ document.Object, _ driver.Request[address]) error {
		if document.Get[string](body, "addressType") == "EXTERNAL" {
			// The project's default tier may be one that a global address cannot have.
			body["networkTier"] = "PREMIUM"
		}
		return nil
	},
})

// checkAddress finds at once what would otherwise show only after a replacement has given up the IP.
func checkAddress(a *address, _ driver.Secrets) error {
	if ip, _, ok := parseIP(ptr.Deref(a.Address, "")); ok && ip.Is4() && ptr.Deref(a.IPVersion, "") == "IPV6" {
		return fault.Invalid.Errorf("ipVersion is IPV6, but %s is an IPv4 address: remove one of them", ip)
	}
	return nil
}

func alignAddress(want, have *address) {
	if want.Address != nil && sameIP(*want.Address, ptr.Deref(have.Address, "")) {
		have.Address, have.IPVersion = want.Address, want.IPVersion
	}
	leaveToServer(want.Address, &have.Address)
	if *want.AddressType == "EXTERNAL" {
		leaveToServer(want.PrefixLength, &have.PrefixLength)
	}
}

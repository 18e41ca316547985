package gcp

import (
	"net/netip"
	"strconv"
	"strings"
)

// parseIP reads an address with or without a mask. Without one, bits is -1.
func parseIP(text string) (address netip.Addr, bits int, ok bool) {
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return prefix.Addr(), prefix.Bits(), true
	}
	address, err := netip.ParseAddr(text)
	return address, -1, err == nil && address.Zone() == ""
}

func isIP(text string) bool {
	_, _, ok := parseIP(text)
	return ok
}

// sameIP compares masks only if both sides have one, because an IPv6 address
// can read back expanded and with a mask that was never sent.
func sameIP(a, b string) bool {
	addressA, bitsA, okA := parseIP(a)
	addressB, bitsB, okB := parseIP(b)
	return okA && okB && addressA == addressB && (bitsA == bitsB || bitsA < 0 || bitsB < 0)
}

// portRange spells a range as Compute Engine does: "443" is "443-443".
func portRange(text string) (string, bool) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.ParseUint(from, 10, 16)
	last, errLast := strconv.ParseUint(to, 10, 16)
	if errFirst != nil || errLast != nil || first == 0 || first > last {
		return text, false
	}
	return strconv.FormatUint(first, 10) + "-" + strconv.FormatUint(last, 10), true
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

// hostName spells a host name in lower case and without a final dot.
func hostName(text string) string {
	return strings.ToLower(strings.TrimRight(text, "."))
}

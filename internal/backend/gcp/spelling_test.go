package gcp

import (
	"fmt"
	"strings"
	"testing"
)

func TestPortRange(t *testing.T) {
	for text, want := range map[string]string{
		"443": "443-443", "080": "80-80", "80-90": "80-90", "1-65535": "1-65535",
		"": "", "0": "", "65536": "", "90-80": "", "80-": "", "-80": "", "1-2-3": "", "+80": "", "80 - 90": "",
	} {
		if got, ok := portRange(text); ok != (want != "") || (ok && got != want) {
			t.Errorf("portRange(%q) = %q, %t, want %q", text, got, ok, want)
		}
	}
}

func FuzzPortRange(f *testing.F) {
	for _, seed := range []string{"443", "0080-0090", "65535-65536", "9-1", "-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spelt, ok := portRange(text)
		if again, _ := portRange(spelt); again != spelt || (!ok && spelt != text) {
			t.Fatalf("%q became %q, then %q", text, spelt, again)
		}
		if !ok {
			return
		}
		var first, last int
		if _, err := fmt.Sscanf(spelt, "%d-%d", &first, &last); err != nil || first < 1 || first > last || last > 65535 {
			t.Fatalf("%q became %q, which is no range of ports", text, spelt)
		}
		if !strings.HasPrefix(strings.TrimLeft(text, "0"), fmt.Sprint(first)) || !strings.HasSuffix(text, fmt.Sprint(last)) {
			t.Fatalf("%q became %q, which has other ports", text, spelt)
		}
	})
}

func TestSameIP(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"203.0.113.7", "203.0.113.7"}:                           true,
		{"2001:db8:0:1:8000::", "2001:DB8:0:1:8000:0:0:0/96"}:    true,
		{"2001:db8:0:1:8000::/64", "2001:db8:0:1:8000:0:0:0/96"}: false,
		{"203.0.113.7", "203.0.113.8"}:                           false,
		{"edge", "edge"}:                                         false,
		{"", ""}:                                                 false,
	} {
		if got := sameIP(pair[0], pair[1]); got != want {
			t.Errorf("sameIP(%q) = %t", pair, got)
		}
	}
}

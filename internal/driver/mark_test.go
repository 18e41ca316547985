package driver

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
)

func FuzzParseMark(f *testing.F) {
	for _, seed := range []string{"", "shop/till.v2/0123456789abcdef", "shop/till", "shop/till/1\n", "a/b/c/d", "-/unreadable/0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		mark := ParseMark(text)
		if mark.IsZero() != (text == "") || ParseMark(mark.String()) != mark {
			t.Fatalf("%q reads as %q", text, mark)
		}
		if mark.String() != text && len(validation.IsDNS1123Label(mark.Namespace)) == 0 {
			t.Fatalf("the damaged mark %q reads as %q, which a resource could have", text, mark)
		}
	})
}

func FuzzMarkInADescription(f *testing.F) {
	for _, seed := range []string{"", " ", "The shop ", "[provider-traffic:", "x [provider-traffic:other/till/1]", "]"} {
		f.Add(seed, "till")
	}
	f.Add("", strings.Repeat("long.", 50)+"name")
	f.Fuzz(func(t *testing.T, description, name string) {
		if len(validation.IsDNS1123Subdomain(name)) > 0 {
			name = "till"
		}
		mark := NewMark("shop", name, NewToken())
		if text, got := CutMark(mark.AppendTo(description)); text != description || got != mark {
			t.Fatalf("%q with %q reads back as %q with %q", description, mark, text, got)
		}
		if text, got := CutMark(description); got.IsZero() && text != description {
			t.Fatalf("%q has no mark, yet became %q", description, text)
		}
		if markName(name) == markName(name+"x") {
			t.Fatalf("%q shares its mark's name with another", name)
		}
	})
}

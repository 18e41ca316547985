package catalog

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestEveryKindIsNamedAsItsCRDIs(t *testing.T) {
	for _, kind := range All() {
		crd, err := kind.CRD()
		if err != nil {
			t.Fatal(err)
		}
		if Of(kind.GroupVersionKind) != kind || OfObject(kind.Definition.NewResource()) != kind {
			t.Errorf("%s is not found by its group and kind, or by its type", kind.Title)
		}
		for _, name := range []string{crd.Name, crd.Spec.Names.Singular + "." + kind.API(), kind.Title, kind.Argument()} {
			if found, err := Lookup(name); found != kind {
				t.Errorf("%q does not find %s: %v", name, kind.Kind, err)
			}
		}
	}
}

func TestAKindOfAnotherGroupIsNotOurs(t *testing.T) {
	if kind := Of(schema.GroupVersionKind{Group: "networking.istio.io", Version: "v1", Kind: "Gateway"}); kind != nil {
		t.Errorf("got %s", kind.GroupVersionKind)
	}
}

func TestLookupTellsKindsOfOneNameApart(t *testing.T) {
	newKind := func(api, name, plural string) *Kind {
		return &Kind{GroupVersionKind: schema.GroupVersionKind{Group: api + GroupSuffix, Kind: name}, Plural: plural}
	}
	kinds := []*Kind{newKind("istio", "Gateway", "gateways"), newKind("gatewayapi", "Gateway", "gateways"), newKind("openshift", "Route", "routes")}
	setTitles(kinds)
	for text, want := range map[string]string{
		"routes":                            "Route",
		"Gateway.istio":                     "Gateway.istio",
		"gateways.gatewayapi" + GroupSuffix: "Gateway.gatewayapi",
		"gateway":                           `"gateway" fits more than one kind: write gateway.gatewayapi or gateway.istio`,
		"route.istio":                       `there is no kind "route.istio"; the kinds are gateway.gatewayapi, gateway.istio, route`,
	} {
		kind, err := lookup(kinds, text)
		if err != nil && err.Error() != want || err == nil && kind.Title != want {
			t.Errorf("%q gave %v and %v, want %s", text, kind, err, want)
		}
	}
}

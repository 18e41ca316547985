package catalog

import "testing"

func TestEveryKindIsNamedAsItsCRDIs(t *testing.T) {
	for _, kind := range All() {
		crd, err := kind.CRD()
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{crd.Name, crd.Spec.Names.Plural, crd.Spec.Names.Singular, crd.Spec.Names.Kind} {
			if found, err := Lookup(name); found != kind {
				t.Errorf("%q does not find %s: %v", name, kind.Kind, err)
			}
		}
	}
}

package resolve

import (
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

// regional lets a proxy's description stand for a region.
func regional() *driver.Kind {
	kind := *proxies
	kind.SublocationPath = "description"
	return &kind
}

func TestLocation(t *testing.T) {
	const refused = "(not allowed)"
	for name, c := range map[string]struct {
		kind       *driver.Kind
		spec, want string
	}{
		"the config's project":                {proxies, "description: eu", "demo"},
		"an allowed project":                  {proxies, "project: team-a", "team-a"},
		"another project":                     {proxies, "project: bank", refused},
		"a second level follows a slash":      {regional(), "description: eu", "demo/eu"},
		"only the first level is checked":     {regional(), "project: exact, description: eu", "exact/eu"},
		"the second level permits no project": {regional(), "project: bank, description: team-a", refused},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReader(t).NewResolver(c.kind, parse(t, c.kind, "spec: {forProvider: {"+c.spec+"}}"), nil)
			_, err := r.Access(t.Context())
			got := r.Desired.Location
			if plan.Reason(err) == traffic.ReasonNotAllowed {
				got = refused
			} else if err != nil {
				t.Fatal(err)
			}
			equal(t, c.want, got)
		})
	}
}

func TestNeitherLevelOfALocationIsDrift(t *testing.T) {
	kind := regional()
	r := newReader(t).NewResolver(kind, parse(t, kind, "spec: {forProvider: {project: exact, description: eu, urlMap: main}}"), nil)
	if _, err := r.Access(t.Context()); err != nil {
		t.Fatal(err)
	}
	in := &plan.Input{Kind: kind, Desired: &r.Desired, Token: "1"}
	record, err := plan.Bind(in, nil)
	equal(t, nil, err)
	in.Record = record
	equal(t, "exact/eu", in.Key("web").Location)

	p := plan.Decide(in, &plan.Object{
		Observed: &driver.Observed{Object: &driver.Object{Name: "web"}, Info: driver.Info{Mark: driver.ParseMark(record.Mark)}},
		Want:     r.Desired.Spec, Have: &driver.Parameters{Fields: document.Object{"urlMap": "main"}},
	})
	equal(t, nil, p.Changes)
	equal(t, plan.ActionNothing, p.Action)
}

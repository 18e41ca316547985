package document

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/runtime"
)

// A spec has each shape that the kinds have. Its values are few, so that two random specs often agree.
type spec struct {
	Host   string            `json:"host,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	Policy *policy           `json:"policy,omitempty"`
	Routes []route           `json:"routes,omitempty"`
}

type policy struct {
	Mode    string `json:"mode,omitempty"`
	Retries *int64 `json:"retries,omitempty"`
}

type route struct {
	Name   string  `json:"name"`
	Weight *int64  `json:"weight,omitempty"`
	Policy *policy `json:"policy,omitempty"`
}

type generator struct{ *rand.Rand }

func (g generator) word() string { return []string{"", "a", "b"}[g.IntN(3)] }

func (g generator) number() *int64 {
	return []*int64{nil, new(int64(0)), new(int64(1) << 60)}[g.IntN(3)]
}

func (g generator) policy() *policy {
	return []*policy{nil, {}, {Mode: g.word(), Retries: g.number()}}[g.IntN(3)]
}

func (g generator) object() Object {
	s := spec{Host: g.word(), Policy: g.policy(), Labels: map[string]string{}}
	for range g.IntN(3) {
		s.Labels[[]string{"team", "example.com/tier"}[g.IntN(2)]] = g.word()
	}
	for _, i := range g.Perm(4)[:g.IntN(4)] {
		s.Routes = append(s.Routes, route{Name: fmt.Sprint("r", i), Weight: g.number(), Policy: g.policy()})
	}
	object, err := From(s)
	if err != nil {
		panic(err)
	}
	return object
}

func forAnyTwo(t *testing.T, check func(a, b Object) error) {
	t.Helper()
	for seed := range uint64(400) {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		a, b := g.object(), g.object()
		if err := check(clone(a), clone(b)); err != nil {
			t.Fatalf("seed %d: %v\nfor %s\nand %s", seed, err, Render(a), Render(b))
		}
	}
}

func clone(object Object) Object { return runtime.DeepCopyJSON(object) }

func routesOf(object Object) map[string]Object {
	routes := map[string]Object{}
	list, _ := object["routes"].([]any)
	for _, item := range list {
		routes[item.(Object)["name"].(string)] = item.(Object)
	}
	return routes
}

func mustParse(t *testing.T, text string) Pattern {
	t.Helper()
	pattern, err := ParsePattern(text, reflect.TypeFor[spec]())
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

func TestApplyingADiffRemovesEveryDifference(t *testing.T) {
	forAnyTwo(t, func(want, have Object) error {
		changes := Diff(want, have)
		if back := Diff(have, want); len(back) != len(changes) {
			return fmt.Errorf("one way gives %v, the other %v", changes, back)
		}
		paved := fieldpath.Pave(have)
		for _, change := range changes {
			if live, _ := paved.GetValue(change.Path); !reflect.DeepEqual(live, change.Have) || reflect.DeepEqual(change.Want, change.Have) {
				return fmt.Errorf("%+v is no difference", change)
			}
			err := paved.DeleteField(change.Path)
			if change.Want != nil {
				err = paved.SetValue(change.Path, change.Want)
			}
			if err != nil {
				return err
			}
		}
		if !reflect.DeepEqual(want, have) {
			return fmt.Errorf("%v leaves %s", changes, Render(have))
		}
		return nil
	})
}

func TestRebaseReachesTheSpecAndKeepsWhatIsNotModelled(t *testing.T) {
	forAnyTwo(t, func(want, base Object) error {
		live := clone(base)
		live["newer"] = "field"
		for name, item := range routesOf(live) {
			item["newer"] = name
		}
		before := Render([]any{live, base, want})
		got := clone(Rebase(live, base, want))
		if Render([]any{live, base, want}) != before {
			return fmt.Errorf("an argument was modified")
		}

		want["newer"] = "field"
		for name, item := range routesOf(want) {
			if routesOf(base)[name] != nil {
				item["newer"] = name
			}
		}
		if !reflect.DeepEqual(got, want) {
			return fmt.Errorf("got %s", Render(got))
		}
		return nil
	})
}

func TestCedingAFieldTakesItsLiveValueAndNothingElse(t *testing.T) {
	for _, path := range []string{"host", "policy", "policy.retries", "labels", "labels[example.com/tier]", "routes"} {
		pattern := mustParse(t, path)
		forAnyTwo(t, func(want, have Object) error {
			ceded, live := clone(want), Render(have)
			pattern.Cede(ceded, have, nil)
			got, _ := fieldpath.Pave(ceded).GetValue(path)
			if kept, _ := fieldpath.Pave(have).GetValue(path); !reflect.DeepEqual(got, kept) || Render(have) != live {
				return fmt.Errorf("%s became %v", path, got)
			}
			parent, _, _ := strings.Cut(strings.ReplaceAll(path, "[", "."), ".")
			for _, side := range []Object{want, ceded} {
				if err := fieldpath.Pave(side).DeleteField(path); err != nil {
					return err
				}
				if holder, ok := side[parent].(Object); ok && len(holder) == 0 {
					delete(side, parent)
				}
			}
			if changes := Diff(ceded, want); len(changes) > 0 {
				return fmt.Errorf("ceding %s changed %v", path, changes)
			}
			return nil
		})
	}
}

func TestCededWeightsFollowTheirRoutesByName(t *testing.T) {
	pattern := mustParse(t, "routes[*].weight")
	forAnyTwo(t, func(want, have Object) error {
		ceded := clone(want)
		pattern.Cede(ceded, have, nil)
		for name, item := range routesOf(want) {
			if live := routesOf(have)[name]; live != nil {
				delete(item, "weight")
				if weight, set := live["weight"]; set {
					item["weight"] = weight
				}
			}
		}
		if !reflect.DeepEqual(ceded, want) {
			return fmt.Errorf("got %s", Render(ceded))
		}
		return nil
	})
}

// Otherwise an ignored field would cause a write on every pass.
func TestOneWriteOfACededSpecIsEnough(t *testing.T) {
	for _, path := range []string{"policy.mode", "labels[*]", "routes[*]", "routes[r1]", "routes[r1].policy.retries", "routes[*].policy", "routes[1].weight", "routes[1]"} {
		pattern := mustParse(t, path)
		forAnyTwo(t, func(want, have Object) error {
			written := clone(want)
			pattern.Cede(written, have, nil)
			pattern.Cede(want, clone(written), nil)
			if changes := Diff(want, written); len(changes) > 0 {
				return fmt.Errorf("with %s ignored, %s still differs: %v", path, Render(written), changes)
			}
			return nil
		})
	}
}

func FuzzParsePattern(f *testing.F) {
	for _, seed := range []string{"", "host", "routes[*].weight", "routes[r1]", "routes[name=r1].policy", "routes[4294967295]", "labels['a.b']", "labels.*", "routes.weight", "host.x", "[", "routes[*][*]"} {
		f.Add(seed, uint64(1))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		pattern, err := ParsePattern(text, reflect.TypeFor[spec]())
		if err != nil {
			return
		}
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		want, have := g.object(), g.object()
		same := clone(want)
		if pattern.Cede(same, want, nil); len(Diff(same, want)) > 0 {
			t.Fatalf("%q made equal objects differ: %v", text, Diff(same, want))
		}
		ceded := clone(want)
		pattern.Cede(ceded, have, nil)
		if err := Into(ceded, new(spec)); err != nil {
			t.Fatalf("%q gave %s, which is no spec: %v", text, Render(ceded), err)
		}
		for _, change := range Diff(ceded, want) {
			if !Within(change.Path, key(pattern[0])) {
				t.Fatalf("%q changed %s", text, change.Path)
			}
		}
	})
}

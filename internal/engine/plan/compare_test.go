package plan

import (
	"errors"
	"maps"
	"math/rand/v2"
	"reflect"
	"testing"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

type rule = istio.DestinationRuleParameters

func randomRule(t *testing.T, random *rand.Rand) rule {
	t.Helper()
	word := func() string { return []string{"a", "b"}[random.IntN(2)] }
	labels := document.Object{}
	for range random.IntN(4) {
		labels[[]string{"team", "tier", "example.com/role"}[random.IntN(3)]] = word()
	}
	spec := document.Object{"host": word(), "metadata": document.Object{"namespace": "shop", "labels": labels}}
	if random.IntN(2) == 0 {
		spec["exportTo"] = []any{word()}
	}
	if random.IntN(2) == 0 {
		spec["subsets"] = []any{document.Object{"name": word()}}
	}
	var typed rule
	if err := document.Into(spec, &typed); err != nil {
		t.Fatal(err)
	}
	return typed
}

// compareRules knows no defaults and no other spellings, which leaves the planner's own rules to be tested.
func (s *scene) compareRules(t *testing.T, spec, live rule, ignored []document.Pattern) Comparison {
	t.Helper()
	want, errWant := document.From(spec)
	have, errHave := document.From(live)
	s.Desired.Spec.Fields, s.object.Have.Fields = want, have
	c, err := compare(s.Input, s.object, ignored)
	if err := errors.Join(errWant, errHave, err); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestOneWriteEndsDriftAndKeepsWhatIsOthers(t *testing.T) {
	ignoreHost, err := document.ParsePattern("host", reflect.TypeFor[rule]())
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(300) {
		random, s := rand.New(rand.NewPCG(seed, 0)), given()
		s.Kind.Traits = driver.Traits{LocationPath: "metadata.namespace", Shared: []string{"metadata.labels.*"}, Immutable: []string{"exportTo"}}
		live := randomRule(t, random)
		ours := map[string]bool{}
		for step := range 8 {
			spec := randomRule(t, random)
			expected := *spec.DeepCopy()
			var ignored []document.Pattern
			if random.IntN(3) == 0 {
				ignored, expected.Host = []document.Pattern{ignoreHost}, live.Host
			}
			labels := map[string]string{}
			maps.Copy(labels, live.Metadata.Labels)
			maps.DeleteFunc(labels, func(key, _ string) bool { return ours[key] })
			maps.Copy(labels, spec.Metadata.Labels)
			expected.Metadata.Labels = labels

			c := s.compareRules(t, spec, live, ignored)
			var written rule
			if err := document.Into(c.Want.Fields, &written); err != nil {
				t.Fatal(err)
			}
			was, want, got := document.Render(live), document.Render(expected), document.Render(written)
			if got != want || c.Differs() != (was != want) || (len(c.immutable) > 0) != !reflect.DeepEqual(live.ExportTo, spec.ExportTo) {
				t.Fatalf("seed %d, step %d: from %s got %s with changes %v and immutable %v, want %s", seed, step, was, got, c.Changes, c.immutable, want)
			}

			live, s.Record.WrittenKeys = written, c.written
			if c = s.compareRules(t, spec, live, ignored); c.Differs() {
				t.Fatalf("seed %d, step %d: after the write %v remain", seed, step, c.Changes)
			}
			s.Record.WrittenKeys = c.written
			clear(ours)
			for key := range spec.Metadata.Labels {
				ours[key] = true
			}
			// Someone else puts labels on, among them some that were once ours.
			other := randomRule(t, random)
			maps.Copy(labels, other.Metadata.Labels)
			live.Metadata.Labels = labels
		}
	}
}

func TestCreationListsTheWholeObjectButNotItsLocation(t *testing.T) {
	s := given(absent, wants("project", "demo"), wantsSecret("new"), wants("keyRef", "keys"))
	c := Creation(s.Input, new(s.decide()))
	equal(t, document.Paths{"host", "key"}, c.paths())
}

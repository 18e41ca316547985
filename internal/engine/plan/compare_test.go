package plan

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

type (
	rule        = istio.DestinationRuleParameters
	ruleStatus  = istio.DestinationRuleObservation
	ruleSubject = subject[rule, ruleStatus, rule]
)

// literalClient has no defaults and no other spellings, which leaves the engine's own rules to be tested.
type literalClient struct{ Client[rule, ruleStatus, rule] }

func (literalClient) Settle(context.Context, Key, *rule, *rule, Secrets) error { return nil }

func newRuleSubject() *ruleSubject {
	return &ruleSubject{
		Definition: &Definition[rule, ruleStatus, rule]{LocationPath: "metadata.namespace", Shared: []string{"metadata.labels.*"}, Immutable: []string{"exportTo"}},
		resource:   istio.NewDestinationRule(), client: literalClient{}, policy: policy{create: true, update: true, delete: true},
	}
}

func randomRule(t *testing.T, random *rand.Rand) (document.Object, rule) {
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
	return spec, typed
}

func (s *subject[P, O, W]) mustCompare(t *testing.T, remote Remote[P, O], ignored ...document.Pattern) comparison[P] {
	t.Helper()
	c, err := s.compare(t.Context(), &remote, ignored)
	if err != nil {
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
		random, s := rand.New(rand.NewPCG(seed, 0)), newRuleSubject()
		_, live := randomRule(t, random)
		ours := map[string]bool{}
		for step := range 8 {
			var spec rule
			s.spec, spec = randomRule(t, random)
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

			c := s.mustCompare(t, Remote[rule, ruleStatus]{Parameters: live}, ignored...)
			was, want, got := document.Render(live), document.Render(expected), document.Render(c.want)
			if got != want || c.differs() != (was != want) || (len(c.fixed) > 0) != !reflect.DeepEqual(live.ExportTo, spec.ExportTo) {
				t.Fatalf("seed %d, step %d: from %s got %s with changes %v and fixed %v, want %s", seed, step, was, got, c.changes, c.fixed, want)
			}

			live, s.status().WrittenKeys = *c.want, c.written
			if c = s.mustCompare(t, Remote[rule, ruleStatus]{Parameters: live}, ignored...); c.differs() {
				t.Fatalf("seed %d, step %d: after the write %v remain", seed, step, c.changes)
			}
			s.status().WrittenKeys = c.written
			clear(ours)
			for key := range spec.Metadata.Labels {
				ours[key] = true
			}
			// Someone else puts labels on, among them some that were once ours.
			_, other := randomRule(t, random)
			maps.Copy(labels, other.Metadata.Labels)
			live.Metadata.Labels = labels
		}
	}
}

func TestASecretDiffersExactlyWhenItChangesAndIsNeverWorded(t *testing.T) {
	for seed := range uint64(200) {
		random, s := rand.New(rand.NewPCG(seed, 0)), newRuleSubject()
		secret := func() string { return fmt.Sprint("confidential-", random.IntN(2)) }
		held, wanted := secret(), secret()
		var remote Remote[rule, ruleStatus]
		s.spec, remote.Parameters = randomRule(t, random)
		s.secretFields, s.secrets = []SecretField{{ID: "key", Path: "keySecretRef", Secret: traffic.SecretKeyReference{Name: "keys"}}}, Secrets{"key": wanted}
		s.confidential = []string{wanted}
		if revealed := random.IntN(2) == 0; revealed {
			remote.SecretDigests = map[string]string{"key": Digest(held)}
		} else {
			s.status().SecretStamps = map[string]string{"key": s.stamp(held)}
		}
		// Someone has pasted it into a public field.
		remote.Parameters.Host = new("see " + wanted)

		c := s.mustCompare(t, remote)
		if worded := fmt.Sprint(s.differences(&c), c.written, s.status().SecretStamps); (len(c.changedSecrets) > 0) != (held != wanted) || strings.Contains(worded, "confidential") {
			t.Fatalf("seed %d: with %q held and %q wanted, got %s", seed, held, wanted, worded)
		}
	}
}

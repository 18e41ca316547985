package observe

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

// mutableClient has no immutable fields.
type mutableClient struct{ plan.Client }

func (mutableClient) ImmutableChanges(_, _ *driver.Parameters) ([]string, error) { return nil, nil }

func TestASecretDiffersExactlyWhenItChangesAndIsNeverWorded(t *testing.T) {
	const mark = "shop/web/1"
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		secret := func() string { return fmt.Sprint("confidential-", random.IntN(2)) }
		held, wanted := secret(), secret()
		spec := &driver.Parameters{Fields: document.Object{"host": "a"}}
		o := &Observer{Resolver: &resolve.Resolver{SecretValues: []string{wanted}}, Input: plan.Input{
			Kind: &driver.Kind{Traits: driver.Traits{Backend: &driver.Backend{}}}, Client: mutableClient{},
			Record: plan.Record{Binding: traffic.Binding{Mark: mark, Name: "web"}, Bound: true},
			Desired: &plan.Desired{
				Policy: plan.Policy{Create: true, Update: true}, Spec: spec,
				SecretFields: []driver.SecretField{{ID: "key", Path: "keySecretRef"}}, Secrets: driver.Secrets{"key": held},
			},
		}}
		live := &driver.Observed{Object: &driver.Object{Name: "web"}, Info: driver.Info{Mark: driver.ParseMark(mark)}}
		if revealed := random.IntN(2) == 0; revealed {
			live.SecretDigests = map[string]string{"key": driver.Digest(held)}
		} else {
			create := plan.Decide(&o.Input, &plan.Object{Want: spec}).Write
			o.WriteAccepted(create, driver.Result[driver.Object]{})
		}
		o.Desired.Secrets = driver.Secrets{"key": wanted}
		// Someone has pasted it into a public field.
		have := &driver.Parameters{Fields: document.Object{"host": "see " + wanted}}

		p := plan.Decide(&o.Input, &plan.Object{Observed: live, Want: spec, Have: have})
		worded := fmt.Sprint(o.Differences(&p.Comparison), p.Record.WrittenKeys, p.Record.SecretStamps)
		if (len(p.ChangedSecrets) > 0) != (held != wanted) || strings.Contains(worded, "confidential") || !strings.Contains(worded, "see ") {
			t.Fatalf("seed %d: with %q held and %q wanted, got %s", seed, held, wanted, worded)
		}
	}
}

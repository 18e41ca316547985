package scenario

import (
	"net/http"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// twoBalancers returns two established resources on a private account. Its
// endpoint also serves other, as one endpoint serves all of 1&1's customers.
func twoBalancers(t *testing.T, other *oneandone.Simulator) (first, second *harness.Subject, namespace harness.Namespace) {
	t.Helper()
	first, namespace = privateSubject(t, "LoadBalancer", func(own http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if other != nil && r.Header.Get("X-Token") == other.Token() {
				other.ServeHTTP(w, r)
			} else {
				own.ServeHTTP(w, r)
			}
		})
	})
	second = namespace.Subject(first.Fixture)
	second.Remote = first.Remote
	first.Establish(first.Fixture.Minimal, useOwnConfig)
	second.Establish(second.Fixture.Minimal, useOwnConfig)
	return first, second, namespace
}

func TestAKeyOfAnotherAccountCreatesNothingAndLetsNothingGo(t *testing.T) {
	t.Parallel()
	for _, comeback := range []string{"the same key", "a new key"} {
		t.Run(comeback, func(t *testing.T) {
			t.Parallel()
			other := oneandone.New(oneandone.Options{Token: fixture.NewName()})
			kept, deleted, namespace := twoBalancers(t, other)
			original, account := kept.Object(), kept.Remote.Control()

			applyCredential(namespace, "value", other.Token())
			kept.AwaitUnsynced("IdentityChanged")
			deleted.AwaitUnsynced("IdentityChanged")
			deleted.Delete()
			deleted.Reconcile()
			deleted.AwaitUnsynced("IdentityChanged")

			if comeback == "a new key" {
				account.SetToken(fixture.NewName())
			}
			applyCredential(namespace, "value", account.Token())
			kept.AwaitReady()
			isUntouched(t, original, kept.Object())
			deleted.AwaitGone()
			if deleted.Object() != nil {
				t.Error("the balancer outlived its resource")
			}
			if writes := other.Requests(control.Match{WritesOnly: true}); len(writes) > 0 {
				t.Errorf("the other account got %+v", writes)
			}
			kept.RemoveWithObject()
		})
	}
}

func TestABalancerDeletedWhileItsAccountsKeyChangesIsCreatedAgain(t *testing.T) {
	t.Parallel()
	// The survivor shows that both keys are of one account.
	survivor, victim, namespace := twoBalancers(t, nil)
	original, account := survivor.Object(), survivor.Remote.Control()

	account.SetToken(fixture.NewName())
	harness.Must(t, victim.Remote.Delete(t.Context(), victim.Ref))
	applyCredential(namespace, "value", account.Token())
	victim.AwaitRemote(victim.Fixture.Minimal.Remote)
	victim.AwaitReady()
	survivor.Reconcile()
	survivor.AwaitReady()
	isUntouched(t, original, survivor.Object())
	victim.RemoveWithObject()
	survivor.RemoveWithObject()
}

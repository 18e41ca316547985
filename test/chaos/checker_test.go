package chaos

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// TestTheCheckerCanFail breaks each guarantee in a world that passes, with the provider stopped so that it mends nothing.
func TestTheCheckerCanFail(t *testing.T) {
	r, ctx := newRun(t), t.Context()
	must := func(err error) {
		t.Helper()
		harness.Must(t, err)
	}
	a, namespace := author{run: r, random: rand.New(rand.NewPCG(*seed, 0))}, harness.NewNamespace(t, box).Name
	begin := func(kind string, plot func(*life)) *life {
		l := newLife(fixture.Of(kind), fixture.Ref{Namespace: namespace, Name: fixture.NewName()})
		plot(l)
		r.admit(l)
		l.steps[0].pause = 0
		must(l.play(ctx, ctx, &progress{}, r.tally))
		return l
	}
	plain := func(l *life) { a.create(l, l.fixture.Minimal) }
	drifted, vanished, doubled := begin("HealthCheck", plain), begin("ServiceEntry", plain), begin("LoadBalancer", plain)
	stuck, leaked, renamed := begin("Gateway", plain), begin("GlobalAddress", plain), begin("DestinationRule", plain)
	edited, removed := begin("HealthCheck", a.rival), begin("VirtualService", a.rival)
	must(r.awaitCheck(ctx))

	setExternalName := func(name string) error {
		return renamed.patch(ctx, fixture.Parse("metadata: {annotations: {"+meta.AnnotationKeyExternalName+": "+name+"}}"))
	}
	expect := func(g guarantee, l *life, check func(context.Context) error) {
		t.Helper()
		err := check(ctx)
		if found, _ := errors.AsType[violations](err); !slices.ContainsFunc(found, func(v violation) bool { return v.guarantee == g && v.life == l }) {
			t.Errorf("the checker did not report %q for %v, but: %v", g, l, err)
		}
	}

	must(setExternalName("elsewhere"))
	renamed.await(ctx, sandbox.HasCondition("Synced", metav1.ConditionFalse))
	expect(noHumanStep, renamed, r.check)
	must(setExternalName(renamed.ref.Name))
	must(r.awaitCheck(ctx))

	for _, replica := range box.Providers {
		_ = replica.Stop() // How it ends is another test's concern.
	}
	expect(atRest, nil, func(ctx context.Context) error {
		return r.checkRest(ctx, func() { must(drifted.remote().Patch(ctx, drifted.ref, drifted.parse(drifted.fixture.Edit.Patch))) })
	})
	expect(converged, drifted, r.check)
	must(vanished.remote().Delete(ctx, vanished.ref))
	expect(converged, vanished, r.check)

	twin := box.OneAndOne.Balancers()[0]
	twin.ID = ""
	twin = box.OneAndOne.AddBalancer(twin)
	expect(noDuplicate, doubled, r.check)
	box.OneAndOne.RemoveBalancer(twin.ID)

	stuck.deleted, leaked.deleted = true, true
	must(errors.Join(box.Control.Delete(ctx, stuck.empty()), box.Control.Delete(ctx, leaked.empty())))
	expect(noStuckFinalizer, stuck, r.check)
	must(leaked.patch(ctx, fixture.Parse("metadata: {finalizers: null}")))
	expect(noLeak, leaked, r.check)
	expect(noStuckFinalizer, nil, r.check)
	r.lives = slices.DeleteFunc(r.lives, func(l *life) bool { return l == leaked })
	expect(noLeak, nil, r.check)
	must(leaked.remote().Delete(ctx, leaked.ref))
	releaseUsages(t, leaked)

	must(edited.remote().Patch(ctx, edited.ref, edited.parse(edited.fixture.Addition.Patch)))
	expect(foreignUnchanged, edited, r.check)
	must(removed.remote().Delete(ctx, removed.ref))
	must(removed.remote().Create(ctx, removed.ref, removed.foreignBody))
	expect(foreignUnchanged, removed, r.check)
	r.admit()

	log := box.Providers[0].Log
	logged, err := os.ReadFile(log)
	must(err)
	must(os.WriteFile(log, []byte("panic: runtime error\n"), 0o600))
	expect(noPanic, nil, r.check)
	must(os.WriteFile(log, logged, 0o600))

	for _, replica := range box.Providers {
		must(replica.Start(context.WithoutCancel(ctx)))
	}
	r.end()
}

// releaseUsages does for a resource that was forced out what the provider would have done.
func releaseUsages(t *testing.T, l *life) {
	t.Helper()
	usages, err := list(t.Context(), box.Control, usageKind)
	harness.Must(t, err)
	for _, usage := range usages {
		if userOf(&usage) == l.ref.Name {
			harness.Must(t, box.Control.Patch(t.Context(), &usage, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`))))
		}
	}
}

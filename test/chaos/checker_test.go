package chaos

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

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
		must(l.playNow(ctx, r.tally))
		return l
	}
	began := time.Now()
	plain := func(l *life) { a.create(l, l.fixture.Minimal) }
	drifted, vanished, doubled := begin("HealthCheck", plain), begin("ServiceEntry", plain), begin("LoadBalancer", plain)
	stuck, leaked, renamed := begin("Gateway", plain), begin("GlobalAddress", plain), begin("DestinationRule", plain)
	edited, removed := begin("HealthCheck", a.rival), begin("VirtualService", a.rival)
	must(r.awaitCheck(ctx))
	r.judgeFirstReady(ctx, leaked)
	r.judgeSilence(time.Now(), vanished)
	must(r.awaitCheck(ctx))

	setExternalName := func(name string) error {
		return renamed.patch(ctx, fixture.Parse("metadata: {annotations: {"+meta.AnnotationKeyExternalName+": "+name+"}}"))
	}
	setStatus := func(object client.Object, status string) error {
		return box.Control.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`)))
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
	must(setStatus(defaultConfig(), `{"users": 100}`))
	expect(noStuckFinalizer, nil, r.check)
	r.lives = slices.DeleteFunc(r.lives, func(l *life) bool { return l == leaked })
	expect(noLeak, nil, r.check)
	must(leaked.remote().Delete(ctx, leaked.ref))

	hasty := begin("GlobalAddress", plain)
	must(hasty.remote().Create(ctx, hasty.ref, fixture.Document{}))
	must(setStatus(hasty.empty(), `{"conditions": [{"type": "Ready", "status": "True", "reason": "Available", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}`))
	r.judgeFirstReady(ctx, hasty)
	must(hasty.remote().Patch(ctx, hasty.ref, hasty.later))
	expect(readyOnlyWhenBuilt, hasty, r.check) // Although the step has landed by now.
	must(errors.Join(box.Control.Delete(ctx, hasty.empty()), hasty.remote().Delete(ctx, hasty.ref)))

	// The provider's create stands in for a write after a thaw.
	r.judgeSilence(began, vanished)
	expect(onlyTheLeaderWrites, vanished, r.check)
	r.past = history{}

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

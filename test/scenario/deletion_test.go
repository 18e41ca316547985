package scenario

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const othersFinalizer = "example.com/hold"

func TestADeletionNamesAnotherFinalizerOnTheResource(t *testing.T) {
	forEachAccess(t, func(t *testing.T, _ access, s *harness.Subject, _ harness.Namespace) {
		s.Establish(s.Fixture.Minimal, "metadata: {finalizers: ["+othersFinalizer+"]}")
		s.Delete()
		s.AwaitUnsynced("Waiting", othersFinalizer)

		release := `[{"op": "test", "path": "/metadata/finalizers/0", "value": "` + othersFinalizer + `"}, {"op": "remove", "path": "/metadata/finalizers/0"}]`
		harness.Must(t, box.Control.Patch(t.Context(), s.Get(), client.RawPatch(types.JSONPatchType, []byte(release))))
		s.AwaitGone()
		if s.Object() != nil {
			t.Error("the remote object outlived its resource")
		}
	})
}

func TestADeletionNamesAnotherFinalizerOnTheObject(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"DestinationRule", "Route"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, _ := newSubject(t, kind)
			s.Establish(s.Fixture.Minimal)
			s.Disturb("metadata: {finalizers: [" + othersFinalizer + "]}")
			s.Delete()
			s.AwaitCondition("Ready", metav1.ConditionFalse, othersFinalizer)
			s.Disturb("metadata: {finalizers: null}")
			s.AwaitGone()
		})
	}
}

func TestNamesakesDoNotHoldUpTheDeletionOfABalancerThatIsGone(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "LoadBalancer")
	name := fixture.NewName()
	s.Create(s.Fixture.Minimal, "spec: {forProvider: {name: "+name+"}}")
	s.AwaitReady()
	// Otherwise the provider would create it again.
	s.Patch(annotate("crossplane.io/paused", "true"))
	s.AwaitUnsynced("Paused")
	harness.Must(t, s.Remote.Delete(t.Context(), s.Ref))
	namesakes := []oneandone.Balancer{box.OneAndOne.AddBalancer(oneandone.Balancer{Name: name}), box.OneAndOne.AddBalancer(oneandone.Balancer{Name: name})}

	s.Delete()
	s.Patch("metadata: {annotations: {crossplane.io/paused: null}}")
	s.AwaitGone()
	if writes := fixture.ProviderWrites(box.OneAndOne.Control, namesakes[0].ID, namesakes[1].ID); len(writes) > 0 {
		t.Errorf("the provider wrote to a namesake: %+v", writes)
	}
}

package scenario

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestAnAdopterKeepsItsObjectAcrossARestart(t *testing.T) {
	type handover struct {
		former, adopter *harness.Subject
		original        *fixture.Object
		// whileStopped means that no provider sees the former owner go back to managing.
		whileStopped bool
	}
	namespace := harness.NewNamespace(t, box)
	var handovers []*handover
	// The marks of the first three cannot change, so they go on naming the former owner.
	for kind, state := range map[string]fixture.State{
		"TargetHTTPProxy":            gcpState("urlMap: sandbox-url-map", "{}"),
		"ManagedSSLCertificate":      fixture.Of("ManagedSSLCertificate").Minimal,
		"GlobalNetworkEndpointGroup": fixture.Of("GlobalNetworkEndpointGroup").Minimal,
		"GlobalAddress":              fixture.Of("GlobalAddress").Minimal,
	} {
		f := fixture.Of(kind)
		f.Minimal = state
		for _, whileStopped := range []bool{false, true} {
			// Which of the two a new process meets first must not matter.
			for _, formerFirst := range []bool{false, true} {
				h := &handover{former: namespace.Subject(f), adopter: namespace.Subject(f), whileStopped: whileStopped}
				if (h.former.Ref.Name < h.adopter.Ref.Name) != formerFirst {
					h.former, h.adopter = h.adopter, h.former
				}
				h.former.Create(state)
				handovers = append(handovers, h)
			}
		}
	}
	for _, h := range handovers {
		h.former.AwaitReady()
		h.original = h.former.Object()
		h.former.Patch(onlyObserve)
		h.adopter.Create(h.former.Fixture.Minimal, pointAt(h.original), annotate(traffic.AnnotationAdopt, markOf(h.former)))
	}
	for _, h := range handovers {
		h.adopter.AwaitReady()
		h.former.Await(hasSeenItsGeneration)
		if !h.whileStopped {
			h.former.Patch(withAll)
			h.former.AwaitUnsynced("NotOwned")
		}
	}

	start := stopProvider(t)
	for _, h := range handovers {
		h.former.Patch(withAll)
	}
	start()

	for _, h := range handovers {
		name := fmt.Sprintf("%s/while stopped %t/former first %t", h.former.Fixture.Kind, h.whileStopped, h.former.Ref.Name < h.adopter.Ref.Name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			former, adopter := h.former.For(t), h.adopter.For(t)
			former.Reconcile()
			adopter.Reconcile()
			harness.Must(t, sandbox.HasCondition("Synced", metav1.ConditionFalse, "NotOwned")(former.Get()))
			adopter.AwaitReady()
			former.Remove()
			isSame(t, h.original, former.Object())
			adopter.Remove()
			if former.Object() != nil {
				t.Error("the object outlived its adopter")
			}
		})
	}
}

func TestAPlanToAdoptHoldsNothing(t *testing.T) {
	t.Parallel()
	// Where the mark cannot change, adoption needs no Update and so is never only a plan.
	for _, kind := range []string{"DestinationRule", "GlobalDNSProvider", "HealthCheck", "GlobalAddress", "LoadBalancer"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			planner, namespace := newSubject(t, kind)
			foreign, pointAtIt := planner.CreateForeign()
			planner.Create(planner.Fixture.Minimal, pointAtIt, mayAdopt, withoutUpdate)
			planner.AwaitCondition("Synced", metav1.ConditionTrue)
			planner.Patch("metadata: {annotations: {traffic.crossplane.io/adopt: null}}")
			planner.AwaitUnsynced("NotOwned")

			adopter := namespace.Subject(planner.Fixture)
			adopter.Create(adopter.Fixture.Minimal, pointAtIt, mayAdopt)
			adopter.AwaitReady()
			adopter.AwaitMatch(fmt.Sprintf("status: {heldId: %q}", foreign.ID))
			planner.AwaitUnsynced("NotOwned", adopter.Ref.Name)
		})
	}
}

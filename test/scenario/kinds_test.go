package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	onlyObserve   = "spec: {managementPolicies: [Observe]}"
	withoutUpdate = "spec: {managementPolicies: [Observe, Create, Delete]}"
	withoutDelete = "spec: {managementPolicies: [Observe, Create, Update]}"
	withAll       = `spec: {managementPolicies: ["*"]}`
	mayAdopt      = `metadata: {annotations: {traffic.crossplane.io/adopt: "true"}}`
	mayReplace    = "spec: {replacePolicy: Allow}"
)

// A scenario is a story that every kind must live through.
type scenario func(*testing.T, *harness.Subject)

func scenariosOf(f fixture.Fixture) map[string]scenario {
	scenarios := map[string]scenario{
		"minimal":       createAndDelete(f.Minimal),
		"full":          createAndDelete(f.Full),
		"create-only":   landsWholeWithoutUpdate,
		"drift-deleted": deletedObjectReturns,
		"name-taken":    takenNameIsLeftAlone,
		"observe":       observeOnly(f.Minimal),
		"observe-empty": observeOnly(fixture.State{ForProvider: "{}"}),
		"adopt":         adoptInPlace,
		"orphan":        orphanStays,
	}
	if len(f.Changes) > 0 {
		scenarios["changes"] = changeInPlace(f.Changes)
	}
	if len(f.Removals) > 0 {
		scenarios["removals"] = changeInPlace(f.Removals)
	}
	if f.Immutable != nil {
		scenarios["immutable-never"] = immutableFieldIsRefused
		scenarios["immutable-allow"] = immutableFieldReplaces
	}
	for name, drift := range map[string]*fixture.Drift{"edited": f.Edit, "added": f.Addition} {
		if drift != nil {
			scenarios["drift-"+name] = driftIsRepaired(*drift)
			scenarios["plan-"+name] = driftIsPlanned(*drift)
			scenarios["ignore-"+name] = driftIsIgnored(*drift)
		}
	}
	return scenarios
}

// TestKinds runs every scenario for every kind. Select with, for example,
// -run TestKinds/gcp/URLMap/adopt.
func TestKinds(t *testing.T) {
	t.Parallel()
	for _, f := range fixture.All() {
		t.Run(f.Backend+"/"+f.Kind, func(t *testing.T) {
			t.Parallel()
			namespace := harness.NewNamespace(t, box)
			namespace.Prepare(f)
			for name, run := range scenariosOf(f) {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					run(t, namespace.For(t).Subject(f))
				})
			}
		})
	}
}

func TestEveryKindHasAFixture(t *testing.T) {
	t.Parallel()
	crds, err := sandbox.ProviderCRDs()
	harness.Must(t, err)
	for _, crd := range crds {
		categories, _, _ := unstructured.NestedStringSlice(crd.Object, "spec", "names", "categories")
		kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
		if slices.Contains(categories, "managed") && !slices.ContainsFunc(fixture.All(), func(f fixture.Fixture) bool { return f.Kind == kind }) {
			t.Errorf("%s has no fixture", kind)
		}
	}
}

func createAndDelete(state fixture.State) scenario {
	return func(t *testing.T, s *harness.Subject) {
		s.Establish(state)
		s.Await(hasObservation)
		s.Settled()
		s.RemoveWithObject()
	}
}

// landsWholeWithoutUpdate looks at the object as soon as Ready is true, as a dependent would.
func landsWholeWithoutUpdate(t *testing.T, s *harness.Subject) {
	s.Create(s.Fixture.Full, withoutUpdate)
	s.AwaitCondition("Ready", metav1.ConditionTrue)
	s.Holds(s.Fixture.Full.Remote)
	s.AwaitReady()
	s.RemoveWithObject()
}

func changeInPlace(changes []fixture.Change) scenario {
	return func(t *testing.T, s *harness.Subject) {
		original := s.Establish(s.Fixture.Full)
		for _, change := range changes {
			t.Log("changing", change.Field)
			if s.Compare(s.Object(), change.Remote) == nil {
				t.Fatalf("the pattern for %s matches before the change, so it proves nothing", change.Field)
			}
			s.Edit(s.Expand(change.Patch))
			s.AwaitReady()
			isSame(t, original, s.AwaitRemote(change.Remote))
		}
		s.Settled()
		s.RemoveWithObject()
	}
}

func immutableFieldIsRefused(t *testing.T, s *harness.Subject) {
	original := s.Establish(s.Fixture.Minimal)
	s.Edit(s.Expand(s.Fixture.Immutable.Patch))
	s.AwaitUnsynced(s.Fixture.Immutable.Field, "replacePolicy")
	s.Settled()
	isUntouched(t, original, s.Object())
	s.RemoveWithObject()
}

func immutableFieldReplaces(t *testing.T, s *harness.Subject) {
	original := s.Establish(s.Fixture.Minimal, mayReplace)
	s.Edit(s.Expand(s.Fixture.Immutable.Patch))
	if s.AwaitRemote(s.Fixture.Immutable.Remote).ID == original.ID {
		t.Error("the object was not replaced")
	}
	s.AwaitReady()
	s.Settled()
	s.RemoveWithObject()
}

func driftIsRepaired(drift fixture.Drift) scenario {
	return func(t *testing.T, s *harness.Subject) {
		original := s.Establish(s.Fixture.Minimal)
		s.Disturb(drift.Patch)
		isSame(t, original, awaitRepair(s, drift))
		s.Settled()
		s.RemoveWithObject()
	}
}

func driftIsPlanned(drift fixture.Drift) scenario {
	return func(t *testing.T, s *harness.Subject) {
		s.Establish(s.Fixture.Minimal, withoutUpdate)
		s.Disturb(drift.Patch)
		s.Await(reportsDrift(drift.Field))
		s.Settled()
		s.Holds(drift.Pattern())

		s.Patch(withAll)
		awaitRepair(s, drift)
		s.RemoveWithObject()
	}
}

func driftIsIgnored(drift fixture.Drift) scenario {
	return func(t *testing.T, s *harness.Subject) {
		s.Establish(s.Fixture.Minimal, fmt.Sprintf("spec: {ignoreFields: [%q]}", drift.Field))
		s.Disturb(drift.Patch)
		s.Settled()
		s.AwaitReady()
		s.Holds(drift.Pattern())

		s.Patch("spec: {ignoreFields: null}")
		awaitRepair(s, drift)
		s.RemoveWithObject()
	}
}

func deletedObjectReturns(t *testing.T, s *harness.Subject) {
	original := s.Establish(s.Fixture.Minimal)
	harness.Must(t, s.Remote.Delete(t.Context(), s.Ref))
	s.AwaitObject(func(object *fixture.Object) error {
		if object != nil && object.ID == original.ID {
			return errors.New("the first object is still there")
		}
		return s.Compare(object, s.Fixture.Minimal.Remote)
	})
	s.AwaitReady()
	s.Settled()
	s.RemoveWithObject()
}

func takenNameIsLeftAlone(t *testing.T, s *harness.Subject) {
	foreign, pointAtIt := s.CreateForeign()
	s.Create(s.Fixture.Minimal, pointAtIt)
	s.AwaitUnsynced("traffic.crossplane.io/adopt")
	if harness.Condition(s.Get(), "Ready").Status == metav1.ConditionTrue {
		t.Error("the resource is Ready with an object that is not its own")
	}
	s.Remove()
	isUntouched(t, foreign, s.Object())
}

func observeOnly(state fixture.State) scenario {
	return func(t *testing.T, s *harness.Subject) {
		foreign, pointAtIt := s.CreateForeign()
		s.Create(state, pointAtIt, onlyObserve)
		s.AwaitCondition("Ready", metav1.ConditionTrue)
		s.AwaitCondition("Synced", metav1.ConditionTrue)
		s.Await(hasObservation)
		s.Remove()
		isUntouched(t, foreign, s.Object())
		if writes := fixture.ProviderWrites(s.Remote.Control(), s.Ref.Name, foreign.ExternalName); len(writes) > 0 {
			t.Errorf("the provider wrote: %+v", writes)
		}
	}
}

func adoptInPlace(t *testing.T, s *harness.Subject) {
	foreign, pointAtIt := s.CreateForeign()
	isSame(t, foreign, s.Establish(s.Fixture.Minimal, pointAtIt, mayAdopt))
	s.Settled()
	if drift := s.Fixture.Edit; drift != nil {
		s.Disturb(drift.Patch)
		awaitRepair(s, *drift)
	}
	s.RemoveWithObject()
}

func orphanStays(t *testing.T, s *harness.Subject) {
	original := s.Establish(s.Fixture.Minimal, withoutDelete)
	s.Remove()
	isSame(t, original, s.Holds(s.Fixture.Minimal.Remote))
}

func awaitRepair(s *harness.Subject, drift fixture.Drift) *fixture.Object {
	repaired := s.AwaitObject(func(object *fixture.Object) error {
		if s.Compare(object, drift.Pattern()) == nil {
			return fmt.Errorf("the drift of %s stays", drift.Field)
		}
		return s.Compare(object, s.Fixture.Minimal.Remote)
	})
	s.AwaitReady()
	return repaired
}

func isSame(t *testing.T, before, after *fixture.Object) {
	t.Helper()
	if after == nil || after.ID != before.ID {
		t.Fatalf("remote object %s was deleted or replaced: now %+v", before.ID, after)
	}
}

// isUntouched leaves out what a backend changes unasked: status, and the
// bookkeeping that goes with it.
func isUntouched(t *testing.T, before, after *fixture.Object) {
	t.Helper()
	isSame(t, before, after)
	unasked := fixture.Parse("{status: null, state: null, managed: {status: null, domainStatus: null}, metadata: {resourceVersion: null, managedFields: null}}")
	if diff := cmp.Diff(fixture.Merge(before.Fields, unasked), fixture.Merge(after.Fields, unasked)); diff != "" {
		t.Errorf("the remote object changed (-before +after):\n%s", diff)
	}
}

func hasObservation(resource *unstructured.Unstructured) error {
	if observation, _, _ := unstructured.NestedMap(resource.Object, "status", "atProvider"); len(observation) == 0 {
		return errors.New("status.atProvider is empty")
	}
	return nil
}

func reportsDrift(field string) func(*unstructured.Unstructured) error {
	// status.drift names the list items that ignoreFields may cover with [*].
	stem, _, _ := strings.Cut(field, "[")
	return func(resource *unstructured.Unstructured) error {
		var entries []struct {
			Path string `json:"path"`
		}
		if err := fieldpath.Pave(resource.Object).GetValueInto("status.drift", &entries); err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.Path != "" && (strings.HasPrefix(entry.Path, stem) || strings.HasPrefix(stem, entry.Path)) {
				return nil
			}
		}
		return fmt.Errorf("status.drift does not name %s", field)
	}
}

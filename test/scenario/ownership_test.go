package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// forEachMark runs a test for each way of marking an object: a Kubernetes or
// Rancher annotation, a description that can change, one that cannot with and
// without labels, and a description on an object whose id the backend assigns.
func forEachMark(t *testing.T, test func(*testing.T, *harness.Subject, harness.Namespace)) {
	t.Parallel()
	for _, kind := range []string{"DestinationRule", "GlobalDNSProvider", "HealthCheck", "GlobalAddress", "ManagedSSLCertificate", "LoadBalancer"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, namespace := newSubject(t, kind)
			test(t, s, namespace)
		})
	}
}

func annotate(key, value string) string {
	return fmt.Sprintf("metadata: {annotations: {%s: %q}}", key, value)
}

func pointAt(object *fixture.Object) string {
	return annotate("crossplane.io/external-name", object.ExternalName)
}

func markOf(s *harness.Subject) string { return s.Field("status.binding.mark") }

// forgedBinding is the owner's binding as another resource would have to hold it to be believed.
func forgedBinding(t *testing.T, owner, forger *harness.Subject, edit func(*traffic.Binding)) string {
	t.Helper()
	var binding traffic.Binding
	harness.Must(t, json.Unmarshal([]byte(owner.Get().GetAnnotations()[traffic.AnnotationBinding]), &binding))
	binding.Mark = forger.Ref.Namespace + "/" + forger.Ref.Name + binding.Mark[strings.LastIndex(binding.Mark, "/"):]
	edit(&binding)
	text, err := json.Marshal(binding)
	harness.Must(t, err)
	return annotate(traffic.AnnotationBinding, string(text))
}

func orphan(s *harness.Subject) {
	s.Patch(withoutDelete)
	s.Remove()
}

func TestASecondResourceNeverGetsAHeldObject(t *testing.T) {
	forEachMark(t, func(t *testing.T, owner *harness.Subject, namespace harness.Namespace) {
		original := owner.Establish(owner.Fixture.Minimal)
		held := owner.Field("status.heldId")
		claims := map[string]func(rival *harness.Subject) string{
			"by name":     func(*harness.Subject) string { return "{}" },
			"by adoption": func(*harness.Subject) string { return annotate(traffic.AnnotationAdopt, markOf(owner)) },
			"by a copied binding": func(*harness.Subject) string {
				return annotate(traffic.AnnotationBinding, owner.Get().GetAnnotations()[traffic.AnnotationBinding])
			},
			"by a forged binding": func(rival *harness.Subject) string {
				return forgedBinding(t, owner, rival, func(b *traffic.Binding) { b.AdoptedID, b.Retiring = held, []string{b.Name} })
			},
		}
		for name, claim := range claims {
			t.Log("claiming", name)
			rival := namespace.Subject(owner.Fixture)
			rival.Create(owner.Fixture.Minimal, pointAt(original), claim(rival))
			rival.AwaitUnsynced("NotOwned", "is held by", owner.Ref.Name)
			rival.AwaitMatch("status: {atProvider: null}")
			rival.Remove()
		}
		isUntouched(t, original, owner.Object())
		owner.RemoveWithObject()
	})
}

// A manifest applied again after its resource has gone without its object is in
// the position of a second control plane: the same names, and another token.
func TestTheSameManifestElsewhereOwnsNothingUntilItAdopts(t *testing.T) {
	forEachMark(t, func(t *testing.T, s *harness.Subject, _ harness.Namespace) {
		original := s.Establish(s.Fixture.Minimal)
		mark := markOf(s)
		orphan(s)

		s.Create(s.Fixture.Minimal, mayAdopt)
		s.AwaitUnsynced("NotOwned", "is marked as "+mark)
		s.Remove()
		isUntouched(t, original, s.Object())

		isSame(t, original, s.Establish(s.Fixture.Minimal, annotate(traffic.AnnotationAdopt, mark)))
		s.RemoveWithObject()
	})
}

func TestARestoredResourceOwnsItsObject(t *testing.T) {
	forEachMark(t, func(t *testing.T, created *harness.Subject, namespace harness.Namespace) {
		created.Establish(created.Fixture.Minimal)
		adopted := namespace.Subject(created.Fixture)
		_, pointAtIt := adopted.CreateForeign()
		adopted.Establish(adopted.Fixture.Minimal, pointAtIt, mayAdopt)
		adopted.Patch("metadata: {annotations: {traffic.crossplane.io/adopt: null}}")

		for _, s := range []*harness.Subject{created, adopted} {
			original := s.Object()
			backup := s.Await(hasStoredItsBinding)
			backup.Object = fixture.Merge(backup.Object, fixture.Parse("{status: null, metadata: {uid: null, resourceVersion: null, managedFields: null}}"))
			orphan(s)

			harness.Must(t, box.Control.Create(t.Context(), backup))
			s.AwaitReady()
			isUntouched(t, original, s.Object())
			s.RemoveWithObject()
		}
	})
}

func hasStoredItsBinding(resource *unstructured.Unstructured) error {
	var annotated map[string]any
	if err := json.Unmarshal([]byte(resource.GetAnnotations()[traffic.AnnotationBinding]), &annotated); err != nil {
		return err
	}
	if stored, _, _ := unstructured.NestedMap(resource.Object, "status", "binding"); fmt.Sprint(stored) != fmt.Sprint(annotated) {
		return errors.New("the annotation differs from status.binding")
	}
	return nil
}

func TestAStrippedOrEditedBindingIsRestored(t *testing.T) {
	forEachMark(t, func(t *testing.T, s *harness.Subject, _ harness.Namespace) {
		original := s.Establish(s.Fixture.Minimal)
		binding := s.Await(hasStoredItsBinding).GetAnnotations()[traffic.AnnotationBinding]
		for _, damage := range []string{
			"metadata: {annotations: null, finalizers: null}",
			annotate(traffic.AnnotationBinding, "not JSON"),
			forgedBinding(t, s, s, func(b *traffic.Binding) { b.Name, b.Mark = "another", b.Mark+"0" }),
		} {
			s.Patch(damage)
			s.AwaitMatch(fmt.Sprintf("metadata: {finalizers: [finalizer.managedresource.crossplane.io], annotations: {%s: %q, crossplane.io/external-name: %q}}",
				traffic.AnnotationBinding, binding, original.ExternalName))
		}
		s.AwaitReady()
		isUntouched(t, original, s.Object())
		s.RemoveWithObject()
	})
}

func TestAnEditedExternalNameMovesNothing(t *testing.T) {
	forEachMark(t, func(t *testing.T, s *harness.Subject, namespace harness.Namespace) {
		original := s.Establish(s.Fixture.Minimal)
		neighbour := namespace.Subject(s.Fixture)
		foreign, pointAtIt := neighbour.CreateForeign()
		s.Patch(pointAtIt)
		s.Patch(mayAdopt)
		s.AwaitUnsynced("IdentityChanged", foreign.ExternalName, original.ExternalName)

		s.Delete()
		s.Await(hasSeenItsGeneration)
		isUntouched(t, original, s.Object())
		s.Patch(pointAt(original))
		s.AwaitGone()
		if s.Object() != nil {
			t.Error("the remote object outlived its resource")
		}
		isUntouched(t, foreign, neighbour.Object())
	})
}

func hasSeenItsGeneration(resource *unstructured.Unstructured) error {
	if synced := harness.Condition(resource, "Synced"); synced.Status == "" || synced.ObservedGeneration != resource.GetGeneration() {
		return errors.New("the condition Synced is not of this generation")
	}
	return nil
}

func TestAnEditedConfigMovesNothing(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		reach := func(address string) *harness.Resource {
			moved := a
			moved.section = strings.ReplaceAll(a.section, a.address, address)
			applyCredential(namespace, "value", strings.ReplaceAll(a.credential, a.address, address))
			return moved.applyConfig(namespace)
		}
		reach(a.address)
		original := s.Establish(s.Fixture.Minimal, useOwnConfig)

		elsewhere := newBystander(t)
		reach(elsewhere.address)
		s.AwaitUnsynced("IdentityChanged", elsewhere.address, a.address)
		s.Delete()
		s.Await(hasSeenItsGeneration)
		isUntouched(t, original, s.Object())

		config := reach(a.address)
		if a.kind == "HealthCheck" {
			s.AwaitGone()
			s.Establish(s.Fixture.Minimal, useOwnConfig)
			config.Patch("spec: {gcp: {projectID: other-project}}")
			s.AwaitUnsynced("IdentityChanged", "other-project")
			reach(a.address)
			s.Delete()
		}
		s.AwaitGone()
		if s.Object() != nil {
			t.Error("the remote object outlived its resource")
		}
	})
}

func TestAnObjectThatSomeoneElseRecreatedIsNotTaken(t *testing.T) {
	forEachMark(t, func(t *testing.T, created *harness.Subject, namespace harness.Namespace) {
		created.Establish(created.Fixture.Minimal)
		adopted := namespace.Subject(created.Fixture)
		_, pointAtIt := adopted.CreateForeign()
		adopted.Establish(adopted.Fixture.Minimal, pointAtIt, mayAdopt)

		for _, s := range []*harness.Subject{created, adopted} {
			// Otherwise the provider would race for the name.
			s.Patch(annotate("crossplane.io/paused", "true"))
			s.AwaitUnsynced("Paused")
			harness.Must(t, s.Remote.Delete(t.Context(), s.Ref))
			foreign, _ := s.CreateForeign()
			s.Patch("metadata: {annotations: {crossplane.io/paused: null}}")

			s.AwaitUnsynced("NotOwned", "carries no mark")
			s.Remove()
			isUntouched(t, foreign, s.Object())
		}
	})
}

func TestASpecCannotSetAMark(t *testing.T) {
	t.Parallel()
	const forged = "other/resource/0123456789abcdef"
	t.Run("description", func(t *testing.T) {
		t.Parallel()
		for _, kind := range []string{"HealthCheck", "LoadBalancer"} {
			s, _ := newSubject(t, kind)
			s.Create(s.Fixture.Minimal, `spec: {forProvider: {description: "[provider-traffic:`+forged+`]"}}`)
			s.AwaitReady()
			s.Holds(`description: '~` + markOf(s) + `\]$'`)
			s.RemoveWithObject()
		}
	})
	t.Run("annotation", func(t *testing.T) {
		t.Parallel()
		s, _ := newSubject(t, "DestinationRule")
		s.Establish(s.Fixture.Minimal)
		if err := s.TryPatch("spec: {forProvider: {" + annotate(traffic.AnnotationMark, forged) + "}}"); err == nil {
			s.AwaitUnsynced(traffic.AnnotationMark)
		}
		s.Holds(annotate(traffic.AnnotationMark, markOf(s)))
		s.RemoveWithObject()
	})
}

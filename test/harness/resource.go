package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

// A Resource is a handle on an object of either cluster, most often a managed
// resource.
type Resource struct {
	Key client.ObjectKey
	GVK schema.GroupVersionKind

	namespace Namespace
	t         testing.TB
}

func (r *Resource) empty() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(r.GVK)
	object.SetNamespace(r.Key.Namespace)
	object.SetName(r.Key.Name)
	return object
}

// Get returns the object as it is now.
func (r *Resource) Get() *unstructured.Unstructured {
	r.t.Helper()
	object := r.empty()
	Must(r.t, r.namespace.cluster.Get(r.t.Context(), r.Key, object))
	return object
}

// Field returns the value at a path such as status.atProvider.host as text, or
// "" if there is none.
func (r *Resource) Field(path string) string {
	r.t.Helper()
	value, err := fieldpath.Pave(r.Get().Object).GetValue(path)
	if fieldpath.IsNotFound(err) {
		return ""
	}
	Must(r.t, err)
	return fmt.Sprint(value)
}

// Patch applies a JSON merge patch, given as YAML, to the whole object.
func (r *Resource) Patch(patch string) {
	r.t.Helper()
	Must(r.t, r.TryPatch(patch))
}

// TryPatch is Patch for an edit that may be refused.
func (r *Resource) TryPatch(patch string) error {
	return r.patch(fixture.Parse(r.namespace.expand(patch)))
}

// Edit applies a JSON merge patch, given as YAML, to spec.forProvider.
func (r *Resource) Edit(patch string) {
	r.t.Helper()
	Must(r.t, r.patch(fixture.Document{"spec": fixture.Document{"forProvider": fixture.Parse(r.namespace.expand(patch))}}))
}

// PatchStatus applies a JSON merge patch, given as YAML, to status.
func (r *Resource) PatchStatus(patch string) {
	r.t.Helper()
	body, err := json.Marshal(fixture.Document{"status": fixture.Parse(r.namespace.expand(patch))})
	Must(r.t, err)
	Must(r.t, r.namespace.cluster.Status().Patch(r.t.Context(), r.empty(), client.RawPatch(types.MergePatchType, body)))
}

func (r *Resource) patch(patch fixture.Document) error {
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return r.namespace.cluster.Patch(r.t.Context(), r.empty(), client.RawPatch(types.MergePatchType, body))
}

// Delete asks for the object's deletion and does not wait.
func (r *Resource) Delete() {
	r.t.Helper()
	Must(r.t, r.namespace.cluster.Delete(r.t.Context(), r.empty()))
}

// Await watches the object until check passes, and returns it in that state.
// While there is no object, check is given an empty one with no UID.
func (r *Resource) Await(check sandbox.Check) *unstructured.Unstructured {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), *timeout)
	defer cancel()
	last, err := r.namespace.cluster.Await(ctx, r.empty(), check)
	if err != nil {
		r.t.Fatalf("%s %s, waiting up to %s: %v\n%s", r.GVK.Kind, r.Key, *timeout, err, describe(last))
	}
	return last
}

// describe keeps both ends of a long object, as metadata and conditions are there.
func describe(object *unstructured.Unstructured) string {
	const shown = 5000
	object = object.DeepCopy()
	object.SetManagedFields(nil)
	text, _ := yaml.Marshal(object.Object) // It was decoded from JSON.
	if len(text) > 2*shown {
		return string(text[:shown]) + "\n…\n" + string(text[len(text)-shown:])
	}
	return string(text)
}

// AwaitMatch waits until the object matches a pattern, as fixture.Match defines it.
func (r *Resource) AwaitMatch(pattern string) *unstructured.Unstructured {
	r.t.Helper()
	return r.Await(func(object *unstructured.Unstructured) error {
		if object.GetUID() == "" {
			return errors.New("it does not exist")
		}
		return fixture.Match(object.Object, r.namespace.expand(pattern))
	})
}

// AwaitGone waits until there is no such object.
func (r *Resource) AwaitGone() {
	r.t.Helper()
	r.Await(sandbox.Gone)
}

// AwaitReady waits until the current spec is Synced, Ready and without drift.
func (r *Resource) AwaitReady() *unstructured.Unstructured {
	r.t.Helper()
	return r.Await(sandbox.Ready)
}

// AwaitCondition waits until a condition has a status, and each of the texts
// occurs in its reason or message.
func (r *Resource) AwaitCondition(conditionType string, status metav1.ConditionStatus, texts ...string) metav1.Condition {
	r.t.Helper()
	return Condition(r.Await(sandbox.HasCondition(conditionType, status, texts...)), conditionType)
}

// AwaitUnsynced waits until Synced is false, with each of the texts in its
// reason or message.
func (r *Resource) AwaitUnsynced(texts ...string) metav1.Condition {
	r.t.Helper()
	return r.AwaitCondition("Synced", metav1.ConditionFalse, texts...)
}

// Condition returns one of an object's conditions, with no status if it is absent.
var Condition = sandbox.Condition

// Events returns the events about the object so far.
func (r *Resource) Events() []corev1.Event {
	r.t.Helper()
	var events corev1.EventList
	Must(r.t, r.namespace.cluster.List(r.t.Context(), &events, client.InNamespace(r.Key.Namespace),
		client.MatchingFields{"involvedObject.name": r.Key.Name, "involvedObject.kind": r.GVK.Kind}))
	return events.Items
}

// AwaitEvent waits for an event with the text in its type, reason or message.
func (r *Resource) AwaitEvent(text string) {
	r.t.Helper()
	Eventually(r.t, func() error {
		var seen []string
		for _, event := range r.Events() {
			seen = append(seen, event.Type+" "+event.Reason+": "+event.Message)
		}
		if !strings.Contains(strings.Join(seen, "\n"), text) {
			return fmt.Errorf("no event has %q: %q", text, seen)
		}
		return nil
	})
}

// Writes returns the provider's writes to a backend that mention the resource's
// name or external name.
func (r *Resource) Writes(backend *control.Control) []control.Request {
	r.t.Helper()
	return fixture.ProviderWrites(backend, r.Key.Name, r.Get().GetAnnotations()["crossplane.io/external-name"])
}

// Reconcile asks for a reconcile and waits until the provider has made it. The
// request ends any back-off, and has the provider read the object live.
func (r *Resource) Reconcile() {
	r.t.Helper()
	token, paused := fixture.NewName(), meta.IsPaused(r.Get())
	if paused {
		// A paused resource does not acknowledge the request, but it does say again that it is paused.
		r.PatchStatus("conditions: null")
	}
	r.Patch(fmt.Sprintf("metadata: {annotations: {%s: %s}}", meta.AnnotationKeyReconcileRequestedAt, token))
	if paused {
		r.AwaitUnsynced("ReconcilePaused")
	} else {
		r.AwaitMatch("status: {lastHandledReconcileAt: " + token + "}")
	}
}

// Settles calls Reconcile, and asserts that from then on the provider sends the
// backend no write for this resource, and that the resource stops changing.
func (r *Resource) Settles(backend *control.Control) {
	r.t.Helper()
	before := len(r.Writes(backend))
	r.Reconcile()
	Eventually(r.t, func() error {
		r.t.Helper()
		version := r.Get().GetResourceVersion()
		Idle()
		if writes := r.Writes(backend); len(writes) > before {
			r.t.Fatalf("%d further writes, the first %+v\n%s", len(writes)-before, writes[before], describe(r.Get()))
		}
		if now := r.Get(); now.GetResourceVersion() != version {
			return fmt.Errorf("the resource keeps changing:\n%s", describe(now))
		}
		return nil
	})
}

// Hides asserts that no secret shows in the resource, its events, or the
// provider's log or metrics.
func (r *Resource) Hides(secrets ...string) {
	r.t.Helper()
	for place, text := range map[string]string{
		"the resource": fmt.Sprint(r.Get().Object),
		"an event":     fmt.Sprint(r.Events()),
		"the log":      ProviderLog(r.t, r.namespace.sandbox),
		"the metrics":  Metrics(r.t, r.namespace.sandbox),
	} {
		for _, secret := range secrets {
			if strings.Contains(text, secret) {
				r.t.Errorf("%s shows the secret %q", place, secret)
			}
		}
	}
}

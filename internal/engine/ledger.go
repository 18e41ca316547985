package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// A ledger knows what the API server holds of a resource, so that a pass writes only what changed.
type ledger struct {
	engine *Engine
	memory *memory
	// stored is the metadata as last read or written.
	stored metav1.PartialObjectMetadata
	// annotated holds the annotations that the pass began with or last wrote.
	annotated map[string]string
	// storedStatus and storedObservation are the status. They share memory with the cache.
	storedStatus      traffic.ResourceStatus
	storedObservation any
	// released means that our finalizer was removed.
	released bool
	// outdated is set by a write that found the resource changed or gone.
	outdated bool
}

// ownAnnotations are the only annotations that we write.
var ownAnnotations = append([]string{traffic.AnnotationBinding, traffic.AnnotationFirstKeys, meta.AnnotationKeyExternalName}, createAnnotations...)

// trim drops from a cached object what is large and never read. We only patch, so nothing is lost.
func trim(object metav1.Object) {
	object.SetManagedFields(nil)
	delete(object.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
}

// describeMetadata sums up the metadata whose change calls for a pass.
func describeMetadata(annotations map[string]string, finalizers []string) string {
	return fmt.Sprint(annotations, finalizers)
}

// addFinalizer stores all that must be known before the backend is written to.
func (p *pass[P, O, W]) addFinalizer(ctx context.Context) error {
	meta.AddFinalizer(p.resource, managed.FinalizerName)
	p.bound = true
	if p.creates {
		return nil // The reconciler announces the create next, and one write serves both.
	}
	if err := p.saveBinding(ctx); err != nil {
		return err
	}
	return p.trackUsage(ctx)
}

// announceCreate stands in for the reconciler's write of the create-pending annotation.
func (p *pass[P, O, W]) announceCreate(ctx context.Context) error {
	meta.RemoveAnnotations(p.resource, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed)
	if err := p.saveBinding(ctx); err != nil {
		return err
	}
	if err := p.saveMetadata(ctx); err != nil {
		return err
	}
	return p.trackUsage(ctx)
}

// saveBinding writes status first when a stored binding changes, as status outranks the annotation.
func (p *pass[P, O, W]) saveBinding(ctx context.Context) error {
	encoded := p.stageBinding()
	if p.storedStatus.Binding != nil && encodeBinding(p.storedStatus.Binding) != encoded {
		if err := p.saveStatus(ctx); err != nil {
			return err
		}
	}
	if p.stored.Annotations[traffic.AnnotationBinding] == encoded && slices.Contains(p.stored.Finalizers, managed.FinalizerName) {
		return nil
	}
	return p.saveMetadata(ctx)
}

func (p *pass[P, O, W]) stageBinding() (encoded string) {
	p.status().Binding = p.binding.DeepCopy()
	encoded = encodeBinding(&p.binding)
	meta.AddAnnotations(p.resource, map[string]string{traffic.AnnotationBinding: encoded})
	if p.binding.Name != "" {
		meta.SetExternalName(p.resource, p.binding.Name)
	}
	return encoded
}

func (p *pass[P, O, W]) removeFinalizer(ctx context.Context) error {
	meta.RemoveFinalizer(p.resource, managed.FinalizerName)
	err := client.IgnoreNotFound(p.saveMetadata(ctx))
	if err == nil {
		p.released = true
	}
	return err
}

type metadataPatch struct {
	UID             types.UID          `json:"uid,omitempty"`
	ResourceVersion string             `json:"resourceVersion,omitempty"`
	Annotations     map[string]*string `json:"annotations,omitempty"`
	Finalizers      *[]string          `json:"finalizers,omitempty"`
	ManagedFields   []struct{}         `json:"managedFields,omitempty"`
}

// untracked clears managedFields. That spares the API server a fifth of its work on the last write to an object.
var untracked = []struct{}{{}}

func (p *pass[P, O, W]) saveMetadata(ctx context.Context) error {
	if p.conditional() {
		// The create itself proves that the name was free.
		meta.RemoveAnnotations(p.resource, createAnnotations...)
	}
	patch := metadataPatch{UID: p.stored.UID, Annotations: map[string]*string{}}
	after := metav1.ObjectMeta{Annotations: map[string]string{}, Finalizers: slices.Clone(p.stored.Finalizers)}
	maps.Copy(after.Annotations, p.stored.Annotations)
	for _, key := range ownAnnotations {
		switch value := p.resource.GetAnnotations()[key]; value {
		case p.annotated[key]:
		case "":
			patch.Annotations[key] = nil
			delete(after.Annotations, key)
		default:
			patch.Annotations[key], after.Annotations[key] = &value, value
		}
	}
	if meta.FinalizerExists(p.resource, managed.FinalizerName) {
		meta.AddFinalizer(&after, managed.FinalizerName)
	} else {
		meta.RemoveFinalizer(&after, managed.FinalizerName)
	}
	if len(after.Finalizers) != len(p.stored.Finalizers) {
		patch.Finalizers = &after.Finalizers
		if len(after.Finalizers) == 0 && meta.WasDeleted(p.resource) {
			patch.ManagedFields = untracked
		}
	}
	if patch.Finalizers != nil || patch.Annotations[meta.AnnotationKeyExternalCreatePending] != nil {
		patch.ResourceVersion = p.stored.ResourceVersion
	}
	if patch.Finalizers == nil && len(patch.Annotations) == 0 {
		return nil
	}

	body, err := json.Marshal(map[string]metadataPatch{"metadata": patch})
	if err != nil {
		return err
	}
	p.memory.ownWrite.expect(describeMetadata(after.Annotations, after.Finalizers))
	err = p.patch(func(reply client.Object) error {
		return p.engine.client.Patch(ctx, reply, client.RawPatch(types.MergePatchType, body))
	})
	if err != nil {
		p.memory.ownWrite.withdraw()
		return err
	}
	p.annotated = maps.Clone(p.resource.GetAnnotations())
	return nil
}

type patchOperation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// saveStatus takes no lock: only we write status, and an edit of the spec must
// not make us lose the name of an operation.
func (p *pass[P, O, W]) saveStatus(ctx context.Context) error {
	type wholeStatus struct {
		*traffic.ResourceStatus
		AtProvider *O `json:"atProvider,omitempty"`
	}
	status := wholeStatus{ResourceStatus: p.status().DeepCopy(), AtProvider: p.resource.Observation()}
	// A condition that changed and changed back within the pass keeps its time.
	status.Conditions = slices.Clone(p.storedStatus.Conditions)
	status.SetConditions(p.status().Conditions...)
	before := wholeStatus{ResourceStatus: &p.storedStatus, AtProvider: p.storedObservation.(*O)}
	if reflect.DeepEqual(before, status) {
		return nil
	}
	for _, side := range []*wholeStatus{&before, &status} {
		if reflect.ValueOf(side.AtProvider).Elem().IsZero() {
			side.AtProvider = nil
		}
	}
	was, err := json.Marshal(before)
	if err != nil {
		return err
	}
	is, err := json.Marshal(status)
	if err != nil || slices.Equal(was, is) {
		return err
	}
	body, err := json.Marshal([]patchOperation{{Op: "test", Path: "/metadata/uid", Value: p.stored.UID}, {Op: "add", Path: "/status", Value: json.RawMessage(is)}})
	if err != nil {
		return err
	}
	err = p.patch(func(reply client.Object) error {
		return p.engine.client.Status().Patch(ctx, reply, client.RawPatch(types.JSONPatchType, body))
	})
	if err == nil {
		p.storedStatus, p.storedObservation = *status.ResourceStatus, new(*p.resource.Observation())
	}
	return err
}

// patch asks for only the metadata in reply, which is much cheaper to decode.
func (p *pass[P, O, W]) patch(send func(reply client.Object) error) error {
	reply := metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: p.stored.Namespace, Name: p.stored.Name}}
	reply.SetGroupVersionKind(p.resource.GetObjectKind().GroupVersionKind())
	if err := send(&reply); err != nil {
		if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
			p.outdated = true
		}
		return err
	}
	trim(&reply)
	p.stored, p.memory.written = reply, reply.ResourceVersion
	return nil
}

package managed

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

// A store writes a resource to the API server. It knows what that holds, and sends only what changed.
type store struct {
	// resource is the working copy.
	resource traffic.Managed

	client client.Client
	kind   *driver.Kind
	state  *state

	// metadata, status and atProvider are what the API server holds. They share memory with the cache.
	metadata   metav1.ObjectMeta
	status     traffic.ResourceStatus
	atProvider any
	// annotations are those of the working copy when it was read or last written.
	annotations map[string]string

	// released means that our finalizer was removed.
	released bool
	// outdated is set by a write that found the resource changed or gone.
	outdated bool
}

func newStore(c client.Client, kind *driver.Kind, s *state, cached, working traffic.Managed) *store {
	return &store{
		resource: working, client: c, kind: kind, state: s,
		metadata: *cached.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta),
		status:   *cached.CommonStatus(), atProvider: kind.AtProvider(cached), annotations: cached.GetAnnotations(),
	}
}

// ownAnnotations are the only annotations that we write.
var ownAnnotations = append([]string{traffic.AnnotationBinding, traffic.AnnotationFirstKeys, meta.AnnotationKeyExternalName}, createAnnotations...)

// Trim drops from a cached object what is large and never read. We only patch, so nothing is lost.
func Trim(object metav1.Object) {
	object.SetManagedFields(nil)
	delete(object.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
}

// saveBinding stores the binding and the finalizer. Status comes first when a stored binding changes, as it outranks the annotation.
func (s *store) saveBinding(ctx context.Context, record *plan.Record) error {
	record.Store(s.resource)
	if s.status.Binding != nil && !equality.Semantic.DeepEqual(s.status.Binding, &record.Binding) {
		if err := s.saveStatus(ctx); err != nil {
			return err
		}
	}
	if s.metadata.Annotations[traffic.AnnotationBinding] == s.resource.GetAnnotations()[traffic.AnnotationBinding] && slices.Contains(s.metadata.Finalizers, finalizer) {
		return nil
	}
	return s.saveMetadata(ctx)
}

// saveAhead stores the parts of the record that no read could bring back after the next write to the backend.
func (s *store) saveAhead(ctx context.Context, record *plan.Record) error {
	if err := s.saveBinding(ctx, record); err != nil {
		return err
	}
	stored := plan.StoredKeys(&s.status, &s.metadata)
	newKey := slices.ContainsFunc(record.WrittenKeys, func(key string) bool { return !slices.Contains(stored, key) })
	if !newKey && maps.Equal(s.status.SecretStamps, record.SecretStamps) {
		return nil
	}
	return s.saveStatus(ctx)
}

// release removes our finalizer.
func (s *store) release(ctx context.Context) error {
	meta.RemoveFinalizer(s.resource, finalizer)
	err := client.IgnoreNotFound(s.saveMetadata(ctx))
	if s.released = err == nil; !s.released {
		meta.AddFinalizer(s.resource, finalizer)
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

func (s *store) saveMetadata(ctx context.Context) error {
	if s.kind.Backend.ConditionalWrites {
		// The create itself proves that the name was free.
		meta.RemoveAnnotations(s.resource, createAnnotations...)
	}
	patch := metadataPatch{UID: s.metadata.UID, Annotations: map[string]*string{}}
	expected := s.metadata
	expected.Annotations, expected.Finalizers = maps.Clone(expected.Annotations), slices.Clone(expected.Finalizers)
	for _, key := range ownAnnotations {
		switch value := s.resource.GetAnnotations()[key]; value {
		case s.annotations[key]:
		case "":
			patch.Annotations[key] = nil
			delete(expected.Annotations, key)
		default:
			patch.Annotations[key] = &value
			metav1.SetMetaDataAnnotation(&expected, key, value)
		}
	}
	if meta.FinalizerExists(s.resource, finalizer) {
		meta.AddFinalizer(&expected, finalizer)
	} else {
		meta.RemoveFinalizer(&expected, finalizer)
	}
	if len(expected.Finalizers) != len(s.metadata.Finalizers) {
		patch.Finalizers = &expected.Finalizers
		if len(expected.Finalizers) == 0 && meta.WasDeleted(s.resource) {
			// Clearing managedFields spares the API server a fifth of its work on an object's last write.
			patch.ManagedFields = []struct{}{{}}
		}
	}
	if patch.Finalizers != nil || patch.Annotations[meta.AnnotationKeyExternalCreatePending] != nil {
		patch.ResourceVersion = s.metadata.ResourceVersion
	}
	if patch.Finalizers == nil && len(patch.Annotations) == 0 {
		return nil
	}

	body, err := json.Marshal(map[string]metadataPatch{"metadata": patch})
	if err != nil {
		return err
	}
	err = s.patch(&expected, func(reply client.Object) error {
		return s.client.Patch(ctx, reply, client.RawPatch(types.MergePatchType, body))
	})
	if err == nil {
		s.annotations = maps.Clone(s.resource.GetAnnotations())
	}
	return err
}

// patch asks for only the metadata in reply, which is much cheaper to decode.
func (s *store) patch(expected *metav1.ObjectMeta, send func(reply client.Object) error) error {
	reply := metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: s.metadata.Namespace, Name: s.metadata.Name}}
	reply.SetGroupVersionKind(s.kind.GroupVersionKind)
	if err := send(&reply); err != nil {
		s.outdated = s.outdated || apierrors.IsConflict(err) || apierrors.IsNotFound(err)
		return err
	}
	Trim(&reply)
	// The event of our own write starts no reconcile, so it must not hide an edit that came just before it.
	if reply.Generation != expected.Generation || !maps.Equal(reply.Annotations, expected.Annotations) ||
		!slices.Equal(reply.Finalizers, expected.Finalizers) || !reflect.DeepEqual(reply.OwnerReferences, expected.OwnerReferences) {
		s.state.woken.Store(true)
	}
	s.metadata, s.state.version = reply.ObjectMeta, reply.ResourceVersion
	return nil
}

package plan

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// A Record is all that is stored on a resource about its object. Most fields are
// those of traffic.ResourceStatus. Copies share their slices and maps, so those
// are replaced and never modified.
type Record struct {
	traffic.Binding
	// Bound is false until the binding is stored.
	Bound bool
	// Deleting means that the resource has been deleted.
	Deleting bool

	HeldID       string
	Operation    *traffic.Operation
	Unfinished   bool
	Restored     bool
	References   []traffic.ResolvedReference
	WrittenKeys  []string
	SecretStamps map[string]string

	// annotatedName is the name in the binding's annotation, which a crash can leave behind status.
	annotatedName string
	// onlyAnnotated means that status, which tenants cannot write, does not confirm the binding.
	onlyAnnotated bool
}

// CurrentName is the name of the object in use.
func (r *Record) CurrentName() string { return cmp.Or(r.Successor, r.Name) }

// Load reads the record that a resource has stored.
func Load(kind *driver.Kind, resource traffic.Managed, now time.Time) Record {
	status := OwnStatus(resource)
	r := Record{
		Deleting: meta.WasDeleted(resource), HeldID: status.HeldID, Operation: status.Operation, Unfinished: status.Unfinished,
		References: status.References, WrittenKeys: StoredKeys(status, resource), SecretStamps: status.SecretStamps,
	}
	annotated := annotatedBinding(resource)
	if annotated != nil {
		r.annotatedName = annotated.Name
	}
	if binding := cmp.Or(status.Binding, annotated); binding != nil {
		r.Binding, r.Bound, r.onlyAnnotated = *binding, true, status.Binding == nil
	}
	// Most backups have no status. One that has was made under another UID.
	r.Restored = status.Restored || r.onlyAnnotated || (status.UID != "" && status.UID != resource.GetUID())

	// An earlier process may have sent a create. Any other operation on record is older than that.
	if r.Bound && CreatePending(resource) && (r.Operation == nil || r.Operation.Verb != traffic.VerbCreate || r.createUnknown()) {
		began := meta.GetExternalCreatePending(resource).Add(time.Second) // The annotation's time is cut to the second.
		if began.After(now) {
			began = now
		}
		r.Operation = unknownCreate(began)
		// An old annotation that predates the resource comes from a backup, and its create ended long ago.
		ended := began.Before(resource.GetCreationTimestamp().Time) && now.Sub(began) >= overdueAfter(kind)
		r.Unfinished = r.Unfinished || (len(kind.SetAfterCreate) > 0 && !ended)
	}
	return r
}

// Store puts the record on a resource, in memory.
func (r *Record) Store(resource traffic.Managed) {
	if !r.Bound {
		return
	}
	status := resource.CommonStatus()
	status.Binding, status.HeldID, status.Operation = r.DeepCopy(), r.HeldID, r.Operation
	status.Unfinished, status.Restored, status.UID = r.Unfinished, r.Restored, resource.GetUID()
	status.References, status.WrittenKeys, status.SecretStamps = r.References, r.WrittenKeys, r.SecretStamps
	meta.AddAnnotations(resource, map[string]string{traffic.AnnotationBinding: encode(r.Binding)})
	if r.Name != "" {
		meta.SetExternalName(resource, r.Name)
	}
}

// OwnStatus returns an empty status in place of one that was restored onto another resource.
func OwnStatus(resource traffic.Managed) *traffic.ResourceStatus {
	status := resource.CommonStatus()
	if status.Binding != nil && !isOwn(status.Binding, resource) {
		return &traffic.ResourceStatus{}
	}
	return status
}

func isOwn(binding *traffic.Binding, resource metav1.Object) bool {
	return driver.ParseMark(binding.Mark).Names(resource.GetNamespace(), resource.GetName())
}

// annotatedBinding ignores an annotation that was copied from another resource.
func annotatedBinding(resource traffic.Managed) *traffic.Binding {
	var binding traffic.Binding
	if json.Unmarshal([]byte(resource.GetAnnotations()[traffic.AnnotationBinding]), &binding) != nil || !isOwn(&binding, resource) {
		return nil
	}
	return &binding
}

// StoredBinding prefers status, which tenants cannot write. It is nil for a resource that is not bound.
func StoredBinding(resource traffic.Managed) *traffic.Binding {
	if binding := OwnStatus(resource).Binding; binding != nil {
		return binding
	}
	return annotatedBinding(resource)
}

// CreatePending reports whether a create was announced and its outcome never recorded.
func CreatePending(resource metav1.Object) bool {
	annotations := resource.GetAnnotations()
	return annotations[meta.AnnotationKeyExternalCreatePending] != "" &&
		annotations[meta.AnnotationKeyExternalCreateSucceeded] == "" && annotations[meta.AnnotationKeyExternalCreateFailed] == ""
}

// firstKeys stands in for status.writtenKeys until there is a status. It is written
// with the finalizer, so that a create with labels costs no extra request.
type firstKeys struct {
	// UID keeps a copy or a restored backup from trusting what may be long outdated.
	UID  types.UID `json:"uid"`
	Keys []string  `json:"keys"`
}

// StoreFirstKeys puts the written keys of a first create in an annotation, in memory.
func (r *Record) StoreFirstKeys(resource traffic.Managed) {
	if len(r.WrittenKeys) > 0 {
		meta.AddAnnotations(resource, map[string]string{traffic.AnnotationFirstKeys: encode(firstKeys{UID: resource.GetUID(), Keys: r.WrittenKeys})})
	}
}

// StoredKeys returns the written keys that a restart would find.
func StoredKeys(status *traffic.ResourceStatus, metadata metav1.Object) []string {
	var first firstKeys
	if status.Binding != nil || json.Unmarshal([]byte(metadata.GetAnnotations()[traffic.AnnotationFirstKeys]), &first) != nil || first.UID != metadata.GetUID() {
		return status.WrittenKeys
	}
	return first.Keys
}

func encode[T traffic.Binding | firstKeys](value T) string {
	text, _ := json.Marshal(value) //nolint:errchkjson // Both types hold only strings.
	return string(text)
}

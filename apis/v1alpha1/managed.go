package v1alpha1

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Annotations of managed resources.
const (
	// AnnotationAdopt permits taking over an object that exists: "true" for an
	// unmarked one, otherwise the mark that it carries.
	AnnotationAdopt = "traffic.crossplane.io/adopt"
	// AnnotationBinding holds the resource's Binding as JSON, so that it survives a backup.
	AnnotationBinding = "traffic.crossplane.io/binding"
	// AnnotationFirstKeys records the labels and other shared fields of a first create, until status does.
	AnnotationFirstKeys = "traffic.crossplane.io/first-keys"
)

// AnnotationMark is the annotation that marks a remote object as ours, on backends that have annotations.
const AnnotationMark = "traffic.crossplane.io/owner"

// Finalizers that keep what a resource needs in order to delete its object.
const (
	// FinalizerConfig is the one that Crossplane's providers put on a config in use.
	FinalizerConfig = "in-use.crossplane.io"
	// FinalizerSecret is on the Secrets of a namespaced config in use.
	FinalizerSecret = "traffic.crossplane.io/in-use"
)

// Managed is a managed resource of any kind.
// +kubebuilder:object:generate=false
type Managed interface {
	resource.ModernManaged
	CommonSpec() *ResourceSpec
	CommonStatus() *ResourceStatus
}

// ManagedOf is a managed resource with parameters P and observation O.
// +kubebuilder:object:generate=false
type ManagedOf[P, O any] interface {
	Managed
	Parameters() *P
	Observation() *O
}

// ReplacePolicy says whether an object may be deleted and created again.
// +kubebuilder:validation:Enum=Never;Allow
type ReplacePolicy string

// The replace policies.
const (
	ReplaceNever ReplacePolicy = "Never"
	ReplaceAllow ReplacePolicy = "Allow"
)

// ResourceSpec is the part of the spec that all managed kinds share.
type ResourceSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// IgnoreFields lists paths under forProvider that are left to someone else
	// once the object exists, such as http[*].route[*].weight. http[shadow]
	// means the item named shadow.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=512
	IgnoreFields []string `json:"ignoreFields,omitempty"`

	// ReplacePolicy says whether a change to a field that the backend cannot
	// update may delete the object and create it again. The default is Never.
	// +optional
	ReplacePolicy ReplacePolicy `json:"replacePolicy,omitempty"`
}

// ResourceStatus is the part of the status that all managed kinds share.
type ResourceStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// Drift lists the fields in which the object differs from the spec.
	// +optional
	Drift []Difference `json:"drift,omitempty"`

	// AtProviderOmits names the fields that atProvider leaves out, because the
	// resource would be too large to store with them.
	// +optional
	AtProviderOmits []string `json:"atProviderOmits,omitempty"`

	// UID is that of the resource for which this status was written.
	// +optional
	UID types.UID `json:"uid,omitempty"`

	// Restored means that the resource came from a backup, and has not yet been
	// seen to agree with its object.
	// +optional
	Restored bool `json:"restored,omitempty"`

	// Binding ties the resource to one remote object.
	// +optional
	Binding *Binding `json:"binding,omitempty"`

	// HeldID is the backend's id of the object last proved to be this resource's.
	// +optional
	HeldID string `json:"heldId,omitempty"`

	// Operation is the change that the backend is still carrying out.
	// +optional
	Operation *Operation `json:"operation,omitempty"`

	// Unfinished means that the object was just created, and that fields which
	// a create cannot set may still have to be written.
	// +optional
	Unfinished bool `json:"unfinished,omitempty"`

	// References lists the resources that the object is linked to.
	// +optional
	References []ResolvedReference `json:"references,omitempty"`

	// WrittenKeys lists the labels, annotations and other shared fields that
	// this resource set. Only these are removed when they leave the spec.
	// +optional
	WrittenKeys []string `json:"writtenKeys,omitempty"`

	// SecretStamps identifies, by a salted one-way hash, each secret last sent
	// to a backend that never returns it.
	// +optional
	SecretStamps map[string]string `json:"secretStamps,omitempty"`
}

// A Difference is one field in which an object differs from its spec.
type Difference struct {
	// Path of the field under forProvider.
	Path string `json:"path"`
	// Desired value. Empty if the field should not be there.
	// +optional
	Desired string `json:"desired,omitempty"`
	// Observed value. Empty if the field is not there.
	// +optional
	Observed string `json:"observed,omitempty"`
}

// A Binding ties a resource to one remote object.
// +structType=atomic
type Binding struct {
	// Mark is what the object carries to show that it is ours: namespace/name/token.
	Mark string `json:"mark"`
	// Endpoint of the backend.
	Endpoint string `json:"endpoint"`
	// Location is the project or namespace, where the backend has them.
	// +optional
	Location string `json:"location,omitempty"`
	// Name is the external name.
	// +optional
	Name string `json:"name,omitempty"`
	// AdoptedID is the backend's id of the object that was adopted.
	// +optional
	AdoptedID string `json:"adoptedId,omitempty"`
	// Successor is the name of the object in use since the last rotation.
	// +optional
	Successor string `json:"successor,omitempty"`
	// Retiring names the objects that rotation replaced and has yet to delete.
	// +optional
	Retiring []string `json:"retiring,omitempty"`
	// Credentials identifies, by a one-way hash, the last few keys that reached the
	// object's account, on a backend where the key alone selects the account.
	// +optional
	Credentials []string `json:"credentials,omitempty"`
}

// Verb is what an operation does.
type Verb string

// The verbs.
const (
	VerbCreate Verb = "create"
	VerbUpdate Verb = "update"
	VerbDelete Verb = "delete"
)

// An Operation is a change whose outcome is not known yet.
// +structType=atomic
type Operation struct {
	// Verb is create, update or delete.
	Verb Verb `json:"verb"`
	// Name of the backend's operation. Empty if the reply was lost.
	// +optional
	Name string `json:"name,omitempty"`
	// StartedAt is when the change was requested.
	StartedAt metav1.Time `json:"startedAt"`
}

// ObjectMetadata is the metadata of an object on a target cluster.
type ObjectMetadata struct {
	// Namespace on the target cluster. The default is the resource's own. It cannot be changed.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace,omitempty"`
	// Labels to set. Labels that others add are kept.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations to set. Annotations that others add are kept.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	Annotations map[string]string `json:"annotations,omitempty"`
}

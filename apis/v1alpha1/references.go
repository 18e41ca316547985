package v1alpha1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// A Reference names another resource in the same namespace.
type Reference struct {
	// Name of the resource.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Kind of the resource. Needed when several of the kinds that the field accepts have this name.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind,omitempty"`
	// Policy can make the reference optional. References are always resolved afresh.
	// +optional
	Policy *xpv2.Policy `json:"policy,omitempty"`
}

// A Selector picks resources in the same namespace.
type Selector struct {
	// MatchLabels selects resources that have all these labels.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	MatchLabels map[string]string `json:"matchLabels,omitempty"`
	// MatchControllerRef selects resources of the same composite.
	// +optional
	MatchControllerRef *bool `json:"matchControllerRef,omitempty"`
	// Kind limits the selection to one of the kinds that the field accepts.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind,omitempty"`
	// Policy can make the selector optional. Selectors are always resolved afresh.
	// +optional
	Policy *xpv2.Policy `json:"policy,omitempty"`
}

// A ResolvedReference is a resource that an object is linked to.
type ResolvedReference struct {
	// Kind of the resource.
	Kind string `json:"kind"`
	// Name of the resource.
	Name string `json:"name"`
	// Value that the resource supplied.
	Value string `json:"value"`
}

// A SecretReference names a Secret in the same namespace.
type SecretReference struct {
	// Name of the Secret.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// A SecretKeyReference names one key of a Secret in the same namespace.
type SecretKeyReference struct {
	// Name of the Secret.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Key within the Secret.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

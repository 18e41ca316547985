package v1alpha1

// ObjectObservation is what Compute Engine reports about an object of any kind.
type ObjectObservation struct {
	// The path of the object, such as projects/demo/global/urlMaps/shop.
	ID string `json:"id,omitempty" compute:"-"`

	// The number that tells this object from earlier ones of the same name.
	GeneratedID string `json:"generatedId,omitempty" compute:"id"`

	// The full URL of the object.
	SelfLink string `json:"selfLink,omitempty"`

	// When the object was created.
	CreationTimestamp string `json:"creationTimestamp,omitempty"`
}

// Labels are those of a rule or an address. Three of Google's 64 are kept free
// for the ownership mark.
// +kubebuilder:validation:MaxProperties=61
// +kubebuilder:validation:XValidation:rule=`self.all(k, k.matches(r'^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$'))`,message="keys take up to 63 lower-case letters, digits, hyphens and underscores, a letter first"
// +kubebuilder:validation:XValidation:rule="self.all(k, !k.startsWith('traffic-owner-'))",message="keys that start with traffic-owner- are reserved for the ownership mark"
type Labels map[string]LabelValue

// LabelValue is the value of a label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[\p{Ll}\p{Lo}\p{N}_-]*$`
type LabelValue string

// Duration is a span of time.
type Duration struct {
	// Whole seconds.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=315576000000
	Seconds *int64 `json:"seconds,omitempty" compute:",quoted,default=0"`

	// Nanoseconds on top of the whole seconds.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=999999999
	Nanos *int32 `json:"nanos,omitempty" compute:",implied=0"`
}

// TextDuration is a span of time whose seconds are written as a string.
type TextDuration struct {
	// Whole seconds, such as "30".
	// +optional
	// +kubebuilder:validation:MaxLength=12
	// +kubebuilder:validation:Pattern=`^(0|[1-9][0-9]*)$`
	Seconds *string `json:"seconds,omitempty" compute:",default=0"`

	// Nanoseconds on top of the whole seconds.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=999999999
	Nanos *int32 `json:"nanos,omitempty" compute:",implied=0"`
}

// MetadataFilter limits configuration to the xDS clients whose metadata
// matches.
type MetadataFilter struct {
	// Whether all of the labels must match, or one.
	// +required
	// +kubebuilder:validation:Enum=MATCH_ALL;MATCH_ANY
	FilterMatchCriteria string `json:"filterMatchCriteria"`

	// The labels to look for in a client's metadata.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	FilterLabels []NameValue `json:"filterLabels"`
}

// NameValue is a name with its value.
type NameValue struct {
	// The name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Name string `json:"name"`

	// The value.
	// +required
	// +kubebuilder:validation:MaxLength=1024
	Value *string `json:"value" compute:",empty"`
}

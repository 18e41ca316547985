package v1alpha1

// A Duration is a span of at least one millisecond, such as 250ms, 30s or 1h30m.
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1ms')",message="must be a duration of at least 1ms, such as 250ms, 30s or 1h30m"
type Duration string

// A DurationOrZero is a span that may also be 0s.
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration such as 0s, 250ms or 1h30m"
type DurationOrZero string

// A Count is an unsigned 32-bit number.
// +kubebuilder:validation:Minimum=0
// +kubebuilder:validation:Maximum=4294967295
type Count int64

// A PortNumber is a TCP port.
// +kubebuilder:validation:Minimum=1
// +kubebuilder:validation:Maximum=65535
type PortNumber int64

// A PortOrZero is a TCP port, or 0 for none in particular.
// +kubebuilder:validation:Minimum=0
// +kubebuilder:validation:Maximum=65535
type PortOrZero int64

// A SelectorValue is a label value to select by.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[^*]*$`
type SelectorValue string

// A PortSelector picks one port of a service.
type PortSelector struct {
	// Number is the service's port.
	Number *PortNumber `json:"number,omitempty"`
}

// Analysis is what istiod reports about an object. It stays empty unless the mesh has
// configuration analysis turned on.
type Analysis struct {
	// ValidationMessages are istiod's findings.
	// +kubebuilder:validation:MaxItems=1024
	ValidationMessages []ValidationMessage `json:"validationMessages,omitzero"`
}

// A ValidationMessage is one finding of istiod's analysis.
type ValidationMessage struct {
	// Level is INFO, WARNING or ERROR.
	Level string `json:"level,omitempty"`

	// Type identifies the finding.
	Type *MessageType `json:"type,omitempty"`

	// DocumentationURL points at Istio's explanation of it.
	DocumentationURL string `json:"documentationUrl,omitempty"`
}

// A MessageType identifies a finding.
type MessageType struct {
	// Code is its number, such as IST0101.
	Code string `json:"code,omitempty"`

	// Name is its readable name.
	Name string `json:"name,omitempty"`
}

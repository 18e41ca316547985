package v1alpha1

// GlobalAddressParameters describe a reserved address or range. Only labels can
// change in place.
// +traffic:kind=A GlobalAddress reserves a global IP address or range.
// +traffic:column=ADDRESS:string:.status.atProvider.address
// +traffic:column=STATE:string:.status.atProvider.status
// +traffic:identity=project
type GlobalAddressParameters struct {
	// The id, not the number, of the project that holds the object. Defaults to
	// projectID of the provider config. Cannot be changed.
	// +optional
	// +kubebuilder:validation:MaxLength=100
	// +kubebuilder:validation:Pattern=`^([a-z0-9.-]+:)?[a-z][a-z0-9-]*$`
	Project *string `json:"project,omitempty" compute:"-"`

	// Free text. The provider stores its ownership mark after it.
	// +optional
	// +kubebuilder:validation:MaxLength=1600
	Description *string `json:"description,omitempty"`

	// The address to reserve, or the first of a range. When unset, Google
	// chooses.
	// +optional
	// +kubebuilder:validation:MaxLength=45
	// +kubebuilder:validation:XValidation:rule="isIP(self)",message="must be an IP address"
	Address *string `json:"address,omitempty"`

	// Whether the address is public or inside a network. Defaults to EXTERNAL.
	// +optional
	// +kubebuilder:validation:Enum=EXTERNAL;INTERNAL
	AddressType *string `json:"addressType,omitempty" compute:",default=EXTERNAL"`

	// The version of the address. Defaults to IPV4.
	// +optional
	// +kubebuilder:validation:Enum=IPV4;IPV6
	IPVersion *string `json:"ipVersion,omitempty" compute:",implied=IPV4"`

	// Labels to set. Labels that others set are left alone.
	// +optional
	Labels Labels `json:"labels,omitempty"`

	// Name or link of the network of an INTERNAL address.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Network *string `json:"network,omitempty" compute:",link=networks"`

	// Link of the delegated prefix or internal range that the address comes from.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	IPCollection *string `json:"ipCollection,omitempty" compute:",link"`

	// The prefix length, to reserve a range.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=128
	PrefixLength *int32 `json:"prefixLength,omitempty" compute:",implied=0"`

	// What an INTERNAL address is for.
	// +optional
	// +kubebuilder:validation:Enum=VPC_PEERING;PRIVATE_SERVICE_CONNECT
	Purpose *string `json:"purpose,omitempty"`
}

// GlobalAddressObservation is an address as Compute Engine holds it.
type GlobalAddressObservation struct {
	ObjectObservation `json:",inline"`

	GlobalAddressParameters `json:",inline"`

	// RESERVING, RESERVED or IN_USE.
	Status string `json:"status,omitempty"`

	// Links of the objects that use the address.
	Users []string `json:"users,omitempty"`
}

package v1alpha1

// ManagedSSLCertificateParameters describe a certificate that Google issues and
// renews. No field can change in place.
// +traffic:kind=A ManagedSSLCertificate has Google issue and renew a certificate.
// +traffic:required=managed
// +traffic:column=STATE:string:.status.atProvider.status
// +traffic:column=EXPIRES:string:.status.atProvider.expireTime
// +traffic:identity=project
type ManagedSSLCertificateParameters struct {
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

	// What to issue the certificate for.
	// +optional
	Managed *ManagedDomains `json:"managed,omitempty"`

	// Always MANAGED.
	// +optional
	// +kubebuilder:validation:Enum=MANAGED
	Type *string `json:"type,omitempty" compute:",default=MANAGED"`
}

// ManagedDomains lists the names on a managed certificate.
type ManagedDomains struct {
	// Host names, without wildcards. Issuance waits until each resolves to a
	// load balancer that uses the certificate.
	// +required
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=254
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z0-9]([A-Za-z0-9.-]*)$`
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	Domains []string `json:"domains"`
}

// ManagedSSLCertificateObservation is a managed certificate as Compute Engine
// holds it.
type ManagedSSLCertificateObservation struct {
	ObjectObservation `json:",inline"`

	ManagedSSLCertificateParameters `json:",inline"`

	// How far issuance has come. The certificate serves traffic once ACTIVE.
	Status string `json:"status,omitempty" compute:"managed.status"`

	// How far the check of each domain has come.
	DomainStatus map[string]string `json:"domainStatus,omitempty" compute:"managed.domainStatus"`

	// When the certificate expires.
	ExpireTime string `json:"expireTime,omitempty"`

	// The host names that the issued certificate covers.
	SubjectAlternativeNames []string `json:"subjectAlternativeNames,omitempty"`
}

package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// SSLCertificateParameters describe a certificate that you supply. When either
// Secret changes, a successor takes its place on the proxies that refer to it.
// +traffic:kind=An SSLCertificate uploads a certificate and its key from Secrets, and follows their renewal.
// +traffic:required=certificateSecretRef,privateKeySecretRef
// +traffic:column=EXPIRES:string:.status.atProvider.expireTime
// +traffic:identity=project
type SSLCertificateParameters struct {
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

	// The Secret key that holds the PEM chain, leaf first.
	// +optional
	CertificateSecretRef *traffic.SecretKeyReference `json:"certificateSecretRef,omitempty"`

	// The Secret key that holds the PEM private key, without a passphrase.
	// +optional
	PrivateKeySecretRef *traffic.SecretKeyReference `json:"privateKeySecretRef,omitempty"`
}

// SSLCertificateObservation is a supplied certificate as Compute Engine holds
// it.
type SSLCertificateObservation struct {
	ObjectObservation `json:",inline"`

	// Free text.
	Description string `json:"description,omitempty"`

	// When the certificate expires.
	ExpireTime string `json:"expireTime,omitempty"`

	// The host names that the certificate covers.
	SubjectAlternativeNames []string `json:"subjectAlternativeNames,omitempty"`
}

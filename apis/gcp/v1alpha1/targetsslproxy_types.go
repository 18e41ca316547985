package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// TargetSSLProxyParameters describe a proxy for TLS over TCP.
// +traffic:kind=A TargetSSLProxy ends TLS and hands the connections to a backend service.
// +traffic:required=backendService
// +traffic:identity=project
type TargetSSLProxyParameters struct {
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

	// Name or link of the backend service that takes the connections.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	BackendService *string `json:"backendService,omitempty" compute:"service,link=backendServices"`

	// Sets backendService from the BackendService of this name in this
	// namespace.
	// +optional
	BackendServiceRef *traffic.Reference `json:"backendServiceRef,omitempty"`

	// Sets backendService from the one BackendService in this namespace with
	// these labels.
	// +optional
	BackendServiceSelector *traffic.Selector `json:"backendServiceSelector,omitempty"`

	// Names or links of the certificates to present. The first serves clients
	// that name no matching host.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=15
	SSLCertificates []string `json:"sslCertificates,omitempty" compute:",link=sslCertificates"`

	// Sets sslCertificates from SSLCertificate or ManagedSSLCertificate
	// resources in this namespace, by name.
	// +optional
	// +kubebuilder:validation:MaxItems=15
	SSLCertificatesRefs []traffic.Reference `json:"sslCertificatesRefs,omitempty"`

	// Sets sslCertificates from every SSLCertificate or ManagedSSLCertificate
	// in this namespace with these labels.
	// +optional
	SSLCertificatesSelector *traffic.Selector `json:"sslCertificatesSelector,omitempty"`

	// Name or link of a Certificate Manager map to choose certificates from.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	CertificateMap *string `json:"certificateMap,omitempty" compute:",link=certificateMaps"`

	// Name or link of the SSL policy that limits TLS versions and ciphers.
	// When unset, a policy that someone else attached stays. "" removes it.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	SSLPolicy *string `json:"sslPolicy,omitempty" compute:",link=sslPolicies"`

	// Whether connections start with a PROXY protocol header. Defaults to NONE.
	// +optional
	// +kubebuilder:validation:Enum=NONE;PROXY_V1
	ProxyHeader *string `json:"proxyHeader,omitempty" compute:",default=NONE"`
}

// TargetSSLProxyObservation is an SSL proxy as Compute Engine holds it.
type TargetSSLProxyObservation struct {
	ObjectObservation `json:",inline"`

	TargetSSLProxyParameters `json:",inline"`
}

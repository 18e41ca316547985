package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// TargetHTTPSProxyParameters describe a proxy for HTTPS.
// +traffic:kind=A TargetHTTPSProxy ends TLS and hands the requests to a URL map.
// +traffic:required=urlMap
// +kubebuilder:validation:XValidation:rule="!has(self.certificateManagerCertificates) || !(has(self.sslCertificates) || has(self.sslCertificatesRefs) || has(self.sslCertificatesSelector))",message="set sslCertificates or certificateManagerCertificates, not both"
// +traffic:identity=project
type TargetHTTPSProxyParameters struct {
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

	// Name or link of the URL map that routes requests.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	URLMap *string `json:"urlMap,omitempty" compute:",link=urlMaps"`

	// Sets urlMap from the URLMap of this name in this namespace.
	// +optional
	URLMapRef *traffic.Reference `json:"urlMapRef,omitempty"`

	// Sets urlMap from the one URLMap in this namespace with these labels.
	// +optional
	URLMapSelector *traffic.Selector `json:"urlMapSelector,omitempty"`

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

	// Names or links of Certificate Manager certificates to present, in place
	// of sslCertificates.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	CertificateManagerCertificates []string `json:"certificateManagerCertificates,omitempty" compute:"-,link=certificates"`

	// Name or link of a Certificate Manager map to choose certificates from.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	CertificateMap *string `json:"certificateMap,omitempty" compute:",link=certificateMaps"`

	// Name or link of the SSL policy that limits TLS versions and ciphers.
	// When unset, a policy that someone else attached stays. "" removes it.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	SSLPolicy *string `json:"sslPolicy,omitempty" compute:",link=sslPolicies"`

	// Name or link of the policy that authenticates clients, as for mutual TLS.
	// When unset, a policy that someone else attached stays. "" removes it.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	ServerTLSPolicy *string `json:"serverTlsPolicy,omitempty" compute:",link=serverTlsPolicies"`

	// Name or link of the policy that authorises clients. For
	// INTERNAL_SELF_MANAGED only.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	AuthorizationPolicy *string `json:"authorizationPolicy,omitempty" compute:",link=authorizationPolicies"`

	// Whether clients are offered QUIC. Defaults to NONE, which leaves it to
	// Google.
	// +optional
	// +kubebuilder:validation:Enum=NONE;ENABLE;DISABLE
	QUICOverride *string `json:"quicOverride,omitempty" compute:",default=NONE"`

	// Which requests may arrive as TLS 1.3 early data. Defaults to DISABLED.
	// +optional
	// +kubebuilder:validation:Enum=DISABLED;STRICT;PERMISSIVE;UNRESTRICTED
	TLSEarlyData *string `json:"tlsEarlyData,omitempty" compute:",default=DISABLED"`

	// Seconds for which an idle client connection stays open. Not for the
	// classic load balancer.
	// +optional
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=1200
	HTTPKeepAliveTimeoutSec *int32 `json:"httpKeepAliveTimeoutSec,omitempty"`

	// Whether Envoy listens on the address and port of the forwarding rule. For
	// INTERNAL_SELF_MANAGED only. Fixed after creation.
	// +optional
	ProxyBind *bool `json:"proxyBind,omitempty" compute:",implied=false"`
}

// TargetHTTPSProxyObservation is an HTTPS proxy as Compute Engine holds it.
type TargetHTTPSProxyObservation struct {
	ObjectObservation `json:",inline"`

	TargetHTTPSProxyParameters `json:",inline"`
}

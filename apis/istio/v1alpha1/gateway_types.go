package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// GatewayParameters describe what the proxies at a mesh's edge listen for.
// +traffic:kind=A Gateway opens ports, hosts and TLS on the proxies at the edge of an Istio mesh.
// +traffic:identity=metadata.namespace
// +traffic:column=HOSTS:string:.status.atProvider.servers[0].hosts
type GatewayParameters struct {
	// Metadata places and labels the object in the target cluster.
	Metadata *traffic.ObjectMetadata `json:"metadata,omitempty"`

	// Selector picks the gateway pods by label.
	// +kubebuilder:validation:MaxProperties=1024
	Selector map[string]string `json:"selector,omitzero"`

	// Servers are the listeners.
	// +kubebuilder:validation:MaxItems=4096
	Servers []Server `json:"servers,omitzero"`
}

// GatewayObservation is the Gateway that the target cluster holds.
type GatewayObservation struct {
	GatewayParameters `json:",inline"`
	Analysis          `json:",inline"`
}

// A Server is one listener.
type Server struct {
	// Name labels the listener's statistics.
	Name *string `json:"name,omitempty"`

	// Port is where it listens.
	// +required
	Port ServerPort `json:"port"`

	// Bind narrows it to one address, or to a unix:// socket.
	Bind *string `json:"bind,omitempty"`

	// Hosts are the names that it serves. A namespace/ prefix limits whose VirtualServices may attach.
	// +required
	// +kubebuilder:validation:MaxItems=4096
	Hosts []string `json:"hosts,omitzero"`

	// TLS terminates, passes on or redirects to TLS.
	TLS *ServerTLS `json:"tls,omitempty"`

	// DefaultEndpoint is where traffic goes by default. Istio accepts it without documenting it.
	DefaultEndpoint *string `json:"defaultEndpoint,omitempty"`
}

// A ServerPort is a listener's port.
type ServerPort struct {
	// Number is the port, or 0 for a Unix socket.
	// +required
	Number PortOrZero `json:"number"`

	// Protocol is HTTP, HTTPS, GRPC, GRPC-WEB, HTTP2, MONGO, TCP or TLS.
	// +required
	Protocol string `json:"protocol"`

	// Name labels the port.
	// +required
	Name string `json:"name"`

	// TargetPort is deprecated, and istiod refuses it on a Gateway.
	TargetPort *PortOrZero `json:"targetPort,omitempty"`
}

// ServerTLS is a listener's TLS. Paths name files in the proxy's container, and credential names
// refer to Secrets in the target cluster.
// +kubebuilder:validation:XValidation:rule="!has(self.credentialName) || !has(self.credentialNames)",message="set only one of credentialName and credentialNames"
// +kubebuilder:validation:XValidation:rule="!has(self.credentialNames) || !has(self.tlsCertificates)",message="set only one of credentialNames and tlsCertificates"
type ServerTLS struct {
	// HTTPSRedirect answers plain HTTP with a redirect to HTTPS.
	HTTPSRedirect *bool `json:"httpsRedirect,omitempty"`

	// Mode says whether TLS is terminated, and whether callers need a certificate.
	// +kubebuilder:validation:Enum=PASSTHROUGH;SIMPLE;MUTUAL;AUTO_PASSTHROUGH;ISTIO_MUTUAL;OPTIONAL_MUTUAL
	Mode *string `json:"mode,omitempty"`

	// ServerCertificate is the path of the certificate to present.
	ServerCertificate *string `json:"serverCertificate,omitempty"`

	// PrivateKey is the path of that certificate's key, not the key itself.
	PrivateKey *string `json:"privateKey,omitempty"`

	// CACertificates is the path of the authorities that verify callers.
	CACertificates *string `json:"caCertificates,omitempty"`

	// CACRL is the path of a revocation list.
	CACRL *string `json:"caCrl,omitempty"`

	// CredentialName is a Secret that takes the place of the paths.
	CredentialName *string `json:"credentialName,omitempty"`

	// CredentialNames is credentialName for two certificates, such as an RSA and an ECDSA one.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=2
	CredentialNames []string `json:"credentialNames,omitzero"`

	// CACertCredentialName is a Secret or ConfigMap that holds only the authorities.
	CACertCredentialName *string `json:"caCertCredentialName,omitempty"`

	// TLSCertificates gives the paths of up to two certificates.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=2
	TLSCertificates []TLSCertificate `json:"tlsCertificates,omitzero"`

	// SubjectAltNames are the names of which a caller's certificate must have one.
	// +kubebuilder:validation:MaxItems=1024
	SubjectAltNames []string `json:"subjectAltNames,omitzero"`

	// VerifyCertificateSPKI pins callers' public keys, as base64 SHA-256 hashes.
	// +kubebuilder:validation:MaxItems=1024
	VerifyCertificateSPKI []string `json:"verifyCertificateSpki,omitzero"`

	// VerifyCertificateHash pins callers' certificates, as hexadecimal SHA-256 hashes.
	// +kubebuilder:validation:MaxItems=1024
	VerifyCertificateHash []string `json:"verifyCertificateHash,omitzero"`

	// MinProtocolVersion is the oldest version to accept.
	MinProtocolVersion *TLSVersion `json:"minProtocolVersion,omitempty"`

	// MaxProtocolVersion is the newest version to accept.
	MaxProtocolVersion *TLSVersion `json:"maxProtocolVersion,omitempty"`

	// CipherSuites replace the proxy's ciphers for TLS 1.2 and older.
	// +kubebuilder:validation:MaxItems=1024
	CipherSuites []string `json:"cipherSuites,omitzero"`

	// ECDHCurves replace the proxy's key-exchange curves.
	// +kubebuilder:validation:MaxItems=1024
	ECDHCurves []string `json:"ecdhCurves,omitzero"`

	// ALPNProtocols replace the application protocols offered in the handshake.
	// +kubebuilder:validation:MaxItems=1024
	ALPNProtocols []string `json:"alpnProtocols,omitzero"`

	// InsecureSkipVerify accepts callers' certificates without verifying them.
	InsecureSkipVerify *bool `json:"insecureSkipVerify,omitempty"`
}

// A TLSVersion is a version of TLS. TLS_AUTO leaves the choice to the proxy.
// +kubebuilder:validation:Enum=TLS_AUTO;TLSV1_0;TLSV1_1;TLSV1_2;TLSV1_3
type TLSVersion string

// A TLSCertificate is a certificate on the proxy's file system.
type TLSCertificate struct {
	// ServerCertificate is the path of the certificate.
	ServerCertificate *string `json:"serverCertificate,omitempty"`

	// PrivateKey is the path of its key, not the key itself.
	PrivateKey *string `json:"privateKey,omitempty"`

	// CACertificates is the path of the authorities that verify callers.
	CACertificates *string `json:"caCertificates,omitempty"`
}

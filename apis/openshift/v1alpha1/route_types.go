package v1alpha1

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// RouteParameters are the spec of an OpenShift Route, with the TLS key kept in a Secret.
// +traffic:kind=A Route exposes a service under a host name through OpenShift's routers.
// +traffic:required=to
// +traffic:identity=metadata.namespace
// +traffic:column=HOST:string:.status.atProvider.host
// +traffic:column=SERVICE:string:.status.atProvider.to.name
// +traffic:column=TLS:string:.status.atProvider.tls.termination
// +kubebuilder:validation:XValidation:rule="!has(self.tls) || self.tls.termination != 'passthrough' || !has(self.path)",message="path cannot be set when tls.termination is passthrough: the router does not see the request"
// +kubebuilder:validation:XValidation:rule="!has(self.tls) || self.tls.termination != 'passthrough' || !has(self.httpHeaders)",message="httpHeaders cannot be set when tls.termination is passthrough: the router does not see the request"
// +kubebuilder:validation:XValidation:rule="!has(self.wildcardPolicy) || self.wildcardPolicy != 'Subdomain' || has(self.host)",message="host is required when wildcardPolicy is Subdomain"
type RouteParameters struct {
	// Metadata places and labels the object in the target cluster.
	Metadata *traffic.ObjectMetadata `json:"metadata,omitempty"`

	// Host is the name to serve. Without it and subdomain, OpenShift generates one. Removing it later keeps
	// the current host.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?)*$`
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="leave host out to have OpenShift generate one"
	Host string `json:"host,omitempty"`

	// Subdomain is put before each router's own domain. A host outranks it.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?)*$`
	Subdomain string `json:"subdomain,omitempty"`

	// Path limits the Route to requests under it.
	// +kubebuilder:validation:Pattern=`^/`
	// +kubebuilder:validation:MaxLength=4096
	Path string `json:"path,omitempty"`

	// To is the service that gets the requests.
	To *Backend `json:"to,omitempty"`

	// AlternateBackends are further services that share the requests by weight.
	// +kubebuilder:validation:MaxItems=3
	// +listType=map
	// +listMapKey=name
	AlternateBackends []Backend `json:"alternateBackends,omitzero"`

	// Port picks the port on the service's pods. Without it the router uses all of them.
	Port *Port `json:"port,omitempty"`

	// TLS serves the Route over HTTPS.
	TLS *TLS `json:"tls,omitempty"`

	// WildcardPolicy is None (the default), or Subdomain to serve all of the host's siblings too. OpenShift
	// cannot change it in place.
	// +kubebuilder:validation:Enum=None;Subdomain;""
	WildcardPolicy string `json:"wildcardPolicy,omitempty"`

	// HTTPHeaders edits requests and responses.
	HTTPHeaders *HTTPHeaders `json:"httpHeaders,omitempty"`
}

// RouteObservation is the Route that the target cluster holds, without its key and certificates.
// Its host is the one that a router admitted, once there is one.
type RouteObservation struct {
	RouteParameters `json:",inline"`

	// Ingress has the verdict of each router that selects the Route.
	// +kubebuilder:validation:MaxItems=1024
	Ingress []Ingress `json:"ingress,omitzero"`
}

// A Backend is a service in the Route's namespace.
type Backend struct {
	// Kind can only be Service, the default.
	// +kubebuilder:validation:Enum=Service;""
	Kind string `json:"kind,omitempty"`

	// Name is the service's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Weight is its share, relative to the sum of the weights. The default is 100, and 0 sends it nothing.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=256
	Weight *int32 `json:"weight,omitempty"`
}

// A Port picks one port of a service's pods.
type Port struct {
	// TargetPort is the number of the pods' port, or the name of the service's.
	// +required
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 1 && self <= 65535 : self != ''",message="must be a port from 1 to 65535, or a port's name"
	TargetPort intstr.IntOrString `json:"targetPort"`
}

// TLS says where a Route's TLS ends and with which certificate. Certificate fields that are unset
// may be filled by another controller, such as cert-manager.
// +kubebuilder:validation:XValidation:rule="!has(self.key) || size(self.key) == 0",message="key cannot be given inline: put it in a Secret and set keySecretRef or secretRef"
// +kubebuilder:validation:XValidation:rule="!(has(self.certificate) && self.certificate.contains('PRIVATE KEY')) && !(has(self.caCertificate) && self.caCertificate.contains('PRIVATE KEY')) && !(has(self.destinationCACertificate) && self.destinationCACertificate.contains('PRIVATE KEY'))",message="certificate, caCertificate and destinationCACertificate must not hold a private key: put it in a Secret and set keySecretRef or secretRef"
// +kubebuilder:validation:XValidation:rule="!has(self.secretRef) || !(has(self.keySecretRef) || (has(self.certificate) && size(self.certificate) > 0))",message="secretRef gives both certificate and key, so certificate and keySecretRef cannot be set with it"
// +kubebuilder:validation:XValidation:rule="!has(self.externalCertificate) || !(has(self.secretRef) || has(self.certificate))",message="externalCertificate cannot be set with certificate or secretRef"
// +kubebuilder:validation:XValidation:rule="self.termination != 'passthrough' || !(has(self.secretRef) || has(self.keySecretRef) || (has(self.certificate) && size(self.certificate) > 0) || (has(self.caCertificate) && size(self.caCertificate) > 0) || (has(self.destinationCACertificate) && size(self.destinationCACertificate) > 0))",message="certificates and keys cannot be set when termination is passthrough: the service presents its own"
// +kubebuilder:validation:XValidation:rule="self.termination != 'passthrough' || !has(self.insecureEdgeTerminationPolicy) || self.insecureEdgeTerminationPolicy != 'Allow'",message="insecureEdgeTerminationPolicy cannot be Allow when termination is passthrough: use None or Redirect"
// +kubebuilder:validation:XValidation:rule="!has(self.destinationCACertificate) || size(self.destinationCACertificate) == 0 || self.termination == 'reencrypt'",message="destinationCACertificate needs termination: reencrypt"
type TLS struct {
	// Termination is edge (plain HTTP to the pods), reencrypt (new TLS to the pods) or
	// passthrough (the pods end it).
	// +required
	// +kubebuilder:validation:Enum=edge;reencrypt;passthrough
	Termination string `json:"termination,omitempty"`

	// InsecureEdgeTerminationPolicy says what plain HTTP gets: None (the default), Allow or Redirect.
	// +kubebuilder:validation:Enum=Allow;None;Redirect;""
	InsecureEdgeTerminationPolicy string `json:"insecureEdgeTerminationPolicy,omitempty"`

	// Certificate is the PEM certificate to present. Without one the router presents its own.
	// +kubebuilder:validation:MaxLength=262144
	Certificate string `json:"certificate,omitempty"`

	// Key is refused unless empty, because anyone who can read this resource could read it. Use keySecretRef
	// or secretRef.
	Key string `json:"key,omitempty"`

	// KeySecretRef is the certificate's PEM key, in a Secret beside this resource.
	KeySecretRef *traffic.SecretKeyReference `json:"keySecretRef,omitempty"`

	// SecretRef is a kubernetes.io/tls Secret beside this resource, whose tls.crt and tls.key become the
	// certificate and key.
	SecretRef *traffic.SecretReference `json:"secretRef,omitempty"`

	// CACertificate is the PEM chain to present with the certificate.
	// +kubebuilder:validation:MaxLength=1048576
	CACertificate string `json:"caCertificate,omitempty"`

	// DestinationCACertificate holds the PEM authorities that verify the pods under reencrypt.
	// +kubebuilder:validation:MaxLength=1048576
	DestinationCACertificate string `json:"destinationCACertificate,omitempty"`

	// ExternalCertificate has the router read the certificate from a Secret in the target cluster.
	ExternalCertificate *ExternalCertificate `json:"externalCertificate,omitempty"`
}

// An ExternalCertificate names a kubernetes.io/tls Secret beside the Route in the target cluster.
type ExternalCertificate struct {
	// Name is the Secret's name. The router's service account must be able to read it.
	Name string `json:"name,omitempty"`
}

// An Ingress is one router's verdict on a Route.
type Ingress struct {
	// RouterName is the router's name.
	RouterName string `json:"routerName,omitempty"`

	// Host is the name under which it serves the Route.
	Host string `json:"host,omitempty"`

	// RouterCanonicalHostname is the router's own name, for a CNAME to point at.
	RouterCanonicalHostname string `json:"routerCanonicalHostname,omitempty"`

	// WildcardPolicy is the policy that it applied.
	WildcardPolicy string `json:"wildcardPolicy,omitempty"`

	// Conditions include Admitted, which says whether it serves the Route.
	// +kubebuilder:validation:MaxItems=1024
	Conditions []IngressCondition `json:"conditions,omitzero"`
}

// An IngressCondition is one statement of a router.
type IngressCondition struct {
	// Type is what the statement is about.
	Type string `json:"type,omitempty"`

	// Status is True, False or Unknown.
	Status string `json:"status,omitempty"`

	// Reason is the cause in one word, such as HostAlreadyClaimed.
	Reason string `json:"reason,omitempty"`

	// Message explains it.
	Message string `json:"message,omitempty"`
}

package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// TargetTCPProxyParameters describe a proxy for TCP.
// +traffic:kind=A TargetTCPProxy hands TCP connections to a backend service.
// +traffic:required=backendService
// +traffic:identity=project
type TargetTCPProxyParameters struct {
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

	// Whether connections start with a PROXY protocol header. Defaults to NONE.
	// +optional
	// +kubebuilder:validation:Enum=NONE;PROXY_V1
	ProxyHeader *string `json:"proxyHeader,omitempty" compute:",default=NONE"`

	// Whether Envoy listens on the address and port of the forwarding rule. For
	// INTERNAL_SELF_MANAGED only. Fixed after creation.
	// +optional
	ProxyBind *bool `json:"proxyBind,omitempty" compute:",implied=false"`
}

// TargetTCPProxyObservation is a TCP proxy as Compute Engine holds it.
type TargetTCPProxyObservation struct {
	ObjectObservation `json:",inline"`

	TargetTCPProxyParameters `json:",inline"`
}

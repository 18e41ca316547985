package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// TargetHTTPProxyParameters describe a proxy for plain HTTP.
// +traffic:kind=A TargetHTTPProxy hands plain HTTP requests to a URL map.
// +traffic:required=urlMap
// +traffic:identity=project
type TargetHTTPProxyParameters struct {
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

// TargetHTTPProxyObservation is an HTTP proxy as Compute Engine holds it.
type TargetHTTPProxyObservation struct {
	ObjectObservation `json:",inline"`

	TargetHTTPProxyParameters `json:",inline"`
}

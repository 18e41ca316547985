package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// GlobalNetworkEndpointGroupParameters describe a backend on the internet. Only
// the endpoint can change in place.
// +traffic:kind=A GlobalNetworkEndpointGroup makes one host on the internet a backend.
// +traffic:required=networkEndpointType
// +traffic:column=FQDN:string:.status.atProvider.endpoint.fqdn
// +kubebuilder:validation:XValidation:rule="!has(self.endpoint) || !has(self.networkEndpointType) || has(self.endpoint.ipAddress) == (self.networkEndpointType == 'INTERNET_IP_PORT')",message="INTERNET_IP_PORT takes endpoint.ipAddress, and INTERNET_FQDN_PORT takes endpoint.fqdn"
// +traffic:identity=project
type GlobalNetworkEndpointGroupParameters struct {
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

	// Whether the endpoint is a host name or an address.
	// +optional
	// +kubebuilder:validation:Enum=INTERNET_FQDN_PORT;INTERNET_IP_PORT
	NetworkEndpointType *string `json:"networkEndpointType,omitempty"`

	// The port of an endpoint that names none.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	DefaultPort *int32 `json:"defaultPort,omitempty"`

	// The one endpoint that a global group can hold.
	// +optional
	Endpoint *NetworkEndpoint `json:"endpoint,omitempty" compute:"-"`
}

// NetworkEndpoint is a host and port on the internet.
// +kubebuilder:validation:XValidation:rule="has(self.ipAddress) != (has(self.fqdn) || has(self.fqdnRef) || has(self.fqdnSelector))",message="set exactly one of ipAddress and fqdn"
type NetworkEndpoint struct {
	// A host name in public DNS. A Route gives its admitted host.
	// +optional
	// +kubebuilder:validation:MaxLength=254
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`
	FQDN *string `json:"fqdn,omitempty"`

	// Sets fqdn from the Route of this name in this namespace.
	// +optional
	FQDNRef *traffic.Reference `json:"fqdnRef,omitempty"`

	// Sets fqdn from the one Route in this namespace with these labels.
	// +optional
	FQDNSelector *traffic.Selector `json:"fqdnSelector,omitempty"`

	// A public IP address.
	// +optional
	// +kubebuilder:validation:MaxLength=45
	// +kubebuilder:validation:XValidation:rule="isIP(self) && ip(self).isGlobalUnicast() && !['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7'].exists(c, cidr(c).containsIP(ip(self)))",message="must be a public IP address"
	IPAddress *string `json:"ipAddress,omitempty"`

	// The port. Defaults to defaultPort, then to that of the backend service's
	// protocol.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port *int32 `json:"port,omitempty"`
}

// GlobalNetworkEndpointGroupObservation is an endpoint group as Compute Engine
// holds it.
type GlobalNetworkEndpointGroupObservation struct {
	ObjectObservation `json:",inline"`

	GlobalNetworkEndpointGroupParameters `json:",inline"`
}

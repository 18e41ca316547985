package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// VirtualServiceParameters describe where a mesh sends the traffic for some hosts.
// +traffic:kind=A VirtualService routes HTTP, TLS and TCP traffic for some hosts of an Istio mesh.
// +traffic:identity=metadata.namespace
// +traffic:column=HOSTS:string:.status.atProvider.hosts
// +traffic:column=GATEWAYS:string:.status.atProvider.gateways
type VirtualServiceParameters struct {
	// Metadata places and labels the object in the target cluster.
	Metadata *traffic.ObjectMetadata `json:"metadata,omitempty"`

	// Hosts are the names or addresses that callers ask for. A delegate has none.
	// +kubebuilder:validation:MaxItems=4096
	Hosts []string `json:"hosts,omitzero"`

	// Gateways are the Gateways, as name or namespace/name, that use these routes. "mesh", Istio's default,
	// stands for all sidecars.
	// +kubebuilder:validation:MaxItems=1024
	Gateways []string `json:"gateways,omitzero"`

	// HTTP routes HTTP and gRPC. The first route that matches wins.
	// +kubebuilder:validation:MaxItems=4096
	HTTP []HTTPRoute `json:"http,omitzero"`

	// TLS routes unterminated TLS by server name. The first route that matches wins.
	// +kubebuilder:validation:MaxItems=4096
	TLS []TLSRoute `json:"tls,omitzero"`

	// TCP routes all other connections. The first route that matches wins.
	// +kubebuilder:validation:MaxItems=4096
	TCP []TCPRoute `json:"tcp,omitzero"`

	// ExportTo lists the namespaces that see the routes: names, "." for their own, or "*" for all.
	// +kubebuilder:validation:MaxItems=1024
	ExportTo []string `json:"exportTo,omitzero"`
}

// VirtualServiceObservation is the VirtualService that the target cluster holds.
type VirtualServiceObservation struct {
	VirtualServiceParameters `json:",inline"`
	Analysis                 `json:",inline"`
}

// A Destination is a service that traffic is sent to.
type Destination struct {
	// Host is a Kubernetes service or a ServiceEntry's host.
	// +required
	Host string `json:"host"`

	// Subset is one of the subsets in the host's DestinationRule.
	Subset *string `json:"subset,omitempty"`

	// Port is needed when the service has several.
	Port *PortSelector `json:"port,omitempty"`
}

// A RouteDestination is a destination with its share of the traffic.
type RouteDestination struct {
	// Destination receives the traffic.
	// +required
	Destination Destination `json:"destination"`

	// Weight is its share, relative to the sum of the route's weights.
	// +kubebuilder:validation:Minimum=0
	Weight *int32 `json:"weight,omitempty"`
}

// A SourceMatch holds the conditions that every protocol can match on.
type SourceMatch struct {
	// Port is the port that the caller addressed.
	Port *PortOrZero `json:"port,omitempty"`

	// SourceLabels must all be on the calling pod.
	// +kubebuilder:validation:MaxProperties=1024
	SourceLabels map[string]string `json:"sourceLabels,omitzero"`

	// SourceNamespace is the calling pod's namespace.
	SourceNamespace *string `json:"sourceNamespace,omitempty"`

	// Gateways replace the VirtualService's gateways for this match.
	// +kubebuilder:validation:MaxItems=1024
	Gateways []string `json:"gateways,omitzero"`
}

// A TLSRoute forwards TLS connections without opening them.
type TLSRoute struct {
	// Match lists alternatives, of which one must hold.
	// +required
	// +kubebuilder:validation:MaxItems=1024
	Match []TLSMatch `json:"match,omitzero"`

	// Route lists where connections go.
	// +kubebuilder:validation:MaxItems=1024
	Route []RouteDestination `json:"route,omitzero"`
}

// A TLSMatch holds when all of its conditions do.
type TLSMatch struct {
	// SNIHosts are the server names to match, which may start with a wildcard.
	// +required
	// +kubebuilder:validation:MaxItems=4096
	SNIHosts []string `json:"sniHosts,omitzero"`

	// DestinationSubnets are the addresses or CIDR ranges that the caller addressed.
	// +kubebuilder:validation:MaxItems=1024
	DestinationSubnets []string `json:"destinationSubnets,omitzero"`

	SourceMatch `json:",inline"`
}

// A TCPRoute forwards connections.
type TCPRoute struct {
	// Match lists alternatives, of which one must hold. None matches everything.
	// +kubebuilder:validation:MaxItems=1024
	Match []TCPMatch `json:"match,omitzero"`

	// Route lists where connections go.
	// +kubebuilder:validation:MaxItems=1024
	Route []RouteDestination `json:"route,omitzero"`
}

// A TCPMatch holds when all of its conditions do.
type TCPMatch struct {
	// DestinationSubnets are the addresses or CIDR ranges that the caller addressed.
	// +kubebuilder:validation:MaxItems=1024
	DestinationSubnets []string `json:"destinationSubnets,omitzero"`

	// SourceSubnet is the caller's address or CIDR range. Istio accepts it without documenting it.
	SourceSubnet *string `json:"sourceSubnet,omitempty"`

	SourceMatch `json:",inline"`
}

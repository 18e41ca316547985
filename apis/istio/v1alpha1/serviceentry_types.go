package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// ServiceEntryParameters describe a service that the mesh cannot discover by itself.
// +traffic:kind=A ServiceEntry adds a service, often an outside one, to the registry of an Istio mesh.
// +traffic:required=hosts
// +traffic:identity=metadata.namespace
// +traffic:column=HOSTS:string:.status.atProvider.hosts
// +traffic:column=RESOLUTION:string:.status.atProvider.resolution
// +kubebuilder:validation:XValidation:rule="!has(self.workloadSelector) || !has(self.endpoints)",message="set only one of workloadSelector and endpoints"
// +kubebuilder:validation:XValidation:rule="!has(self.addresses) || !has(self.resolution) || self.resolution in ['NONE', 'STATIC'] || !self.addresses.exists(a, a.contains('/'))",message="addresses may be CIDR ranges only when resolution is NONE or STATIC"
// +kubebuilder:validation:XValidation:rule="!has(self.endpoints) || (has(self.resolution) && self.resolution != 'NONE')",message="endpoints need a resolution other than NONE"
// +kubebuilder:validation:XValidation:rule="!has(self.endpoints) || !has(self.resolution) || self.resolution != 'DNS_ROUND_ROBIN' || size(self.endpoints) <= 1",message="endpoints may have only one entry when resolution is DNS_ROUND_ROBIN"
type ServiceEntryParameters struct {
	// Metadata places and labels the object in the target cluster.
	Metadata *traffic.ObjectMetadata `json:"metadata,omitempty"`

	// Hosts are the service's names. They may start with a wildcard, but not be one.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:XValidation:rule="!('*' in self)",message="a host must be more than *, such as *.example.com"
	Hosts []string `json:"hosts,omitzero"`

	// Addresses are the service's virtual addresses or CIDR ranges.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=64
	Addresses []string `json:"addresses,omitzero"`

	// Ports are the service's ports.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.number == b.number))",message="each port number may appear only once"
	Ports []ServicePort `json:"ports,omitzero"`

	// Location says whether the service is outside the mesh (Istio's default) or part of it.
	// +kubebuilder:validation:Enum=MESH_EXTERNAL;MESH_INTERNAL
	Location *string `json:"location,omitempty"`

	// Resolution says how proxies find endpoints. NONE, Istio's default, keeps the address that the caller
	// used.
	// +kubebuilder:validation:Enum=NONE;STATIC;DNS;DNS_ROUND_ROBIN;DYNAMIC_DNS
	Resolution *string `json:"resolution,omitempty"`

	// Endpoints are the service's instances.
	// +kubebuilder:validation:MaxItems=4096
	Endpoints []Endpoint `json:"endpoints,omitzero"`

	// WorkloadSelector takes the instances from pods and WorkloadEntries instead.
	WorkloadSelector *EndpointSelector `json:"workloadSelector,omitempty"`

	// ExportTo lists the namespaces that see the service: names, "." for its own, or "*" for all.
	// +kubebuilder:validation:MaxItems=1024
	ExportTo []string `json:"exportTo,omitzero"`

	// SubjectAltNames are the names of which an instance's certificate must have one.
	// +kubebuilder:validation:MaxItems=1024
	SubjectAltNames []string `json:"subjectAltNames,omitzero"`
}

// ServiceEntryObservation is the ServiceEntry that the target cluster holds.
type ServiceEntryObservation struct {
	ServiceEntryParameters `json:",inline"`
	Analysis               `json:",inline"`

	// AllocatedAddresses are the virtual addresses that istiod gave the hosts.
	// +kubebuilder:validation:MaxItems=1024
	AllocatedAddresses []AllocatedAddress `json:"allocatedAddresses,omitzero"`
}

// An AllocatedAddress is a virtual address from istiod.
type AllocatedAddress struct {
	// Value is the address.
	Value string `json:"value,omitempty"`

	// Host is the name that resolves to it.
	Host string `json:"host,omitempty"`
}

// A ServicePort is one port of a service.
type ServicePort struct {
	// Number is the port that callers use.
	// +required
	Number PortNumber `json:"number"`

	// Protocol is HTTP, HTTPS, GRPC, HTTP2, MONGO, TCP or TLS.
	// +kubebuilder:validation:MaxLength=256
	Protocol *string `json:"protocol,omitempty"`

	// Name labels the port.
	// +required
	// +kubebuilder:validation:MaxLength=256
	Name string `json:"name"`

	// TargetPort is the port on the endpoints, if it differs.
	TargetPort *PortNumber `json:"targetPort,omitempty"`
}

// An Endpoint is one instance of a service.
// +kubebuilder:validation:XValidation:rule="has(self.address) || has(self.network)",message="address is required unless network is set"
// +kubebuilder:validation:XValidation:rule="!has(self.address) || !has(self.ports) || !self.address.startsWith('unix://')",message="ports cannot be set on a unix:// address"
type Endpoint struct {
	// Address is an IP address, a DNS name or a unix:// socket.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="!self.startsWith('unix://') || ((self.startsWith('unix:///') || self.startsWith('unix://@')) && !self.endsWith('/'))",message="a socket must be unix:///path or unix://@name, without a closing /"
	Address *string `json:"address,omitempty"`

	// Ports gives this instance's port for each named port of the service.
	// +kubebuilder:validation:MaxProperties=128
	// +kubebuilder:validation:XValidation:rule="self.all(key, size(key) < 63 && key.matches('^[a-zA-Z0-9](?:[-a-zA-Z0-9]*[a-zA-Z0-9])?$'))",message="port names must be under 63 letters, digits and inner hyphens"
	Ports map[string]PortNumber `json:"ports,omitzero"`

	// Labels let subsets select the instance.
	// +kubebuilder:validation:MaxProperties=256
	Labels map[string]string `json:"labels,omitzero"`

	// Network names the network that it is on, in a mesh of several.
	// +kubebuilder:validation:MaxLength=2048
	Network *string `json:"network,omitempty"`

	// Locality is its region/zone/subzone.
	// +kubebuilder:validation:MaxLength=2048
	Locality *string `json:"locality,omitempty"`

	// Weight is its share of the traffic, relative to the other instances.
	Weight *Count `json:"weight,omitempty"`

	// ServiceAccount is the identity of its sidecar, if it has one.
	// +kubebuilder:validation:MaxLength=253
	ServiceAccount *string `json:"serviceAccount,omitempty"`
}

// An EndpointSelector picks instances by label.
type EndpointSelector struct {
	// Labels must all be on an instance. Wildcards are not allowed.
	// +kubebuilder:validation:MaxProperties=256
	Labels map[string]SelectorValue `json:"labels,omitzero"`
}

package v1alpha1

// LoadBalancerParameters describe a balancer and the servers behind it.
// +traffic:kind=A LoadBalancer spreads TCP and UDP traffic from one public address over 1&1 (IONOS) Cloud Panel servers.
// +traffic:required=rules
// +traffic:column=ADDRESS:string:.status.atProvider.address
// +traffic:column=STATE:string:.status.atProvider.state
// +traffic:column=DATACENTER:string:.status.atProvider.datacenter
// +kubebuilder:validation:XValidation:rule="!has(self.rules) || !has(self.healthCheckTest) || self.healthCheckTest in ['NONE', 'ICMP'] || self.rules.all(r, r.portBalancer != 0)",message="healthCheckTest must be ICMP or NONE while a rule has port 0 (all ports)"
type LoadBalancerParameters struct {
	// Name is shown in the Cloud Panel and can be changed. No other balancer of
	// the account may have it. Defaults to the name of this resource.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Name string `json:"name,omitempty"`

	// Description is free text. It shares the API's 256 characters with the
	// ownership mark, which takes 38 plus this resource's namespace and name.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Description string `json:"description,omitempty"`

	// Method picks the server for a new connection. Defaults to ROUND_ROBIN.
	// +kubebuilder:validation:Enum=ROUND_ROBIN;LEAST_CONNECTIONS
	// +optional
	Method string `json:"method,omitempty"`

	// Datacenter is a country code in any case, such as US, DE, GB or ES, or a
	// datacenter's id. Defaults to the account's default datacenter. A balancer
	// cannot move: a change needs replacePolicy Allow and gives a new address.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]+$`
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Datacenter string `json:"datacenter,omitempty"`

	// Persistence keeps sending a client to the same server. Defaults to false.
	// +optional
	Persistence *bool `json:"persistence,omitempty"`

	// PersistenceTime is how many seconds a client stays with its server. It has
	// no effect without persistence. Defaults to 1200.
	// +kubebuilder:validation:Minimum=30
	// +kubebuilder:validation:Maximum=1200
	// +optional
	PersistenceTime *int32 `json:"persistenceTime,omitempty"`

	// HealthCheckTest is how servers are probed. Defaults to TCP, or to ICMP if
	// no rule is for TCP or a rule is for all ports. The API may refuse HTTP.
	// +kubebuilder:validation:Enum=NONE;TCP;ICMP;HTTP
	// +optional
	HealthCheckTest string `json:"healthCheckTest,omitempty"`

	// HealthCheckInterval is the number of seconds between probes. It has no
	// effect when healthCheckTest is NONE. Defaults to 15.
	// +kubebuilder:validation:Minimum=5
	// +kubebuilder:validation:Maximum=300
	// +optional
	HealthCheckInterval *int32 `json:"healthCheckInterval,omitempty"`

	// HealthCheckPath is the path that an HTTP probe asks for.
	// +kubebuilder:validation:MaxLength=1000
	// +optional
	HealthCheckPath string `json:"healthCheckPath,omitempty"`

	// HealthCheckPathParser is a regular expression that the reply to an HTTP
	// probe must match.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	HealthCheckPathParser string `json:"healthCheckPathParser,omitempty"`

	// Rules are the ports to forward, in any order. Other rules are removed.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +listType=atomic
	// +optional
	Rules []Rule `json:"rules,omitempty"`

	// ServerIPs are the servers to send traffic to, each as one of a server's
	// public addresses or as that address's id, in any order. Others are removed,
	// so an empty list detaches all. When unset, members are left as they are.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=64
	// +kubebuilder:validation:items:XValidation:rule="isIP(self) || self.matches('^[0-9A-Fa-f]{32}$')",message="must be an IP address, or the 32 hexadecimal digits of its id"
	// +listType=atomic
	// +optional
	ServerIPs []string `json:"serverIps,omitzero"`
}

// A Rule forwards one port of the balancer to one port of every server.
// +kubebuilder:validation:XValidation:rule="(self.portBalancer == 0) == (self.portServer == 0)",message="portBalancer and portServer must both be 0 (all ports), or neither"
type Rule struct {
	// Protocol is the transport to forward.
	// +kubebuilder:validation:Enum=TCP;UDP
	Protocol string `json:"protocol"`

	// PortBalancer is the port that clients connect to. 0 means all ports.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	PortBalancer int32 `json:"portBalancer"`

	// PortServer is the port that servers listen on. 0 means all ports.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	PortServer int32 `json:"portServer"`

	// SourceIP is the client address that may connect. Defaults to 0.0.0.0,
	// which means anyone. A CIDR range or a comma-separated list is passed on,
	// but the API may refuse it.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="isIP(self) || isCIDR(self) || self.matches('^[0-9A-Fa-f.:/]+( *, *[0-9A-Fa-f.:/]+)+$')",message="must be an IP address, a CIDR range, or several of them separated by commas"
	// +optional
	SourceIP string `json:"sourceIp,omitempty"`
}

// LoadBalancerObservation is a balancer as the API reports it.
type LoadBalancerObservation struct {
	// ID is the id that the API gave the balancer, and its external name.
	ID string `json:"id,omitempty"`

	// Address is the public IP address. It is absent until first ACTIVE.
	Address string `json:"address,omitempty"`

	// State is ACTIVE when ready, CONFIGURING after a change, or REMOVING.
	State string `json:"state,omitempty"`

	// CreationDate is when the balancer was created.
	CreationDate string `json:"creationDate,omitempty"`

	// Name is the name in the Cloud Panel.
	Name string `json:"name,omitempty"`

	// Description is the description without the ownership mark.
	Description string `json:"description,omitempty"`

	// Method picks the server for a new connection.
	Method string `json:"method,omitempty"`

	// Datacenter is the country code of the balancer's datacenter.
	Datacenter string `json:"datacenter,omitempty"`

	// DatacenterID is the id of the balancer's datacenter.
	DatacenterID string `json:"datacenterId,omitempty"`

	// Persistence tells whether a client stays with one server.
	Persistence *bool `json:"persistence,omitempty"`

	// PersistenceTime is how many seconds a client stays with its server.
	PersistenceTime *int32 `json:"persistenceTime,omitempty"`

	// HealthCheckTest is how servers are probed.
	HealthCheckTest string `json:"healthCheckTest,omitempty"`

	// HealthCheckInterval is the number of seconds between probes.
	HealthCheckInterval *int32 `json:"healthCheckInterval,omitempty"`

	// HealthCheckPath is the path that an HTTP probe asks for.
	HealthCheckPath string `json:"healthCheckPath,omitempty"`

	// HealthCheckPathParser is what the reply to an HTTP probe must match.
	HealthCheckPathParser string `json:"healthCheckPathParser,omitempty"`

	// Rules are the forwarded ports.
	Rules []Rule `json:"rules,omitempty"`

	// ServerIPs are the members, whether or not this resource manages them.
	ServerIPs []ServerIP `json:"serverIps,omitempty"`
}

// A ServerIP is one member of a balancer.
type ServerIP struct {
	// ID is the id of the address.
	ID string `json:"id,omitempty"`

	// Address is the server's IP address.
	Address string `json:"address,omitempty"`

	// ServerName is the name of the server that has the address.
	ServerName string `json:"serverName,omitempty"`
}

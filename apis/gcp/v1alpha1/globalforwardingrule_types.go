package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// GlobalForwardingRuleParameters describe the address and ports at which a load
// balancer takes traffic. Only target, labels, loadBalancingScheme and the
// migration fields can change in place.
// +traffic:kind=A GlobalForwardingRule sends traffic for one global address and port range to a proxy or to Google APIs.
// +traffic:required=target
// +traffic:column=ADDRESS:string:.status.atProvider.ipAddress
// +traffic:column=PORTS:string:.status.atProvider.portRange
// +kubebuilder:validation:XValidation:rule="!(has(self.ipVersion) && (has(self.ipAddress) || has(self.ipAddressRef) || has(self.ipAddressSelector)))",message="set ipVersion or ipAddress, not both: an address has its own version"
// +traffic:identity=project
type GlobalForwardingRuleParameters struct {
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

	// The link of the proxy that takes the traffic, or all-apis or vpc-sc for
	// Private Service Connect. It can change only to a proxy of the same type.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.contains('/') || self in ['all-apis', 'vpc-sc']",message="must be a link such as global/targetHttpProxies/NAME, or all-apis or vpc-sc"
	Target *string `json:"target,omitempty" compute:",link"`

	// Sets target from the TargetHTTPProxy, TargetHTTPSProxy, TargetTCPProxy or
	// TargetSSLProxy of this name in this namespace.
	// +optional
	TargetRef *traffic.Reference `json:"targetRef,omitempty"`

	// Sets target from the one TargetHTTPProxy, TargetHTTPSProxy,
	// TargetTCPProxy or TargetSSLProxy in this namespace with these labels.
	// +optional
	TargetSelector *traffic.Selector `json:"targetSelector,omitempty"`

	// An IP address, or the name or link of a reserved one. When unset, Google
	// assigns an address that lasts as long as the rule.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	IPAddress *string `json:"ipAddress,omitempty" compute:"IPAddress"`

	// Sets ipAddress from the GlobalAddress of this name in this namespace.
	// +optional
	IPAddressRef *traffic.Reference `json:"ipAddressRef,omitempty"`

	// Sets ipAddress from the one GlobalAddress in this namespace with these
	// labels.
	// +optional
	IPAddressSelector *traffic.Selector `json:"ipAddressSelector,omitempty"`

	// The protocol to forward. Defaults to TCP.
	// +optional
	// +kubebuilder:validation:Enum=TCP;UDP;ESP;AH;SCTP;ICMP
	IPProtocol *string `json:"ipProtocol,omitempty" compute:"IPProtocol,default=TCP"`

	// The version of the address that Google assigns. Defaults to IPV4.
	// +optional
	// +kubebuilder:validation:Enum=IPV4;IPV6
	IPVersion *string `json:"ipVersion,omitempty"`

	// A port such as "443", or a range such as "8080-8090".
	// +optional
	// +kubebuilder:validation:MaxLength=11
	// +kubebuilder:validation:Pattern=`^[0-9]{1,5}(-[0-9]{1,5})?$`
	// +kubebuilder:validation:XValidation:rule="!self.matches('^[0-9]{1,5}(-[0-9]{1,5})?$') || (self.split('-', 2).all(p, int(p) >= 1 && int(p) <= 65535) && (!self.contains('-') || int(self.split('-', 2)[0]) <= int(self.split('-', 2)[1])))",message="must be a port or a rising range of ports from 1 to 65535"
	PortRange *string `json:"portRange,omitempty"`

	// The type of load balancer. Defaults to EXTERNAL, and to none for Private
	// Service Connect.
	// +optional
	// +kubebuilder:validation:Enum=EXTERNAL;EXTERNAL_MANAGED;INTERNAL_MANAGED;INTERNAL_SELF_MANAGED;""
	LoadBalancingScheme *string `json:"loadBalancingScheme,omitempty"`

	// Labels to set. Labels that others set are left alone.
	// +optional
	Labels Labels `json:"labels,omitempty"`

	// Name or link of the network, for internal load balancing and Private
	// Service Connect.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Network *string `json:"network,omitempty" compute:",link=networks"`

	// Link of the subnetwork that an internal address comes from.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Subnetwork *string `json:"subnetwork,omitempty" compute:",link"`

	// The network tier. Defaults to PREMIUM.
	// +optional
	// +kubebuilder:validation:Enum=PREMIUM;STANDARD
	NetworkTier *string `json:"networkTier,omitempty" compute:",implied=PREMIUM"`

	// Limits the rule to matching xDS clients. For INTERNAL_SELF_MANAGED only.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	MetadataFilters []MetadataFilter `json:"metadataFilters,omitempty"`

	// Whether Private Service Connect skips creating a DNS zone. Used only at
	// creation.
	// +optional
	NoAutomateDNSZone *bool `json:"noAutomateDnsZone,omitempty"`

	// Whether clients in any region can reach a Private Service Connect
	// endpoint.
	// +optional
	AllowPSCGlobalAccess *bool `json:"allowPscGlobalAccess,omitempty" compute:",implied=false"`

	// Where Service Directory lists a Private Service Connect endpoint. Google
	// chooses what is unset.
	// +optional
	ServiceDirectoryRegistrations *ServiceDirectoryRegistration `json:"serviceDirectoryRegistrations,omitempty" compute:",single"`

	// The only source addresses or CIDR ranges to forward.
	// +optional
	// +kubebuilder:validation:items:MaxLength=49
	// +kubebuilder:validation:MaxItems=64
	SourceIPRanges []string `json:"sourceIpRanges,omitempty" compute:",set"`

	// The stage that backend buckets have reached in a move from EXTERNAL to
	// EXTERNAL_MANAGED.
	// +optional
	// +kubebuilder:validation:Enum=PREPARE;TEST_BY_PERCENTAGE;TEST_ALL_TRAFFIC
	ExternalManagedBackendBucketMigrationState *string `json:"externalManagedBackendBucketMigrationState,omitempty"`

	// The share of bucket requests that EXTERNAL_MANAGED serves during
	// TEST_BY_PERCENTAGE.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	ExternalManagedBackendBucketMigrationTestingPercentage *float64 `json:"externalManagedBackendBucketMigrationTestingPercentage,omitempty" compute:",implied=0"`
}

// ServiceDirectoryRegistration places an endpoint in Service Directory.
type ServiceDirectoryRegistration struct {
	// The Service Directory namespace.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace *string `json:"namespace,omitempty"`

	// The Service Directory region.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	ServiceDirectoryRegion *string `json:"serviceDirectoryRegion,omitempty"`
}

// GlobalForwardingRuleObservation is a forwarding rule as Compute Engine holds
// it.
type GlobalForwardingRuleObservation struct {
	ObjectObservation `json:",inline"`

	GlobalForwardingRuleParameters `json:",inline"`

	// The rule without source ranges that shares this rule's address and ports.
	BaseForwardingRule string `json:"baseForwardingRule,omitempty"`

	// The id of the Private Service Connect connection.
	PSCConnectionID string `json:"pscConnectionId,omitempty"`

	// The state of the Private Service Connect connection.
	PSCConnectionStatus string `json:"pscConnectionStatus,omitempty"`
}

package v1alpha1

// A LoadBalancer chooses the endpoint for each request.
// +kubebuilder:validation:XValidation:rule="(has(self.simple) ? 1 : 0) + (has(self.consistentHash) ? 1 : 0) + (has(self.backendUtilization) ? 1 : 0) <= 1",message="set only one of simple, consistentHash and backendUtilization"
type LoadBalancer struct {
	// Simple names an algorithm that needs no settings. LEAST_CONN is deprecated in favour of LEAST_REQUEST.
	// +kubebuilder:validation:Enum=UNSPECIFIED;LEAST_CONN;RANDOM;PASSTHROUGH;ROUND_ROBIN;LEAST_REQUEST
	Simple *string `json:"simple,omitempty"`

	// ConsistentHash sends requests with the same key to the same endpoint.
	ConsistentHash *ConsistentHash `json:"consistentHash,omitempty"`

	// BackendUtilization weights endpoints by the load that they report.
	BackendUtilization *BackendUtilization `json:"backendUtilization,omitempty"`

	// LocalityLBSetting steers traffic by region and zone, overriding the mesh's setting.
	LocalityLBSetting *LocalityBalancing `json:"localityLbSetting,omitempty"`

	// ZoneAwareLBSetting keeps traffic in the caller's zone as far as capacity allows.
	ZoneAwareLBSetting *ZoneAwareBalancing `json:"zoneAwareLbSetting,omitempty"`

	// WarmupDurationSecs is deprecated: use warmup.
	WarmupDurationSecs *Duration `json:"warmupDurationSecs,omitempty"`

	// Warmup raises a new endpoint's share of traffic gradually.
	Warmup *Warmup `json:"warmup,omitempty"`
}

// ConsistentHash takes at most one key and at most one algorithm.
// +kubebuilder:validation:XValidation:rule="(has(self.httpHeaderName) ? 1 : 0) + (has(self.httpCookie) ? 1 : 0) + (has(self.useSourceIp) ? 1 : 0) + (has(self.httpQueryParameterName) ? 1 : 0) <= 1",message="set only one of httpHeaderName, httpCookie, useSourceIp and httpQueryParameterName"
// +kubebuilder:validation:XValidation:rule="!has(self.ringHash) || !has(self.maglev)",message="set only one of ringHash and maglev"
type ConsistentHash struct {
	// HTTPHeaderName makes this header the key.
	HTTPHeaderName *string `json:"httpHeaderName,omitempty"`

	// HTTPCookie makes a cookie the key.
	HTTPCookie *HTTPCookie `json:"httpCookie,omitempty"`

	// UseSourceIP makes the caller's address the key.
	UseSourceIP *bool `json:"useSourceIp,omitempty"`

	// HTTPQueryParameterName makes this query parameter the key.
	HTTPQueryParameterName *string `json:"httpQueryParameterName,omitempty"`

	// RingHash places endpoints on a hash ring.
	RingHash *RingHash `json:"ringHash,omitempty"`

	// Maglev places endpoints in a Maglev table.
	Maglev *Maglev `json:"maglev,omitempty"`

	// MinimumRingSize is deprecated: use ringHash.
	// +kubebuilder:validation:Minimum=0
	MinimumRingSize *int64 `json:"minimumRingSize,omitempty"`
}

// An HTTPCookie pins a caller to an endpoint.
type HTTPCookie struct {
	// Name is the cookie's name.
	// +required
	Name string `json:"name"`

	// Path is the path of a cookie that the proxy issues.
	Path *string `json:"path,omitempty"`

	// TTL has the proxy issue a missing cookie with this lifetime; 0s lasts for the browser session.
	TTL *DurationOrZero `json:"ttl,omitempty"`

	// Attributes are added to an issued cookie.
	// +kubebuilder:validation:MaxItems=1024
	Attributes []CookieAttribute `json:"attributes,omitzero"`
}

// A CookieAttribute is an attribute such as SameSite or Secure.
type CookieAttribute struct {
	// Name is the attribute's name.
	// +required
	Name string `json:"name"`

	// Value is left out for a flag.
	Value *string `json:"value,omitempty"`
}

// RingHash tunes the hash ring.
type RingHash struct {
	// MinimumRingSize is the least number of points on the ring. More points spread load more evenly.
	// +kubebuilder:validation:Minimum=0
	MinimumRingSize *int64 `json:"minimumRingSize,omitempty"`
}

// Maglev tunes the Maglev table.
type Maglev struct {
	// TableSize is the number of slots, which Istio requires to be prime.
	// +kubebuilder:validation:Minimum=0
	TableSize *int64 `json:"tableSize,omitempty"`
}

// BackendUtilization turns endpoints' load reports into weights.
type BackendUtilization struct {
	// WeightStabilizationPeriod is how long an endpoint must report before its weight counts.
	WeightStabilizationPeriod *DurationOrZero `json:"weightStabilizationPeriod,omitempty"`

	// WeightExpirationPeriod is how long a weight outlives the last report.
	WeightExpirationPeriod *DurationOrZero `json:"weightExpirationPeriod,omitempty"`

	// WeightUpdatePeriod is how often weights are worked out.
	WeightUpdatePeriod *DurationOrZero `json:"weightUpdatePeriod,omitempty"`

	// ErrorUtilizationPenaltyPercent is how heavily errors count against an endpoint.
	ErrorUtilizationPenaltyPercent *Count `json:"errorUtilizationPenaltyPercent,omitempty"`

	// MetricNamesForComputingUtilization are the reported metrics that stand for load.
	// +kubebuilder:validation:MaxItems=1024
	MetricNamesForComputingUtilization []string `json:"metricNamesForComputingUtilization,omitzero"`
}

// LocalityBalancing steers traffic between localities, written region/zone/subzone.
type LocalityBalancing struct {
	// Enabled turns locality balancing on or off for this destination.
	Enabled *bool `json:"enabled,omitempty"`

	// Distribute splits each locality's traffic by fixed weights.
	// +kubebuilder:validation:MaxItems=1024
	Distribute []LocalityDistribution `json:"distribute,omitzero"`

	// Failover names the region that takes over from an unhealthy one.
	// +kubebuilder:validation:MaxItems=1024
	Failover []RegionFailover `json:"failover,omitzero"`

	// FailoverPriority ranks endpoints by how many of these labels, in order, they share with the caller.
	// +kubebuilder:validation:MaxItems=1024
	FailoverPriority []string `json:"failoverPriority,omitzero"`
}

// A LocalityDistribution splits the traffic from one locality.
type LocalityDistribution struct {
	// From is the callers' locality, such as us-east/*.
	From *string `json:"from,omitempty"`

	// To gives each receiving locality its percentage.
	// +kubebuilder:validation:MaxProperties=1024
	To map[string]Count `json:"to,omitzero"`
}

// A RegionFailover pairs a region with its stand-in.
type RegionFailover struct {
	// From is the callers' region.
	From *string `json:"from,omitempty"`

	// To is the region that takes over.
	To *string `json:"to,omitempty"`
}

// ZoneAwareBalancing prefers endpoints in the caller's zone.
type ZoneAwareBalancing struct {
	// Enabled turns zone-aware balancing on or off for this destination.
	Enabled *bool `json:"enabled,omitempty"`

	// Failover names the region that takes over from an unhealthy one.
	// +kubebuilder:validation:MaxItems=1024
	Failover []RegionFailover `json:"failover,omitzero"`

	// FailoverPriority ranks endpoints by how many of these labels, in order, they share with the caller.
	// +kubebuilder:validation:MaxItems=1024
	FailoverPriority []string `json:"failoverPriority,omitzero"`

	// MinClusterSize is the number of endpoints below which zones are disregarded.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=4294967295
	MinClusterSize *int64 `json:"minClusterSize,omitempty"`
}

// Warmup eases new endpoints in.
type Warmup struct {
	// Duration is how long it takes to reach a full share.
	// +required
	Duration Duration `json:"duration"`

	// MinimumPercent is the share to start from.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	MinimumPercent *float64 `json:"minimumPercent,omitempty"`

	// Aggression shapes the ramp: 1 is a straight line, and more rises sooner.
	// +kubebuilder:validation:Minimum=0
	Aggression *float64 `json:"aggression,omitempty"`
}

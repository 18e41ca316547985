package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// BackendServiceParameters describe a set of backends and how traffic is spread
// over them.
// +traffic:kind=A BackendService spreads traffic over groups of backends, with caching, affinity and access control.
// +traffic:column=PROTOCOL:string:.status.atProvider.protocol
// +traffic:column=SCHEME:string:.status.atProvider.loadBalancingScheme
// +kubebuilder:validation:XValidation:rule="!has(self.consistentHash) || has(self.localityLbPolicies) || (has(self.localityLbPolicy) ? self.localityLbPolicy in ['RING_HASH', 'MAGLEV'] : has(self.sessionAffinity) && self.sessionAffinity != 'NONE')",message="consistentHash needs localityLbPolicy RING_HASH or MAGLEV"
// +traffic:identity=project
type BackendServiceParameters struct {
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

	// The groups that serve traffic. When unset, backends are left to others;
	// an empty list removes them all.
	// +optional
	// +kubebuilder:validation:MaxItems=500
	Backend []Backend `json:"backend,omitzero" compute:"backends,set"`

	// Name or link of the health check. Internet and serverless backends take
	// none.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=1
	HealthChecks []string `json:"healthChecks,omitempty" compute:",link=healthChecks"`

	// Sets healthChecks from HealthCheck resources in this namespace, by name.
	// +optional
	// +kubebuilder:validation:MaxItems=1
	HealthChecksRefs []traffic.Reference `json:"healthChecksRefs,omitempty"`

	// Sets healthChecks from every HealthCheck in this namespace with these
	// labels.
	// +optional
	HealthChecksSelector *traffic.Selector `json:"healthChecksSelector,omitempty"`

	// The protocol spoken to backends. Defaults to HTTP.
	// +optional
	// +kubebuilder:validation:Enum=HTTP;HTTPS;HTTP2;H2C;TCP;SSL;UDP;GRPC;UNSPECIFIED
	Protocol *string `json:"protocol,omitempty" compute:",default=HTTP"`

	// The named port of instance groups to send to. Defaults to http.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	PortName *string `json:"portName,omitempty" compute:",implied=http"`

	// Seconds to wait for a backend. Defaults to 30.
	// +optional
	// +kubebuilder:validation:Minimum=1
	TimeoutSec *int32 `json:"timeoutSec,omitempty" compute:",default=30"`

	// Seconds that open connections get when a backend leaves. Defaults to 300.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=3600
	ConnectionDrainingTimeoutSec *int32 `json:"connectionDrainingTimeoutSec,omitempty" compute:"connectionDraining.drainingTimeoutSec,default=300"`

	// The type of load balancer. Defaults to EXTERNAL.
	// +optional
	// +kubebuilder:validation:Enum=EXTERNAL;EXTERNAL_MANAGED;INTERNAL_MANAGED;INTERNAL_SELF_MANAGED
	LoadBalancingScheme *string `json:"loadBalancingScheme,omitempty" compute:",default=EXTERNAL"`

	// The stage reached in a move from EXTERNAL to EXTERNAL_MANAGED.
	// +optional
	// +kubebuilder:validation:Enum=PREPARE;TEST_BY_PERCENTAGE;TEST_ALL_TRAFFIC
	ExternalManagedMigrationState *string `json:"externalManagedMigrationState,omitempty"`

	// The share of requests that EXTERNAL_MANAGED serves during
	// TEST_BY_PERCENTAGE.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	ExternalManagedMigrationTestingPercentage *float64 `json:"externalManagedMigrationTestingPercentage,omitempty" compute:",implied=0"`

	// What keeps a client on one backend. Defaults to NONE.
	// +optional
	// +kubebuilder:validation:Enum=NONE;CLIENT_IP;CLIENT_IP_PORT_PROTO;CLIENT_IP_PROTO;GENERATED_COOKIE;HEADER_FIELD;HTTP_COOKIE;STRONG_COOKIE_AFFINITY
	SessionAffinity *string `json:"sessionAffinity,omitempty" compute:",default=NONE"`

	// Lifetime of the affinity cookie in seconds. Defaults to 0, the browser
	// session.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1209600
	AffinityCookieTTLSec *int32 `json:"affinityCookieTtlSec,omitempty" compute:",default=0"`

	// The cookie for STRONG_COOKIE_AFFINITY.
	// +optional
	StrongSessionAffinityCookie *Cookie `json:"strongSessionAffinityCookie,omitempty"`

	// How an endpoint is picked within a zone.
	// +optional
	// +kubebuilder:validation:Enum=ROUND_ROBIN;LEAST_REQUEST;RING_HASH;RANDOM;ORIGINAL_DESTINATION;MAGLEV;WEIGHTED_MAGLEV;WEIGHTED_ROUND_ROBIN;WEIGHTED_GCP_RENDEZVOUS
	LocalityLBPolicy *string `json:"localityLbPolicy,omitempty"`

	// Policies for gRPC clients, which use the first that they support.
	// +optional
	// +kubebuilder:validation:MaxItems=16
	LocalityLBPolicies []LocalityLBPolicyChoice `json:"localityLbPolicies,omitempty"`

	// What RING_HASH and MAGLEV hash on.
	// +optional
	ConsistentHash *ConsistentHash `json:"consistentHash,omitempty"`

	// Limits on the load sent to backends.
	// +optional
	CircuitBreakers *CircuitBreakers `json:"circuitBreakers,omitempty"`

	// Takes failing endpoints out of service for a while.
	// +optional
	OutlierDetection *OutlierDetection `json:"outlierDetection,omitempty"`

	// The longest that a stream may last. For INTERNAL_SELF_MANAGED only.
	// +optional
	MaxStreamDuration *TextDuration `json:"maxStreamDuration,omitempty"`

	// Whether Cloud CDN caches responses. Defaults to false.
	// +optional
	EnableCDN *bool `json:"enableCdn,omitempty" compute:"enableCDN,default=false"`

	// What Cloud CDN caches, and for how long.
	// +optional
	CDNPolicy *CDNPolicy `json:"cdnPolicy,omitempty" compute:",default={}"`

	// Whether Cloud CDN compresses text. Defaults to DISABLED.
	// +optional
	// +kubebuilder:validation:Enum=AUTOMATIC;DISABLED
	CompressionMode *string `json:"compressionMode,omitempty" compute:",implied=DISABLED"`

	// Headers to add to requests, each as "Name: value".
	// +optional
	// +kubebuilder:validation:items:MaxLength=8192
	// +kubebuilder:validation:MaxItems=64
	CustomRequestHeaders []string `json:"customRequestHeaders,omitempty" compute:",set"`

	// Headers to add to responses, each as "Name: value".
	// +optional
	// +kubebuilder:validation:items:MaxLength=8192
	// +kubebuilder:validation:MaxItems=64
	CustomResponseHeaders []string `json:"customResponseHeaders,omitempty" compute:",set"`

	// Metrics from backends that steer WEIGHTED_ROUND_ROBIN.
	// +optional
	// +kubebuilder:validation:MaxItems=16
	CustomMetrics []CustomMetric `json:"customMetrics,omitempty"`

	// Identity-Aware Proxy, which signs users in before they reach a backend.
	// When unset, what someone else set up stays. "enabled: false" turns it off.
	// +optional
	IAP *IAP `json:"iap,omitempty"`

	// Name or link of the Cloud Armor policy.
	// When unset, a policy that someone else attached stays. "" removes it.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	SecurityPolicy *string `json:"securityPolicy,omitempty" compute:",link=securityPolicies"`

	// Name or link of the Cloud Armor policy that applies before the cache.
	// When unset, a policy that someone else attached stays. "" removes it.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	EdgeSecurityPolicy *string `json:"edgeSecurityPolicy,omitempty" compute:",link=securityPolicies"`

	// How the load balancer and its backends authenticate each other.
	// +optional
	SecuritySettings *SecuritySettings `json:"securitySettings,omitempty"`

	// How TLS to backends is verified.
	// +optional
	TLSSettings *TLSSettings `json:"tlsSettings,omitempty"`

	// Logging of requests.
	// +optional
	LogConfig *BackendServiceLogConfig `json:"logConfig,omitempty" compute:",default={}"`

	// Which addresses of backends are used. Defaults to IPV4_ONLY.
	// +optional
	// +kubebuilder:validation:Enum=IPV4_ONLY;PREFER_IPV6;IPV6_ONLY
	IPAddressSelectionPolicy *string `json:"ipAddressSelectionPolicy,omitempty" compute:",implied=IPV4_ONLY"`

	// Name or link of the policy that spreads traffic over regions.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	ServiceLBPolicy *string `json:"serviceLbPolicy,omitempty" compute:",link=serviceLbPolicies"`

	// Names or links of Service Directory bindings that take the place of
	// backends. For INTERNAL_SELF_MANAGED only.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	ServiceBindings []string `json:"serviceBindings,omitempty" compute:",set,link=serviceBindings"`

	// Settings that are used only at creation.
	// +optional
	Params *BackendServiceParams `json:"params,omitempty"`
}

// Backend is one group of endpoints with its capacity.
// +kubebuilder:validation:XValidation:rule="(has(self.group) || has(self.groupRef) || has(self.groupSelector))",message="set group, groupRef or groupSelector"
type Backend struct {
	// Link of an instance group or endpoint group, or the name of a global
	// endpoint group.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Group *string `json:"group,omitempty" compute:",link=networkEndpointGroups"`

	// Sets group from the GlobalNetworkEndpointGroup of this name in this
	// namespace.
	// +optional
	GroupRef *traffic.Reference `json:"groupRef,omitempty"`

	// Sets group from the one GlobalNetworkEndpointGroup in this namespace with
	// these labels.
	// +optional
	GroupSelector *traffic.Selector `json:"groupSelector,omitempty"`

	// Free text.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Description *string `json:"description,omitempty"`

	// What capacity is measured in. Defaults to UTILIZATION; global endpoint
	// groups take none.
	// +optional
	// +kubebuilder:validation:Enum=UTILIZATION;RATE;CONNECTION;CUSTOM_METRICS;IN_FLIGHT
	BalancingMode *string `json:"balancingMode,omitempty" compute:",default=UTILIZATION"`

	// The share of its capacity that the group is given. Defaults to 1; 0
	// drains it.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +kubebuilder:validation:XValidation:rule="self == 0.0 || self >= 0.1",message="must be 0, or from 0.1 to 1"
	CapacityScaler *float64 `json:"capacityScaler,omitempty" compute:",implied=1"`

	// The CPU use at which an instance group counts as full.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	MaxUtilization *float64 `json:"maxUtilization,omitempty" compute:",implied=0"`

	// Requests per second for the whole group.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRate *int32 `json:"maxRate,omitempty" compute:",implied=0"`

	// Requests per second for each endpoint.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRatePerEndpoint *float64 `json:"maxRatePerEndpoint,omitempty" compute:",implied=0"`

	// Requests per second for each instance.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRatePerInstance *float64 `json:"maxRatePerInstance,omitempty" compute:",implied=0"`

	// Open connections for the whole group.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxConnections *int32 `json:"maxConnections,omitempty" compute:",implied=0"`

	// Open connections for each endpoint.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxConnectionsPerEndpoint *int32 `json:"maxConnectionsPerEndpoint,omitempty" compute:",implied=0"`

	// Open connections for each instance.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxConnectionsPerInstance *int32 `json:"maxConnectionsPerInstance,omitempty" compute:",implied=0"`

	// Unanswered requests for the whole group.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxInFlightRequests *int32 `json:"maxInFlightRequests,omitempty" compute:",implied=0"`

	// Unanswered requests for each endpoint.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxInFlightRequestsPerEndpoint *int32 `json:"maxInFlightRequestsPerEndpoint,omitempty" compute:",implied=0"`

	// Unanswered requests for each instance.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxInFlightRequestsPerInstance *int32 `json:"maxInFlightRequestsPerInstance,omitempty" compute:",implied=0"`

	// Whether most requests end within a second or last longer.
	// +optional
	// +kubebuilder:validation:Enum=SHORT;LONG
	TrafficDuration *string `json:"trafficDuration,omitempty"`

	// Whether the group is filled before others get traffic.
	// +optional
	// +kubebuilder:validation:Enum=DEFAULT;PREFERRED
	Preference *string `json:"preference,omitempty" compute:",implied=DEFAULT"`

	// The metrics that measure capacity under CUSTOM_METRICS.
	// +optional
	// +kubebuilder:validation:MaxItems=16
	CustomMetrics []BackendMetric `json:"customMetrics,omitempty"`
}

// CustomMetric is a metric that backends report with their responses.
type CustomMetric struct {
	// The name of the metric.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Name string `json:"name"`

	// Whether the metric is only recorded and steers nothing.
	// +optional
	DryRun *bool `json:"dryRun,omitempty" compute:",default=false"`
}

// BackendMetric is a reported metric with the value at which a group is full.
type BackendMetric struct {
	CustomMetric `json:",inline"`

	// The value at which the group counts as full.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	MaxUtilization *float64 `json:"maxUtilization,omitempty"`
}

// Cookie is a cookie that the load balancer sets to keep a client on one
// backend.
type Cookie struct {
	// The name of the cookie.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Name *string `json:"name,omitempty"`

	// The path of the cookie.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Path *string `json:"path,omitempty"`

	// The lifetime of the cookie.
	// +optional
	TTL *Duration `json:"ttl,omitempty"`
}

// LocalityLBPolicyChoice is a built-in policy or one that clients supply.
// +kubebuilder:validation:XValidation:rule="has(self.policy) != has(self.customPolicy)",message="set exactly one of policy and customPolicy"
type LocalityLBPolicyChoice struct {
	// A built-in policy.
	// +optional
	Policy *BuiltInLBPolicy `json:"policy,omitempty"`

	// A policy that clients implement.
	// +optional
	CustomPolicy *CustomLBPolicy `json:"customPolicy,omitempty"`
}

// BuiltInLBPolicy names a built-in way to pick an endpoint.
type BuiltInLBPolicy struct {
	// The name of the policy.
	// +required
	// +kubebuilder:validation:Enum=ROUND_ROBIN;LEAST_REQUEST;RING_HASH;RANDOM;ORIGINAL_DESTINATION;MAGLEV;WEIGHTED_MAGLEV;WEIGHTED_ROUND_ROBIN;WEIGHTED_GCP_RENDEZVOUS
	Name string `json:"name"`
}

// CustomLBPolicy names a way to pick an endpoint that clients implement.
type CustomLBPolicy struct {
	// The name under which clients register the policy.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Name string `json:"name"`

	// JSON that configures the policy.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	Data *string `json:"data,omitempty"`
}

// ConsistentHash says what part of a request picks its endpoint.
type ConsistentHash struct {
	// The cookie to hash, under HTTP_COOKIE affinity.
	// +optional
	HTTPCookie *Cookie `json:"httpCookie,omitempty"`

	// The header to hash, under HEADER_FIELD affinity.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	HTTPHeaderName *string `json:"httpHeaderName,omitempty"`

	// The least number of points on the hash ring. Defaults to 1024.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MinimumRingSize *int64 `json:"minimumRingSize,omitempty" compute:",quoted,implied=1024"`
}

// CircuitBreakers cap the load on a backend service.
type CircuitBreakers struct {
	// Open connections.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxConnections *int32 `json:"maxConnections,omitempty"`

	// Requests waiting for a connection.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxPendingRequests *int32 `json:"maxPendingRequests,omitempty"`

	// Requests under way.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRequests *int32 `json:"maxRequests,omitempty"`

	// Requests over the life of one connection.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRequestsPerConnection *int32 `json:"maxRequestsPerConnection,omitempty"`

	// Retries under way.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxRetries *int32 `json:"maxRetries,omitempty"`
}

// OutlierDetection says when a failing endpoint is ejected.
type OutlierDetection struct {
	// How long an ejection lasts, multiplied by the number so far. Defaults to
	// 30 seconds.
	// +optional
	BaseEjectionTime *Duration `json:"baseEjectionTime,omitempty" compute:",default={\"seconds\":30}"`

	// How often endpoints are assessed. Defaults to 1 second.
	// +optional
	Interval *Duration `json:"interval,omitempty" compute:",default={\"seconds\":1}"`

	// 5xx answers in a row that mark an endpoint. Defaults to 5.
	// +optional
	// +kubebuilder:validation:Minimum=0
	ConsecutiveErrors *int32 `json:"consecutiveErrors,omitempty" compute:",default=5"`

	// 502, 503 or 504 answers in a row that mark an endpoint. Defaults to 3.
	// +optional
	// +kubebuilder:validation:Minimum=0
	ConsecutiveGatewayFailure *int32 `json:"consecutiveGatewayFailure,omitempty" compute:",default=3"`

	// The chance, in percent, that consecutiveErrors ejects. Defaults to 0.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	EnforcingConsecutiveErrors *int32 `json:"enforcingConsecutiveErrors,omitempty" compute:",default=0"`

	// The chance, in percent, that consecutiveGatewayFailure ejects. Defaults
	// to 100.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	EnforcingConsecutiveGatewayFailure *int32 `json:"enforcingConsecutiveGatewayFailure,omitempty" compute:",default=100"`

	// The chance, in percent, that a low success rate ejects. Defaults to 100.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	EnforcingSuccessRate *int32 `json:"enforcingSuccessRate,omitempty" compute:",default=100"`

	// The largest share of endpoints that may be out at once. Defaults to 50.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	MaxEjectionPercent *int32 `json:"maxEjectionPercent,omitempty" compute:",default=50"`

	// Endpoints needed before success rates are compared. Defaults to 5.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SuccessRateMinimumHosts *int32 `json:"successRateMinimumHosts,omitempty" compute:",default=5"`

	// Requests per interval needed for an endpoint's rate to count. Defaults to
	// 100.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SuccessRateRequestVolume *int32 `json:"successRateRequestVolume,omitempty" compute:",default=100"`

	// How far below the mean a rate may fall, in thousandths of a standard
	// deviation. Defaults to 1900.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SuccessRateStdevFactor *int32 `json:"successRateStdevFactor,omitempty" compute:",default=1900"`
}

// CDNPolicy says what Cloud CDN caches for a backend service.
// +kubebuilder:validation:XValidation:rule="!has(self.cacheMode) || self.cacheMode != 'USE_ORIGIN_HEADERS' || !(has(self.clientTtl) || has(self.defaultTtl) || has(self.maxTtl))",message="USE_ORIGIN_HEADERS takes no clientTtl, defaultTtl or maxTtl"
// +kubebuilder:validation:XValidation:rule="!has(self.cacheMode) || self.cacheMode != 'FORCE_CACHE_ALL' || !has(self.maxTtl)",message="FORCE_CACHE_ALL takes no maxTtl"
type CDNPolicy struct {
	// Which responses are cached. Defaults to CACHE_ALL_STATIC.
	// +optional
	// +kubebuilder:validation:Enum=CACHE_ALL_STATIC;USE_ORIGIN_HEADERS;FORCE_CACHE_ALL
	CacheMode *string `json:"cacheMode,omitempty" compute:",default=CACHE_ALL_STATIC"`

	// Which parts of a request tell cache entries apart.
	// +optional
	CacheKeyPolicy *CDNCacheKeyPolicy `json:"cacheKeyPolicy,omitempty" compute:",default={}"`

	// The most seconds for which clients are told to cache. Defaults to 3600.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=31622400
	ClientTTL *int32 `json:"clientTtl,omitempty"`

	// Seconds to cache a response that gives no lifetime. Defaults to 3600.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=31622400
	DefaultTTL *int32 `json:"defaultTtl,omitempty"`

	// The most seconds to cache any response. Defaults to 86400.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=31622400
	MaxTTL *int32 `json:"maxTtl,omitempty"`

	// Whether errors and redirects are cached. Defaults to false.
	// +optional
	NegativeCaching *bool `json:"negativeCaching,omitempty" compute:",default=false"`

	// Lifetimes by status, in place of Google's.
	// +optional
	// +kubebuilder:validation:MaxItems=32
	NegativeCachingPolicy []CDNStatusTTL `json:"negativeCachingPolicy,omitempty" compute:",set"`

	// Whether simultaneous misses share one request to the backend. Defaults to
	// true.
	// +optional
	RequestCoalescing *bool `json:"requestCoalescing,omitempty" compute:",default=true"`

	// Seconds for which an expired entry may still be served. Defaults to
	// 86400; 0 turns it off.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=604800
	ServeWhileStale *int32 `json:"serveWhileStale,omitempty" compute:",default=86400"`

	// Seconds to cache the response to a signed URL. Defaults to 3600.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SignedURLCacheMaxAgeSec *int64 `json:"signedUrlCacheMaxAgeSec,omitempty" compute:",quoted,default=3600"`

	// Request headers whose presence skips the cache.
	// +optional
	// +kubebuilder:validation:MaxItems=5
	BypassCacheOnRequestHeaders []HeaderName `json:"bypassCacheOnRequestHeaders,omitempty" compute:",set"`
}

// CDNCacheKeyPolicy chooses the parts of a request that make its cache key.
type CDNCacheKeyPolicy struct {
	// Whether the host counts. Defaults to true.
	// +optional
	IncludeHost *bool `json:"includeHost,omitempty" compute:",default=true"`

	// Whether HTTP and HTTPS are cached apart. Defaults to true.
	// +optional
	IncludeProtocol *bool `json:"includeProtocol,omitempty" compute:",default=true"`

	// Whether the query counts. Defaults to true.
	// +optional
	IncludeQueryString *bool `json:"includeQueryString,omitempty" compute:",default=true"`

	// Request headers that count.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	IncludeHTTPHeaders []string `json:"includeHttpHeaders,omitempty" compute:",set"`

	// Cookies that count.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	IncludeNamedCookies []string `json:"includeNamedCookies,omitempty" compute:",set"`

	// Query parameters that do not count.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	QueryStringBlacklist []string `json:"queryStringBlacklist,omitempty" compute:",set"`

	// The only query parameters that count.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	QueryStringWhitelist []string `json:"queryStringWhitelist,omitempty" compute:",set"`
}

// CDNStatusTTL is how long responses with one status are cached.
type CDNStatusTTL struct {
	// The HTTP status.
	// +required
	// +kubebuilder:validation:Minimum=300
	// +kubebuilder:validation:Maximum=599
	Code *int32 `json:"code"`

	// Seconds to cache it.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1800
	TTL *int32 `json:"ttl,omitempty" compute:",default=0"`
}

// HeaderName names an HTTP header.
type HeaderName struct {
	// The name of the header.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	HeaderName string `json:"headerName"`
}

// IAP configures Identity-Aware Proxy.
// +kubebuilder:validation:XValidation:rule="has(self.oauth2ClientId) || !has(self.oauth2ClientSecretSecretRef)",message="oauth2ClientSecretSecretRef needs oauth2ClientId"
type IAP struct {
	// Whether users must sign in.
	// +required
	Enabled *bool `json:"enabled" compute:",default=false"`

	// The id of your own OAuth client. When unset, Google's is used.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	OAuth2ClientID *string `json:"oauth2ClientId,omitempty"`

	// The Secret key that holds the OAuth client's secret.
	// +optional
	OAuth2ClientSecretSecretRef *traffic.SecretKeyReference `json:"oauth2ClientSecretSecretRef,omitempty"`
}

// SecuritySettings say how the load balancer and its backends authenticate each
// other.
type SecuritySettings struct {
	// Name or link of the TLS policy for clients. For INTERNAL_SELF_MANAGED
	// only.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	ClientTLSPolicy *string `json:"clientTlsPolicy,omitempty" compute:",link=clientTlsPolicies"`

	// Names, one of which a backend's certificate must carry.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	SubjectAltNames []string `json:"subjectAltNames,omitempty" compute:",set"`

	// Signs requests to a private bucket that speaks the S3 protocol.
	// +optional
	AWSV4Authentication *AWSV4Authentication `json:"awsV4Authentication,omitempty"`
}

// AWSV4Authentication is a key for AWS Signature Version 4.
type AWSV4Authentication struct {
	// The id of the key.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	AccessKeyID *string `json:"accessKeyId,omitempty"`

	// The Secret key that holds the secret access key.
	// +optional
	AccessKeySecretRef *traffic.SecretKeyReference `json:"accessKeySecretRef,omitempty"`

	// A label for this version of the key.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	AccessKeyVersion *string `json:"accessKeyVersion,omitempty"`

	// The region of the bucket, such as us-east-1.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	OriginRegion *string `json:"originRegion,omitempty"`
}

// TLSSettings say how the certificates of backends are verified.
type TLSSettings struct {
	// Name or link of the config that holds the trusted roots and the client
	// certificate.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	AuthenticationConfig *string `json:"authenticationConfig,omitempty" compute:",link=backendAuthenticationConfigs"`

	// The server name to send.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	SNI *string `json:"sni,omitempty"`

	// Names, one of which a backend's certificate must carry.
	// +optional
	// +kubebuilder:validation:MaxItems=5
	SubjectAltNames []SubjectAltName `json:"subjectAltNames,omitempty" compute:",set"`
}

// SubjectAltName is one name on a certificate.
// +kubebuilder:validation:XValidation:rule="has(self.dnsName) != has(self.uniformResourceIdentifier)",message="set exactly one of dnsName and uniformResourceIdentifier"
type SubjectAltName struct {
	// A host name.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	DNSName *string `json:"dnsName,omitempty"`

	// A URI.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	UniformResourceIdentifier *string `json:"uniformResourceIdentifier,omitempty"`
}

// BackendServiceLogConfig says which requests are logged, and in what detail.
type BackendServiceLogConfig struct {
	// Whether to log. Defaults to false, in which case the other fields have no
	// effect.
	// +optional
	Enable *bool `json:"enable,omitempty" compute:",default=false"`

	// The share of requests to log. Defaults to 1.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	SampleRate *float64 `json:"sampleRate,omitempty" compute:",default=1"`

	// Which optional fields are logged. Defaults to none.
	// +optional
	// +kubebuilder:validation:Enum=EXCLUDE_ALL_OPTIONAL;INCLUDE_ALL_OPTIONAL;CUSTOM
	OptionalMode *string `json:"optionalMode,omitempty" compute:",implied=EXCLUDE_ALL_OPTIONAL"`

	// The optional fields to log under CUSTOM.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	OptionalFields []string `json:"optionalFields,omitempty" compute:",set"`

	// Request headers to log.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	LoggingHTTPRequestHeaders []HeaderName `json:"loggingHttpRequestHeaders,omitempty" compute:",set"`

	// Response headers to log.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	LoggingHTTPResponseHeaders []HeaderName `json:"loggingHttpResponseHeaders,omitempty" compute:",set"`
}

// BackendServiceParams are sent at creation and never read back.
type BackendServiceParams struct {
	// Tags to bind, as tagKeys/ID: tagValues/ID.
	// +optional
	// +kubebuilder:validation:MaxProperties=50
	ResourceManagerTags map[string]string `json:"resourceManagerTags,omitempty"`
}

// BackendServiceObservation is a backend service as Compute Engine holds it.
type BackendServiceObservation struct {
	ObjectObservation `json:",inline"`

	BackendServiceParameters `json:",inline"`
}

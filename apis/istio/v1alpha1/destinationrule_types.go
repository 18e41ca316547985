package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// DestinationRuleParameters describe how a mesh treats traffic to one host.
// +traffic:kind=A DestinationRule sets load balancing, connection limits, TLS and subsets for one host of an Istio mesh.
// +traffic:required=host
// +traffic:identity=metadata.namespace
// +traffic:column=HOST:string:.status.atProvider.host
type DestinationRuleParameters struct {
	// Metadata places and labels the object in the target cluster.
	Metadata *traffic.ObjectMetadata `json:"metadata,omitempty"`

	// Host is the service that the rule is for. Istio completes a short name with the rule's namespace.
	Host *string `json:"host,omitempty"`

	// TrafficPolicy applies to all traffic to the host, unless a subset overrides it.
	TrafficPolicy *TrafficPolicy `json:"trafficPolicy,omitempty"`

	// Subsets are named groups of the host's endpoints, which routes can address.
	// +kubebuilder:validation:MaxItems=1024
	Subsets []Subset `json:"subsets,omitzero"`

	// ExportTo lists the namespaces that see the rule: names, "." for its own, or "*" for all.
	// +kubebuilder:validation:MaxItems=1024
	ExportTo []string `json:"exportTo,omitzero"`

	// WorkloadSelector limits the rule to some calling pods in its namespace.
	WorkloadSelector *WorkloadSelector `json:"workloadSelector,omitempty"`
}

// DestinationRuleObservation is the DestinationRule that the target cluster holds.
type DestinationRuleObservation struct {
	DestinationRuleParameters `json:",inline"`
	Analysis                  `json:",inline"`
}

// A Subset is a named group of a service's endpoints, typically one version.
type Subset struct {
	// Name is what a route's destination calls this subset.
	// +required
	Name string `json:"name"`

	// Labels select the endpoints.
	// +kubebuilder:validation:MaxProperties=1024
	Labels map[string]string `json:"labels,omitzero"`

	// TrafficPolicy overrides the rule's policy for these endpoints.
	TrafficPolicy *TrafficPolicy `json:"trafficPolicy,omitempty"`
}

// A WorkloadSelector picks pods by label.
type WorkloadSelector struct {
	// MatchLabels must all be on a pod. Wildcards are not allowed.
	// +kubebuilder:validation:MaxProperties=4096
	// +kubebuilder:validation:XValidation:rule="self.all(key, key != '' && !key.contains('*'))",message="label keys must not be empty or contain *"
	MatchLabels map[string]SelectorValue `json:"matchLabels,omitzero"`
}

// A TrafficPolicy says how callers connect to a destination.
type TrafficPolicy struct {
	ConnectionPolicy `json:",inline"`

	// PortLevelSettings replace this policy for single ports; they inherit nothing from it.
	// +kubebuilder:validation:MaxItems=256
	PortLevelSettings []PortTrafficPolicy `json:"portLevelSettings,omitzero"`

	// Tunnel carries TCP and TLS traffic through an HTTP proxy.
	Tunnel *Tunnel `json:"tunnel,omitempty"`

	// ProxyProtocol announces the caller's address to the destination.
	ProxyProtocol *ProxyProtocol `json:"proxyProtocol,omitempty"`

	// RetryBudget caps retries in proportion to active requests.
	RetryBudget *RetryBudget `json:"retryBudget,omitempty"`
}

// A PortTrafficPolicy is the policy for one port.
type PortTrafficPolicy struct {
	// Port is the destination port that the policy is for.
	Port *PortSelector `json:"port,omitempty"`

	ConnectionPolicy `json:",inline"`
}

// A ConnectionPolicy holds the settings that a host, a subset and a port each can have.
type ConnectionPolicy struct {
	// LoadBalancer chooses among the endpoints.
	LoadBalancer *LoadBalancer `json:"loadBalancer,omitempty"`

	// ConnectionPool limits connections and requests.
	ConnectionPool *ConnectionPool `json:"connectionPool,omitempty"`

	// OutlierDetection takes failing endpoints out of rotation for a while.
	OutlierDetection *OutlierDetection `json:"outlierDetection,omitempty"`

	// TLS secures connections to the destination.
	TLS *ClientTLS `json:"tls,omitempty"`
}

// A Tunnel sends connections through the rule's host, which is a proxy.
type Tunnel struct {
	// Protocol is the HTTP method that opens the tunnel: CONNECT (Istio's default) or POST.
	Protocol *string `json:"protocol,omitempty"`

	// TargetHost is the name or address at the far end.
	// +required
	TargetHost string `json:"targetHost"`

	// TargetPort is the port at the far end.
	// +required
	TargetPort PortNumber `json:"targetPort"`
}

// ProxyProtocol turns on the PROXY protocol.
type ProxyProtocol struct {
	// Version is V1 (text, Istio's default) or V2 (binary).
	// +kubebuilder:validation:Enum=V1;V2
	Version *string `json:"version,omitempty"`
}

// A RetryBudget caps concurrent retries.
type RetryBudget struct {
	// Percent is the share of active and pending requests that may be retries.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Percent *float64 `json:"percent,omitempty"`

	// MinRetryConcurrency is how many retries are allowed however low the traffic is.
	MinRetryConcurrency *Count `json:"minRetryConcurrency,omitempty"`

	// BudgetInterval is the window over which requests are counted.
	BudgetInterval *DurationOrZero `json:"budgetInterval,omitempty"`
}

// A ConnectionPool limits what each caller opens to a destination.
type ConnectionPool struct {
	// TCP applies to every connection, HTTP ones included.
	TCP *TCPPool `json:"tcp,omitempty"`

	// HTTP applies to HTTP/1.1, HTTP/2 and gRPC.
	HTTP *HTTPPool `json:"http,omitempty"`
}

// A TCPPool limits connections.
type TCPPool struct {
	// MaxConnections caps the connections to the destination.
	// +kubebuilder:validation:Minimum=0
	MaxConnections *int32 `json:"maxConnections,omitempty"`

	// ConnectTimeout is how long connecting may take.
	ConnectTimeout *Duration `json:"connectTimeout,omitempty"`

	// TCPKeepalive turns on keepalive probes.
	TCPKeepalive *TCPKeepalive `json:"tcpKeepalive,omitempty"`

	// MaxConnectionDuration closes a connection at this age.
	MaxConnectionDuration *Duration `json:"maxConnectionDuration,omitempty"`

	// IdleTimeout closes a connection that carried nothing for this long; 0s never does.
	IdleTimeout *DurationOrZero `json:"idleTimeout,omitempty"`
}

// TCPKeepalive tunes keepalive probes. What is unset is left to the operating system.
type TCPKeepalive struct {
	// Probes is how many may go unanswered before the connection is dropped.
	Probes *Count `json:"probes,omitempty"`

	// Time is the silence before the first probe.
	Time *Duration `json:"time,omitempty"`

	// Interval is the gap between probes.
	Interval *Duration `json:"interval,omitempty"`
}

// An HTTPPool limits requests.
type HTTPPool struct {
	// HTTP1MaxPendingRequests caps the requests that wait for a connection, under HTTP/2 too.
	// +kubebuilder:validation:Minimum=0
	HTTP1MaxPendingRequests *int32 `json:"http1MaxPendingRequests,omitempty"`

	// HTTP2MaxRequests caps the requests in flight, under HTTP/1.1 too.
	// +kubebuilder:validation:Minimum=0
	HTTP2MaxRequests *int32 `json:"http2MaxRequests,omitempty"`

	// MaxRequestsPerConnection closes a connection after this many requests; 0 never does.
	// +kubebuilder:validation:Minimum=0
	MaxRequestsPerConnection *int32 `json:"maxRequestsPerConnection,omitempty"`

	// MaxRetries caps the retries in flight.
	// +kubebuilder:validation:Minimum=0
	MaxRetries *int32 `json:"maxRetries,omitempty"`

	// IdleTimeout closes a connection that had no request for this long.
	IdleTimeout *Duration `json:"idleTimeout,omitempty"`

	// H2UpgradePolicy says whether HTTP/1.1 is sent on as HTTP/2. DEFAULT follows the mesh.
	// +kubebuilder:validation:Enum=DEFAULT;DO_NOT_UPGRADE;UPGRADE
	H2UpgradePolicy *string `json:"h2UpgradePolicy,omitempty"`

	// UseClientProtocol keeps the caller's HTTP version, whatever h2UpgradePolicy says.
	UseClientProtocol *bool `json:"useClientProtocol,omitempty"`

	// MaxConcurrentStreams caps the streams on one HTTP/2 connection.
	// +kubebuilder:validation:Minimum=0
	MaxConcurrentStreams *int32 `json:"maxConcurrentStreams,omitempty"`

	// HTTP2KeepAlive pings HTTP/2 connections to find dead ones.
	HTTP2KeepAlive *HTTP2KeepAlive `json:"http2KeepAlive,omitempty"`
}

// HTTP2KeepAlive tunes HTTP/2 pings.
type HTTP2KeepAlive struct {
	// Interval is the gap between pings.
	Interval *Duration `json:"interval,omitempty"`

	// Timeout is how long an answer may take.
	Timeout *Duration `json:"timeout,omitempty"`
}

// OutlierDetection ejects endpoints that keep failing.
type OutlierDetection struct {
	// ConsecutiveErrors is deprecated: use consecutive5xxErrors or consecutiveGatewayErrors.
	ConsecutiveErrors *int32 `json:"consecutiveErrors,omitempty"`

	// SplitExternalLocalOriginErrors counts connection failures apart from error responses.
	SplitExternalLocalOriginErrors *bool `json:"splitExternalLocalOriginErrors,omitempty"`

	// ConsecutiveLocalOriginFailures ejects after this many connection failures in a row. It needs
	// splitExternalLocalOriginErrors.
	ConsecutiveLocalOriginFailures *Count `json:"consecutiveLocalOriginFailures,omitempty"`

	// ConsecutiveGatewayErrors ejects after this many 502, 503 or 504 responses in a row; 0 turns that off.
	ConsecutiveGatewayErrors *Count `json:"consecutiveGatewayErrors,omitempty"`

	// Consecutive5xxErrors ejects after this many 5xx responses in a row; 0 turns that off.
	Consecutive5xxErrors *Count `json:"consecutive5xxErrors,omitempty"`

	// Interval is how often endpoints are judged.
	Interval *Duration `json:"interval,omitempty"`

	// BaseEjectionTime is the length of a first ejection. Repeated ones last longer.
	BaseEjectionTime *Duration `json:"baseEjectionTime,omitempty"`

	// MaxEjectionPercent caps the share of endpoints that are out at once.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	MaxEjectionPercent *int32 `json:"maxEjectionPercent,omitempty"`

	// MinHealthPercent suspends ejection while the healthy share of endpoints is below it.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	MinHealthPercent *int32 `json:"minHealthPercent,omitempty"`

	// OutlierDetectionHTTPErrorCodes are the status codes that count as errors, in place of 5xx.
	// +kubebuilder:validation:items:Minimum=100
	// +kubebuilder:validation:items:Maximum=599
	// +kubebuilder:validation:MaxItems=1024
	OutlierDetectionHTTPErrorCodes []int64 `json:"outlierDetectionHttpErrorCodes,omitzero"`

	// FailurePercentageThreshold ejects an endpoint when this share of its requests fails.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	FailurePercentageThreshold *int64 `json:"failurePercentageThreshold,omitempty"`
}

// ClientTLS secures the connections that a proxy opens. Paths name files in the proxy's container,
// and credential names refer to Secrets in the target cluster.
type ClientTLS struct {
	// Mode is DISABLE (plain text), SIMPLE, MUTUAL (with the certificate named here) or ISTIO_MUTUAL (with the
	// mesh's).
	// +kubebuilder:validation:Enum=DISABLE;SIMPLE;MUTUAL;ISTIO_MUTUAL
	Mode *string `json:"mode,omitempty"`

	// ClientCertificate is the path of the certificate to present.
	ClientCertificate *string `json:"clientCertificate,omitempty"`

	// PrivateKey is the path of that certificate's key, not the key itself.
	PrivateKey *string `json:"privateKey,omitempty"`

	// CACertificates is the path of the authorities that verify the server.
	CACertificates *string `json:"caCertificates,omitempty"`

	// CredentialName is a Secret that takes the place of the paths.
	CredentialName *string `json:"credentialName,omitempty"`

	// CACertCredentialName is a Secret or ConfigMap that holds only the authorities.
	CACertCredentialName *string `json:"caCertCredentialName,omitempty"`

	// SubjectAltNames are the names of which the server's certificate must have one.
	// +kubebuilder:validation:MaxItems=1024
	SubjectAltNames []string `json:"subjectAltNames,omitzero"`

	// SNI is the server name to send in the handshake.
	SNI *string `json:"sni,omitempty"`

	// InsecureSkipVerify accepts any server certificate.
	InsecureSkipVerify *bool `json:"insecureSkipVerify,omitempty"`

	// CACRL is the path of a revocation list.
	CACRL *string `json:"caCrl,omitempty"`
}

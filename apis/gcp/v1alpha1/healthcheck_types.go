package v1alpha1

// HealthCheckParameters describe how backends are probed. Exactly one protocol
// block is needed.
// +traffic:kind=A HealthCheck probes the backends of a backend service.
// +traffic:column=TYPE:string:.status.atProvider.type
// +kubebuilder:validation:XValidation:rule="[has(self.httpHealthCheck), has(self.httpsHealthCheck), has(self.http2HealthCheck), has(self.tcpHealthCheck), has(self.sslHealthCheck), has(self.grpcHealthCheck), has(self.grpcTlsHealthCheck)].filter(x, x).size() <= 1",message="set only one protocol block, such as httpHealthCheck or tcpHealthCheck"
// +kubebuilder:validation:XValidation:rule="(has(self.timeoutSec) ? self.timeoutSec : 5) <= (has(self.checkIntervalSec) ? self.checkIntervalSec : 5)",message="timeoutSec must not exceed checkIntervalSec; both default to 5"
// +traffic:identity=project
type HealthCheckParameters struct {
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

	// Seconds between probes. Defaults to 5.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=300
	CheckIntervalSec *int32 `json:"checkIntervalSec,omitempty" compute:",default=5"`

	// Seconds to wait for an answer. Defaults to 5.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=300
	TimeoutSec *int32 `json:"timeoutSec,omitempty" compute:",default=5"`

	// Successes in a row that make a backend healthy. Defaults to 2.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10
	HealthyThreshold *int32 `json:"healthyThreshold,omitempty" compute:",default=2"`

	// Failures in a row that make a backend unhealthy. Defaults to 2.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10
	UnhealthyThreshold *int32 `json:"unhealthyThreshold,omitempty" compute:",default=2"`

	// Probes with HTTP.
	// +optional
	HTTPHealthCheck *HTTPProbe `json:"httpHealthCheck,omitempty"`

	// Probes with HTTPS.
	// +optional
	HTTPSHealthCheck *HTTPProbe `json:"httpsHealthCheck,omitempty"`

	// Probes with HTTP/2 over TLS.
	// +optional
	HTTP2HealthCheck *HTTPProbe `json:"http2HealthCheck,omitempty"`

	// Probes with a TCP connection.
	// +optional
	TCPHealthCheck *StreamProbe `json:"tcpHealthCheck,omitempty"`

	// Probes with a TLS connection.
	// +optional
	SSLHealthCheck *StreamProbe `json:"sslHealthCheck,omitempty"`

	// Probes with the gRPC health service.
	// +optional
	GRPCHealthCheck *GRPCProbe `json:"grpcHealthCheck,omitempty"`

	// Probes with the gRPC health service over TLS.
	// +optional
	GRPCTLSHealthCheck *GRPCTLSProbe `json:"grpcTlsHealthCheck,omitempty"`

	// Logging of health changes.
	// +optional
	LogConfig *HealthCheckLogConfig `json:"logConfig,omitempty" compute:",default={}"`

	// Three regions to probe from, for checks that Cloud DNS routing uses.
	// +optional
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:MaxItems=3
	SourceRegions []string `json:"sourceRegions,omitempty" compute:",set"`
}

// ProbePort chooses the port that a probe goes to.
// +kubebuilder:validation:XValidation:rule="!has(self.portSpecification) || self.portSpecification != 'USE_SERVING_PORT' || !(has(self.port) || has(self.portName))",message="USE_SERVING_PORT takes neither port nor portName"
type ProbePort struct {
	// The port to probe, with USE_FIXED_PORT. Defaults to 80 for HTTP and TCP,
	// and to 443 for HTTPS, HTTP/2 and SSL.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port *int32 `json:"port,omitempty"`

	// The named port to probe, with USE_NAMED_PORT.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	PortName *string `json:"portName,omitempty"`

	// How the port is chosen. Follows from port or portName when unset.
	// +optional
	// +kubebuilder:validation:Enum=USE_FIXED_PORT;USE_NAMED_PORT;USE_SERVING_PORT
	PortSpecification *string `json:"portSpecification,omitempty"`
}

// HTTPProbe expects status 200 for a GET.
type HTTPProbe struct {
	ProbePort `json:",inline"`

	// The Host header. Defaults to the address being probed.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Host *string `json:"host,omitempty"`

	// The path and query to ask for. Defaults to /.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^/`
	RequestPath *string `json:"requestPath,omitempty" compute:",default=/"`

	// Text that the start of the body must contain.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Response *string `json:"response,omitempty"`

	// Whether connections start with a PROXY protocol header. Defaults to NONE.
	// +optional
	// +kubebuilder:validation:Enum=NONE;PROXY_V1
	ProxyHeader *string `json:"proxyHeader,omitempty" compute:",default=NONE"`
}

// StreamProbe expects a connection to open.
type StreamProbe struct {
	ProbePort `json:",inline"`

	// Text to send once connected.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Request *string `json:"request,omitempty"`

	// Text that the answer must match.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Response *string `json:"response,omitempty"`

	// Whether connections start with a PROXY protocol header. Defaults to NONE.
	// +optional
	// +kubebuilder:validation:Enum=NONE;PROXY_V1
	ProxyHeader *string `json:"proxyHeader,omitempty" compute:",default=NONE"`
}

// GRPCProbe expects SERVING from the gRPC health service.
// +kubebuilder:validation:XValidation:rule="has(self.port) || has(self.portName) || has(self.portSpecification)",message="set port, portName or portSpecification: gRPC has no usual port"
type GRPCProbe struct {
	ProbePort `json:",inline"`

	// The service to ask about. When unset, the server as a whole.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	GRPCServiceName *string `json:"grpcServiceName,omitempty"`
}

// GRPCTLSProbe expects SERVING from the gRPC health service, over TLS.
type GRPCTLSProbe struct {
	// The port to probe, with USE_FIXED_PORT.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port *int32 `json:"port,omitempty"`

	// How the port is chosen. Defaults to USE_FIXED_PORT.
	// +optional
	// +kubebuilder:validation:Enum=USE_FIXED_PORT;USE_SERVING_PORT
	PortSpecification *string `json:"portSpecification,omitempty" compute:",default=USE_FIXED_PORT"`

	// The service to ask about. When unset, the server as a whole.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	GRPCServiceName *string `json:"grpcServiceName,omitempty"`
}

// HealthCheckLogConfig switches the logging of health changes.
type HealthCheckLogConfig struct {
	// Whether to log. Defaults to false.
	// +optional
	Enable *bool `json:"enable,omitempty" compute:",default=false"`
}

// HealthCheckObservation is a health check as Compute Engine holds it.
type HealthCheckObservation struct {
	ObjectObservation `json:",inline"`

	HealthCheckParameters `json:",inline"`

	// The protocol of the probe.
	Type string `json:"type,omitempty"`
}

package v1alpha1

// An HTTPRoute says what happens to the requests that it matches.
type HTTPRoute struct {
	// Name appears in access logs, and lets ignoreFields follow the route when others are inserted.
	Name *string `json:"name,omitempty"`

	// Match lists alternatives, of which one must hold. None matches everything.
	// +kubebuilder:validation:MaxItems=1024
	Match []HTTPMatch `json:"match,omitzero"`

	// Route lists where requests go.
	// +kubebuilder:validation:MaxItems=1024
	Route []HTTPRouteDestination `json:"route,omitzero"`

	// Redirect answers with a redirect instead of forwarding.
	Redirect *HTTPRedirect `json:"redirect,omitempty"`

	// DirectResponse gives a fixed answer instead of forwarding.
	DirectResponse *DirectResponse `json:"directResponse,omitempty"`

	// Delegate hands the requests to another VirtualService.
	Delegate *Delegate `json:"delegate,omitempty"`

	// Rewrite changes the path or authority before forwarding.
	Rewrite *HTTPRewrite `json:"rewrite,omitempty"`

	// Timeout limits a request, retries included.
	Timeout *Duration `json:"timeout,omitempty"`

	// Retries says when failed requests are sent again.
	Retries *HTTPRetry `json:"retries,omitempty"`

	// Fault delays or fails some requests on purpose.
	Fault *HTTPFault `json:"fault,omitempty"`

	// Mirror gets a copy of each request. Its answers are discarded.
	Mirror *Destination `json:"mirror,omitempty"`

	// Mirrors is mirror for several destinations.
	// +kubebuilder:validation:MaxItems=1024
	Mirrors []HTTPMirror `json:"mirrors,omitzero"`

	// MirrorPercent is deprecated: use mirrorPercentage.
	MirrorPercent *Count `json:"mirrorPercent,omitempty"`

	// MirrorPercentSnakeCase is an older spelling of mirrorPercent.
	MirrorPercentSnakeCase *Count `json:"mirror_percent,omitempty"`

	// MirrorPercentage is the share of requests that mirror gets.
	MirrorPercentage *Percent `json:"mirrorPercentage,omitempty"`

	// CORSPolicy answers browsers' cross-origin checks.
	CORSPolicy *CORSPolicy `json:"corsPolicy,omitempty"`

	// Headers edits requests and responses.
	Headers *Headers `json:"headers,omitempty"`
}

// An HTTPMatch holds when all of its conditions do.
type HTTPMatch struct {
	// Name is joined to the route's name in access logs.
	Name *string `json:"name,omitempty"`

	// URI tests the path.
	URI *StringMatch `json:"uri,omitempty"`

	// Scheme tests the scheme.
	Scheme *StringMatch `json:"scheme,omitempty"`

	// Method tests the method.
	Method *StringMatch `json:"method,omitempty"`

	// Authority tests the host header.
	Authority *StringMatch `json:"authority,omitempty"`

	// Headers tests headers by lower-case name. {} asks only that the header be there.
	// +kubebuilder:validation:MaxProperties=128
	Headers map[string]StringMatch `json:"headers,omitzero"`

	// WithoutHeaders excludes requests with a matching header.
	// +kubebuilder:validation:MaxProperties=128
	WithoutHeaders map[string]StringMatch `json:"withoutHeaders,omitzero"`

	// QueryParams tests query parameters by name.
	// +kubebuilder:validation:MaxProperties=128
	QueryParams map[string]StringMatch `json:"queryParams,omitzero"`

	// IgnoreURICase makes an exact or prefix test of the path blind to case.
	IgnoreURICase *bool `json:"ignoreUriCase,omitempty"`

	// StatPrefix has the proxy keep statistics for this match under that name.
	StatPrefix *string `json:"statPrefix,omitempty"`

	SourceMatch `json:",inline"`
}

// A StringMatch tests a text in one way.
// +kubebuilder:validation:MaxProperties=1
type StringMatch struct {
	// Exact is the whole text.
	Exact *string `json:"exact,omitempty"`

	// Prefix is how the text starts.
	Prefix *string `json:"prefix,omitempty"`

	// Regex is an RE2 expression for the whole text.
	Regex *string `json:"regex,omitempty"`
}

// An HTTPRouteDestination is a destination with its share of the requests.
type HTTPRouteDestination struct {
	RouteDestination `json:",inline"`

	// Headers edits the requests and responses of this destination only.
	Headers *Headers `json:"headers,omitempty"`
}

// An HTTPRedirect sends the caller elsewhere. Parts that are unset stay as in the request.
// +kubebuilder:validation:XValidation:rule="!has(self.port) || !has(self.derivePort)",message="set only one of port and derivePort"
type HTTPRedirect struct {
	// URI replaces the whole path.
	URI *string `json:"uri,omitempty"`

	// PrefixRewrite replaces only the matched prefix of the path.
	PrefixRewrite *string `json:"prefixRewrite,omitempty"`

	// Authority replaces the host.
	Authority *string `json:"authority,omitempty"`

	// Port replaces the port.
	Port *PortOrZero `json:"port,omitempty"`

	// DerivePort takes the port from the scheme or from the request.
	// +kubebuilder:validation:Enum=FROM_PROTOCOL_DEFAULT;FROM_REQUEST_PORT
	DerivePort *string `json:"derivePort,omitempty"`

	// Scheme replaces the scheme.
	Scheme *string `json:"scheme,omitempty"`

	// RedirectCode is the status code. Istio's default is 301.
	RedirectCode *Count `json:"redirectCode,omitempty"`
}

// A DirectResponse is an answer that the proxy gives itself.
type DirectResponse struct {
	// Status is the status code.
	// +required
	Status Count `json:"status"`

	// Body is the content.
	Body *HTTPBody `json:"body,omitempty"`
}

// An HTTPBody is either text or bytes.
// +kubebuilder:validation:MaxProperties=1
type HTTPBody struct {
	// String is the content as text.
	String *string `json:"string,omitempty"`

	// Bytes is the content in base64.
	// +kubebuilder:validation:Format=byte
	Bytes *string `json:"bytes,omitempty"`
}

// A Delegate names a VirtualService without hosts.
type Delegate struct {
	// Name is its name in the target cluster.
	Name *string `json:"name,omitempty"`

	// Namespace defaults to that of the delegating VirtualService.
	Namespace *string `json:"namespace,omitempty"`
}

// An HTTPRewrite changes a request on its way.
type HTTPRewrite struct {
	// URI replaces the path, or the part of it that a prefix matched.
	URI *string `json:"uri,omitempty"`

	// Authority replaces the host header.
	Authority *string `json:"authority,omitempty"`

	// URIRegexRewrite changes the path by a regular expression.
	URIRegexRewrite *RegexRewrite `json:"uriRegexRewrite,omitempty"`
}

// A RegexRewrite substitutes within a path.
type RegexRewrite struct {
	// Match is an RE2 expression.
	Match *string `json:"match,omitempty"`

	// Rewrite replaces each match. \1 stands for the first group.
	Rewrite *string `json:"rewrite,omitempty"`
}

// An HTTPRetry is a retry policy.
type HTTPRetry struct {
	// Attempts is the number of retries after the first try; 0 turns them off.
	// +kubebuilder:validation:Minimum=0
	Attempts *int32 `json:"attempts,omitempty"`

	// PerTryTimeout limits each try.
	PerTryTimeout *Duration `json:"perTryTimeout,omitempty"`

	// RetryOn lists Envoy's conditions or status codes with commas, such as connect-failure,503.
	RetryOn *string `json:"retryOn,omitempty"`

	// RetryRemoteLocalities lets a retry go to another locality.
	RetryRemoteLocalities *bool `json:"retryRemoteLocalities,omitempty"`

	// RetryIgnorePreviousHosts avoids endpoints that were tried already.
	RetryIgnorePreviousHosts *bool `json:"retryIgnorePreviousHosts,omitempty"`

	// Backoff is the base of the growing pause between tries.
	Backoff *Duration `json:"backoff,omitempty"`
}

// An HTTPFault injects failures.
type HTTPFault struct {
	// Delay holds requests back.
	Delay *FaultDelay `json:"delay,omitempty"`

	// Abort fails requests.
	Abort *FaultAbort `json:"abort,omitempty"`
}

// A FaultDelay holds some requests back.
// +kubebuilder:validation:XValidation:rule="!has(self.fixedDelay) || !has(self.exponentialDelay)",message="set only one of fixedDelay and exponentialDelay"
type FaultDelay struct {
	// FixedDelay is how long.
	FixedDelay *Duration `json:"fixedDelay,omitempty"`

	// ExponentialDelay is part of Istio's schema but not implemented there.
	ExponentialDelay *Duration `json:"exponentialDelay,omitempty"`

	// Percentage is the share of requests to delay.
	Percentage *Percent `json:"percentage,omitempty"`

	// Percent is deprecated: use percentage.
	Percent *int32 `json:"percent,omitempty"`
}

// A FaultAbort fails some requests.
// +kubebuilder:validation:XValidation:rule="(has(self.httpStatus) ? 1 : 0) + (has(self.grpcStatus) ? 1 : 0) + (has(self.http2Error) ? 1 : 0) <= 1",message="set only one of httpStatus, grpcStatus and http2Error"
type FaultAbort struct {
	// HTTPStatus is the status code to answer with.
	HTTPStatus *int32 `json:"httpStatus,omitempty"`

	// GRPCStatus is the gRPC status to answer with, such as UNAVAILABLE.
	GRPCStatus *string `json:"grpcStatus,omitempty"`

	// HTTP2Error is part of Istio's schema but not implemented there.
	HTTP2Error *string `json:"http2Error,omitempty"`

	// Percentage is the share of requests to fail.
	Percentage *Percent `json:"percentage,omitempty"`
}

// A Percent is a share of requests.
type Percent struct {
	// Value runs from 0 to 100 and may have a fraction.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Value *float64 `json:"value,omitempty"`
}

// An HTTPMirror copies requests to a destination.
type HTTPMirror struct {
	// Destination gets the copies.
	// +required
	Destination Destination `json:"destination"`

	// Percentage is the share of requests to copy, by default all.
	Percentage *Percent `json:"percentage,omitempty"`
}

// A CORSPolicy says what pages from other origins may do.
type CORSPolicy struct {
	// AllowOrigin is deprecated: use allowOrigins.
	// +kubebuilder:validation:MaxItems=1024
	AllowOrigin []string `json:"allowOrigin,omitzero"`

	// AllowOrigins are the origins that may call.
	// +kubebuilder:validation:MaxItems=1024
	AllowOrigins []StringMatch `json:"allowOrigins,omitzero"`

	// AllowMethods are the methods that they may use.
	// +kubebuilder:validation:MaxItems=1024
	AllowMethods []string `json:"allowMethods,omitzero"`

	// AllowHeaders are the headers that they may send.
	// +kubebuilder:validation:MaxItems=1024
	AllowHeaders []string `json:"allowHeaders,omitzero"`

	// ExposeHeaders are the response headers that they may read.
	// +kubebuilder:validation:MaxItems=1024
	ExposeHeaders []string `json:"exposeHeaders,omitzero"`

	// MaxAge is how long a browser may remember a preflight's answer.
	MaxAge *Duration `json:"maxAge,omitempty"`

	// AllowCredentials lets them send cookies and authorization.
	AllowCredentials *bool `json:"allowCredentials,omitempty"`

	// UnmatchedPreflights says whether preflights from other origins reach the service.
	// +kubebuilder:validation:Enum=UNSPECIFIED;FORWARD;IGNORE
	UnmatchedPreflights *string `json:"unmatchedPreflights,omitempty"`
}

// Headers edits headers in both directions.
type Headers struct {
	// Request applies before forwarding.
	Request *HeaderEdits `json:"request,omitempty"`

	// Response applies before answering.
	Response *HeaderEdits `json:"response,omitempty"`
}

// HeaderEdits are the changes to one message's headers.
type HeaderEdits struct {
	// Set overwrites headers.
	// +kubebuilder:validation:MaxProperties=1024
	Set map[string]string `json:"set,omitzero"`

	// Add appends values to headers.
	// +kubebuilder:validation:MaxProperties=1024
	Add map[string]string `json:"add,omitzero"`

	// Remove drops headers.
	// +kubebuilder:validation:MaxItems=1024
	Remove []string `json:"remove,omitzero"`
}

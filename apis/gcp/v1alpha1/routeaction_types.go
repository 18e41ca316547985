package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// RouteAction is what a URL map does to a request on its way to a backend.
type RouteAction struct {
	// Splits requests between backend services.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	WeightedBackendServices []WeightedBackendService `json:"weightedBackendServices,omitempty"`

	// Changes the URL that the backend sees.
	// +optional
	URLRewrite *URLRewrite `json:"urlRewrite,omitempty"`

	// The longest wait for a response, retries included.
	// +optional
	Timeout *TextDuration `json:"timeout,omitempty"`

	// The longest that a stream may last. For INTERNAL_SELF_MANAGED only.
	// +optional
	MaxStreamDuration *TextDuration `json:"maxStreamDuration,omitempty"`

	// When a failed request is tried again.
	// +optional
	RetryPolicy *RetryPolicy `json:"retryPolicy,omitempty"`

	// Copies requests to a second backend service.
	// +optional
	RequestMirrorPolicy *RequestMirrorPolicy `json:"requestMirrorPolicy,omitempty"`

	// Answers cross-origin checks.
	// +optional
	CORSPolicy *CORSPolicy `json:"corsPolicy,omitempty"`

	// Delays or fails requests on purpose.
	// +optional
	FaultInjectionPolicy *FaultInjectionPolicy `json:"faultInjectionPolicy,omitempty"`

	// What Cloud CDN caches for this route.
	// +optional
	CachePolicy *CachePolicy `json:"cachePolicy,omitempty"`

	// Compresses the responses of this route. For EXTERNAL_MANAGED only.
	// +optional
	DynamicCompressionPolicy *DynamicCompressionPolicy `json:"dynamicCompressionPolicy,omitempty"`

	// Has Cloud CDN transform the images of this route. For EXTERNAL_MANAGED only.
	// +optional
	ImageOptimizationPolicy *ImageOptimizationPolicy `json:"imageOptimizationPolicy,omitempty"`
}

// DynamicCompressionPolicy says whether a route's text responses are compressed.
type DynamicCompressionPolicy struct {
	// AUTOMATIC picks an encoding that the client accepts.
	// +optional
	// +kubebuilder:validation:Enum=AUTOMATIC;DISABLED
	CompressionMode *string `json:"compressionMode,omitempty"`
}

// ImageOptimizationPolicy says how a route's images are transformed.
type ImageOptimizationPolicy struct {
	// Whether a request's query can ask for a transformation.
	// +optional
	// +kubebuilder:validation:Enum=ENABLED;DISABLED
	QueryParameterInterpretation *string `json:"queryParameterInterpretation,omitempty"`
}

// WeightedBackendService is one side of a traffic split.
type WeightedBackendService struct {
	// Name or link of the backend service.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	BackendService *string `json:"backendService,omitempty" compute:",link=backendServices"`

	// Sets backendService from the BackendService of this name in this
	// namespace.
	// +optional
	BackendServiceRef *traffic.Reference `json:"backendServiceRef,omitempty"`

	// Sets backendService from the one BackendService in this namespace with
	// these labels.
	// +optional
	BackendServiceSelector *traffic.Selector `json:"backendServiceSelector,omitempty"`

	// Its share of requests, relative to the sum of the weights.
	// +required
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Weight *int32 `json:"weight" compute:",default=0"`

	// Header changes for this side alone.
	// +optional
	HeaderAction *HeaderAction `json:"headerAction,omitempty"`
}

// URLRewrite changes the host or path of a request.
type URLRewrite struct {
	// The new host.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	HostRewrite *string `json:"hostRewrite,omitempty"`

	// A path that replaces the matched prefix.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	PathPrefixRewrite *string `json:"pathPrefixRewrite,omitempty"`

	// A new path built from the variables of pathTemplateMatch.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	PathTemplateRewrite *string `json:"pathTemplateRewrite,omitempty"`

	// A new path built with a regular expression.
	// +optional
	RegexRewrite *RegexRewrite `json:"regexRewrite,omitempty"`
}

// RegexRewrite replaces the parts of a path that match an expression.
type RegexRewrite struct {
	// An RE2 expression.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	PathPattern string `json:"pathPattern"`

	// What each match becomes.
	// +required
	// +kubebuilder:validation:MaxLength=1024
	PathSubstitution *string `json:"pathSubstitution" compute:",empty"`
}

// RetryPolicy says when and how often a request is tried again.
type RetryPolicy struct {
	// The most retries. Defaults to 1.
	// +optional
	// +kubebuilder:validation:Minimum=1
	NumRetries *int32 `json:"numRetries,omitempty" compute:",default=1"`

	// The longest wait for each try.
	// +optional
	PerTryTimeout *TextDuration `json:"perTryTimeout,omitempty"`

	// Failures to retry, such as 5xx, gateway-error or connect-failure.
	// +optional
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:MaxItems=16
	RetryConditions []string `json:"retryConditions,omitempty" compute:",set"`
}

// RequestMirrorPolicy copies requests and discards the answers.
type RequestMirrorPolicy struct {
	// Name or link of the backend service that gets the copies.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	BackendService *string `json:"backendService,omitempty" compute:",link=backendServices"`

	// Sets backendService from the BackendService of this name in this
	// namespace.
	// +optional
	BackendServiceRef *traffic.Reference `json:"backendServiceRef,omitempty"`

	// Sets backendService from the one BackendService in this namespace with
	// these labels.
	// +optional
	BackendServiceSelector *traffic.Selector `json:"backendServiceSelector,omitempty"`

	// The share of requests to copy.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	MirrorPercent *float64 `json:"mirrorPercent,omitempty"`
}

// CORSPolicy says which other origins may call the backend from a browser.
type CORSPolicy struct {
	// The origins allowed.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	AllowOrigins []string `json:"allowOrigins,omitempty"`

	// RE2 expressions for further origins.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	AllowOriginRegexes []string `json:"allowOriginRegexes,omitempty"`

	// The value of Access-Control-Allow-Methods.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	AllowMethods []string `json:"allowMethods,omitempty"`

	// The value of Access-Control-Allow-Headers.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	AllowHeaders []string `json:"allowHeaders,omitempty"`

	// The value of Access-Control-Expose-Headers.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	ExposeHeaders []string `json:"exposeHeaders,omitempty"`

	// Seconds for which a browser may reuse the answer.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxAge *int32 `json:"maxAge,omitempty"`

	// Whether requests may carry credentials.
	// +optional
	AllowCredentials *bool `json:"allowCredentials,omitempty" compute:",implied=false"`

	// Whether the policy is switched off.
	// +optional
	Disabled *bool `json:"disabled,omitempty" compute:",implied=false"`
}

// FaultInjectionPolicy makes some requests slow or failing, to test clients.
type FaultInjectionPolicy struct {
	// Fails requests.
	// +optional
	Abort *FaultAbort `json:"abort,omitempty"`

	// Delays requests.
	// +optional
	Delay *FaultDelay `json:"delay,omitempty"`
}

// FaultAbort fails a share of requests.
type FaultAbort struct {
	// The status to answer with.
	// +optional
	// +kubebuilder:validation:Minimum=200
	// +kubebuilder:validation:Maximum=599
	HTTPStatus *int32 `json:"httpStatus,omitempty"`

	// The share of requests to fail.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Percentage *float64 `json:"percentage,omitempty" compute:",default=0"`
}

// FaultDelay delays a share of requests.
type FaultDelay struct {
	// How long to hold each.
	// +optional
	FixedDelay *TextDuration `json:"fixedDelay,omitempty"`

	// The share of requests to delay.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Percentage *float64 `json:"percentage,omitempty" compute:",default=0"`
}

// CachePolicy says what Cloud CDN caches for a route.
type CachePolicy struct {
	// Which responses are cached.
	// +optional
	// +kubebuilder:validation:Enum=CACHE_ALL_STATIC;USE_ORIGIN_HEADERS;FORCE_CACHE_ALL;BYPASS_CACHE
	CacheMode *string `json:"cacheMode,omitempty"`

	// Which parts of a request tell cache entries apart.
	// +optional
	CacheKeyPolicy *CacheKeyPolicy `json:"cacheKeyPolicy,omitempty"`

	// Request headers whose presence skips the cache.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=5
	CacheBypassRequestHeaderNames []string `json:"cacheBypassRequestHeaderNames,omitempty" compute:",set"`

	// The longest for which clients are told to cache.
	// +optional
	ClientTTL *TextDuration `json:"clientTtl,omitempty"`

	// How long to cache a response that gives no lifetime.
	// +optional
	DefaultTTL *TextDuration `json:"defaultTtl,omitempty"`

	// The longest to cache any response.
	// +optional
	MaxTTL *TextDuration `json:"maxTtl,omitempty"`

	// Whether errors and redirects are cached.
	// +optional
	NegativeCaching *bool `json:"negativeCaching,omitempty"`

	// Lifetimes by status, in place of Google's.
	// +optional
	// +kubebuilder:validation:MaxItems=32
	NegativeCachingPolicy []StatusTTL `json:"negativeCachingPolicy,omitempty" compute:",set"`

	// Whether simultaneous misses share one request to the backend.
	// +optional
	RequestCoalescing *bool `json:"requestCoalescing,omitempty"`

	// How long an expired entry may still be served.
	// +optional
	ServeWhileStale *TextDuration `json:"serveWhileStale,omitempty"`
}

// CacheKeyPolicy chooses the parts of a request that make its cache key.
type CacheKeyPolicy struct {
	// Whether the host counts.
	// +optional
	IncludeHost *bool `json:"includeHost,omitempty"`

	// Whether HTTP and HTTPS are cached apart.
	// +optional
	IncludeProtocol *bool `json:"includeProtocol,omitempty"`

	// Whether the query counts.
	// +optional
	IncludeQueryString *bool `json:"includeQueryString,omitempty"`

	// Request headers that count.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	IncludedHeaderNames []string `json:"includedHeaderNames,omitempty" compute:",set"`

	// Cookies that count.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	IncludedCookieNames []string `json:"includedCookieNames,omitempty" compute:",set"`

	// The only query parameters that count.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	IncludedQueryParameters []string `json:"includedQueryParameters,omitempty" compute:",set"`

	// Query parameters that do not count.
	// +optional
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:MaxItems=100
	ExcludedQueryParameters []string `json:"excludedQueryParameters,omitempty" compute:",set"`
}

// StatusTTL is how long responses with one status are cached.
type StatusTTL struct {
	// The HTTP status.
	// +required
	// +kubebuilder:validation:Minimum=300
	// +kubebuilder:validation:Maximum=599
	Code *int32 `json:"code"`

	// How long to cache it.
	// +optional
	TTL *TextDuration `json:"ttl,omitempty"`
}

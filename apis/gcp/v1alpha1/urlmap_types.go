package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// URLMapParameters describe which backend service takes which request.
// +traffic:kind=A URLMap routes HTTP requests to backend services by host, path and header.
// +kubebuilder:validation:XValidation:rule="((has(self.defaultService) || has(self.defaultServiceRef) || has(self.defaultServiceSelector)) ? 1 : 0) + (has(self.defaultUrlRedirect) ? 1 : 0) + (has(self.defaultRouteAction) && has(self.defaultRouteAction.weightedBackendServices) ? 1 : 0) <= 1",message="set only one of defaultService, defaultUrlRedirect and defaultRouteAction.weightedBackendServices"
// +traffic:identity=project
type URLMapParameters struct {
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

	// Name or link of the backend service, or link of the backend bucket, for
	// requests that match no host rule.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	DefaultService *string `json:"defaultService,omitempty" compute:",link=backendServices"`

	// Sets defaultService from the BackendService of this name in this
	// namespace.
	// +optional
	DefaultServiceRef *traffic.Reference `json:"defaultServiceRef,omitempty"`

	// Sets defaultService from the one BackendService in this namespace with
	// these labels.
	// +optional
	DefaultServiceSelector *traffic.Selector `json:"defaultServiceSelector,omitempty"`

	// What is done to requests that match no host rule.
	// +optional
	DefaultRouteAction *RouteAction `json:"defaultRouteAction,omitempty"`

	// Redirects requests that match no host rule.
	// +optional
	DefaultURLRedirect *URLRedirect `json:"defaultUrlRedirect,omitempty"`

	// Error pages for the whole map.
	// +optional
	DefaultCustomErrorResponsePolicy *ErrorResponsePolicy `json:"defaultCustomErrorResponsePolicy,omitempty"`

	// Header changes for every request, made after those of a path matcher.
	// +optional
	HeaderAction *HeaderAction `json:"headerAction,omitempty"`

	// Assigns hosts to path matchers.
	// +optional
	// +kubebuilder:validation:MaxItems=2000
	HostRule []HostRule `json:"hostRule,omitempty" compute:"hostRules,set"`

	// Named sets of rules for paths.
	// +optional
	// +kubebuilder:validation:MaxItems=1000
	PathMatcher []PathMatcher `json:"pathMatcher,omitempty" compute:"pathMatchers,set"`

	// Requests with their expected outcome. Google refuses a map that fails
	// one.
	// +optional
	// +kubebuilder:validation:MaxItems=10000
	Test []URLMapTest `json:"test,omitempty" compute:"tests"`
}

// HostRule sends requests for some hosts to one path matcher.
type HostRule struct {
	// Host names, each with an optional port. A leading * matches any prefix.
	// +required
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=260
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1000
	Hosts []string `json:"hosts" compute:",set"`

	// The name of the path matcher.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	PathMatcher string `json:"pathMatcher"`

	// Free text.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Description *string `json:"description,omitempty"`
}

// PathMatcher routes the requests of a host by path.
// +kubebuilder:validation:XValidation:rule="!(has(self.pathRule) && has(self.routeRules))",message="set pathRule or routeRules, not both"
// +kubebuilder:validation:XValidation:rule="((has(self.defaultService) || has(self.defaultServiceRef) || has(self.defaultServiceSelector)) ? 1 : 0) + (has(self.defaultUrlRedirect) ? 1 : 0) + (has(self.defaultRouteAction) && has(self.defaultRouteAction.weightedBackendServices) ? 1 : 0) <= 1",message="set only one of defaultService, defaultUrlRedirect and defaultRouteAction.weightedBackendServices"
type PathMatcher struct {
	// The name that host rules use.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Free text.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Description *string `json:"description,omitempty"`

	// Name or link of the backend service, or link of the backend bucket, for
	// requests that match no rule.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	DefaultService *string `json:"defaultService,omitempty" compute:",link=backendServices"`

	// Sets defaultService from the BackendService of this name in this
	// namespace.
	// +optional
	DefaultServiceRef *traffic.Reference `json:"defaultServiceRef,omitempty"`

	// Sets defaultService from the one BackendService in this namespace with
	// these labels.
	// +optional
	DefaultServiceSelector *traffic.Selector `json:"defaultServiceSelector,omitempty"`

	// What is done to requests that match no rule.
	// +optional
	DefaultRouteAction *RouteAction `json:"defaultRouteAction,omitempty"`

	// Redirects requests that match no rule.
	// +optional
	DefaultURLRedirect *URLRedirect `json:"defaultUrlRedirect,omitempty"`

	// Error pages for this matcher.
	// +optional
	DefaultCustomErrorResponsePolicy *ErrorResponsePolicy `json:"defaultCustomErrorResponsePolicy,omitempty"`

	// Header changes for this matcher, made after those of a route rule.
	// +optional
	HeaderAction *HeaderAction `json:"headerAction,omitempty"`

	// Rules by path alone. The longest match wins.
	// +optional
	// +kubebuilder:validation:MaxItems=1000
	PathRule []PathRule `json:"pathRule,omitempty" compute:"pathRules"`

	// Rules by path, header and query, tried in order of priority.
	// +optional
	// +kubebuilder:validation:MaxItems=1000
	RouteRules []RouteRule `json:"routeRules,omitempty"`
}

// RuleOutcome is what happens to the requests that a rule matches.
// +kubebuilder:validation:XValidation:rule="!(has(self.urlRedirect) && (has(self.service) || has(self.serviceRef) || has(self.serviceSelector)))",message="set service or urlRedirect, not both"
type RuleOutcome struct {
	// Name or link of the backend service, or link of the backend bucket, that
	// takes the requests.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Service *string `json:"service,omitempty" compute:",link=backendServices"`

	// Sets service from the BackendService of this name in this namespace.
	// +optional
	ServiceRef *traffic.Reference `json:"serviceRef,omitempty"`

	// Sets service from the one BackendService in this namespace with these
	// labels.
	// +optional
	ServiceSelector *traffic.Selector `json:"serviceSelector,omitempty"`

	// What is done to the requests.
	// +optional
	RouteAction *RouteAction `json:"routeAction,omitempty"`

	// Redirects the requests.
	// +optional
	URLRedirect *URLRedirect `json:"urlRedirect,omitempty"`

	// Error pages for this rule.
	// +optional
	CustomErrorResponsePolicy *ErrorResponsePolicy `json:"customErrorResponsePolicy,omitempty"`
}

// PathRule matches requests by path.
type PathRule struct {
	// Paths to match. A final /* matches everything below.
	// +required
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:items:Pattern=`^/`
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1000
	Paths []string `json:"paths" compute:",set"`

	RuleOutcome `json:",inline"`
}

// RouteRule matches requests by path, header and query.
type RouteRule struct {
	// The rule's place in line, lowest first. Unique within the matcher.
	// +required
	// +kubebuilder:validation:Minimum=0
	Priority *int32 `json:"priority" compute:",default=0"`

	// Free text.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Description *string `json:"description,omitempty"`

	// Conditions, one of which must hold.
	// +optional
	// +kubebuilder:validation:MaxItems=1000
	MatchRules []RouteMatch `json:"matchRules,omitempty"`

	// Header changes for this rule.
	// +optional
	HeaderAction *HeaderAction `json:"headerAction,omitempty"`

	RuleOutcome `json:",inline"`
}

// RouteMatch holds when all of its parts do. It takes one way of matching the
// path.
type RouteMatch struct {
	// What the path must start with.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	PrefixMatch *string `json:"prefixMatch,omitempty" compute:",empty"`

	// What the path must equal.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	FullPathMatch *string `json:"fullPathMatch,omitempty"`

	// An RE2 expression that the path must match.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	RegexMatch *string `json:"regexMatch,omitempty"`

	// A pattern with wildcards and variables, such as /users/{id=*}/**.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	PathTemplateMatch *string `json:"pathTemplateMatch,omitempty"`

	// Whether prefixMatch and fullPathMatch disregard case.
	// +optional
	IgnoreCase *bool `json:"ignoreCase,omitempty" compute:",implied=false"`

	// Conditions on headers.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	HeaderMatches []HeaderMatch `json:"headerMatches,omitempty"`

	// Conditions on query parameters.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	QueryParameterMatches []QueryParameterMatch `json:"queryParameterMatches,omitempty"`

	// Limits the rule to matching xDS clients.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	MetadataFilters []MetadataFilter `json:"metadataFilters,omitempty"`
}

// HeaderMatch is one condition on a header. It takes one way of matching.
type HeaderMatch struct {
	// The header, or :authority or :method.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	HeaderName string `json:"headerName"`

	// What the value must equal.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	ExactMatch *string `json:"exactMatch,omitempty" compute:",empty"`

	// What the value must start with.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	PrefixMatch *string `json:"prefixMatch,omitempty"`

	// What the value must end with.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	SuffixMatch *string `json:"suffixMatch,omitempty"`

	// An RE2 expression that the value must match.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	RegexMatch *string `json:"regexMatch,omitempty"`

	// Whether the header must be there, with any value.
	// +optional
	PresentMatch *bool `json:"presentMatch,omitempty"`

	// The range that a numeric value must be in.
	// +optional
	RangeMatch *RangeMatch `json:"rangeMatch,omitempty"`

	// Whether the condition is negated.
	// +optional
	InvertMatch *bool `json:"invertMatch,omitempty" compute:",implied=false"`
}

// RangeMatch is a range of whole numbers.
type RangeMatch struct {
	// The first number in the range.
	// +required
	RangeStart *int64 `json:"rangeStart" compute:",quoted,default=0"`

	// The first number past the range.
	// +required
	RangeEnd *int64 `json:"rangeEnd" compute:",quoted,default=0"`
}

// QueryParameterMatch is one condition on a query parameter. It takes one way
// of matching.
type QueryParameterMatch struct {
	// The parameter.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Name string `json:"name"`

	// What the value must equal.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	ExactMatch *string `json:"exactMatch,omitempty" compute:",empty"`

	// An RE2 expression that the value must match.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	RegexMatch *string `json:"regexMatch,omitempty"`

	// Whether the parameter must be there, with any value.
	// +optional
	PresentMatch *bool `json:"presentMatch,omitempty"`
}

// URLRedirect answers with a redirect.
type URLRedirect struct {
	// The host to send the client to.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	HostRedirect *string `json:"hostRedirect,omitempty"`

	// A path that replaces the whole path.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	PathRedirect *string `json:"pathRedirect,omitempty"`

	// A path that replaces the matched prefix.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	PrefixRedirect *string `json:"prefixRedirect,omitempty"`

	// Whether the new URL is HTTPS. Defaults to false, which keeps the scheme.
	// +optional
	HTTPSRedirect *bool `json:"httpsRedirect,omitempty" compute:",default=false"`

	// Whether the query is dropped. Defaults to false.
	// +optional
	StripQuery *bool `json:"stripQuery,omitempty" compute:",default=false"`

	// The status: 301 (the default), 302, 303, 307 or 308.
	// +optional
	// +kubebuilder:validation:Enum=MOVED_PERMANENTLY_DEFAULT;FOUND;SEE_OTHER;TEMPORARY_REDIRECT;PERMANENT_REDIRECT
	RedirectResponseCode *string `json:"redirectResponseCode,omitempty" compute:",implied=MOVED_PERMANENTLY_DEFAULT"`
}

// HeaderAction changes the headers of requests and responses.
type HeaderAction struct {
	// Headers to add before a request reaches the backend.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	RequestHeadersToAdd []HeaderOption `json:"requestHeadersToAdd,omitempty"`

	// Headers to remove before a request reaches the backend.
	// +optional
	// +kubebuilder:validation:items:MaxLength=256
	// +kubebuilder:validation:MaxItems=100
	RequestHeadersToRemove []string `json:"requestHeadersToRemove,omitempty"`

	// Headers to add before a response reaches the client.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	ResponseHeadersToAdd []HeaderOption `json:"responseHeadersToAdd,omitempty"`

	// Headers to remove before a response reaches the client.
	// +optional
	// +kubebuilder:validation:items:MaxLength=256
	// +kubebuilder:validation:MaxItems=100
	ResponseHeadersToRemove []string `json:"responseHeadersToRemove,omitempty"`
}

// HeaderOption is a header to add.
type HeaderOption struct {
	// The name of the header.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	HeaderName string `json:"headerName"`

	// The value, which may hold variables such as {client_region}.
	// +optional
	// +kubebuilder:validation:MaxLength=8192
	HeaderValue *string `json:"headerValue,omitempty"`

	// Whether existing values are dropped. Defaults to true, or to false if the
	// value holds a variable.
	// +optional
	Replace *bool `json:"replace,omitempty"`
}

// ErrorResponsePolicy serves error pages from a bucket.
type ErrorResponsePolicy struct {
	// Which page answers which status.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	ErrorResponseRule []ErrorResponseRule `json:"errorResponseRule,omitempty" compute:"errorResponseRules"`

	// Name or link of the backend bucket that holds the pages.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	ErrorService *string `json:"errorService,omitempty" compute:",link=backendBuckets"`
}

// ErrorResponseRule picks the page for some statuses.
type ErrorResponseRule struct {
	// Statuses such as "404", or the classes 4xx and 5xx.
	// +optional
	// +kubebuilder:validation:items:MaxLength=3
	// +kubebuilder:validation:items:Pattern=`^[45]([0-9]{2}|xx)$`
	// +kubebuilder:validation:MaxItems=100
	MatchResponseCodes []string `json:"matchResponseCodes,omitempty"`

	// The path of the page in the bucket.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Path *string `json:"path,omitempty"`

	// The status to answer with, in place of the original.
	// +optional
	// +kubebuilder:validation:Minimum=200
	// +kubebuilder:validation:Maximum=599
	OverrideResponseCode *int32 `json:"overrideResponseCode,omitempty"`
}

// URLMapTest is a request and where it must end up.
type URLMapTest struct {
	// The host of the request.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Host string `json:"host"`

	// The path of the request.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`

	// The headers of the request.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	Headers []NameValue `json:"headers,omitempty"`

	// Free text.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Description *string `json:"description,omitempty"`

	// Name or link of the backend service, or link of the backend bucket, that
	// must take it.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Service *string `json:"service,omitempty" compute:",link=backendServices"`

	// Sets service from the BackendService of this name in this namespace.
	// +optional
	ServiceRef *traffic.Reference `json:"serviceRef,omitempty"`

	// Sets service from the one BackendService in this namespace with these
	// labels.
	// +optional
	ServiceSelector *traffic.Selector `json:"serviceSelector,omitempty"`

	// The URL that a rewrite or redirect must produce.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	ExpectedOutputURL *string `json:"expectedOutputUrl,omitempty"`

	// The status that a redirect must have.
	// +optional
	// +kubebuilder:validation:Enum=301;302;303;307;308
	ExpectedRedirectResponseCode *int32 `json:"expectedRedirectResponseCode,omitempty"`
}

// URLMapObservation is a URL map as Compute Engine holds it.
type URLMapObservation struct {
	ObjectObservation `json:",inline"`

	URLMapParameters `json:",inline"`
}

package v1alpha1

// HTTPHeaders holds a Route's header policy.
type HTTPHeaders struct {
	// Actions set and delete headers.
	Actions *HeaderActions `json:"actions,omitempty"`
}

// HeaderActions run in the order given. In a value, %% is a percent sign, and %[...] fetches a header
// (req.hdr(Name) or res.hdr(Name)) or ssl_c_der, optionally through the converters lower and base64.
type HeaderActions struct {
	// Request edits requests.
	// +kubebuilder:validation:MaxItems=20
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:XValidation:rule=`self.all(h, !has(h.action.set) || h.action.set.value.matches(r'^([^%[:cntrl:]]|%%|%(\{[-+]?[QXE](,[-+]?[QXE])*\})?\[(req\.hdr\([0-9A-Za-z-]+\)|ssl_c_der)(,(lower|base64))*\])+$'))`,message="in a value, % must start %% or a fetch such as %[req.hdr(Name),lower]; only req.hdr, ssl_c_der, lower and base64 are allowed, and no control characters"
	Request []Header `json:"request,omitzero"`

	// Response edits responses.
	// +kubebuilder:validation:MaxItems=20
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:XValidation:rule=`self.all(h, !has(h.action.set) || h.action.set.value.matches(r'^([^%[:cntrl:]]|%%|%(\{[-+]?[QXE](,[-+]?[QXE])*\})?\[(res\.hdr\([0-9A-Za-z-]+\)|ssl_c_der)(,(lower|base64))*\])+$'))`,message="in a value, % must start %% or a fetch such as %[res.hdr(Name),lower]; only res.hdr, ssl_c_der, lower and base64 are allowed, and no control characters"
	Response []Header `json:"response,omitzero"`
}

// A Header is an action on one header.
type Header struct {
	// Name is the header's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern="^[-!#$%&'*+.0-9A-Z^_`a-z|~]+$"
	// +kubebuilder:validation:XValidation:rule="!(self.lowerAscii() in ['cookie', 'set-cookie', 'proxy', 'strict-transport-security'])",message="OpenShift allows no action on Cookie, Set-Cookie, Proxy or Strict-Transport-Security"
	Name string `json:"name"`

	// Action is what to do with it.
	// +required
	Action HeaderAction `json:"action"`
}

// A HeaderAction sets or deletes a header.
// +kubebuilder:validation:XValidation:rule="(self.type == 'Set') == has(self.set)",message="set is required when type is Set, and not allowed otherwise"
type HeaderAction struct {
	// Type is Set or Delete.
	// +required
	// +kubebuilder:validation:Enum=Set;Delete
	Type string `json:"type"`

	// Set gives the value for Set.
	Set *HeaderValue `json:"set,omitempty"`
}

// A HeaderValue is what a header is set to.
type HeaderValue struct {
	// Value is text, which may hold fetches.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=16384
	Value string `json:"value"`
}

package gcp

import (
	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine"
)

type (
	httpProxy          = v1alpha1.TargetHTTPProxyParameters
	observedHTTPProxy  = v1alpha1.TargetHTTPProxyObservation
	httpsProxy         = v1alpha1.TargetHTTPSProxyParameters
	observedHTTPSProxy = v1alpha1.TargetHTTPSProxyObservation
	tcpProxy           = v1alpha1.TargetTCPProxyParameters
	observedTCPProxy   = v1alpha1.TargetTCPProxyObservation
	sslProxy           = v1alpha1.TargetSSLProxyParameters
	observedSSLProxy   = v1alpha1.TargetSSLProxyObservation
)

var (
	setURLMap         = setter{field: "urlMap", method: "setUrlMap", unscoped: true}
	setBackendService = setter{field: "backendService", method: "setBackendService"}
	setProxyHeader    = setter{field: "proxyHeader", method: "setProxyHeader"}
	setCertificateMap = setter{field: "certificateMap", method: "setCertificateMap"}
	setSSLPolicy      = setter{field: "sslPolicy", method: "setSslPolicy"}
)

// TargetHTTPProxy defines the kind.
var TargetHTTPProxy = define(&kind[httpProxy, observedHTTPProxy]{
	Definition: engine.Definition[httpProxy, observedHTTPProxy, Object]{
		New:        v1alpha1.NewTargetHTTPProxy,
		Collection: "targetHttpProxies",
		Import:     terraform("google_compute_target_http_proxy"),
		Tree:       engine.Tree{Stage: engine.StageProxy},
		Fixed:      []string{"proxyBind"},
		Links:      map[string]engine.Link{"urlMap": linkTo(v1alpha1.URLMapGroupVersionKind)},
	},
	setters: []setter{setURLMap},
	patched: []string{"httpKeepAliveTimeoutSec"},
})

// TargetHTTPSProxy defines the kind.
var TargetHTTPSProxy = define(&kind[httpsProxy, observedHTTPSProxy]{
	Definition: engine.Definition[httpsProxy, observedHTTPSProxy, Object]{
		New:        v1alpha1.NewTargetHTTPSProxy,
		Collection: "targetHttpsProxies",
		Import:     terraform("google_compute_target_https_proxy"),
		Tree:       engine.Tree{Stage: engine.StageProxy},
		Fixed:      []string{"proxyBind"},
		Links:      map[string]engine.Link{"urlMap": linkTo(v1alpha1.URLMapGroupVersionKind), "sslCertificates": certificateLink},
	},
	protections: []string{"sslPolicy", "serverTlsPolicy"},
	setters: []setter{
		{field: "sslCertificates", method: "setSslCertificates", unscoped: true},
		setCertificateMap, setSSLPolicy, setURLMap,
		{field: "quicOverride", method: "setQuicOverride"},
	},
	patched: []string{"serverTlsPolicy", "authorizationPolicy", "tlsEarlyData", "httpKeepAliveTimeoutSec"},
	tidy: func(p *httpsProxy) {
		// Compute Engine keeps both sorts of certificate in one field.
		p.SSLCertificates = append(p.SSLCertificates, p.CertificateManagerCertificates...)
		p.CertificateManagerCertificates = nil
	},
})

// TargetTCPProxy defines the kind.
var TargetTCPProxy = define(&kind[tcpProxy, observedTCPProxy]{
	Definition: engine.Definition[tcpProxy, observedTCPProxy, Object]{
		New:        v1alpha1.NewTargetTCPProxy,
		Collection: "targetTcpProxies",
		Import:     terraform("google_compute_target_tcp_proxy"),
		Tree:       engine.Tree{Stage: engine.StageProxy},
		Fixed:      []string{"proxyBind"},
		Links:      map[string]engine.Link{"backendService": serviceLink},
	},
	setters: []setter{setBackendService, setProxyHeader},
})

// TargetSSLProxy defines the kind.
var TargetSSLProxy = define(&kind[sslProxy, observedSSLProxy]{
	Definition: engine.Definition[sslProxy, observedSSLProxy, Object]{
		New:        v1alpha1.NewTargetSSLProxy,
		Collection: "targetSslProxies",
		Import:     terraform("google_compute_target_ssl_proxy"),
		Tree:       engine.Tree{Stage: engine.StageProxy},
		Links:      map[string]engine.Link{"backendService": serviceLink, "sslCertificates": certificateLink},
	},
	protections: []string{"sslPolicy"},
	setters: []setter{
		{field: "sslCertificates", method: "setSslCertificates"},
		setCertificateMap, setSSLPolicy, setBackendService, setProxyHeader,
	},
})

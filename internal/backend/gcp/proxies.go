package gcp

import (
	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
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
var TargetHTTPProxy = define(v1alpha1.NewTargetHTTPProxy, &kind[httpProxy, observedHTTPProxy]{
	Traits: driver.Traits{
		Collection: "targetHttpProxies",
		Import:     terraform("google_compute_target_http_proxy"),
		Tree:       driver.Tree{Stage: driver.StageProxy},
		Immutable:  []string{"proxyBind"},
		Links:      map[string]driver.Link{"urlMap": linkTo(v1alpha1.URLMapGroupVersionKind)},
	},
	setters: []setter{setURLMap},
	patched: []string{"httpKeepAliveTimeoutSec"},
})

// TargetHTTPSProxy defines the kind.
var TargetHTTPSProxy = define(v1alpha1.NewTargetHTTPSProxy, &kind[httpsProxy, observedHTTPSProxy]{
	Traits: driver.Traits{
		Collection:  "targetHttpsProxies",
		Import:      terraform("google_compute_target_https_proxy"),
		Tree:        driver.Tree{Stage: driver.StageProxy},
		Immutable:   []string{"proxyBind"},
		Links:       map[string]driver.Link{"urlMap": linkTo(v1alpha1.URLMapGroupVersionKind), "sslCertificates": certificateLink},
		Protections: []string{"sslPolicy", "serverTlsPolicy"},
	},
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
var TargetTCPProxy = define(v1alpha1.NewTargetTCPProxy, &kind[tcpProxy, observedTCPProxy]{
	Traits: driver.Traits{
		Collection: "targetTcpProxies",
		Import:     terraform("google_compute_target_tcp_proxy"),
		Tree:       driver.Tree{Stage: driver.StageProxy},
		Immutable:  []string{"proxyBind"},
		Links:      map[string]driver.Link{"backendService": serviceLink},
	},
	setters: []setter{setBackendService, setProxyHeader},
})

// TargetSSLProxy defines the kind.
var TargetSSLProxy = define(v1alpha1.NewTargetSSLProxy, &kind[sslProxy, observedSSLProxy]{
	Traits: driver.Traits{
		Collection:  "targetSslProxies",
		Import:      terraform("google_compute_target_ssl_proxy"),
		Tree:        driver.Tree{Stage: driver.StageProxy},
		Links:       map[string]driver.Link{"backendService": serviceLink, "sslCertificates": certificateLink},
		Protections: []string{"sslPolicy"},
	},
	setters: []setter{
		{field: "sslCertificates", method: "setSslCertificates"},
		setCertificateMap, setSSLPolicy, setBackendService, setProxyHeader,
	},
})

package gcp

const (
	addresses       = "addresses"
	backendBuckets  = "backendBuckets"
	backendServices = "backendServices"
	certificates    = "sslCertificates"
	endpointGroups  = "networkEndpointGroups"
	forwardingRules = "forwardingRules"
	grpcProxies     = "targetGrpcProxies"
	healthChecks    = "healthChecks"
	httpProxies     = "targetHttpProxies"
	httpsProxies    = "targetHttpsProxies"
	operations      = "operations"
	sslProxies      = "targetSslProxies"
	tcpProxies      = "targetTcpProxies"
	urlMaps         = "urlMaps"
)

// A kind is what sets one collection apart. Which calls it has, and their
// schemas, come from the discovery document.
type kind struct {
	collection string
	// name follows "compute#" in an object, and noun names the kind in errors.
	name, noun string
	// links maps a field's name, at any depth, to the collections it may point at.
	links map[string][]string
	// normalize validates a draft and gives it the server's defaults and spellings.
	normalize func(*draft) error

	hasFingerprint, hasLabels, hasSelfLinkWithID bool
}

var (
	networks     = []string{"networks"}
	mapBackends  = []string{backendServices, backendBuckets}
	networkLinks = map[string][]string{"network": networks, "subnetwork": {"subnetworks"}}
	proxyLinks   = map[string][]string{
		"urlMap": {urlMaps}, "service": {backendServices}, "sslCertificates": {certificates}, "sslPolicy": {"sslPolicies"},
	}
)

// kinds is filled by init because normalizing looks objects up, which needs it.
var kinds = map[string]*kind{}

func init() {
	for _, k := range []*kind{
		{
			collection: forwardingRules, name: "forwardingRule", noun: "forwarding_rule", normalize: normalizeRule,
			hasFingerprint: true, hasLabels: true, hasSelfLinkWithID: true,
			links: map[string][]string{
				"target":  {httpProxies, httpsProxies, tcpProxies, sslProxies, grpcProxies},
				"network": networks, "subnetwork": {"subnetworks"}, "backendService": {backendServices},
			},
		},
		{collection: addresses, name: "address", noun: "address", normalize: normalizeAddress, hasLabels: true, links: networkLinks},
		{collection: httpProxies, name: "targetHttpProxy", noun: "target_http_proxy", normalize: normalizeHTTPProxy, hasFingerprint: true, links: proxyLinks},
		{collection: httpsProxies, name: "targetHttpsProxy", noun: "target_https_proxy", normalize: normalizeHTTPSProxy, hasFingerprint: true, links: proxyLinks},
		{collection: tcpProxies, name: "targetTcpProxy", noun: "target_tcp_proxy", normalize: normalizeTCPProxy, links: proxyLinks},
		{collection: sslProxies, name: "targetSslProxy", noun: "target_ssl_proxy", normalize: normalizeSSLProxy, links: proxyLinks},
		{
			collection: grpcProxies, name: "targetGrpcProxy", noun: "target_grpc_proxy", normalize: normalizeHTTPProxy,
			hasFingerprint: true, hasSelfLinkWithID: true, links: proxyLinks,
		},
		{
			collection: urlMaps, name: "urlMap", noun: "url_map", normalize: normalizeURLMap, hasFingerprint: true,
			links: map[string][]string{
				"defaultService": mapBackends, "service": mapBackends, "backendService": mapBackends, "errorService": {backendBuckets},
			},
		},
		{
			collection: backendServices, name: "backendService", noun: "backend_service", normalize: normalizeBackendService, hasFingerprint: true,
			links: map[string][]string{
				"healthChecks": {healthChecks, "httpHealthChecks", "httpsHealthChecks"}, "group": {endpointGroups, "instanceGroups"},
				"securityPolicy": {"securityPolicies"}, "edgeSecurityPolicy": {"securityPolicies"}, "network": networks,
			},
		},
		{collection: backendBuckets, name: "backendBucket", noun: "backend_bucket", normalize: normalizeBackendBucket},
		{collection: healthChecks, name: "healthCheck", noun: "health_check", normalize: normalizeHealthCheck},
		{collection: certificates, name: "sslCertificate", noun: "ssl_certificate", normalize: normalizeCertificate},
		{collection: endpointGroups, name: "networkEndpointGroup", noun: "network_endpoint_group", normalize: normalizeEndpointGroup, links: networkLinks},
	} {
		kinds[k.collection] = k
	}
}

// A setter is a call that copies one field of its request to the object.
type setter struct{ from, to string }

var setters = map[string]setter{
	"setBackendService":     {"service", "service"},
	"setCertificateMap":     {"certificateMap", "certificateMap"},
	"setEdgeSecurityPolicy": {"securityPolicy", "edgeSecurityPolicy"},
	"setProxyHeader":        {"proxyHeader", "proxyHeader"},
	"setQuicOverride":       {"quicOverride", "quicOverride"},
	"setSecurityPolicy":     {"securityPolicy", "securityPolicy"},
	"setSslCertificates":    {"sslCertificates", "sslCertificates"},
	"setSslPolicy":          {"sslPolicy", "sslPolicy"},
	"setTarget":             {"target", "target"},
	"setUrlMap":             {"urlMap", "urlMap"},
}

// operationType is as irregular as the recordings show it.
func operationType(c *call, doc Object) string {
	switch {
	case c.verb == "insert" && isGoogleAPIs(text(doc, "target")):
		return "createPSCServiceEndpoint"
	case c.verb == "delete" && isGoogleAPIs(text(doc, "target")):
		return "deletePscForwardingRule"
	case c.verb == "setTarget":
		return "SetTarget"
	case c.verb == "setUrlMap":
		return "SetUrlMap"
	case c.verb == "setProxyHeader" && c.collection == tcpProxies:
		return "TargetTcpProxySetProxyHeader"
	case c.verb == "setQuicOverride" || c.collection == grpcProxies:
		return c.method.ID
	default:
		return c.verb
	}
}

package gcp

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestDefaultsAndSpellings(t *testing.T) {
	h := newHarness(t)
	h.do(chain...)
	for collection, want := range map[string]string{
		addresses:       `{"addressType":"EXTERNAL","status":"IN_USE","users":["~/forwardingRules/web"],"description":""}`,
		healthChecks:    `{"checkIntervalSec":5,"httpHealthCheck":{"port":80,"proxyHeader":"NONE","requestPath":"/"}}`,
		backendServices: `{"connectionDraining":{"drainingTimeoutSec":0},"healthChecks":["~/healthChecks/web"],"usedBy":[{"reference":"~/urlMaps/web"}]}`,
		urlMaps:         `{"defaultService":"~/backendServices/web","description":null}`,
		certificates:    `{"managed":{"domains":["example.org"],"status":"PROVISIONING","domainStatus":{"example.org":"PROVISIONING"}}}`,
		httpProxies:     `{"urlMap":"~/urlMaps/web"}`,
		httpsProxies:    `{"tlsEarlyData":"DISABLED","quicOverride":null}`,
		tcpProxies:      `{"proxyHeader":"NONE","fingerprint":null}`,
		sslProxies:      `{"sslCertificates":["~/sslCertificates/web"]}`,
		endpointGroups:  `{"size":0}`,
		forwardingRules: `{"IPAddress":"203.0.113.7","portRange":"80-80","networkTier":"PREMIUM","labels":null}`,
	} {
		h.holds(h.do("GET "+collection+"/web"), want)
	}
}

func TestDeletionFollowsUse(t *testing.T) {
	h := newHarness(t)
	h.do(chain...)
	for _, collection := range []string{addresses, healthChecks, backendServices, urlMaps, certificates, httpProxies} {
		h.refuses("DELETE "+collection+"/web", "resourceInUseByAnotherResource")
	}
	for _, insert := range slices.Backward(chain) {
		h.do("DELETE " + strings.Fields(insert)[1] + "/web")
	}
	if left := h.Objects(testProject); len(left) != 0 || len(h.users) != 0 {
		t.Errorf("left behind: %v, held: %v", left, h.users)
	}
}

func TestRefusals(t *testing.T) {
	h := newHarness(t)
	h.do(chain...)
	const (
		rule    = `POST forwardingRules {"name":"x","target":"global/targetHttpProxies/web",`
		service = `POST backendServices {"name":"x",`
		group   = `"group":"` + linkPrefix + global + `networkEndpointGroups/web"`
		attach  = `POST networkEndpointGroups/web/attachNetworkEndpoints {"networkEndpoints":`
	)
	for request, want := range map[string]string{
		// What the discovery document rules out.
		`POST addresses {"name":"x","colour":"red"}`:      `Unknown name "colour"`,
		`POST addresses {"name":"x","ipVersion":"IPV5"}`:  "Must be one of",
		`POST addresses {"name":"x","prefixLength":"8"}`:  "Must be of type integer",
		`POST addresses {"name":"x","prefixLength":1.5}`:  "Must be of type int32",
		`POST addresses {"name":"X"}`:                     "Must be a match of regex",
		`POST addresses {"name":"x"}{}`:                   "parseError",
		`POST addresses?requestId=1 {"name":"x"}`:         "UUID",
		`POST addresses/web/setLabels?requestId=1 {}`:     "Cannot bind query parameter",
		`GET addresses/Web`:                               "Must be a match of regex",
		`GET addresses?maxResults=501`:                    "maxResults",
		`PATCH targetTcpProxies/web {}`:                   "urlNotFound",
		`POST targetHttpProxies/web/setUrlMap {}`:         "urlNotFound",
		`GET networks/default`:                            "notImplemented",
		service + `"iap":{"enabled":true,"secret":"no"}}`: `Unknown name "secret" at 'resource.iap'`,

		`POST addresses {"name":"web"}`:                                                      "alreadyExists",
		`POST addresses {"name":"x","address":"203.0.113.7"}`:                                "already reserved",
		`POST addresses/web/setLabels {"labels":{"a":"b"}}`:                                  "conditionNotMet",
		`PUT urlMaps/web {"defaultService":"global/backendServices/web"}`:                    "conditionNotMet",
		`POST urlMaps {"name":"x","defaultService":"global/backendServices/none"}`:           "backendServices/none' was not found",
		`POST urlMaps {"name":"x","defaultService":"global/healthChecks/web"}`:               "Unexpected resource collection",
		`POST urlMaps {"name":"x"}`:                                                          "Exactly one of",
		`POST forwardingRules/web/setTarget {"target":"global/targetTcpProxies/web"}`:        "same type",
		`PATCH forwardingRules/web {"portRange":"81"}`:                                       "cannot be patched",
		`PATCH forwardingRules/web {"loadBalancingScheme":"EXTERNAL_MANAGED"}`:               "TEST_ALL_TRAFFIC",
		`POST targetSslProxies/web/setSslCertificates {"sslCertificates":[]}`:                "At least one",
		`POST sslCertificates {"name":"x","certificate":"a","privateKey":"b"}`:               "could not be parsed",
		`POST healthChecks {"name":"x","type":"TCP","httpHealthCheck":{}}`:                   "must match the type",
		`POST healthChecks {"name":"x","type":"TCP","tcpHealthCheck":{},"timeoutSec":6}`:     "check interval",
		`POST forwardingRules {"name":"x","target":"vpc-sc","labels":{"a":"b"}}`:             "resource.labels",
		rule + `"IPAddress":"web","ipVersion":"IPV4"}`:                                       "Both IP Version and IP Address",
		rule + `"IPAddress":"203.0.113.7","portRange":"70-90"}`:                              "conflict",
		rule + `"IPAddress":"regions/us-east1/addresses/web"}`:                               "regional",
		service + `"consistentHash":{"minimumRingSize":"8"}}`:                                "RING_HASH",
		service + `"cdnPolicy":{"cacheMode":"USE_ORIGIN_HEADERS","maxTtl":1}}`:               "TTL",
		service + `"backends":[{` + group + `,"maxUtilization":0.8}]}`:                       "maximum utilization",
		service + `"backends":[{` + group + `}],"healthChecks":["global/healthChecks/web"]}`: "cannot have a health check",
		attach + `[{"fqdn":"a.example.org","port":0}]}`:                                      "between 1 and 65535",
		attach + `[{"fqdn":"a.example.org"},{"fqdn":"b.example.org"}]}`:                      "only one endpoint",
	} {
		h.refuses(request, want)
	}
	if got := len(h.Objects(testProject)); got != len(chain) {
		t.Errorf("%d objects after the refusals, want %d", got, len(chain))
	}
}

func TestPatchMergesAndPutReplaces(t *testing.T) {
	h := newHarness(t)
	h.do(`POST backendServices {"name":"web","description":"d","timeoutSec":9,"securityPolicy":"global/securityPolicies/a"}`)
	edit := func(method, fields string) string {
		return fmt.Sprintf(`%s backendServices/web {"fingerprint":%q,%s}`, method, h.do("GET backendServices/web")["fingerprint"], fields)
	}
	stale := edit("PATCH", `"timeoutSec":1`)
	h.holds(h.do(edit("PATCH", `"iap":{"enabled":true,"oauth2ClientSecret":""}`), "GET backendServices/web"), `{"timeoutSec":9,"securityPolicy":null,
		"iap":{"enabled":true,"oauth2ClientSecretSha256":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}}`)
	h.refuses(stale, "conditionNotMet")
	h.do(`POST backendServices/web/setSecurityPolicy {"securityPolicy":"global/securityPolicies/a"}`)
	h.holds(h.do(edit("PUT", `"port":81`), "GET backendServices/web"), `{"timeoutSec":30,"description":"","iap":null,"securityPolicy":"~/securityPolicies/a"}`)
}

func TestLabelsHaveAFingerprintOfTheirOwn(t *testing.T) {
	h := newHarness(t)
	h.do(chain...)
	before := h.do("GET forwardingRules/web")
	setLabels := fmt.Sprintf(`POST forwardingRules/web/setLabels {"labelFingerprint":%q,"labels":{"a":"b"}}`, before["labelFingerprint"])
	h.hold()
	h.holds(h.do(setLabels), `{"status":"DONE"}`)
	h.holds(h.do("GET forwardingRules/web"), fmt.Sprintf(`{"labels":{"a":"b"},"fingerprint":%q}`, before["fingerprint"]))
	h.refuses(setLabels, "conditionNotMet")
}

func TestEndpointTakesTheDefaultPort(t *testing.T) {
	h := newHarness(t)
	h.do(chain...)
	const group = "POST networkEndpointGroups/web/"
	h.do(group + `attachNetworkEndpoints {"networkEndpoints":[{"fqdn":"a.example.org"}]}`)
	h.holds(h.do(group+"listNetworkEndpoints"), `{"items":[{"networkEndpoint":{"fqdn":"a.example.org","port":443}}]}`)
	h.refuses(group+`detachNetworkEndpoints {"networkEndpoints":[{"fqdn":"a.example.org","port":1}]}`, "not in the network endpoint group")
	h.do(group + `detachNetworkEndpoints {"networkEndpoints":[{"fqdn":"a.example.org","port":443}]}`)
	h.holds(h.do(group+"listNetworkEndpoints"), `{"items":null}`)
}

func TestURLMapRunsItsTests(t *testing.T) {
	h := newHarness(t)
	h.do(`POST backendServices {"name":"site"}`, `POST backendServices {"name":"api"}`)
	insert := func(path string) string {
		return `POST urlMaps {"name":"web","defaultService":"global/backendServices/site","hostRules":[{"hosts":["*.example.org"],"pathMatcher":"m"}],
			"pathMatchers":[{"name":"m","defaultService":"global/backendServices/site","pathRules":[{"paths":["/api/*"],"service":"global/backendServices/api"}]}],
			"tests":[{"host":"www.example.org","path":"` + path + `","service":"global/backendServices/api"}]}`
	}
	h.refuses(insert("/about"), "Test failure")
	h.do(insert("/api/users"))
}

func TestStockObjectsAppearWhenNamed(t *testing.T) {
	h := newHarness(t)
	if names := h.names("GET targetHttpProxies"); names != nil {
		t.Errorf("a new project lists %v", names)
	}
	h.do(`POST forwardingRules {"name":"web","target":"global/targetHttpProxies/sandbox-proxy"}`)
	h.refuses("DELETE urlMaps/sandbox-url-map", "resourceInUseByAnotherResource")
	if objects := h.Objects(testProject); len(objects) != 1 {
		t.Errorf("want only the rule, got %v", objects)
	}
}

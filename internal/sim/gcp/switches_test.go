package gcp

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// after returns a probe for one field of the last answer.
func after(field string, requests ...string) func(harness) string {
	return func(h harness) string { return string(encode(h.do(requests...)[field])) }
}

// whileRunning returns a probe for a request's outcome during a write's operation.
func whileRunning(write, request string) func(harness) string {
	return func(h harness) string {
		h.hold()
		h.do(write)
		return h.outcome(request)
	}
}

func outcomeOf(request string) func(harness) string {
	return func(h harness) string { return h.outcome(request) }
}

func TestEachSwitchChangesAnAnswer(t *testing.T) {
	const (
		rule     = `POST forwardingRules {"name":"x","target":"global/targetHttpProxies/web",`
		service  = `POST backendServices {"name":"x",`
		check    = `PUT healthChecks/web {"type":"HTTP","httpHealthCheck":{}`
		group    = "POST networkEndpointGroups/web/"
		internal = `"network":"global/networks/default"`
	)
	cases := map[string]struct {
		probe   func(harness) string
		off, on string
	}{
		BlankIAPClientID:      {after("iap", service+`"iap":{"enabled":true}}`, "GET backendServices/x"), `{"enabled":true}`, `"oauth2ClientId":" "`},
		DottedDomains:         {after("managed", "GET sslCertificates/web"), `["example.org"]`, `["example.org."]`},
		DropInvalidEnums:      {outcomeOf(service + `"protocol":"GOPHER"}`), "invalid", "ok"},
		EmptyItems:            {after("items", "GET backendBuckets"), "null", "[]"},
		EndpointPortOmitted:   {after("items", group+`attachNetworkEndpoints {"networkEndpoints":[{"fqdn":"a.org"}]}`, group+"listNetworkEndpoints"), "443", `{"fqdn":"a.org"}`},
		ExpandIPv6:            {after("address", `POST addresses {"name":"x","address":"2001:db8::"}`, "GET addresses/x"), "db8::", "db8:0:0:0:0:0:0/96"},
		HideUntilInserted:     {whileRunning(`POST addresses {"name":"x"}`, "GET addresses/x"), "ok", "notFound"},
		LateAlreadyExists:     {outcomeOf(insertService), "alreadyExists", "ok"},
		NeighboursNotReady:    {whileRunning("DELETE forwardingRules/web", `POST /compute/v1/projects/demo-project/targetHttpProxies/web/setUrlMap {"urlMap":"global/urlMaps/web"}`), "ok", "resourceNotReady"},
		NoHealthCheckDefaults: {after("timeoutSec", "GET healthChecks/web"), "5", "null"},
		NoReferentChecks:      {outcomeOf(`POST targetHttpProxies {"name":"x","urlMap":"global/urlMaps/none"}`), "notFound", "ok"},
		NoRuleDefaults:        {after("IPProtocol", "GET forwardingRules/web"), "TCP", "null"},
		OmitDisabledLogConfig: {after("logConfig", check+`,"logConfig":{"enable":false}}`, "GET healthChecks/web"), "false", "null"},
		OmitIPVersion:         {after("ipVersion", rule+`"ipVersion":"IPV4"}`, "GET forwardingRules/x"), "IPV4", "null"},
		PartialGroupLinks:     {outcomeOf(service + `"backends":[{"group":"global/networkEndpointGroups/web"}]}`), "fully qualified", "ok"},
		PutKeepsOmitted:       {after("description", check+`,"description":"kept"}`, check+"}", "GET healthChecks/web"), "null", "kept"},
		ReleaseOnDelete:       {whileRunning("DELETE forwardingRules/web", "DELETE targetHttpProxies/web"), "resourceInUse", "ok"},
		ReorderSets:           {after("customRequestHeaders", service+`"customRequestHeaders":["a:1","b:1"]}`, "GET backendServices/x"), `["a`, `["b`},
		RequestIDForgets:      {after("status", strings.Replace(insertOnce, "web", "x", 1), "DELETE backendServices/x", strings.Replace(insertOnce, "web", "x", 1)), "DONE", "RUNNING"},
		ReservedIPOnly:        {outcomeOf(rule + `"IPAddress":"203.0.113.9"}`), "ok", "not allocated"},
		SmallPages:            {after("nextPageToken", "GET operations"), "null", `"`},
		StandardTierProject:   {outcomeOf(`POST addresses {"name":"x"}`), "ok", "PREMIUM"},
		ProxyPatchIgnores: {func(h harness) string {
			patch := fmt.Sprintf(`PATCH targetHttpProxies/web {"description":"new","fingerprint":%q}`, h.do("GET targetHttpProxies/web")["fingerprint"])
			return after("description", patch, "GET targetHttpProxies/web")(h)
		}, "new", "null"},
		PSCSetTarget: {func(h harness) string {
			h.do(`POST addresses {"name":"x","addressType":"INTERNAL","purpose":"PRIVATE_SERVICE_CONNECT",`+internal+`}`,
				`POST forwardingRules {"name":"x","target":"all-apis","IPAddress":"x",`+internal+`}`)
			return h.outcome(`POST forwardingRules/x/setTarget {"target":"vpc-sc"}`)
		}, "cannot be changed", "ok"},
		SetLabelsMerges: {func(h harness) string {
			for _, key := range []string{"a", "b"} {
				h.do(fmt.Sprintf(`POST addresses/web/setLabels {"labels":{%q:""},"labelFingerprint":%q}`, key, h.do("GET addresses/web")["labelFingerprint"]))
			}
			return after("labels", "GET addresses/web")(h)
		}, `{"b":""}`, `{"a":"","b":""}`},
		SortCertificates: {after("sslCertificates", `POST sslCertificates {"name":"a","type":"MANAGED","managed":{"domains":["a.org"]}}`,
			`POST targetSslProxies/web/setSslCertificates {"sslCertificates":["global/sslCertificates/web","global/sslCertificates/a"]}`,
			"GET targetSslProxies/web"), `/a"]`, `/web"]`},
		WaitReturnsEarly: {func(h harness) string {
			if h.Switch(WaitReturnsEarly) {
				h.hold()
			}
			return after("status", "POST operations/"+text(h.do("DELETE forwardingRules/web"), "name")+"/wait")(h)
		}, "DONE", "RUNNING"},
	}
	manual, err := os.ReadFile("../../../docs/simulators.md")
	if err != nil {
		t.Fatal(err)
	}
	for name := range switchDefaults() {
		t.Run(name, func(t *testing.T) {
			if !strings.Contains(string(manual), "`"+name+"`") {
				t.Error("docs/simulators.md does not describe it")
			}
			c, tested := cases[name]
			if !tested {
				t.Fatal("it has no case")
			}
			for want, switches := range map[string][]string{c.off: nil, c.on: {name}} {
				h := newHarness(t, switches...)
				h.do(chain...)
				if got := c.probe(h); !strings.Contains(got, want) {
					t.Errorf("with %v: got %s, want %s", switches, got, want)
				}
			}
		})
	}
}

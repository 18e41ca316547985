package gcp

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

const (
	inProject = "projects/" + sandbox.Project + "/global/"
	aRule     = `{target: global/targetHttpProxies/sandbox-proxy, portRange: "80"}`
	aProxy    = "{urlMap: sandbox-url-map, certificateMap: shop}"
)

func TestEachFieldTakesItsCall(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		kind, spec, patch string
		calls             []string
	}{
		{"GlobalForwardingRule", aRule, "target: global/targetHttpProxies/sandbox-proxy-2", []string{"setTarget"}},
		{"GlobalForwardingRule", aRule, "labels: {team: web}", []string{"setLabels"}},
		{"GlobalForwardingRule", aRule, "externalManagedBackendBucketMigrationState: PREPARE", []string{"PATCH"}},
		{"GlobalForwardingRule", aRule, `{portRange: 80-80, ipVersion: IPV4, target: "https://compute.googleapis.com/compute/beta/` + inProject + `targetHttpProxies/sandbox-proxy"}`, nil},
		{"GlobalAddress", "{}", "labels: {team: web}", []string{"setLabels"}},
		{"TargetHTTPSProxy", aProxy, "{quicOverride: ENABLE, sslPolicy: modern, tlsEarlyData: STRICT}", []string{"setSslPolicy", "setQuicOverride", "PATCH"}},
		{"TargetHTTPSProxy", aProxy, "{certificateMap: null, certificateManagerCertificates: [shop]}", []string{"setSslCertificates", "setCertificateMap"}},
		{"TargetTCPProxy", "backendService: sandbox-backend", "proxyHeader: PROXY_V1", []string{"setProxyHeader"}},
		{"BackendService", "{}", "{securityPolicy: a, edgeSecurityPolicy: b, timeoutSec: 9}", []string{"setSecurityPolicy", "setEdgeSecurityPolicy", "PUT"}},
		{"BackendService", "customRequestHeaders: ['A: 1', 'B: 2']", "{customRequestHeaders: ['B: 2', 'A: 1'], logConfig: {enable: false, sampleRate: 0.5}, iap: {enabled: false}}", nil},
		{"HealthCheck", "httpHealthCheck: {}", "httpHealthCheck: {port: 80, requestPath: /, portSpecification: USE_FIXED_PORT}", nil},
		{"ManagedSSLCertificate", "managed: {domains: [a.example.org, b.example.org]}", "managed: {domains: [B.example.org., a.example.org]}", nil},
	} {
		t.Run(test.kind+" "+test.patch, func(t *testing.T) {
			t.Parallel()
			c := newCloud(t)
			must(t, c.apply(test.kind, "subject", test.spec))
			must(t, testerOf(test.kind).converge(c, "subject", fixture.Merge(fixture.Parse(test.spec), fixture.Parse(test.patch))))
			if diff := cmp.Diff(append([]string{"POST"}, test.calls...), c.calls("subject")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestChangesThatDependOnTheirValuesAreFixed(t *testing.T) {
	t.Parallel()
	c := newCloud(t)
	must(t, c.apply("GlobalForwardingRule", "subject", aRule))
	for _, patch := range []string{"target: global/targetHttpsProxies/other", "loadBalancingScheme: INTERNAL_SELF_MANAGED", "ipVersion: IPV6", "ipAddress: 203.0.113.9"} {
		if err := testerOf("GlobalForwardingRule").converge(c, "subject", fixture.Merge(fixture.Parse(aRule), fixture.Parse(patch))); !errors.Is(err, errImmutable) {
			t.Errorf("%s gave %v, want it to be immutable", patch, err)
		}
	}
}

func TestBadInputIsNeverSent(t *testing.T) {
	t.Parallel()
	c := newCloud(t)
	chain, key := fixture.KeyPair()
	_, otherKey := fixture.NewKeyPair("other.example.org")
	secrets := map[string]string{"chain": chain, "key": key, "other": otherKey, "text": "hunter2"}
	secrets["expired"], secrets["expiredKey"] = fixture.KeyPairValidFrom(time.Now().AddDate(-2, 0, 0))
	secrets["early"], secrets["earlyKey"] = fixture.KeyPairValidFrom(time.Now().Add(time.Hour))
	for name, value := range secrets {
		c.secrets[traffic.SecretKeyReference{Name: "tls", Key: name}] = value
	}
	pair := func(chain, key string) string {
		return "{certificateSecretRef: {name: tls, key: " + chain + "}, privateKeySecretRef: {name: tls, key: " + key + "}}"
	}
	for _, test := range []struct{ kind, name, spec, message string }{
		{"GlobalAddress", "shop.v2", "{}", "crossplane.io/external-name"},
		{"GlobalAddress", "1234", "{}", "crossplane.io/external-name"},
		{"GlobalAddress", "../networks/default", "{}", "crossplane.io/external-name"},
		{"GlobalForwardingRule", "google-apis", "{target: all-apis, network: default}", "20 lower-case letters"},
		{"GlobalForwardingRule", "shop", "{target: all-apis, ipAddress: 203.0.113.256}", "ipAddress"},
		{"GlobalForwardingRule", "shop", "{target: all-apis, ipAddress: projects/other/global/addresses/a}", "in project " + sandbox.Project},
		{"TargetHTTPProxy", "shop", "urlMap: global/urlMaps/a/../b", "urlMap"},
		{"TargetHTTPProxy", "shop", "urlMap: projects/1234/global/urlMaps/a", "holds a number"},
		{"URLMap", "shop", "{}", "set defaultService"},
		{"URLMap", "shop", "{defaultService: a, pathMatcher: [{name: m, defaultService: 'a?b'}]}", "pathMatcher[0].defaultService"},
		{"HealthCheck", "shop", "{}", "httpHealthCheck"},
		{"BackendService", "shop", "backend: [{group: origin, balancingMode: RATE}]", "balancingMode"},
		{"SSLCertificate", "shop", pair("chain", "other"), "private key does not match"},
		{"SSLCertificate", "shop", pair("key", "chain"), "may have been switched"},
		{"SSLCertificate", "shop", pair("chain", "text"), "privateKeySecretRef"},
		{"SSLCertificate", "shop", pair("expired", "expiredKey"), "expired at"},
		{"SSLCertificate", "shop", pair("early", "earlyKey"), "not valid until"},
	} {
		if err := c.apply(test.kind, test.name, test.spec); err == nil || !strings.Contains(err.Error(), test.message) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s %s %s gave %v, want a message with %q", test.kind, test.name, test.spec, err, test.message)
		}
	}
	if writes := c.Counts().Writes; writes > 0 {
		t.Errorf("%d writes were sent", writes)
	}
}

func TestErrorsAreClassified(t *testing.T) {
	t.Parallel()
	writes := control.Match{WritesOnly: true}
	for name, test := range map[string]struct {
		fault control.Fault
		spec  string
		class fault.Class
	}{
		"no permission":       {control.Fault{Kind: sim.Forbidden}, aRule, fault.Denied},
		"API off":             {control.Fault{Kind: sim.APIDisabled}, aRule, fault.Denied},
		"organisation policy": {control.Fault{Kind: sim.OrganizationPolicy}, aRule, fault.Invalid},
		"a proxy's 404":       {control.Fault{Kind: control.HTML, Status: http.StatusNotFound}, aRule, fault.Unavailable},
		"a proxy's 200":       {control.Fault{Kind: control.HTML, Status: http.StatusOK}, aRule, fault.Unknown},
		"a proxy's 502":       {control.Fault{Kind: control.HTML, Match: writes}, aRule, fault.Unknown},
		"lost reply":          {control.Fault{Kind: control.LostReply, Match: writes}, aRule, fault.Unknown},
		"missing referent":    {control.Fault{Kind: control.StaleList}, "target: global/targetHttpProxies/absent", fault.Waiting},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCloud(t)
			_, err := c.AddFault(test.fault)
			must(t, err)
			if err := c.apply("GlobalForwardingRule", "shop", test.spec); err == nil || fault.Of(err) != test.class || c.Counts().Writes > 1 {
				t.Errorf("got %v of class %d after %d writes, want class %d after one at most", err, fault.Of(err), c.Counts().Writes, test.class)
			}
		})
	}
}

func TestAnAcceptedInsertCanStillFail(t *testing.T) {
	t.Parallel()
	c := newCloud(t)
	c.SetQuotas(sim.Quotas{Objects: map[string]int{addresses: 1}})
	must(t, c.apply("GlobalAddress", "first", "{}"))
	if err := c.apply("GlobalAddress", "second", "{}"); fault.Of(err) != fault.Invalid || !strings.Contains(err.Error(), "Quota") {
		t.Errorf("got %v, want the operation's quota error", err)
	}
}

func TestAMissingProjectIsNotAbsence(t *testing.T) {
	t.Parallel()
	c := newCloud(t)
	c.SetProjectMissing(sandbox.Project, true)
	client, key := GlobalAddress.Client(c.session), keyOf("shop")
	key.Deleting = true
	if _, err := client.Get(t.Context(), key); fault.Of(err) != fault.Denied {
		t.Errorf("Get gave %v, want a refusal", err)
	}
	if result, err := client.Delete(t.Context(), key, nil); err == nil || result.Gone {
		t.Errorf("Delete gave %+v, %v, want an error", result, err)
	}
	if done, err := client.Capabilities().Poll(t.Context(), key.Location, "operation-1"); done || err == nil {
		t.Errorf("Poll gave %t, %v, want an error", done, err)
	}
}

func TestASpentQuotaPausesTheProject(t *testing.T) {
	t.Parallel()
	c := newCloud(t)
	c.SetQuotas(sim.Quotas{ConcurrentOperations: 1})
	_, err := c.AddFault(control.Fault{Kind: sim.OperationHangs})
	must(t, err)
	client := GlobalAddress.Client(c.session)
	for name := range strings.FieldsSeq("first second") {
		_, err = client.Create(t.Context(), driver.Request[address]{Key: keyOf(name), Mark: testMark, Want: &address{AddressType: new("EXTERNAL")}})
	}
	if fault.Of(err) != fault.Throttled || fault.RetryAfter(err) == 0 {
		t.Errorf("got %v, want a pause", err)
	}
	if _, err := client.Get(t.Context(), driver.Key{Location: "other-project", Name: "first"}); err != nil {
		t.Errorf("another project gave %v", err)
	}
}

func TestListReadsEveryPageAndEndpoint(t *testing.T) {
	t.Parallel()
	c := newCloud(t)
	must(t, c.SetSwitch(sim.SmallPages, true))
	want := map[string]string{}
	for range 12 {
		name := fixture.NewName()
		want[name] = name + ".example.org"
		must(t, c.apply("GlobalNetworkEndpointGroup", name, "{networkEndpointType: INTERNET_FQDN_PORT, endpoint: {fqdn: "+want[name]+"}}"))
	}
	client, got := GlobalNetworkEndpointGroup.Client(c.session), map[string]string{}
	objects, _, err := client.List(t.Context(), sandbox.Project)
	must(t, err)
	for _, object := range objects {
		remote, err := client.Describe(object)
		must(t, err)
		got[client.Name(object)] = *remote.Observation.Endpoint.FQDN
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReferents(t *testing.T) {
	t.Parallel()
	c := newCloud(t)
	must(t, c.apply("GlobalAddress", "edge", "address: 203.0.113.7"))
	client := GlobalForwardingRule.Client(c.session)
	for ipAddress, want := range map[string]map[string]driver.Mark{
		"edge":        {"ipAddress " + inProject + "addresses/edge": testMark},
		"203.0.113.7": {"ipAddress " + inProject + "addresses/edge": testMark},
		"203.0.113.8": {},
	} {
		want["target "+inProject+"targetHttpProxies/sandbox-proxy"] = driver.Mark{}
		var spec rule
		must(t, document.Into(fixture.Parse(aRule), &spec))
		spec.IPAddress = new(ipAddress)
		must(t, client.Normalize(t.Context(), keyOf("shop"), &spec, nil, nil))
		referents, err := client.Capabilities().Referents(t.Context(), keyOf("shop"), &spec)
		must(t, err)
		got := map[string]driver.Mark{}
		for _, referent := range referents {
			got[referent.Path+" "+referent.Names[0]], _, err = referent.Read(t.Context())
			must(t, err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("ipAddress %s: %s", ipAddress, diff)
		}
	}
}

func TestEndpointHasOneSpelling(t *testing.T) {
	t.Parallel()
	for _, endpoint := range []string{"", "https://compute.googleapis.com", "https://compute.googleapis.com/compute/v1/", "https://Compute.googleapis.com:443"} {
		settings := driver.Settings{Secret: testToken}
		settings.Endpoint, settings.Credentials.Source = endpoint, traffic.SourceAccessToken
		session, err := open(t.Context(), settings)
		must(t, err)
		if got := session.Endpoint(); got != defaultEndpoint {
			t.Errorf("%q became %q", endpoint, got)
		}
	}
}

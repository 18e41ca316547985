package scenario

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestLoadBalancerAdmission(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	apply := func(fields string) error {
		_, err := namespace.TryApply(fmt.Sprintf(`{apiVersion: oneandone.traffic.m.crossplane.io/v1alpha1, kind: LoadBalancer,
  metadata: {name: %s, annotations: {crossplane.io/paused: "true"}}, spec: {forProvider: {%s}}}`, fixture.NewName(), fields))
		return err
	}
	rule := func(fields string) string { return "rules: [{" + fields + "}]" }
	const web, allPorts = "protocol: TCP, portBalancer: 80, portServer: 80", "protocol: UDP, portBalancer: 0, portServer: 0"

	for _, c := range []struct{ fields, names string }{
		{"method: ROUND_ROBIN", "rules"},
		{"rules: []", "rules"},
		{rule("protocol: HTTP, portBalancer: 80, portServer: 80"), "protocol"},
		{rule("protocol: TCP, portBalancer: 65536, portServer: 80"), "portBalancer"},
		{rule("protocol: TCP, portBalancer: 80"), "portServer"},
		{rule("protocol: TCP, portBalancer: 0, portServer: 80"), "must both be 0"},
		{rule(web + ", sourceIp: 192.0.2.256"), "sourceIp"},
		{rule(allPorts) + ", healthCheckTest: TCP", "healthCheckTest"},
		{rule(web) + ", method: RANDOM", "method"},
		{rule(web) + ", healthCheckInterval: 4", "healthCheckInterval"},
		{rule(web) + ", persistenceTime: 1201", "persistenceTime"},
		{rule(web) + ", datacenter: D/E", "datacenter"},
		{rule(web) + ", serverIps: [web-1]", "serverIps"},
		{rule(web) + ", name: " + strings.Repeat("n", 129), "name"},
	} {
		if err := apply(c.fields); !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), c.names) {
			t.Errorf("%s gave %v, want a refusal that names %s", c.fields, err, c.names)
		}
	}
	for _, fields := range []string{
		rule(allPorts),
		rule(web + `, sourceIp: "192.0.2.0/24, 2001:db8::1"`),
		rule(web) + ", datacenter: de, serverIps: [192.0.2.10, 6F033A13C3EFCE0FB60783280A118D63]",
	} {
		if err := apply(fields); err != nil {
			t.Errorf("%s: %v", fields, err)
		}
	}
}

func TestLoadBalancerWaitsForBadInputToBeMended(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "LoadBalancer")
	s.Create(s.Fixture.Minimal, "spec: {forProvider: {datacenter: FR, serverIps: [192.0.2.250]}}")
	s.AwaitUnsynced("datacenter", "FR", "DE, ES, GB, US")
	s.Edit("datacenter: de")
	s.AwaitUnsynced("serverIps", "192.0.2.250")
	if s.Object() != nil {
		t.Error("a balancer was created from bad input")
	}
	s.Edit("serverIps: [192.0.2.10]")
	s.AwaitReady()
	s.AwaitMatch(`status: {atProvider: {datacenter: DE, address: "~^203", serverIps: [{address: 192.0.2.10, serverName: de-1}]}}`)
	s.RemoveWithObject()
}

func TestLoadBalancerLeavesANamesakeAlone(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "LoadBalancer")
	foreign, _ := s.CreateForeign()
	s.Create(s.Fixture.Minimal)
	s.AwaitUnsynced("traffic.crossplane.io/adopt")
	s.Remove()
	isUntouched(t, foreign, s.Object())
}

func TestLoadBalancerKeepsMembersUntilTheyAreManaged(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "LoadBalancer")
	s.Establish(s.Fixture.Minimal)
	const members = "server_ips: [{ip: 198.51.100.10}]"
	s.Disturb(members)
	s.Edit("method: LEAST_CONNECTIONS")
	s.AwaitReady()
	s.Holds(members)
	s.Edit("serverIps: []")
	s.AwaitRemote("server_ips: []")
	s.RemoveWithObject()
}

func TestLoadBalancerSurvivesAFailedCreate(t *testing.T) {
	t.Parallel()
	for _, kind := range []control.FaultKind{control.LostReply, control.OperationFails} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			s, _ := newSubject(t, "LoadBalancer")
			id := harness.Fault(t, s.Remote.Control(), control.Fault{Kind: kind, Count: 1, Match: control.Match{Method: http.MethodPost, Contains: s.Ref.Name}})
			object := s.Establish(s.Fixture.Minimal)
			s.AwaitMatch(fmt.Sprintf("metadata: {annotations: {crossplane.io/external-name: %q}}", object.ID))
			if s.Remote.Control().Fired(id) != 1 {
				t.Error("the fault did not fire")
			}
			s.RemoveWithObject()
		})
	}
}

// https://github.com/ansible-collections/community.general/pull/10994
func TestLoadBalancerIsNotTakenForDeleted(t *testing.T) {
	t.Parallel()
	const id = "AB404C00000000000000000000000001"
	s, _ := newSubject(t, "LoadBalancer")
	s.Fixture.Foreign = strings.Replace(s.Fixture.Foreign, "{", "{id: "+id+", ", 1)
	foreign, pointAtIt := s.CreateForeign()
	s.Establish(s.Fixture.Minimal, pointAtIt, mayAdopt)

	for method, f := range map[string]control.Fault{
		"LEAST_CONNECTIONS": {Kind: control.HTML, Status: http.StatusNotFound},
		"ROUND_ROBIN":       {Kind: control.Hang, Duration: metav1.Duration{Duration: time.Millisecond}},
	} {
		f.Path = id
		broken := harness.Fault(t, s.Remote.Control(), f)
		s.Edit(fmt.Sprintf("{method: %s, description: %s}", method, f.Kind))
		s.AwaitUnsynced()
		isSame(t, foreign, s.Object())
		s.Remote.Control().RemoveFault(broken)
		s.AwaitReady()
		isSame(t, foreign, s.Holds("method: "+method))
	}
	s.RemoveWithObject()
}

// https://github.com/jclouds/jclouds-labs/pull/338, with a window of 2 s.
func TestLoadBalancersGetThroughARateLimitAndThenCostOnlyTheList(t *testing.T) {
	t.Parallel()
	const balancers = 30
	account := oneandone.New(oneandone.Options{Token: fixture.NewName(), OperationTime: harness.Options().OperationTime})
	account.SetRateLimit(25, 2*time.Second)
	// A busy machine may never send 25 requests in one window.
	harness.Fault(t, account.Control, control.Fault{Kind: control.Status, Status: http.StatusTooManyRequests, RetryAfter: 1, Skip: 25, Count: 1})
	server := httptest.NewServer(account)
	t.Cleanup(server.Close)
	first, namespace := newSubject(t, "LoadBalancer")
	applyCredential(namespace, "value", account.Token())
	access{source: "Secret", section: fmt.Sprintf("oneandone: {endpoint: %q, requestsPerMinute: 600000, ", server.URL)}.applyConfig(namespace)

	subjects := make([]*harness.Subject, balancers)
	for i := range subjects {
		subjects[i] = namespace.Subject(first.Fixture)
		subjects[i].Create(first.Fixture.Minimal, useOwnConfig)
	}
	for _, s := range subjects {
		s.AwaitReady()
	}
	if got := len(account.Balancers()); got != balancers {
		t.Errorf("%d resources made %d balancers", balancers, got)
	}
	if !slices.ContainsFunc(account.Requests(control.Match{}), func(r control.Request) bool { return r.Status == http.StatusTooManyRequests }) {
		t.Error("the limit was never reached, so the test proves nothing")
	}

	account.SetRateLimit(0, 0)
	harness.Eventually(t, func() error {
		requests := account.Requests(control.Match{})
		for _, r := range requests[len(requests)-3:] {
			if r.Path != "/v1/load_balancers" || !strings.HasSuffix(r.Query, "&page=1") || strings.Contains(r.Query, "fields=") {
				return fmt.Errorf("at rest the provider sent %+v", r)
			}
		}
		return nil
	})
	for _, s := range subjects {
		s.Delete()
	}
	for _, s := range subjects {
		s.AwaitGone()
	}
	if left := account.Balancers(); len(left) > 0 {
		t.Errorf("%d balancers outlived their resources", len(left))
	}
}

func TestLoadBalancerTenantUsesOnlySharedServers(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "LoadBalancer")
	applyCredential(namespace, "value", box.Env.OneAndOne.Token)
	namespace.ApplyOne(fmt.Sprintf(`
apiVersion: traffic.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata: {name: "${namespace}"}
spec:
  allowedNamespaces: ["${namespace}"]
  oneandone:
    endpoint: %q
    requestsPerMinute: 600000
    sharedObjects: ["198.51.100.*"]
    credentials: {source: Secret, secretRef: {namespace: "${namespace}", name: credentials, key: value}}`, box.Env.OneAndOne.URL))
	s.Establish(s.Fixture.Minimal, `spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "${namespace}"}, forProvider: {serverIps: [198.51.100.10]}}`)

	unshared := box.OneAndOne.AddServer("payroll", "US", "192.0.2.200").IPs[0]
	s.Edit(fmt.Sprintf("serverIps: [198.51.100.10, %q]", unshared.ID))
	s.AwaitUnsynced("serverIps", unshared.IP, "sharedObjects")
	s.Holds("server_ips: [{ip: 198.51.100.10}]")
	s.RemoveWithObject()
}

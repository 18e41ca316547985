package scenario

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// These tests are about creates that take several calls.

func awaitFault(t *testing.T, backend *control.Control, id int) {
	t.Helper()
	harness.Eventually(t, func() error {
		if backend.Fired(id) == 0 {
			return fmt.Errorf("fault %d has not fired", id)
		}
		return nil
	})
}

func TestAHalfBuiltObjectIsNotReadyAndNothingLinksToIt(t *testing.T) {
	t.Parallel()
	const ref, selector, literal = `Ref: {name: "${name}"}`, "Selector: {matchLabels: {half: built}}", `: "${name}"`
	const rule = "target: " + gcpStockProxy + `, portRange: "${port}", `
	server := box.OneAndOne.AddServer(fixture.NewName(), "US", "198.51.100.201").IPs[0]
	for name, test := range map[string]struct {
		kind  string
		state fixture.State
		fault control.Fault
		// dependent is a kind, and link its forProvider with %s for the end of the linking field.
		dependent, link string
	}{
		"securityPolicy": {
			"BackendService", gcpState("securityPolicy: armor", `securityPolicy: "~/armor$"`),
			control.Fault{Kind: gcp.Forbidden, Match: control.Match{Path: "${name}/setSecurityPolicy"}}, "URLMap", "defaultService%s",
		},
		"edgeSecurityPolicy": {
			"BackendService", gcpState("{protocol: HTTPS, edgeSecurityPolicy: edge}", `edgeSecurityPolicy: "~/edge$"`),
			control.Fault{Kind: control.Status, Match: control.Match{Path: "${name}/setEdgeSecurityPolicy"}},
			"URLMap", "{defaultService: sandbox-backend, pathMatcher: [{name: shop, defaultService%s}]}",
		},
		"endpoint": {
			"GlobalNetworkEndpointGroup", fixture.Of("GlobalNetworkEndpointGroup").Minimal,
			control.Fault{Kind: control.Status, Match: control.Match{Path: "${name}/attachNetworkEndpoints"}}, "BackendService", "backend: [{group%s}]",
		},
		"labels of an address": {
			"GlobalAddress", gcpState("labels: {team: web}", "labels: {team: web}"),
			control.Fault{Kind: control.Status, Match: control.Match{Path: "${name}/setLabels"}}, "GlobalForwardingRule", "{" + rule + "ipAddress%s}",
		},
		"labels of a rule": {
			kind: "GlobalForwardingRule", state: gcpState("{"+rule+"labels: {team: web}}", "labels: {team: web}"),
			fault: control.Fault{Kind: control.Status, Match: control.Match{Path: "${name}/setLabels"}},
		},
		"serverIps": {
			kind:  "LoadBalancer",
			state: gcpState(fixture.Of("LoadBalancer").Minimal.ForProvider+"\nserverIps: ["+server.IP+"]", "server_ips: [{ip: "+server.IP+"}]"),
			fault: control.Fault{Kind: control.Status, Match: control.Match{Path: "/server_ips", Contains: server.ID}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, namespace := gcpSubject(t, test.kind)
			dependents := map[string]*harness.Subject{}
			link := func(by string) {
				if test.dependent != "" {
					dependents[by] = namespace.Subject(fixture.Of(test.dependent))
					dependents[by].Create(gcpState(fmt.Sprintf(test.link, s.Expand(by)), ""))
				}
			}
			test.fault.Path = s.Expand(test.fault.Path)
			refusal := harness.Fault(t, s.Remote.Control(), test.fault)
			link(ref)
			link(selector)
			s.Create(test.state, "metadata: {labels: {half: built}}")
			awaitFault(t, s.Remote.Control(), refusal)
			s.AwaitUnsynced()
			// A name says nothing until the provider knows of the resource that has it.
			link(literal)

			for by, dependent := range dependents {
				dependent.Reconcile()
				if writes := dependent.Writes(box.GCP.Control); len(writes) > 0 {
					t.Errorf("the dependent that links by %q was written: %s %s", by, writes[0].Method, writes[0].Path)
				}
			}
			if ready := harness.Condition(s.Get(), "Ready"); ready.Status != metav1.ConditionFalse || ready.Reason != "Creating" {
				t.Errorf("Ready is %s (%s), want False (Creating)", ready.Status, ready.Reason)
			}

			s.Remote.Control().RemoveFault(refusal)
			s.Reconcile()
			s.AwaitCondition("Ready", metav1.ConditionTrue)
			s.Holds(test.state.Remote)
			for _, dependent := range dependents {
				dependent.AwaitReady()
			}
		})
	}
}

func TestALiveServiceDoesNotMoveToAnEmptyGroup(t *testing.T) {
	t.Parallel()
	for name, link := range map[string]string{"reference": `groupRef: {name: "${name}"}`, "name": `group: "${name}"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			blue, namespace := gcpSubject(t, "GlobalNetworkEndpointGroup")
			green, service := namespace.Subject(blue.Fixture), namespace.Subject(fixture.Of("BackendService"))
			backend, serves := "backend: [{"+link+"}]", `backends: [{group: "~/${name}$"}]`
			blue.Establish(blue.Fixture.Minimal)
			service.Establish(gcpState(blue.Expand(backend), blue.Expand(serves)))

			refusal := harness.Fault(t, box.GCP.Control, control.Fault{Kind: control.Status, Match: control.Match{Path: green.Ref.Name + "/attachNetworkEndpoints"}})
			green.Create(green.Fixture.Minimal)
			green.AwaitUnsynced("503")
			service.Edit(green.Expand(backend))
			service.Reconcile()
			gcpWrote(t, service.Ref.Name, "POST")

			box.GCP.RemoveFault(refusal)
			green.Reconcile()
			service.AwaitRemote(green.Expand(serves))
			green.Holds(green.Fixture.Minimal.Remote)
		})
	}
}

// rewriting has a backend store another value than the one that it is sent.
func rewriting(backend http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // The backend refuses one that is cut short.
		r.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte("asked"), []byte("given"))))
		backend.ServeHTTP(w, r)
	})
}

func TestAFieldThatTheBackendRewritesCanBeLeftToIt(t *testing.T) {
	t.Parallel()
	for kind, test := range map[string]struct{ field, forProvider, remote string }{
		"HealthCheck":       {"tcpHealthCheck.request", "tcpHealthCheck: {request: asked}", "tcpHealthCheck: {request: given}"},
		"GlobalDNSProvider": {"rootDomain", "rootDomain: asked.example.com", "rootDomain: given.example.com"},
		"LoadBalancer":      {"healthCheckPath", "healthCheckPath: /asked", "health_check_path: /given"},
	} {
		ignore := fmt.Sprintf("spec: {ignoreFields: [%q]}", test.field)
		for name, way := range map[string]struct{ atFirst, later string }{
			"ignored at first":        {atFirst: ignore},
			"ignored later":           {later: ignore},
			"without Update at first": {atFirst: withoutUpdate},
			"without Update later":    {later: withoutUpdate},
		} {
			t.Run(kind+"/"+name, func(t *testing.T) {
				t.Parallel()
				s, _ := privateSubject(t, kind, rewriting)
				s.Create(s.Fixture.Minimal, useOwnConfig, "spec: {forProvider: {"+test.forProvider+"}}", way.atFirst)
				if way.later != "" {
					s.AwaitUnsynced(test.field, "ignoreFields")
					s.Patch(way.later)
				}
				if way.atFirst+way.later == ignore {
					s.AwaitReady()
				} else {
					s.Await(hasSeenItsGeneration)
					s.Await(reportsDrift(test.field))
					s.AwaitCondition("Ready", metav1.ConditionTrue)
					s.AwaitCondition("Synced", metav1.ConditionTrue)
				}
				s.Settled()
				s.Holds(test.remote)
				s.RemoveWithObject()
			})
		}
	}
}

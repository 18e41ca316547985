package scenario

import (
	"net/http"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// Each test here is a fault that users of other tools have reported. A misspelt
// enum is in TestGCPAdmission.

func TestGCPAddressLinkMatchesItsIP(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "GlobalForwardingRule")
	edge := gcpApply(namespace, "GlobalAddress", "edge", "{}")
	edge.AwaitReady()
	ip := edge.Field("status.atProvider.address")
	s.Establish(gcpState(`{target: `+gcpStockProxy+`, portRange: "443", ipAddress: "`+gcpPrefix+`addresses/${namespace}-edge"}`, "{portRange: 443-443, IPAddress: "+ip+"}"))
	for _, spelling := range []string{"${namespace}-edge", ip, "global/addresses/${namespace}-edge"} {
		s.Edit("ipAddress: " + spelling)
		s.AwaitReady()
	}
	s.Settled()
	gcpWrote(t, s.Ref.Name, "POST")
}

func TestGCPZeroAndFalseAreSent(t *testing.T) {
	t.Parallel()
	s, _ := gcpSubject(t, "BackendService")
	s.Establish(gcpState("{connectionDrainingTimeoutSec: 45, logConfig: {enable: true}, enableCdn: true, cdnPolicy: {serveWhileStale: 60}}", "{}"))
	s.Edit("{connectionDrainingTimeoutSec: 0, logConfig: {enable: false}, cdnPolicy: {serveWhileStale: 0}}")
	s.AwaitReady()
	s.Settled()
	gcpWrote(t, s.Ref.Name, "POST", "PUT")
	sent := fixture.Parse(s.Writes(box.GCP.Control)[1].Body)
	harness.Must(t, fixture.Match(sent, "{connectionDraining: {drainingTimeoutSec: 0}, logConfig: {enable: false}, cdnPolicy: {serveWhileStale: 0}}"))
}

func TestGCPDisabledLoggingEqualsNone(t *testing.T) {
	switchOn(t, box.GCP.Control, gcp.OmitDisabledLogConfig)
	s, _ := gcpSubject(t, "HealthCheck")
	s.Establish(gcpState("{tcpHealthCheck: {port: 5432}, logConfig: {enable: false}}", "logConfig: null"))
	s.Disturb("logConfig: {enable: true}")
	s.AwaitRemote("logConfig: null")
	s.Settled()
	gcpWrote(t, s.Ref.Name, "POST", "PUT")
}

func TestGCPWriteThatDoesNotStickNamesItsField(t *testing.T) {
	switchOn(t, box.GCP.Control, gcp.ProxyPatchIgnores)
	s, _ := gcpSubject(t, "TargetHTTPProxy")
	s.Establish(gcpState("urlMap: sandbox-url-map", "{}"))
	s.Edit("httpKeepAliveTimeoutSec: 90")
	s.AwaitUnsynced("Contested", "httpKeepAliveTimeoutSec")
	s.RemoveWithObject()
}

func TestGCPNewAddressIsNoticedAndNotApplied(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "GlobalForwardingRule")
	gcpApply(namespace, "GlobalAddress", "green", "{}")
	gcpApply(namespace, "GlobalAddress", "blue", "{}").AwaitReady()
	original := s.Establish(s.Fixture.Minimal, `spec: {forProvider: {ipAddress: "global/addresses/${namespace}-blue"}}`)
	s.Edit("ipAddress: global/addresses/${namespace}-green")
	s.AwaitUnsynced("ipAddress", "replacePolicy")
	s.Settled()
	isUntouched(t, original, s.Object())
}

const gcpEastAndWest = `[
  {group: "https://www.googleapis.com/compute/v1/projects/${project}/zones/us-east1-b/networkEndpointGroups/east", balancingMode: RATE, maxRate: 10, capacityScaler: 0},
  {group: "https://www.googleapis.com/compute/v1/projects/${project}/zones/us-west1-a/networkEndpointGroups/west", balancingMode: RATE, maxRate: 10}]`

const gcpEastIsDrained = `backends: [{group: "~east$", capacityScaler: 0}, {group: "~west$", capacityScaler: 1}]`

func TestGCPCapacityOfZeroStaysZero(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "BackendService")
	gcpApply(namespace, "HealthCheck", "probe", "tcpHealthCheck: {}")
	s.Establish(gcpState(`{healthChecksRefs: [{name: "${namespace}-probe"}], backend: `+gcpEastAndWest+"}", gcpEastIsDrained))
	s.Edit("timeoutSec: 7")
	s.AwaitRemote("{timeoutSec: 7, " + gcpEastIsDrained + "}")

	// Here the zero comes from the API.
	s.Patch(strings.Replace("spec: {ignoreFields: ['backend[*].capacityScaler'], forProvider: {timeoutSec: 8, backend: "+gcpEastAndWest+"}}", ", capacityScaler: 0", "", 1))
	s.AwaitRemote("{timeoutSec: 8, " + gcpEastIsDrained + "}")
}

func TestGCPOthersBackendsStayUntilTheListIsEmptied(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "BackendService")
	gcpApply(namespace, "HealthCheck", "probe", "tcpHealthCheck: {}")
	s.Establish(gcpState(`healthChecksRefs: [{name: "${namespace}-probe"}]`, "backends: null"))
	s.Disturb("backends: " + gcpEastAndWest)
	s.Edit("timeoutSec: 7")
	s.AwaitRemote("{timeoutSec: 7, " + gcpEastIsDrained + "}")
	s.Edit("backend: []")
	s.AwaitRemote("backends: null")
	s.Settled()
	gcpWrote(t, s.Ref.Name, "POST", "PUT", "PUT")
}

func TestGCPMapSwitchesFromAServiceToARedirect(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "URLMap")
	gcpApply(namespace, "BackendService", "shop", "{}")
	s.Establish(gcpState(`defaultServiceRef: {name: "${namespace}-shop"}`, `defaultService: "~-shop$"`))
	s.Edit("{defaultServiceRef: null, defaultUrlRedirect: {httpsRedirect: true}}")
	s.AwaitReady()
	s.Settled()
	s.Holds("{defaultService: null, defaultUrlRedirect: {httpsRedirect: true}}")
	gcpWrote(t, s.Ref.Name, "POST", "PUT")
}

func TestGCPPrivateServiceConnectRuleIsLabelledAfterARestart(t *testing.T) {
	s, namespace := gcpSubject(t, "GlobalForwardingRule")
	gcpApply(namespace, "GlobalAddress", "ip", `{addressType: INTERNAL, purpose: PRIVATE_SERVICE_CONNECT, address: 10.3.0.5, network: "${namespace}"}`)
	kill := gcpKillAt(t, control.Match{Path: s.Ref.Name + "/setLabels"}, false)
	s.Establish(gcpState(
		`{target: vpc-sc, network: "${namespace}", ipAddressRef: {name: "${namespace}-ip"}, labels: {team: net}, noAutomateDnsZone: true}`,
		"{target: vpc-sc, IPAddress: 10.3.0.5, loadBalancingScheme: null, labels: {team: net}}"))
	gcpAwaitFault(t, kill)
	s.Settled()
	gcpWrote(t, s.Ref.Name, "POST", "setLabels", "setLabels")
	harness.Must(t, fixture.Match(fixture.Parse(s.Writes(box.GCP.Control)[0].Body), "{labels: null, loadBalancingScheme: null, noAutomateDnsZone: true}"))
}

func TestGCPRuleReachesEveryKindOfProxyAndNeverGuesses(t *testing.T) {
	t.Parallel()
	ambiguous, namespace := gcpSubject(t, "GlobalForwardingRule")
	proxies := []struct{ kind, forProvider, collection string }{
		{"TargetHTTPProxy", "urlMap: sandbox-url-map", "targetHttpProxies"},
		{"TargetHTTPSProxy", "{urlMap: sandbox-url-map, certificateMap: shop}", "targetHttpsProxies"},
		{"TargetTCPProxy", "backendService: sandbox-backend", "targetTcpProxies"},
		{"TargetSSLProxy", "{backendService: sandbox-backend, certificateMap: shop}", "targetSslProxies"},
	}
	for _, proxy := range proxies {
		gcpApply(namespace, proxy.kind, "front", proxy.forProvider)
	}
	for _, proxy := range proxies {
		namespace.Subject(ambiguous.Fixture).Establish(gcpState(
			`{portRange: "443", targetRef: {name: "${namespace}-front", kind: `+proxy.kind+"}}", `target: "~/`+proxy.collection+`/${namespace}-front$"`))
	}
	ambiguous.Create(gcpState(`{portRange: "443", targetRef: {name: "${namespace}-front"}}`, ""))
	ambiguous.AwaitUnsynced("targetRef", "TargetHTTPSProxy", "TargetSSLProxy", "kind")
	gcpWrote(t, ambiguous.Ref.Name)
}

func TestGCPNewDomainNeverDeletesAnAttachedCertificate(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "ManagedSSLCertificate")
	original := s.Establish(gcpState("managed: {domains: [a.example.org]}", "{}"))
	gcpApply(namespace, "TargetHTTPSProxy", "front", s.Expand(`{urlMap: sandbox-url-map, sslCertificatesRefs: [{name: "${name}"}]}`)).AwaitReady()
	s.Edit("managed: {domains: [a.example.org, b.example.org]}")
	s.AwaitUnsynced("managed.domains", "attach a second certificate", "ACTIVE")
	s.Patch(mayReplace)
	s.AwaitUnsynced("TargetHTTPSProxy", "-front")
	s.Settled()
	isUntouched(t, original, s.Object())
	gcpWrote(t, s.Ref.Name, "POST")
}

func TestGCPServiceOutlivesThePathRuleThatUsesIt(t *testing.T) {
	t.Parallel()
	for name, link := range map[string]string{"reference": `serviceRef: {name: "${name}"}`, "link": `service: "${name}"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			old, namespace := gcpSubject(t, "BackendService")
			old.Establish(old.Fixture.Minimal)
			const matcher = "pathMatcher: [{name: shop, defaultService: sandbox-backend"
			urlMap := gcpApply(namespace, "URLMap", "map", old.Expand("{defaultService: sandbox-backend, "+matcher+", pathRule: [{paths: [/old], "+link+"}]}]}"))
			urlMap.AwaitReady()
			old.Delete()
			old.AwaitUnsynced("Waiting", urlMap.Key.Name)
			urlMap.Edit(matcher + "}]")
			old.AwaitGone()
			if left := old.Object(); left != nil {
				t.Errorf("the service was left behind: %v", left.Fields)
			}
		})
	}
}

func TestGCPEndpointWithoutAPortIsDetachedAsListed(t *testing.T) {
	t.Parallel()
	s, _ := gcpSubject(t, "GlobalNetworkEndpointGroup")
	const listed = "{fqdn: origin.example.org, port: 443, ipAddress: null}"
	s.Establish(gcpState("{networkEndpointType: INTERNET_FQDN_PORT, defaultPort: 443, endpoint: {fqdn: origin.example.org}}", "endpoint: "+listed))
	s.Edit("endpoint: {port: 8443}")
	s.AwaitRemote("endpoint: {fqdn: origin.example.org, port: 8443}")
	s.Settled()
	gcpWrote(t, s.Ref.Name, "POST", "attachNetworkEndpoints", "detachNetworkEndpoints", "attachNetworkEndpoints")
	harness.Must(t, fixture.Match(fixture.Parse(s.Writes(box.GCP.Control)[2].Body), "networkEndpoints: ["+listed+"]"))
}

func TestGCPLostInsertReplyLeaksNothing(t *testing.T) {
	t.Parallel()
	s, _ := gcpSubject(t, "GlobalForwardingRule")
	harness.Fault(t, box.GCP.Control, control.Fault{Kind: control.LostReply, Count: 1, Match: control.Match{Method: http.MethodPost, Contains: s.Ref.Name}})
	s.Establish(s.Fixture.Minimal)
	gcpWrote(t, s.Ref.Name, "POST")
	s.RemoveWithObject()
}

func TestGCPOperationThatFailsLateIsShownAndTriedAgain(t *testing.T) {
	t.Parallel()
	s, _ := gcpSubject(t, "GlobalForwardingRule")
	failing := harness.Fault(t, box.GCP.Control, control.Fault{Kind: control.OperationFails, Match: control.Match{Contains: s.Ref.Name}})
	s.Create(s.Fixture.Minimal)
	s.AwaitUnsynced("Compute Engine answered")
	box.GCP.RemoveFault(failing)
	s.AwaitReady()
	s.RemoveWithObject()
}

func TestGCPDeleteDuringTheInsertLeaksNothing(t *testing.T) {
	// The object cannot be read until its operation ends.
	switchOn(t, box.GCP.Control, gcp.HideUntilInserted)
	s, _ := gcpSubject(t, "GlobalForwardingRule")
	harness.Fault(t, box.GCP.Control, control.Fault{Kind: gcp.OperationHangs, Count: 1, Match: control.Match{Contains: s.Ref.Name}})
	s.Create(s.Fixture.Minimal)
	s.AwaitMatch("status: {operation: {verb: create}}")
	s.Delete()
	s.Settled()
	box.GCP.FinishOperations()
	s.AwaitGone()
	gcpWrote(t, s.Ref.Name, "POST", "DELETE")
	if left := gcpPaths(s.Ref.Name); len(left) > 0 {
		t.Errorf("%v leaked", left)
	}
}

func TestGCPMissingProjectKeepsTheFinalizer(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	project := namespace.Name
	applyCredential(namespace, "value", box.Env.GCP.Token)
	accessTo(t, "HealthCheck").applyConfig(namespace)
	s := namespace.Subject(fixture.Of("HealthCheck"))
	s.Create(s.Fixture.Minimal, useOwnConfig, "spec: {forProvider: {project: "+project+"}}")
	s.AwaitReady()

	box.GCP.SetProjectMissing(project, true)
	s.Delete()
	s.AwaitUnsynced("'projects/" + project + "' was not found")
	box.GCP.SetProjectMissing(project, false)
	s.AwaitGone()
	if left := box.GCP.Objects(project); len(left) > 0 {
		t.Errorf("%v leaked", left)
	}
}

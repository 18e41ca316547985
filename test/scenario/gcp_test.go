package scenario

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	gcpPrefix     = "projects/" + sandbox.Project + "/global/"
	gcpStockProxy = "global/targetHttpProxies/sandbox-proxy"
)

// gcpSubject is newSubject without the kind's prerequisites.
func gcpSubject(t *testing.T, kind string) (*harness.Subject, harness.Namespace) {
	t.Helper()
	namespace := harness.NewNamespace(t, box)
	return namespace.Subject(fixture.Of(kind)), namespace
}

// gcpApply applies a resource named ${namespace}-suffix, with the label role=suffix.
func gcpApply(namespace harness.Namespace, kind, suffix, forProvider string) *harness.Resource {
	return namespace.ApplyOne(fixture.GCPManifest(kind, suffix, forProvider))
}

func gcpState(forProvider, remote string) fixture.State {
	return fixture.State{ForProvider: forProvider, Remote: remote}
}

// gcpWrote asserts which writes the provider has sent about an object, each as its call or method.
func gcpWrote(t *testing.T, name string, want ...string) {
	t.Helper()
	var got []string
	for _, write := range fixture.ProviderWrites(box.GCP.Control, name) {
		_, call, _ := strings.Cut(write.Path, "/"+name+"/")
		if call != "" {
			got = append(got, call)
		} else if strings.HasSuffix(write.Path, "/"+name) || strings.Contains(write.Body, fmt.Sprintf(`"name":%q`, name)) {
			got = append(got, write.Method)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the provider sent %v for %s, want %v", got, name, want)
	}
}

// gcpRefusedNothing asserts that no write which mentions the stem was doomed.
func gcpRefusedNothing(t *testing.T, stem string) {
	t.Helper()
	for _, write := range fixture.ProviderWrites(box.GCP.Control, stem) {
		if write.Status != http.StatusOK {
			t.Errorf("%s %s was answered with %d", write.Method, write.Path, write.Status)
		}
	}
}

// gcpPaths lists the objects whose path has the text.
func gcpPaths(text string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(box.GCP.Objects(sandbox.Project))), func(path string) bool { return !strings.Contains(path, text) })
}

func gcpAwaitFault(t *testing.T, id int) {
	t.Helper()
	awaitFault(t, box.GCP.Control, id)
}

// gcpKillAt kills the provider once, just before a request takes effect or just after.
func gcpKillAt(t *testing.T, match control.Match, takesEffect bool) int {
	t.Helper()
	fault := control.Fault{Match: match, Count: 1, Kind: control.Status, Before: box.Providers[0].Kill}
	if takesEffect {
		fault = control.Fault{Match: match, Count: 1, Kind: control.LostReply, After: box.Providers[0].Kill}
	}
	return harness.Fault(t, box.GCP.Control, fault)
}

func TestGCPAdmission(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	const rule, group = "target: " + gcpStockProxy + ", ", "networkEndpointType: INTERNET_IP_PORT, "
	for _, test := range []struct{ kind, forProvider, message string }{
		{"GlobalForwardingRule", `portRange: "80"`, "target is required"},
		{"GlobalForwardingRule", "target: shop", "forProvider.target"},
		{"GlobalForwardingRule", rule + `portRange: "65536"`, "forProvider.portRange"},
		{"GlobalForwardingRule", rule + "portRange: 90-80", "forProvider.portRange"},
		{"GlobalForwardingRule", rule + "ipProtocol: tcp", "forProvider.ipProtocol"},
		{"GlobalForwardingRule", rule + "ipVersion: IPV4, ipAddressRef: {name: a}", "ipVersion or ipAddress"},
		{"GlobalAddress", "address: 203.0.113.256", "forProvider.address"},
		{"GlobalAddress", `project: "1234"`, "forProvider.project"},
		{"GlobalAddress", "labels: {Team: web}", "forProvider.labels"},
		{"GlobalAddress", "labels: {team: Web}", "forProvider.labels.team"},
		{"GlobalAddress", "labels: {traffic-owner-name: other}", "reserved"},
		{"TargetHTTPProxy", "", "urlMap is required"},
		{"TargetHTTPSProxy", "urlMap: a, sslCertificates: [a], certificateManagerCertificates: [b]", "not both"},
		{"TargetTCPProxy", "backendService: a, proxyHeader: PROXY_V2", "forProvider.proxyHeader"},
		{"URLMap", "defaultService: a, defaultUrlRedirect: {httpsRedirect: true}", "only one of defaultService"},
		{"URLMap", "pathMatcher: [{name: a, pathRule: [{paths: [till]}]}]", "pathRule[0].paths[0]"},
		{"BackendService", "backend: [{group: a, capacityScaler: 0.05}]", "backend[0].capacityScaler"},
		{"BackendService", "backend: [{balancingMode: RATE}]", "set group"},
		{"BackendService", "cdnPolicy: {cacheMode: USE_ORIGIN_HEADERS, maxTtl: 5}", "takes no"},
		{"BackendService", "consistentHash: {httpHeaderName: a}", "RING_HASH"},
		{"HealthCheck", "httpHealthCheck: {portSpecification: USE_SERVED_PORT}", "httpHealthCheck.portSpecification"},
		{"HealthCheck", "httpHealthCheck: {portSpecification: USE_SERVING_PORT, port: 80}", "neither port nor portName"},
		{"HealthCheck", "httpHealthCheck: {}, tcpHealthCheck: {}", "only one protocol"},
		{"HealthCheck", "tcpHealthCheck: {}, timeoutSec: 6", "checkIntervalSec"},
		{"HealthCheck", "grpcHealthCheck: {}", "no usual port"},
		{"SSLCertificate", "certificateSecretRef: {name: a, key: b}", "privateKeySecretRef is required"},
		{"ManagedSSLCertificate", "managed: {domains: ['*.example.org']}", "managed.domains[0]"},
		{"GlobalNetworkEndpointGroup", group + "endpoint: {ipAddress: 10.0.0.1}", "public IP"},
		{"GlobalNetworkEndpointGroup", group + "endpoint: {fqdn: a.example.org}", "takes endpoint.ipAddress"},
		{"GlobalNetworkEndpointGroup", group + "endpoint: {ipAddress: 203.0.113.7, port: 0}", "endpoint.port"},
	} {
		if _, err := namespace.TryApply(fixture.GCPManifest(test.kind, "bad", "{"+test.forProvider+"}")); err == nil || !strings.Contains(err.Error(), test.message) {
			t.Errorf("%s {%s} gave %v, want a refusal with %q", test.kind, test.forProvider, err, test.message)
		}
	}

	check := gcpApply(namespace, "HealthCheck", "good", "tcpHealthCheck: {}")
	if err := check.TryPatch("spec: {forProvider: {project: other}}"); err == nil || !strings.Contains(err.Error(), "project cannot be changed") {
		t.Errorf("a new project gave %v", err)
	}
}

func TestGCPTenantPointsOnlyAtItsOwnOrSharedObjects(t *testing.T) {
	t.Parallel()
	theirs := gcpApply(harness.NewNamespace(t, box), "GlobalAddress", "ip", "{}")
	s, namespace := gcpSubject(t, "GlobalForwardingRule")
	gcpApply(namespace, "GlobalAddress", "ip", "{}").AwaitReady()
	theirs.AwaitReady()
	applyCredential(namespace, "value", box.Env.GCP.Token)
	applyClusterConfig(namespace, accessTo(t, "HealthCheck").sectionWith("source: AccessToken, "+clusterSecret)).
		Patch("spec: {gcp: {sharedObjects: [" + gcpPrefix + "targetHttpProxies/sandbox-proxy]}}")
	const confined = `spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "${namespace}"}}`

	for _, test := range []struct{ field, value, message string }{
		{"ipAddress", theirs.Key.Name, "sharedObjects"},
		{"ipAddress", theirs.Field("status.atProvider.address"), "sharedObjects"},
		{"target", gcpStockProxy + "-2", "sharedObjects"},
		{"network", "default", "sharedObjects"},
		{"project", "other-project", "allowedProjects"},
	} {
		intruder := namespace.Subject(s.Fixture)
		intruder.Create(s.Fixture.Minimal, confined, fmt.Sprintf("spec: {forProvider: {%s: %q}}", test.field, test.value))
		intruder.AwaitUnsynced(test.field, test.message)
		intruder.Remove()
		gcpWrote(t, intruder.Ref.Name)
	}
	s.Establish(s.Fixture.Minimal, confined, `spec: {forProvider: {ipAddress: "${namespace}-ip"}}`)
}

func TestGCPKeepsOthersLabelsAndMarksAnAdoptedObjectByLabel(t *testing.T) {
	t.Parallel()
	s, _ := gcpSubject(t, "GlobalAddress")
	s.CreateForeign()
	s.Disturb("labels: {goog-terraform-provisioned: 'true'}")
	s.Establish(s.Fixture.Minimal, mayAdopt)
	s.Edit("labels: {team: shop}")
	s.AwaitRemote(`labels: {team: shop, goog-terraform-provisioned: "true", traffic-owner-name: "${name}"}`)
	s.AwaitMatch("status: {atProvider: {labels: {team: shop, traffic-owner-token: null}}}")
}

func TestGCPIAPSecretIsSentOnceWhenItChangesAndNeverShown(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "BackendService")
	first, second := fixture.NewName(), fixture.NewName()
	applyCredential(namespace, "value", first+"\n")
	digest := s.Establish(gcpState("iap: {enabled: true, oauth2ClientId: shop, oauth2ClientSecretSecretRef: {name: credentials, key: value}}", "{}")).Fields["iap"]

	harness.Fault(t, box.GCP.Control, control.Fault{Kind: control.Echo, Status: http.StatusInternalServerError, Count: 1, Match: control.Match{Method: http.MethodPut, Path: s.Ref.Name}})
	applyCredential(namespace, "value", second)
	s.AwaitObject(func(object *fixture.Object) error {
		if fmt.Sprint(object.Fields["iap"]) == fmt.Sprint(digest) {
			return fmt.Errorf("iap is still %v", digest)
		}
		return nil
	})
	s.AwaitReady()
	s.Settled()
	gcpWrote(t, s.Ref.Name, "POST", "PUT", "PUT")
	s.Hides(first, second)
}

func TestGCPManagedCertificateIsReadyBeforeItIsIssued(t *testing.T) {
	t.Parallel()
	s, _ := gcpSubject(t, "ManagedSSLCertificate")
	s.Establish(s.Fixture.Minimal)
	s.AwaitCondition("Ready", "True", "not issued yet")
	harness.Must(t, box.GCP.Amend(gcpPrefix+"sslCertificates/"+s.Ref.Name, fixture.Parse("managed: {status: RENEWAL_FAILED}")))
	s.AwaitCondition("Ready", "True", "RENEWAL_FAILED", "create a new one")
	s.AwaitMatch("status: {atProvider: {status: RENEWAL_FAILED}}")
}

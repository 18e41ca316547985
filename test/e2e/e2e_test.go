//go:build e2e && linux

package e2e

import (
	"bufio"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// TestPackages follows one installation through its life. Each step needs the
// ones before it.
func TestPackages(t *testing.T) {
	p := start(t, sandbox.Options{
		OperationTime: 50 * time.Millisecond, Proxy: true, AuditLog: true,
		ProviderArgs: []string{"--debug", "--list-interval=" + harness.ListInterval.String()},
	})
	for _, step := range []struct {
		name string
		run  func(*testing.T, *platform)
	}{
		{"equal sources give equal digests", testReproducible},
		{"the provider runs once a backend is activated", testInstall},
		{"more backends start without a restart", testLateActivation},
		{"the configuration installs", func(t *testing.T, p *platform) { p.installConfiguration(t, firstVersion) }},
		{"the CLI validates the examples", testValidate},
		{"the CLI renders the compositions", testRender},
		{"the XRDs refuse bad input", testRefusals},
		{"a composite", testComposite},
		{"a claim", testClaim},
		{"a namespace is deleted with all in it", testNamespaceDeletion},
		{"the provider manages its own cluster", testOwnCluster},
		{"the dashboard and alerts use metrics that exist", testMonitoring},
		{"an upgrade writes to no backend", testUpgrade},
		{"no request was forbidden", testPermissions},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.run(t, p) }) {
			return
		}
	}
}

func testReproducible(t *testing.T, p *platform) {
	first, second := p.publish(t, firstVersion), p.publish(t, firstVersion)
	if len(first) != 2 || !slices.Equal(first, second) {
		t.Fatalf("make publish pushed %q, and then %q", first, second)
	}
}

const destinationRule = `
apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: DestinationRule
metadata: {name: reviews}
spec:
  forProvider: {host: reviews}
`

func testInstall(t *testing.T, p *platform) {
	p.installProvider(t, firstVersion)
	p.clusterObject(t, "apiextensions.crossplane.io/v1alpha1", "ManagedResourceDefinition", "globaladdresses.gcp.traffic.m.crossplane.io").
		AwaitMatch("spec: {state: Inactive, connectionDetails: [{name: address}]}")
	p.deployment(t, firstVersion, 0)

	p.activate(t, "istio")
	p.runProvider(t, firstVersion)
	if status := read(t, fmt.Sprintf("/proc/%d/status", p.pod.pid)); os.Getenv(unprivilegedVariable) == "" && !strings.Contains(status, "Uid:\t2000\t2000") {
		t.Errorf("the provider is not user 2000:\n%s", status)
	}
	if version := run(t, p.pod.command(t, "--version")); !strings.Contains(version, firstVersion) {
		t.Errorf("--version says %q", version)
	}
	if !x509.NewCertPool().AppendCertsFromPEM([]byte(read(t, filepath.Join(p.pod.root, "etc/ssl/certs/ca-certificates.crt")))) {
		t.Error("the image has no roots")
	}

	p.configure(t)
	namespace := harness.NewNamespace(t, p.Sandbox)
	rule := namespace.ApplyOne(destinationRule)
	rule.AwaitReady()
	rule.Delete()
	rule.AwaitGone()
}

func testLateActivation(t *testing.T, p *platform) {
	for _, request := range providerRequests(t, p.Control) {
		for _, backend := range backends[1:] {
			if strings.HasPrefix(request.RequestURI, "/apis/"+backend+".traffic.m.crossplane.io/v1alpha1/") {
				t.Errorf("the provider asked for %s before its activation", request.RequestURI)
			}
		}
	}
	if metrics := scrape(t); !strings.Contains(metrics, "Kind=DestinationRule") || strings.Contains(metrics, "Kind=GlobalAddress") {
		t.Errorf("the started kinds are not the active ones:\n%s", metrics)
	}

	// The pod is never started again, so this process must pick the kinds up.
	p.activate(t, backends[1:]...)
	harness.Eventually(t, func() error {
		metrics := scrape(t)
		for _, f := range fixture.All() {
			if !strings.Contains(metrics, fmt.Sprintf("exists{gvk=%q}", f.GroupVersionKind())) {
				return fmt.Errorf("%s has not started", f.Kind)
			}
		}
		return nil
	})
	address := harness.NewNamespace(t, p.Sandbox).ApplyOne(`
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalAddress
metadata: {name: late}
spec: {forProvider: {}}`)
	address.AwaitReady()
	address.Delete()
	address.AwaitGone()
}

func testOwnCluster(t *testing.T, p *platform) {
	crds, err := sandbox.TargetCRDs(t.Context())
	harness.Must(t, err)
	harness.Must(t, p.Control.InstallCRDs(t.Context(), crds...))
	applyFiles(t, p.Control, "cluster/rbac/roles.yaml", "cluster/rbac/own-cluster.yaml")
	namespace := harness.NewNamespace(t, p.Sandbox)
	rule := namespace.ApplyOne(`
apiVersion: traffic.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata: {name: local}
spec:
  allowedNamespaces: ["${namespace}"]
  kubernetes: {credentials: {source: InjectedIdentity}}
---` + destinationRule + `  providerConfigRef: {kind: ClusterProviderConfig, name: local}`)
	rule.AwaitReady()
	local := namespace.Resource("networking.istio.io/v1", "DestinationRule", "reviews")
	rule.Edit("host: ratings")
	local.AwaitMatch("spec: {host: ratings}")
	rule.Delete()
	local.AwaitGone()
	rule.AwaitGone()
}

func testUpgrade(t *testing.T, p *platform) {
	p.publish(t, secondVersion)
	namespace := harness.NewNamespace(t, p.Sandbox)
	composite, claim := namespace.ApplyOne(example(t, "gcp-canary")), namespace.ApplyOne(example(t, "claim"))
	awaitHealthy(composite)
	awaitHealthy(claim)
	composed := p.composed(t, namespace.Name)
	before := p.writes()

	p.upgraded = time.Now()
	p.installProvider(t, secondVersion)
	p.in(t, system).Resource("apps/v1", "Deployment", p.pod.deployment).AwaitGone()
	p.pod.stop()
	if holder := p.in(t, system).Resource("coordination.k8s.io/v1", "Lease", "crossplane-leader-election-provider-traffic").Field("spec.holderIdentity"); holder != "" {
		t.Errorf("%s did not release its lease", holder)
	}
	p.runProvider(t, secondVersion)
	if version := run(t, p.pod.command(t, "--version")); !strings.Contains(version, secondVersion) {
		t.Errorf("--version says %q", version)
	}
	configuration := p.applyConfiguration(t, secondVersion)
	p.clusterObject(t, packagesAPI, "ConfigurationRevision", currentRevision(configuration, secondVersion)).AwaitCondition("RevisionHealthy", metav1.ConditionTrue)
	configuration.AwaitCondition("Healthy", metav1.ConditionTrue)

	// An answered request proves that the new process has looked at the resource.
	for _, resource := range composed {
		resource.Patch("metadata: {annotations: {crossplane.io/reconcile-requested-at: upgraded}}")
	}
	for _, resource := range composed {
		resource.AwaitMatch("status: {lastHandledReconcileAt: upgraded}")
		resource.AwaitReady()
	}
	time.Sleep(3 * harness.ListInterval)
	if after := p.writes(); !slices.Equal(before, after) {
		t.Errorf("writes to GCP, Rancher, 1&1 and the cluster went from %v to %v", before, after)
	}

	composite.Patch("spec: {mesh: {canary: {weight: 25}}}")
	p.remote(t, namespace, "networking.istio.io/v1", "VirtualService").AwaitMatch("spec: {http: [{route: [{weight: 75}, {weight: 25}]}]}")
	composite.Delete()
	claim.Delete()
	p.awaitNothingLeft(t, namespace.Name)
}

func (p *platform) writes() (counts []int) {
	for _, backend := range []*control.Control{p.GCP.Control, p.Rancher.Control, p.OneAndOne.Control, p.Target.Proxy} {
		counts = append(counts, backend.Counts().Writes)
	}
	return counts
}

// testPermissions finds a missing permission even if the provider got by without it.
func testPermissions(t *testing.T, p *platform) {
	for _, cluster := range []*sandbox.Cluster{p.Control, p.Target} {
		requests := providerRequests(t, cluster)
		if len(requests) == 0 {
			t.Errorf("%s has no request of the provider's ServiceAccount", cluster.AuditLog)
		}
		for _, request := range requests {
			// Crossplane takes the old pod's permissions away while it is stopping.
			handover := request.StageTimestamp.After(p.upgraded) && request.StageTimestamp.Before(p.pod.started)
			if !handover && request.ResponseStatus.Code == http.StatusForbidden && request.Annotations["authorization.k8s.io/decision"] == "forbid" {
				t.Errorf("%s %s was forbidden", request.Verb, request.RequestURI)
			}
		}
	}
}

type auditEvent struct {
	Verb, RequestURI string
	StageTimestamp   time.Time
	User             struct{ Username string }
	ResponseStatus   struct{ Code int }
	Annotations      map[string]string
}

func providerRequests(t *testing.T, c *sandbox.Cluster) (events []auditEvent) {
	text := read(t, c.AuditLog)
	// The server may be in the middle of the last line.
	lines := bufio.NewScanner(strings.NewReader(text[:strings.LastIndex(text, "\n")]))
	for lines.Scan() {
		var event auditEvent
		harness.Must(t, json.Unmarshal(lines.Bytes(), &event))
		if strings.HasSuffix(event.User.Username, ":provider-traffic") {
			events = append(events, event)
		}
	}
	harness.Must(t, lines.Err())
	return events
}

func scrape(t testing.TB) string { return harness.Fetch(t, "http://"+metricsAddress+"/metrics") }

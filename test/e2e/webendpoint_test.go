//go:build e2e && linux

package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	healthy  = "ResourcesHealthy"
	istioAPI = "networking.istio.io/v1"
	routeAPI = "route.openshift.io/v1"
)

func example(t testing.TB, name string) string { return read(t, "examples/webendpoint/"+name+".yaml") }

func awaitHealthy(endpoint *harness.Resource) {
	endpoint.AwaitCondition(healthy, metav1.ConditionTrue)
	endpoint.AwaitCondition("Ready", metav1.ConditionTrue)
}

func testRefusals(t *testing.T, p *platform) {
	for _, kind := range []string{"WebEndpoint", "WebEndpointClaim"} {
		// A paused endpoint composes nothing.
		endpoint := harness.NewNamespace(t, p.Sandbox).ApplyOne(`
apiVersion: ` + platformAPI + `
kind: ` + kind + `
metadata: {name: fixed, annotations: {crossplane.io/paused: "true"}}
spec:
  host: fixed.example.com
  service: {name: web, port: 80}
  balancer: {oneandone: {datacenter: DE, serverIps: [192.0.2.10]}}
  mesh: {gateway: {service: gateway, namespace: istio-system}, version: v1}`)
		for patch, want := range map[string]string{
			"host: other.example.com":                         "the certificate is issued for it",
			"providerConfigRef: {name: other}":                "says where the objects are",
			"balancer: {oneandone: {datacenter: US}}":         "a balancer cannot move",
			"balancer: null":                                  "gives up the address",
			"balancer: {oneandone: null, gcp: {}}":            "gives up the address",
			"balancer: {gcp: {}}":                             "exactly one of gcp and oneandone",
			"mesh: {gateway: {namespace: other}}":             "the Route lives there",
			"mesh: null":                                      "the Route lives there",
			"mesh: {canary: {version: v1, weight: 5}}":        "must differ from mesh.version",
			"mesh: {canary: {version: v2, weight: 101}}":      "spec.mesh.canary.weight",
			"balancer: {oneandone: {serverIps: [node-1]}}":    "must be an IP address",
			"dns: {providerId: r53, projectIds: ['c-a:p-a']}": "a name other than host",
		} {
			if err := endpoint.TryPatch("spec: {" + patch + "}"); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s with %s: got %v, want %q", kind, patch, err, want)
			}
		}
	}
}

func testComposite(t *testing.T, p *platform) {
	namespace := harness.NewNamespace(t, p.Sandbox)
	endpoint := namespace.ApplyOne(example(t, "gcp-canary"))
	awaitHealthy(endpoint)
	address := awaitDetails(t, endpoint, namespace.Resource("v1", "Secret", "shop-webendpoint"), "shop.example.com")

	split := p.remote(t, namespace, istioAPI, "VirtualService")
	name := split.Key.Name
	for path, pattern := range map[string]string{
		"forwardingRules/" + name:               fmt.Sprintf("{IPAddress: %s, portRange: 443-443, target: ~targetHttpsProxies/%s$}", address, name),
		"forwardingRules/" + name + "-redirect": fmt.Sprintf("{IPAddress: %s, portRange: 80-80, target: ~targetHttpProxies/%s-redirect$}", address, name),
		"sslCertificates/" + name:               "managed: {domains: [shop.example.com]}",
		"networkEndpointGroups/" + name:         "size: 1",
	} {
		if err := fixture.Match(p.gcpObject(path), pattern); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	p.in(t, "istio-system").OnTarget().Resource(routeAPI, "Route", name).AwaitMatch("spec: {host: shop.example.com, to: {name: istio-ingressgateway}}")
	split.AwaitMatch("spec: {gateways: [" + name + "], http: [{route: [{weight: 90}, {weight: 10}]}]}")

	// While a new version's subset cannot be stored, it must get no requests.
	subsets := p.remote(t, namespace, istioAPI, "DestinationRule")
	refusal := harness.Fault(t, p.Target.Proxy, control.Fault{
		Match: control.Match{Path: "destinationrules", WritesOnly: true}, Kind: control.Status, Status: http.StatusUnprocessableEntity, Message: "the mesh is frozen",
	})
	endpoint.Patch(`spec: {mesh: {version: "3.0", canary: null}}`)
	endpoint.AwaitCondition(healthy, metav1.ConditionFalse, "Failed", "DestinationRule "+name, "the mesh is frozen")
	split.AwaitMatch("spec: {http: [{route: [{weight: 90}, {weight: 10}]}]}")
	p.Target.Proxy.RemoveFault(refusal)
	split.AwaitMatch("spec: {http: [{route: [{weight: 100, destination: {subset: ~^3-0-}}]}]}")
	subsets.AwaitMatch(`spec: {subsets: [{labels: {version: "3.0"}}]}`)
	awaitHealthy(endpoint)

	endpoint.Delete()
	p.awaitNothingLeft(t, namespace.Name)
}

func testClaim(t *testing.T, p *platform) {
	namespace := harness.NewNamespace(t, p.Sandbox)
	claim := namespace.ApplyOne(example(t, "claim"))
	awaitHealthy(claim)
	address := awaitDetails(t, claim, namespace.Resource("v1", "Secret", "blog-endpoint"), "blog.example.com")
	if balancers := p.OneAndOne.Balancers(); len(balancers) != 1 || *balancers[0].IP != address {
		t.Errorf("the address is %s, but 1&1 has %+v", address, balancers)
	}

	claim.Patch("spec: {service: {port: 9090}, dns: {ttl: 60}}")
	p.remote(t, namespace, routeAPI, "Route").AwaitMatch("spec: {port: {targetPort: 9090}}")
	harness.Eventually(t, func() error {
		if entries := p.Rancher.Entries(); len(entries) != 1 || entries[0].Spec.TTL != 60 {
			return fmt.Errorf("the entries are %+v", entries)
		}
		return nil
	})

	p.Rancher.SetMissing("c-edge1:p-gone", true)
	claim.Patch("spec: {dns: {projectIds: ['c-edge1:p-gone']}}")
	claim.AwaitCondition(healthy, metav1.ConditionFalse, "Failed", "GlobalDNS", "p-gone")
	claim.Patch("spec: {dns: null}")
	awaitHealthy(claim)

	// A router refuses a host that an older Route of another namespace has. Ages are whole seconds.
	time.Sleep(time.Second)
	rival := harness.NewNamespace(t, p.Sandbox).ApplyOne(`
apiVersion: ` + platformAPI + `
kind: WebEndpointClaim
metadata: {name: blog}
spec: {host: blog.example.com, service: {name: blog, port: 80}}`)
	rival.AwaitCondition(healthy, metav1.ConditionFalse, "Route", "HostAlreadyClaimed")
	rival.Delete()
	rival.AwaitGone()

	claim.Delete()
	p.awaitNothingLeft(t, namespace.Name)
}

func testNamespaceDeletion(t *testing.T, p *platform) {
	namespace := harness.NewNamespace(t, p.Sandbox)
	for _, endpoint := range namespace.Apply(example(t, "gcp-canary") + "---\n" + example(t, "claim")) {
		awaitHealthy(endpoint)
	}
	whole := p.clusterObject(t, "v1", "Namespace", namespace.Name)
	whole.Delete()
	whole.AwaitGone()
	p.awaitNothingLeft(t, namespace.Name)
}

// awaitDetails returns the address, once status and Secret agree on it.
func awaitDetails(t *testing.T, endpoint, secret *harness.Resource, host string) string {
	endpoint.AwaitMatch("status: {url: 'https://" + host + "', address: ~.}")
	address := endpoint.Field("status.address")
	_, err := netip.ParseAddr(address)
	harness.Must(t, err)
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	secret.AwaitMatch(fmt.Sprintf("data: {address: %q, host: %q, url: %q}", encode(address), encode(host), encode("https://"+host)))
	return address
}

func (p *platform) gcpObject(path string) gcp.Object {
	return p.GCP.Object("projects/" + sandbox.Project + "/global/" + path)
}

func list(t testing.TB, c *sandbox.Cluster, namespace string, kind schema.GroupVersionKind) []unstructured.Unstructured {
	t.Helper()
	var objects unstructured.UnstructuredList
	objects.SetGroupVersionKind(kind)
	harness.Must(t, c.List(t.Context(), &objects, client.InNamespace(namespace)))
	return objects.Items
}

// remote returns the namespace's one object of a kind on the target cluster.
func (p *platform) remote(t *testing.T, namespace harness.Namespace, apiVersion, kind string) *harness.Resource {
	t.Helper()
	objects := list(t, p.Target, namespace.Name, schema.FromAPIVersionAndKind(apiVersion, kind))
	if len(objects) != 1 {
		t.Fatalf("there are %d objects of kind %s", len(objects), kind)
	}
	return namespace.OnTarget().Resource(apiVersion, kind, objects[0].GetName())
}

func kindsOf(crds []*unstructured.Unstructured, version string) (kinds []schema.GroupVersionKind) {
	for _, crd := range crds {
		group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
		kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
		kinds = append(kinds, schema.GroupVersionKind{Group: group, Version: version, Kind: kind})
	}
	return kinds
}

// composed returns the managed resources of a namespace.
func (p *platform) composed(t testing.TB, namespace string) (resources []*harness.Resource) {
	crds, err := sandbox.ProviderCRDs()
	harness.Must(t, err)
	for _, kind := range kindsOf(crds, "v1alpha1") {
		if strings.HasSuffix(kind.Group, ".traffic.m.crossplane.io") {
			for _, object := range list(t, p.Control, namespace, kind) {
				resources = append(resources, p.in(t, namespace).Resource(object.GetAPIVersion(), object.GetKind(), object.GetName()))
			}
		}
	}
	return resources
}

// awaitNothingLeft waits until the namespace and every backend are empty.
func (p *platform) awaitNothingLeft(t testing.TB, namespace string) {
	t.Helper()
	crds, err := sandbox.TargetCRDs(t.Context())
	harness.Must(t, err)
	for _, resource := range p.composed(t, namespace) {
		resource.AwaitGone()
	}
	harness.Eventually(t, func() error {
		var left []string
		add := func(c *sandbox.Cluster, namespace string, kinds ...schema.GroupVersionKind) {
			for _, kind := range kinds {
				for _, object := range list(t, c, namespace, kind) {
					left = append(left, kind.Kind+" "+object.GetName())
				}
			}
		}
		add(p.Control, namespace, corev1.SchemeGroupVersion.WithKind("Secret"),
			schema.FromAPIVersionAndKind(platformAPI, "WebEndpoint"), schema.FromAPIVersionAndKind(platformAPI, "WebEndpointClaim"))
		add(p.Control, "", schema.FromAPIVersionAndKind(platformAPI, "XWebEndpoint"))
		add(p.Target, "", kindsOf(crds, "v1")...)
		for path := range p.GCP.Objects(sandbox.Project) {
			left = append(left, path)
		}
		for _, balancer := range p.OneAndOne.Balancers() {
			left = append(left, "balancer "+balancer.Name)
		}
		for _, entry := range p.Rancher.Entries() {
			left = append(left, "entry "+entry.Name)
		}
		if slices.Sort(left); len(left) > 0 {
			return fmt.Errorf("left behind: %q", left)
		}
		return nil
	})
}

package plugin

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

func gateway(name string) string {
	return fmt.Sprintf(`{"apiVersion": "networking.istio.io/v1", "kind": "Gateway", "metadata": {"name": %q}, "spec": {"selector": {"istio": "edge"}}}`, name)
}

func TestImportManifests(t *testing.T) {
	r := succeed(t, "", "import", "manifests", "-f", "testdata/manifests.yaml", "-n", "books", "--adopt")
	expect(t, "manifests.want.yaml", r.Out)
	expect(t, "manifests.want.txt", r.Err)
}

func TestImportLeavesOutWhatHasNoEffect(t *testing.T) {
	const upjet = "{apiVersion: compute.gcp.m.upbound.io/v1beta1, kind: %s, metadata: {name: shop}, spec: {forProvider: {%s}}}"
	for _, test := range []struct{ kind, from, want string }{
		{"BackendService", `securityPolicy: "", edgeSecurityPolicy: edge, iap: {enabled: false}, backend: []`, `{"edgeSecurityPolicy":"edge"}`},
		{"BackendService", `iap: {oauth2ClientId: " "}, logConfig: {sampleRate: 0.5}`, `{"iap":{"enabled":true}}`},
		{"BackendService", "cdnPolicy: {cacheMode: FORCE_CACHE_ALL, defaultTtl: 0, maxTtl: 5}", `{"cdnPolicy":{"cacheMode":"FORCE_CACHE_ALL","defaultTtl":0}}`},
		{"BackendService", "backend: [{group: projects/p/global/networkEndpointGroups/a, capacityScaler: 1}]", `{"backend":[{"group":"projects/p/global/networkEndpointGroups/a"}]}`},
		{"TargetHTTPSProxy", `urlMap: a, sslPolicy: "", serverTlsPolicy: ""`, `{"urlMap":"a"}`},
		{"HealthCheck", "logConfig: {enable: false}, tcpHealthCheck: {portSpecification: USE_SERVING_PORT, port: 80}", `{"tcpHealthCheck":{"portSpecification":"USE_SERVING_PORT"}}`},
		{"GlobalForwardingRule", "ipAddress: 203.0.113.7, ipVersion: IPV4", `{"ipAddress":"203.0.113.7"}`},
	} {
		resources := succeed(t, "---\n"+fmt.Sprintf(upjet, test.kind, test.from), "import", "manifests", "-f", "-").resources(t)
		if got := document.Render(document.Lookup(resources[0].Object, "spec.forProvider")); got != test.want {
			t.Errorf("%s {%s} gave %s, want %s", test.kind, test.from, got, test.want)
		}
	}
}

func TestFoldersAndLists(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.yaml"), gateway("a"))
	write(t, filepath.Join(dir, "b.JSON"), `{"apiVersion": "v1", "kind": "List", "items": [`+gateway("b")+","+gateway("c")+"]}")
	write(t, filepath.Join(dir, "empty.yml"), "")
	write(t, filepath.Join(dir, "notes.txt"), "not: [yaml")
	write(t, filepath.Join(dir, "sub", "d.yaml"), gateway("d"))
	for flags, want := range map[string][]string{"": {"a", "b", "c"}, "-R": {"a", "b", "c", "d"}, "-f -": {"a", "b", "c", "e"}} {
		var got []string
		for _, resource := range succeed(t, gateway("e"), append([]string{"import", "manifests", "-f", dir}, strings.Fields(flags)...)...).resources(t) {
			got = append(got, resource.GetName())
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with %q (-want +got):\n%s", flags, diff)
		}
	}
}

func TestBadManifests(t *testing.T) {
	good := read(t, "testdata/manifests.yaml")
	for _, c := range []struct{ old, replacement, want string }{
		{"outlierDetection", "outlierDetecton", "input:7: DestinationRule reviews: spec.trafficPolicy.outlierDetecton: unknown field"},
		{"Errors: 0", "Errors: many", "input:7: DestinationRule reviews: spec.trafficPolicy.outlierDetection.consecutive5xxErrors: must be of type integer"},
		{"books, labels:", "books, lables:", "input:3: DestinationRule reviews: metadata.lables: unknown field"},
		{"spec:\n  host", "sepc:\n  host", "input:4: DestinationRule reviews: sepc: unknown field"},
		{"kind: DestinationRule", "Kind: DestinationRule", "document 1: it has no kind"},
		{"apiVersion: networking", "apiVersoin: networking", "document 1: it has no apiVersion"},
		{"to: {name: books}", "to: {naem: books}", "input:27: Object books-route: spec.forProvider.manifest.spec.to.naem: unknown field"},
		{"termination: edge", "termination: passthrough", "input:28: Object books-route: spec.forProvider.manifest.spec.tls: "},
		{"  deletionPolicy", "  deletePolicy", "input:17: Object books-route: spec.deletePolicy: unknown field"},
		{"[{port: 5432}]", "[{prot: 5432}]", "input:50: HealthCheck probe: spec.forProvider.tcpHealthCheck[0].prot: unknown field"},
		{"    securityPolicy: ", "    description: ", "input:65: BackendService books: spec.forProvider.securityPolicyRef: there is no such reference here"},
		{"    portRange", "\tportRange", "input: line 75: found character that cannot start any token"},
	} {
		t.Run(c.replacement, func(t *testing.T) {
			run(t, strings.Replace(good, c.old, c.replacement, 1), "import", "manifests", "-f", "-").fails(t, 1, c.want)
		})
	}
}

func BenchmarkImportManifests(b *testing.B) {
	const route = "  - {match: [{uri: {prefix: /%d}}], route: [{destination: {host: shop, subset: v1}, weight: 100}]}\n"
	for _, size := range []struct{ services, routes int }{{10, 2}, {1000, 2}, {1, 500}} {
		var input strings.Builder
		for i := range size.services {
			fmt.Fprintf(&input, "---\napiVersion: networking.istio.io/v1\nkind: VirtualService\nmetadata: {name: shop-%d}\nspec:\n  hosts: [shop]\n  http:\n", i)
			for j := range size.routes {
				fmt.Fprintf(&input, route, j)
			}
		}
		b.Run(fmt.Sprintf("%dx%d", size.services, size.routes), func(b *testing.B) {
			defer reportCPU(b)()
			for b.Loop() {
				succeed(b, input.String(), "import", "manifests", "-f", "-")
			}
		})
	}
}

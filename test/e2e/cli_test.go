//go:build e2e && linux

package e2e

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/test/harness"
)

// testValidate checks the examples against the schemas in the published package.
func testValidate(t *testing.T, p *platform) {
	validate := func(resources string) ([]byte, error) {
		return p.tool(t, "crossplane", "resource", "validate", "configuration/apis", resources, "--error-on-missing-schemas",
			"--cache-dir", p.path("schemas"), "--crossplane-image", repositories+"/provider-traffic:"+firstVersion).CombinedOutput()
	}
	if output, err := validate("examples"); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	broken := write(t, p.path("broken.yaml"), []byte(strings.Replace(destinationRule, "host:", "hots:", 1)))
	if output, err := validate(broken); err == nil || !strings.Contains(string(output), "hots") {
		t.Errorf("a misspelt field passed:\n%s", output)
	}
}

func testRender(t *testing.T, p *platform) {
	const address = "127.0.0.1:9444"
	defer p.spawn(t, "function-for-render", p.tool(t, "function-go-templating", "--address", address, "--insecure"))()
	functions := write(t, p.path("functions.yaml"), []byte(`
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: `+functionName+`
  annotations:
    render.crossplane.io/runtime: Development
    render.crossplane.io/runtime-development-target: `+address+`
spec: {package: xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.13.3}`))
	core, err := filepath.Abs("bin/tools/crossplane-core")
	harness.Must(t, err)
	// The CLI renders composites only, so the claim is given as the composite that it would make.
	claimed := strings.NewReplacer("kind: WebEndpointClaim", "kind: XWebEndpoint",
		"spec:\n", "spec:\n  claimRef: {apiVersion: "+platformAPI+", kind: WebEndpointClaim, namespace: team, name: blog}\n",
		"    name: blog-endpoint", "    name: blog-endpoint\n    namespace: team")
	inNamespace := strings.NewReplacer("metadata:\n", "metadata:\n  namespace: team\n")

	for _, test := range []struct {
		api, composite string
		want           map[string]int
	}{
		{"composite", inNamespace.Replace(example(t, "minimal")), map[string]int{"WebEndpoint": 1, "Secret": 1, "Route": 1}},
		{"composite", inNamespace.Replace(example(t, "gcp-canary")), map[string]int{
			"WebEndpoint": 1, "Secret": 1, "Route": 1, "Gateway": 1, "DestinationRule": 1, "VirtualService": 1,
			"GlobalAddress": 1, "GlobalNetworkEndpointGroup": 1, "BackendService": 1, "ManagedSSLCertificate": 1,
			"URLMap": 2, "TargetHTTPProxy": 1, "TargetHTTPSProxy": 1, "GlobalForwardingRule": 2,
		}},
		{"claim", claimed.Replace(example(t, "claim")), map[string]int{"XWebEndpoint": 1, "Route": 1, "LoadBalancer": 1, "GlobalDNS": 1}},
	} {
		api := "configuration/apis/" + test.api
		output := run(t, p.tool(t, "crossplane", "composition", "render", write(t, p.path("composite.yaml"), []byte(test.composite)),
			api+"/composition.yaml", functions, "--xrd", api+"/definition.yaml", "--crossplane-binary", core))
		got := map[string]int{}
		for _, object := range decode(t, output) {
			got[object.GetKind()]++
		}
		if !maps.Equal(got, test.want) {
			t.Errorf("got %v, want %v:\n%s", got, test.want, output)
		}
	}
}

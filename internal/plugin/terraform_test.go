package plugin

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

const stateFile = "testdata/all.tfstate"

// state wraps instances of one resource type.
func state(resourceType string, instances ...string) string {
	return fmt.Sprintf(`{"version": 4, "resources": [{"mode": "managed", "type": %q, "name": "x", "instances": [%s]}]}`, resourceType, strings.Join(instances, ","))
}

func TestImportTerraform(t *testing.T) {
	removed := filepath.Join(t.TempDir(), "removed.tf")
	r := succeed(t, "", "import", "terraform", stateFile, "-n", "shop", "--adopt", "--removed-blocks", removed)
	expect(t, "all.want.yaml", r.Out)
	expect(t, "all.want.txt", r.Err)
	expect(t, "all.want.tf", read(t, removed))
	r.resources(t) // It admits each of them.
}

func TestImportOnlyObservesByDefault(t *testing.T) {
	for _, resource := range succeed(t, "", "import", "terraform", "-f", stateFile, "-o", "json").resources(t) {
		if policies := document.Render(document.Lookup(resource.Object, "spec.managementPolicies")); policies != `["Observe"]` || len(resource.GetAnnotations()) != 1 {
			t.Errorf("%s has the policies %s and the annotations %v", resource.GetName(), policies, resource.GetAnnotations())
		}
		if onCluster := catalog.Of(resource.GroupVersionKind()).OnCluster(); onCluster != (resource.GetNamespace() != "") {
			t.Errorf("%s %s has the namespace %q", resource.GetKind(), resource.GetName(), resource.GetNamespace())
		}
	}
}

func TestShownStateReadsLikeStoredState(t *testing.T) {
	const attributes = `{"name": "web", "project": "p", "description": "hunter2", "timeout_sec": 9}`
	stored := `{"version": 4, "resources": [{"module": "module.a[0].module.b", "mode": "managed", "type": "google_compute_backend_service", "name": "x",
		"instances": [{"index_key": "k", "status": "tainted", "attributes": ` + attributes + `, "sensitive_attributes": [[{"type": "get_attr", "value": "description"}]]}]}]}`
	shown := `{"format_version": "1.0", "values": {"root_module": {"child_modules": [{"address": "module.a[0]", "child_modules": [{"address": "module.a[0].module.b", "resources": [
		{"mode": "data", "type": "google_compute_backend_service", "name": "y", "values": {"name": "read"}},
		{"mode": "managed", "type": "google_compute_backend_service", "name": "x", "index": "k", "tainted": true, "values": ` + attributes + `, "sensitive_values": {"description": true}}]}]}]}}}`
	want := succeed(t, stored, "import", "terraform", "-")
	if diff := cmp.Diff(want, succeed(t, shown, "import", "terraform", "-")); diff != "" || len(want.resources(t)) != 1 {
		t.Errorf("-stored +shown:\n%s\n%s", diff, want.Out)
	}
	if r := succeed(t, shown, "import", "terraform", "-", "--show-sensitive"); !strings.Contains(r.Out, "description: hunter2") {
		t.Errorf("--show-sensitive left the description out:\n%s", r.Out)
	}
}

func TestNamesakesGetNamesOfTheirOwn(t *testing.T) {
	address := func(project, name string) string {
		return fmt.Sprintf(`{"attributes": {"name": %q, "project": %q}}`, name, project)
	}
	r := succeed(t, state("google_compute_global_address", address("b", "web"), address("a", "web"), address("a", "web"), address("c", "web-a")), "import", "terraform", "-")
	var got []string
	for _, resource := range r.resources(t) {
		got = append(got, resource.GetName()+"="+resource.GetAnnotations()["crossplane.io/external-name"])
	}
	if diff := cmp.Diff([]string{"web-b=web", "web-a-2=web", "web-a=web-a"}, got); diff != "" || !strings.Contains(r.Err, "same kind, name and place") {
		t.Errorf("-want +got:\n%s\n%s", diff, r.Err)
	}
}

func TestRemovedBlocksOverwriteOnlyThemselves(t *testing.T) {
	path := filepath.Join(t.TempDir(), "main.tf")
	args := []string{"import", "terraform", stateFile, "--adopt", "--removed-blocks", path}
	succeed(t, "", args...)
	succeed(t, "", args...)
	write(t, path, "mine")
	run(t, "", args...).fails(t, 1, "holds something else")
	if got := read(t, path); got != "mine" {
		t.Errorf("the file now holds %q", got)
	}
}

func TestBadStates(t *testing.T) {
	whole := read(t, stateFile)
	for name, c := range map[string]struct{ input, want string }{
		"empty":           {" \n", "standard input is empty"},
		"truncated":       {"{\n  \"version\": 4,\n  \"resources\": [", "standard input:3:16: the JSON ends early"},
		"cut in a secret": {whole[:strings.Index(whole, secret+"-key")+len(secret)], "the file is truncated"},
		"configuration":   {`resource "a" "b" {}`, "standard input:1:1: this is not valid JSON"},
		"two states":      {"{\"version\": 4}\n{}", "standard input:2:1: this is not valid JSON"},
		"wrong type":      {"{\"version\": 4,\n\"resources\": 7}", "standard input:2:14: this is not a Terraform state"},
		"other JSON":      {`{"kind": "Route"}`, "not a Terraform state"},
		"old":             {`{"version": 3, "modules": []}`, "state version 3 is from before Terraform 0.12"},
		"new":             {`{"version": 5}`, "state version 5 is unknown"},
		"new format":      {`{"format_version": "2.0"}`, `format_version "2.0" is unknown`},
		"plan as JSON":    {`{"format_version": "1.2", "planned_values": {}, "prior_state": {}}`, "this is a plan"},
		"saved plan":      {"PK\x03\x04\x00", "is a saved plan"},
		"backend stub":    {`{"version": 3, "backend": {"type": "gcs"}}`, "points at a remote state"},
		"no name":         {state("google_compute_url_map", `{"attributes": {}}`), "google_compute_url_map.x: it has no name"},
		"wrong attribute": {
			state("google_compute_health_check", `{"attributes": {"name": "a"}}`, `{"index_key": 1, "attributes": {"name": "b", "tcp_health_check": [{"port": "hunter2"}]}}`),
			"google_compute_health_check.x[1]: tcp_health_check[0].port: must be a whole number",
		},
	} {
		t.Run(name, func(t *testing.T) { run(t, c.input, "import", "terraform", "-").fails(t, 1, c.want) })
	}
}

func FuzzImportTerraform(f *testing.F) {
	var whole struct{ Resources []json.RawMessage }
	if err := json.Unmarshal([]byte(read(f, stateFile)), &whole); err != nil {
		f.Fatal(err)
	}
	for _, resource := range whole.Resources {
		f.Add(strings.ReplaceAll(`{"version": 4, "resources": [`+string(resource)+`]}`, secret, "value"))
	}
	f.Fuzz(func(t *testing.T, input string) {
		if r := run(t, strings.ReplaceAll(input, secret, ""), "import", "terraform", "-"); r.Code != 0 {
			r.fails(t, 1, "standard input")
		}
	})
}

func BenchmarkImportLargeObjects(b *testing.B) {
	repeat := func(n int, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	rules := repeat(200, `{"paths": ["/%d/*"], "service": "projects/p/global/backendServices/shop"}`)
	routes := repeat(500, `{"match": [{"uri": {"prefix": "/%d"}}], "route": [{"destination": {"host": "shop"}}]}`)
	for _, c := range []struct{ name, source, input string }{
		{"terraform/500-routes", "terraform", state("kubernetes_manifest", `{"attributes": {"manifest": {"apiVersion": "networking.istio.io/v1",
			"kind": "VirtualService", "metadata": {"name": "shop"}, "spec": {"hosts": ["shop"], "http": [`+routes+`]}}}}`)},
		{"terraform/200-rules", "terraform", state("google_compute_url_map",
			`{"attributes": {"name": "shop", "project": "p", "path_matcher": [{"name": "all", "path_rule": [`+rules+`]}]}}`)},
		{"manifests/200-rules", "manifests", `{"apiVersion": "compute.gcp.upbound.io/v1beta2", "kind": "URLMap", "metadata": {"name": "shop"},
			"spec": {"forProvider": {"defaultService": "shop", "pathMatcher": [{"name": "all", "defaultService": "shop", "pathRule": [` + rules + `]}]}}}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			defer reportCPU(b)()
			for b.Loop() {
				succeed(b, c.input, "import", c.source, "-f", "-")
			}
		})
	}
}

// BenchmarkImportTerraform reads copies of the test state's load balancer, each with its own names, laid out as Terraform does.
func BenchmarkImportTerraform(b *testing.B) {
	var whole struct{ Resources []json.RawMessage }
	if err := json.Unmarshal([]byte(read(b, stateFile)), &whole); err != nil {
		b.Fatal(err)
	}
	const perCopy = 9
	template := slices.DeleteFunc(whole.Resources, func(resource json.RawMessage) bool { return !strings.Contains(string(resource), "module.lb") })
	for _, size := range []int{10, 1000, 10000} {
		var resources []json.RawMessage
		copies := (size + perCopy - 1) / perCopy
		for i := range copies {
			rename := strings.NewReplacer("shop-prod", "shop-prod", "shop", fmt.Sprint("shop", i), "drained", fmt.Sprint("drained", i), "203.0.113", fmt.Sprintf("10.%d.%d", i/256, i%256))
			for _, resource := range template {
				resources = append(resources, json.RawMessage(rename.Replace(string(resource))))
			}
		}
		text, err := json.MarshalIndent(map[string]any{"version": 4, "resources": resources}, "", "  ")
		if err != nil {
			b.Fatal(err)
		}
		path := write(b, filepath.Join(b.TempDir(), "terraform.tfstate"), string(text))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			defer reportCPU(b)()
			for b.Loop() {
				if got := strings.Count(succeed(b, "", "import", "terraform", path).Out, "\nspec:"); got != copies*perCopy {
					b.Fatalf("got %d resources, want %d", got, copies*perCopy)
				}
			}
		})
	}
}

package catalog_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer/terraform"
	"github.com/provider-traffic/provider-traffic/internal/provider"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

const root = "../.."

// TestEveryKindIsComplete names each part that a kind lacks.
func TestEveryKindIsComplete(t *testing.T) {
	scheme := provider.NewScheme()
	for gvk := range scheme.AllKnownTypes() {
		object, _ := scheme.New(gvk)
		if _, managed := object.(traffic.Managed); managed && catalog.Of(gvk) == nil {
			t.Errorf("%s has types, but no definition in internal/backend", gvk.GroupKind())
		}
	}
	for _, f := range fixture.All() {
		if catalog.Of(f.GroupVersionKind()) == nil {
			t.Errorf("%s has a fixture, but no definition in internal/backend", f.GroupVersionKind().GroupKind())
		}
	}
	for _, kind := range catalog.All() {
		t.Run(kind.Title, func(t *testing.T) {
			checkDefinition(t, kind)
			checkLinks(t, kind)
			checkTestBed(t, kind)
			checkFiles(t, kind)
		})
	}
}

func checkDefinition(t *testing.T, kind *catalog.Kind) {
	if kind.Plural == "" {
		t.Error("it has no CRD in package/crds: run make generate")
	}
	if kind.Tree.Stage == 0 {
		t.Error("its definition has no Tree.Stage")
	}
	imported := terraform.Types(kind)
	if len(imported) == 0 {
		t.Error("its definition has no Import.TerraformTypes")
	}
	for _, name := range kind.Import.TerraformTypes {
		if !slices.Contains(imported, name) {
			t.Errorf("%s has no converter in internal/importer/terraform", name)
		}
		for _, other := range catalog.All() {
			if other != kind && slices.Contains(other.Import.TerraformTypes, name) {
				t.Errorf("%s is also the Terraform type of %s", name, other.Title)
			}
		}
	}
	for _, field := range append([]string{kind.LinkField, kind.AddressField, kind.Tree.HostsField}, kind.Import.OmitEmpty...) {
		if field != "" && kind.Parameters.Fields[field] == nil {
			t.Errorf("its definition names the field %s, which its parameters lack", field)
		}
	}
}

func checkLinks(t *testing.T, kind *catalog.Kind) {
	selectable := map[string]bool{}
	findSelectable(kind.Parameters, map[*catalog.Shape]bool{}, selectable)
	if fields, links := slices.Sorted(maps.Keys(selectable)), slices.Sorted(maps.Keys(kind.Links)); !slices.Equal(fields, links) {
		t.Errorf("its types take references for %v, but its definition has Links for %v", fields, links)
	}
	for field, link := range kind.Links {
		for _, gvk := range link.Kinds {
			if catalog.Of(gvk) == nil {
				t.Errorf("%s refers to %s, which has no definition", field, gvk.GroupKind())
			}
		}
	}
}

// findSelectable collects, at any depth, the fields x that have an xSelector and an xRef or xRefs.
func findSelectable(shape *catalog.Shape, seen map[*catalog.Shape]bool, found map[string]bool) {
	if shape == nil || seen[shape] {
		return
	}
	seen[shape] = true
	findSelectable(shape.Item, seen, found)
	for name, field := range shape.Fields {
		if x, ok := strings.CutSuffix(name, "Selector"); ok && (shape.Fields[x+"Ref"] != nil || shape.Fields[x+"Refs"] != nil) {
			found[x] = true
		}
		findSelectable(field.Shape, seen, found)
	}
}

func checkTestBed(t *testing.T, kind *catalog.Kind) {
	fixtures := fixture.All()
	switch i := slices.IndexFunc(fixtures, func(f fixture.Fixture) bool { return kind.Is(f.GroupVersionKind()) }); {
	case i < 0:
		t.Error("no fixture is registered for it in test/fixture")
	case kind.API() == "gcp" && fixtures[i].GoogleType == nil:
		t.Error("its fixture has no GoogleType")
	}
	if kind.API() != "gcp" {
		return
	}
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, sim.BasePath+"/projects/"+sandbox.Project+"/global/"+kind.Collection, nil)
	request.Header.Set("Authorization", "Bearer token")
	reply := httptest.NewRecorder()
	if sim.New(sim.Options{Token: "token"}).ServeHTTP(reply, request); reply.Code != http.StatusOK {
		t.Errorf("the simulator answers a list of %s with %d: add it to internal/sim/gcp/kinds.go", kind.Collection, reply.Code)
	}
}

func checkFiles(t *testing.T, kind *catalog.Kind) {
	example := path.Join("examples", kind.API(), kind.LowerCase()+".yaml")
	if !slices.ContainsFunc(objectsIn(t, example), func(o *unstructured.Unstructured) bool { return kind.Is(o.GroupVersionKind()) }) {
		t.Errorf("it has no example in %s", example)
	}
	activation := path.Join("cluster/activation", kind.API()+".yaml")
	if !slices.ContainsFunc(objectsIn(t, activation), func(o *unstructured.Unstructured) bool { return activates(o, kind) }) {
		t.Errorf("%s does not activate it", activation)
	}
	const roles = "cluster/rbac/roles.yaml"
	if kind.OnCluster() && !slices.ContainsFunc(objectsIn(t, roles), func(o *unstructured.Unstructured) bool { return grants(o, kind) }) {
		t.Errorf("%s grants no access to its objects", roles)
	}
	pages := []string{path.Join("docs/backends", kind.API()+".md")}
	if kind.API() == "gcp" {
		pages = append(pages, "docs/credentials.md") // It lists the permissions of each kind.
	}
	for _, page := range pages {
		if !regexp.MustCompile(`\b` + kind.Kind + `\b`).Match(read(t, page)) {
			t.Errorf("%s does not mention it", page)
		}
	}
}

func activates(policy *unstructured.Unstructured, kind *catalog.Kind) bool {
	return slices.ContainsFunc(document.Items[string](document.Lookup(policy.Object, "spec.activate")), func(glob string) bool {
		matches, _ := path.Match(glob, kind.Plural+"."+kind.Group)
		return matches
	})
}

func grants(object *unstructured.Unstructured, kind *catalog.Kind) bool {
	var role rbacv1.ClusterRole
	return document.Into(object, &role) == nil && slices.ContainsFunc(role.Rules, func(rule rbacv1.PolicyRule) bool {
		// Our own plural may have a prefix, so that it does not take over "kubectl get".
		return slices.Contains(rule.APIGroups, kind.Import.Manifests[0].Group) && slices.Contains(rule.Resources, strings.TrimPrefix(kind.Plural, "managed"))
	})
}

// read returns nothing for a missing file, so that the caller can say what belongs in it.
func read(t *testing.T, file string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, file))
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return text
}

func objectsIn(t *testing.T, file string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := sandbox.Decode(read(t, file))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return objects
}

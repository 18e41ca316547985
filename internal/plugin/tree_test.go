package plugin

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

func TestTree(t *testing.T) {
	var rows [][]any
	if err := yaml.Unmarshal([]byte(read(t, "testdata/tree.yaml")), &rows); err != nil {
		t.Fatal(err)
	}
	resources := make([]unstructured.Unstructured, len(rows))
	for i, row := range rows {
		status := row[3].(document.Object)
		var conditions []any
		if document.Take[bool](status, "ready") {
			conditions = append(conditions, document.Object{"type": "Ready", "status": "True"})
		}
		if problem := document.Take[string](status, "problem"); problem != "" {
			conditions = append(conditions, document.Object{"type": "Synced", "status": "False", "message": problem})
		}
		status["conditions"] = conditions
		kind, err := catalog.Lookup(row[0].(string))
		if err != nil {
			t.Fatal(err)
		}
		if kind.API() == "gcp" {
			status["binding"] = document.Object{"location": "shop-prod"}
		}
		resources[i].Object = document.Object{
			"apiVersion": kind.GroupVersion().String(), "kind": kind.Kind, "metadata": document.Object{"namespace": "shop", "name": row[1]},
			"spec": document.Object{"forProvider": row[2]}, "status": status,
		}
	}
	namespaces, err := arrange(resources)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := drawPaths(&out, namespaces, false); err != nil {
		t.Fatal(err)
	}
	expect(t, "tree.want.txt", out.String())
}

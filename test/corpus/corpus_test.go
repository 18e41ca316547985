// Package corpus takes plain Istio and Route manifests through the running
// provider. The directory is $CORPUS, and those under invalid/ must be refused.
package corpus

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/importer/manifest"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

var (
	box    *sandbox.Sandbox
	corpus = os.Getenv("CORPUS")
	strict = client.FieldValidation(metav1.FieldValidationStrict)
)

func TestMain(m *testing.M) {
	if corpus == "" {
		os.Exit(m.Run())
	}
	harness.Main(m, harness.Options(), &box)
}

func TestCorpus(t *testing.T) {
	if corpus == "" {
		t.Skip("run make corpus CORPUS=DIR")
	}
	namespace, found := harness.NewNamespace(t, box), 0
	harness.Must(t, filepath.WalkDir(corpus+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) {
			return err
		}
		name, _ := filepath.Rel(filepath.Dir(corpus), path)
		check := arrives
		if slices.Contains(strings.Split(name, string(filepath.Separator)), "invalid") {
			check = isRefused
		}
		for _, original := range read(t, path) {
			found++
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				s := namespace.For(t).Subject(fixture.Of(original.GetKind()))
				// Names repeat across a corpus.
				original.SetNamespace(s.Ref.Namespace)
				original.SetName(s.Ref.Name)
				check(t, s, original)
			})
		}
		return nil
	}))
	if found == 0 {
		t.Fatalf("%s holds no Istio or Route manifest", corpus)
	}
	t.Logf("%d manifests", found)
}

func read(t *testing.T, path string) []*unstructured.Unstructured {
	t.Helper()
	file, err := os.Open(path)
	harness.Must(t, err)
	defer file.Close()
	objects, err := manifest.Read(file)
	if err != nil {
		t.Errorf("%s: %v", path, err)
	}
	return slices.DeleteFunc(objects, func(object *unstructured.Unstructured) bool { return !manifest.Supported(object) })
}

func isRefusal(err error) bool { return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) }

func isRefused(t *testing.T, _ *harness.Subject, original *unstructured.Unstructured) {
	converted, err := manifest.Convert(original)
	if err != nil {
		return
	}
	if err := box.Control.Create(t.Context(), converted.Resource, strict, client.DryRunAll); !isRefusal(err) {
		t.Errorf("got %v, want a refusal at admission", err)
	}
}

func arrives(t *testing.T, s *harness.Subject, original *unstructured.Unstructured) {
	converted, err := manifest.Convert(original)
	harness.Must(t, err)
	want, refusal := storedDirectly(t, original)
	if converted.Secret != nil {
		harness.Must(t, box.Control.Create(t.Context(), converted.Secret.DeepCopy()))
	}
	harness.Must(t, box.Control.Create(t.Context(), converted.Resource, strict))
	if refusal != nil {
		t.Log("the target itself refuses it, which the resource must report:", refusal)
		s.AwaitUnsynced("HTTP 422")
		s.Remove()
		return
	}

	s.AwaitCondition("Synced", metav1.ConditionTrue)
	s.Await(func(resource *unstructured.Unstructured) error {
		// Routes of a corpus compete for hosts.
		if sandbox.HasCondition("Ready", metav1.ConditionFalse, "HostAlreadyClaimed")(resource) == nil {
			return nil
		}
		return sandbox.Ready(resource)
	})
	got := &unstructured.Unstructured{Object: s.Holds("{}").Fields}
	if diff := cmp.Diff(essence(want), essence(got)); diff != "" {
		t.Errorf("the target differs from the manifest (-want +got):\n%s", diff)
	}
	s.Settled()
	if writes := s.Writes(s.Remote.Control()); len(writes) != 1 {
		t.Errorf("got the writes %+v, want only the create", writes)
	}
	if key, _, _ := unstructured.NestedString(original.Object, "spec", "tls", "key"); key != "" {
		s.Hides(strings.TrimSpace(key))
	}
	s.Remove()
	if s.Object() != nil {
		t.Error("the object outlived its resource")
	}
}

// storedDirectly returns what the target would hold if it were given the manifest itself.
func storedDirectly(t *testing.T, original *unstructured.Unstructured) (stored *unstructured.Unstructured, refusal error) {
	t.Helper()
	stored = original.DeepCopy()
	stored.SetResourceVersion("")
	if stored.GetKind() == "Route" {
		stored.SetAPIVersion("route.openshift.io/v1")
	}
	err := box.Target.Create(t.Context(), stored, client.DryRunAll)
	if !isRefusal(err) {
		harness.Must(t, err)
	}
	return stored, err
}

// essence is an object's spec, labels and annotations, without what tools add.
func essence(object *unstructured.Unstructured) fixture.Document {
	metadata := fixture.Document{"labels": object.GetLabels(), "annotations": object.GetAnnotations()}
	kept := fixture.Merge(fixture.Document{"spec": object.Object["spec"], "metadata": metadata}, fixture.Parse(`metadata: {labels: {}, annotations: {
  traffic.crossplane.io/owner: null, openshift.io/host.generated: null, kubectl.kubernetes.io/last-applied-configuration: null}}`))
	if object.GetKind() != "Route" {
		return kept
	}
	// OpenShift does not store an empty text, and a Secret's outer white space is not kept.
	spec, _ := kept["spec"].(fixture.Document)
	tls, _ := spec["tls"].(fixture.Document)
	for field, value := range tls {
		if text, _ := value.(string); value == "" {
			delete(tls, field)
		} else if field == "key" {
			tls[field] = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
		}
	}
	return kept
}

package scenario

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/demo"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const examples = "../../examples"

func TestTheDemoHasNoWarningAndNoDoomedCall(t *testing.T) {
	writes := control.Match{WritesOnly: true}
	earlier := len(box.GCP.Requests(writes))
	show := demo.Demo{Sandbox: box, Examples: os.DirFS(examples), OperationTime: harness.Options().OperationTime, Out: t.Output()}
	harness.Must(t, show.Run(t.Context()))

	for _, request := range box.GCP.Requests(writes)[earlier:] {
		if request.Status != http.StatusOK {
			t.Errorf("GCP refused %+v", request)
		}
	}
	var events corev1.EventList
	harness.Must(t, box.Control.List(t.Context(), &events, client.InNamespace(metav1.NamespaceDefault), client.MatchingFields{"type": corev1.EventTypeWarning}))
	for _, event := range events.Items {
		t.Errorf("%s %s: event %s: %s", event.InvolvedObject.Kind, event.InvolvedObject.Name, event.Reason, event.Message)
	}
}

func TestEveryKindHasAnExampleThatIsAccepted(t *testing.T) {
	t.Parallel()
	lacking := map[string]bool{"ProviderConfig": true, "ClusterProviderConfig": true}
	directories := map[string]bool{"config": true}
	for _, f := range fixture.All() {
		lacking[f.Kind], directories[f.Backend] = true, true
	}
	for directory := range directories {
		files, err := filepath.Glob(filepath.Join(examples, directory, "*.yaml"))
		harness.Must(t, err)
		for _, file := range files {
			text, err := os.ReadFile(file)
			harness.Must(t, err)
			objects, err := sandbox.Decode(text)
			harness.Must(t, err)
			for _, object := range objects {
				delete(lacking, object.GetKind())
				if err := box.Control.Create(t.Context(), object, client.DryRunAll); err != nil {
					t.Errorf("%s: %v", file, err)
				}
			}
		}
	}
	for kind := range lacking {
		t.Errorf("%s has no example", kind)
	}
}

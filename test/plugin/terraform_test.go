package plugin

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
	"github.com/provider-traffic/provider-traffic/test/terraform"
)

var withTerraform = flag.Bool("terraform", false, "install Terraform and its Google provider, and run the tests that need them")

func TestMovingInFromTerraform(t *testing.T) {
	if !*withTerraform {
		t.Skip("run by make terraform-import")
	}
	t.Run("load balancer", func(t *testing.T) { moveIn(t, "testdata/load-balancer.tf", "web") })
	t.Run("other kinds", func(t *testing.T) { moveIn(t, "../terraform/testdata/updates.tf", "stream") })
}

// moveIn takes a configuration's objects from Terraform to the provider, and then edits its health check.
func moveIn(t *testing.T, configFile, healthCheck string) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	project := namespace.Name
	w := applyTerraform(t, configFile, project)
	built, earlier := snapshot(t, project), len(writesIn(project))

	observing := traffic(t, "", "import", "terraform", w.StateFile(), "-n", namespace.Name).exits(t, 0)
	shown, err := w.Run(t.Context(), "show", "-json")
	harness.Must(t, err)
	if difference := cmp.Diff(observing, traffic(t, string(shown), "import", "terraform", "-", "-n", namespace.Name)); difference != "" {
		t.Errorf("-state file +show -json:\n%s", difference)
	}
	if got := len(observing.objects(t)); got != len(built) || strings.Contains(observing.Err, "skipped") || strings.Contains(observing.Err, "not carried over") {
		t.Fatalf("%d resources for %d objects:\n%s", got, len(built), observing.Err)
	}
	showsNothing(t, observing.Out)
	kubectlApply(t, observing.Out)
	awaitAll(namespace, observing.objects(t))
	if writes := writesIn(project)[earlier:]; len(writes) > 0 {
		t.Fatalf("observing wrote %+v", writes)
	}

	removed := filepath.Join(t.TempDir(), "removed.tf")
	adopting := traffic(t, "", "import", "terraform", w.StateFile(), "-n", namespace.Name, "--adopt", "--removed-blocks", removed).exits(t, 0)
	for _, secret := range regexp.MustCompile(`create secret generic (\S+)`).FindAllStringSubmatch(adopting.Err, -1) {
		namespace.Apply("{apiVersion: v1, kind: Secret, metadata: {name: " + secret[1] + "}, stringData: {tls.crt: ${tlsCert}, tls.key: ${tlsKey}}}")
	}
	marks := 0
	for _, change := range diff(t, adopting.Out, "-o", "json").changes(t) {
		if !change.Adopt || len(change.Differences) > 0 {
			t.Errorf("diff foresees %+v, want only an adoption", change)
		}
		if change.Action == plan.ActionUpdate {
			marks++
		}
	}
	kubectlApply(t, adopting.Out)
	awaitAll(namespace, adopting.objects(t))
	showsNothing(t, adopting.Out)
	if writes := writesIn(project)[earlier:]; len(writes) != marks {
		t.Errorf("%d writes for %d marks: %+v", len(writes), marks, writes)
	}
	if difference := cmp.Diff(built, snapshot(t, project)); difference != "" {
		t.Errorf("adoption changed more than marks (-before +after):\n%s", difference)
	}
	t.Logf("%d resources are Ready after %d writes; Terraform would update %d", len(built), marks, plansOnlyMarks(t, w))

	// With its resource blocks gone, Terraform must forget every object and destroy none.
	write(t, filepath.Join(w.Dir, "main.tf"), `variable "step" {}`+"\n"+read(t, removed))
	harness.Must(t, os.RemoveAll(filepath.Join(w.Dir, "modules")))
	harness.Must(t, w.Apply(t.Context()))
	if left, err := w.Run(t.Context(), "state", "list"); err != nil || len(left) > 0 || len(writesIn(project)) != earlier+marks {
		t.Errorf("the state still holds %q (%v), or Terraform wrote: %+v", left, err, writesIn(project)[earlier:])
	}

	kubectl(t, "", "patch", "healthcheck", healthCheck, "-n", namespace.Name, "--type=merge", "-p", `{"spec": {"forProvider": {"healthyThreshold": 7}}}`)
	namespace.Resource("gcp.traffic.m.crossplane.io/v1alpha1", "HealthCheck", healthCheck).AwaitReady()
	harness.Must(t, fixture.Match(box.GCP.Object("projects/"+project+"/global/healthChecks/"+healthCheck), "healthyThreshold: 7"))
}

func applyTerraform(t *testing.T, configFile, project string) *terraform.Workspace {
	t.Helper()
	dir := t.TempDir()
	certificate, key := fixture.KeyPair()
	for name, text := range map[string]string{"tls.crt": certificate, "tls.key": key, "terraform.tfvars": "step = 1"} {
		write(t, filepath.Join(dir, name), text)
	}
	harness.Must(t, os.CopyFS(filepath.Join(dir, "modules"), os.DirFS("testdata/modules")))
	w, err := terraform.New(t.Context(), terraform.Options{Dir: dir, Config: read(t, configFile), Endpoint: box.Env.GCP.URL, Token: box.Env.GCP.Token, Project: project})
	harness.Must(t, err)
	t.Cleanup(w.Close)
	harness.Must(t, w.Apply(t.Context()))
	return w
}

func writesIn(project string) []control.Request {
	return box.GCP.Requests(control.Match{Path: project, WritesOnly: true})
}

// snapshot returns a project's objects without their marks.
func snapshot(t *testing.T, project string) map[string]document.Object {
	t.Helper()
	objects := map[string]document.Object{}
	for path, object := range box.GCP.Objects(project) {
		objects[path] = withoutMarks(t, object)
	}
	return objects
}

var descriptionMark = regexp.MustCompile(` ?\[provider-traffic:[^]]*\]$`)

// withoutMarks takes an object as Google or Terraform has it. Fingerprints go too, as every write changes them.
func withoutMarks(t *testing.T, original any) document.Object {
	t.Helper()
	object, err := document.From(original)
	harness.Must(t, err)
	object["description"] = descriptionMark.ReplaceAllString(document.Get[string](object, "description"), "")
	for name, value := range object {
		if labels, ok := value.(document.Object); ok && strings.HasSuffix(name, "labels") {
			if maps.DeleteFunc(labels, func(key string, _ any) bool { return strings.HasPrefix(key, "traffic-owner-") }); len(labels) == 0 {
				delete(object, name)
			}
		}
		if strings.HasSuffix(strings.ToLower(name), "fingerprint") {
			delete(object, name)
		}
	}
	return object
}

// plansOnlyMarks returns how many objects terraform plan would update.
func plansOnlyMarks(t *testing.T, w *terraform.Workspace) (updates int) {
	t.Helper()
	_, err := w.Run(t.Context(), "plan", "-out=plan")
	harness.Must(t, err)
	shown, err := w.Run(t.Context(), "show", "-json", "plan")
	harness.Must(t, err)
	var plan tfjson.Plan
	harness.Must(t, json.Unmarshal(shown, &plan))
	for _, resource := range plan.ResourceChanges {
		if change := resource.Change; !change.Actions.NoOp() {
			updates++
			if difference := cmp.Diff(withoutMarks(t, change.Before), withoutMarks(t, change.After)); difference != "" || !change.Actions.Update() {
				t.Errorf("Terraform would %v %s:\n%s", change.Actions, resource.Address, difference)
			}
		}
	}
	traffic(t, "", "import", "terraform", filepath.Join(w.Dir, "plan")).exits(t, 1, "not a state")
	traffic(t, string(shown), "import", "terraform", "-").exits(t, 1, "this is a plan")
	return updates
}

func awaitAll(namespace harness.Namespace, objects []*unstructured.Unstructured) {
	for _, object := range objects {
		namespace.Resource(object.GetAPIVersion(), object.GetKind(), object.GetName()).AwaitReady()
	}
}

func kubectlApply(t *testing.T, manifests string) {
	t.Helper()
	kubectl(t, manifests, "apply", "-f", "-")
}

func kubectl(t *testing.T, stdin string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(box.Binaries, "kubectl"), args...)
	cmd.Env, cmd.Stdin = []string{"KUBECONFIG=" + box.Env.ControlKubeconfig, "HOME=" + t.TempDir()}, strings.NewReader(stdin)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("kubectl %v: %v\n%s", args, err, output)
	}
}

// Package plugin tests kubectl traffic, and the manual, against a running provider.
//
// All tests share one sandbox. One that does not call t.Parallel runs alone, so
// it may count a backend's requests or change the default config.
package plugin

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/plugin"
	"github.com/provider-traffic/provider-traffic/internal/plugin/preview"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const root = "../.."

var box *sandbox.Sandbox

func TestMain(m *testing.M) {
	options := harness.Options()
	options.NoControllers = true
	// No test here waits for a list, and the provider's would blur the counts of the plugin's.
	options.ListInterval *= 3600
	harness.Main(m, options, &box)
}

type result struct {
	Out, Err string
	Code     int
}

// traffic runs the plugin against the sandbox's control plane.
func traffic(tb testing.TB, stdin string, args ...string) result {
	tb.Helper()
	var out, errs strings.Builder
	code := plugin.Run(tb.Context(), append(args, "--kubeconfig", box.Env.ControlKubeconfig), plugin.Streams{In: strings.NewReader(stdin), Out: &out, Err: &errs})
	return result{out.String(), errs.String(), code}
}

// exits asserts the exit code, and that the output holds each of the texts.
func (r result) exits(tb testing.TB, code int, texts ...string) result {
	tb.Helper()
	if r.Code != code {
		tb.Fatalf("exit code %d, want %d:\n%s%s", r.Code, code, r.Out, r.Err)
	}
	for _, text := range texts {
		if !strings.Contains(r.Out+r.Err, text) {
			tb.Fatalf("the output lacks %q:\n%s%s", text, r.Out, r.Err)
		}
	}
	return r
}

func (r result) objects(tb testing.TB) []*unstructured.Unstructured {
	tb.Helper()
	return decode(tb, r.exits(tb, 0).Out)
}

// changes reads the output of diff -o json.
func (r result) changes(tb testing.TB) []preview.Change {
	tb.Helper()
	var output struct{ Resources []preview.Change }
	if err := json.Unmarshal([]byte(r.Out), &output); err != nil {
		tb.Fatalf("%v:\n%s%s", err, r.Out, r.Err)
	}
	return output.Resources
}

func diff(tb testing.TB, manifests string, args ...string) result {
	tb.Helper()
	return traffic(tb, manifests, append([]string{"diff", "-f", "-"}, args...)...)
}

func showsNothing(tb testing.TB, manifests string, args ...string) {
	tb.Helper()
	if r := diff(tb, manifests, args...); r != (result{}) {
		tb.Fatalf("diff exits with %d:\n%s%s\nfor:\n%s", r.Code, r.Out, r.Err, manifests)
	}
}

func decode(tb testing.TB, manifests string) []*unstructured.Unstructured {
	tb.Helper()
	objects, err := sandbox.Decode([]byte(manifests))
	harness.Must(tb, err)
	return objects
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	harness.Must(tb, err)
	return string(text)
}

func write(tb testing.TB, path, text string) string {
	tb.Helper()
	harness.Must(tb, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func awaitReady(resources []*harness.Resource) {
	for _, resource := range resources {
		if strings.HasSuffix(resource.GVK.Group, ".traffic.m.crossplane.io") {
			resource.AwaitReady()
		}
	}
}

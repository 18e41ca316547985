package plugin

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// A load is a set of resources whose objects exist. Its manifests hold the text
// "before", which an edit turns into "after".
type load struct {
	namespace, project, manifests string
}

// establish applies manifests whose GCP objects have a project of their own.
func establish(tb testing.TB, build func(project string) string) load {
	tb.Helper()
	namespace := harness.NewNamespace(tb, box)
	l := load{namespace: namespace.Name, project: namespace.Name, manifests: build(namespace.Name)}
	awaitReady(namespace.Apply(l.manifests))
	return l
}

func (l load) edited() string { return strings.ReplaceAll(l.manifests, "before", "after") }

// sites returns n resources of five kinds on two backends, with references.
func sites(n int) func(string) string {
	return func(project string) string {
		var text strings.Builder
		for i := range n / 5 {
			name, gcp := fmt.Sprint("site-", i), "project: "+project+", description: before"
			text.WriteString(manifest("gcp", "HealthCheck", name, "forProvider: {"+gcp+", httpHealthCheck: {port: 80}}") +
				manifest("gcp", "BackendService", name, "forProvider: {"+gcp+", healthChecksRefs: [{name: "+name+"}]}") +
				manifest("gcp", "URLMap", name, "forProvider: {"+gcp+", defaultServiceRef: {name: "+name+"}}") +
				manifest("istio", "VirtualService", name, "forProvider: {hosts: ["+name+"], http: [{name: before, route: [{destination: {host: "+name+"}}]}]}") +
				manifest("istio", "DestinationRule", name, "forProvider: {host: "+name+", subsets: [{name: before}]}"))
		}
		return text.String()
	}
}

func repeat(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func virtualServiceOf500Routes(string) string {
	routes := repeat(500, "{name: before-%[1]d, match: [{uri: {prefix: /%[1]d/}}], route: [{destination: {host: shop, subset: v%[1]d}}]}")
	return manifest("istio", "VirtualService", "shop", "forProvider: {hosts: [shop], http: "+routes+"}")
}

func urlMapOf200Rules(project string) string {
	rules := repeat(200, "{paths: [/before/%d/*], serviceRef: {name: shop}}")
	return manifest("gcp", "BackendService", "shop", "forProvider: {project: "+project+"}") +
		manifest("gcp", "URLMap", "shop", "forProvider: {project: "+project+", defaultServiceRef: {name: shop}, "+
			"hostRule: [{hosts: ['*'], pathMatcher: all}], pathMatcher: [{name: all, defaultServiceRef: {name: shop}, pathRule: "+rules+"}]}")
}

// requests counts what the backends have been asked about the load, watches aside.
func (l load) requests() (n int) {
	for _, backend := range []*control.Control{box.GCP.Control, box.Target.Proxy} {
		for _, request := range backend.Requests(control.Match{Path: l.namespace}) {
			if !strings.Contains(request.Query, "watch=") {
				n++
			}
		}
	}
	return n
}

func TestDiffListsEachKindOnce(t *testing.T) {
	t.Parallel()
	l := establish(t, sites(20))
	before := l.requests()
	diff(t, l.edited()+strings.ReplaceAll(l.manifests, "site-", "new-"), "-n", l.namespace).exits(t, 1, "20 to create, 20 to update")
	if got := l.requests() - before; got != 5 {
		t.Errorf("diff sent %d requests for 5 kinds", got)
	}
}

// BenchmarkCommands times the binary, its start included.
func BenchmarkCommands(b *testing.B) {
	binary, err := harness.Build(b.Context(), "kubectl-traffic")
	harness.Must(b, err)
	for _, size := range []struct {
		name  string
		build func(string) string
	}{{"10", sites(10)}, {"500-routes", virtualServiceOf500Routes}, {"200-rules", urlMapOf200Rules}, {"1000", sites(1000)}} {
		b.Run(size.name, func(b *testing.B) {
			l, dir := establish(b, size.build), b.TempDir()
			for _, command := range []struct {
				name string
				code int
				args []string
			}{
				{"diff-same", 0, []string{"diff", "-f", write(b, filepath.Join(dir, "same.yaml"), l.manifests)}},
				{"diff-edited", 1, []string{"diff", "-f", write(b, filepath.Join(dir, "edited.yaml"), l.edited())}},
				{"import-live", 0, []string{"import", "live", "--project", l.project}},
				{"tree", 0, []string{"tree"}},
			} {
				b.Run(command.name, func(b *testing.B) {
					before, busy := l.requests(), time.Duration(0)
					for b.Loop() {
						cmd := exec.CommandContext(b.Context(), binary, append(command.args, "-n", l.namespace, "--kubeconfig", box.Env.ControlKubeconfig)...)
						if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != command.code {
							b.Fatalf("%v: %s", err, output)
						}
						busy += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
					}
					b.ReportMetric(float64(busy.Milliseconds())/float64(b.N), "cpu-ms/op")
					b.ReportMetric(float64(l.requests()-before)/float64(b.N), "backend-requests/op")
				})
			}
		})
	}
}

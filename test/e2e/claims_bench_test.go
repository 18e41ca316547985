//go:build e2e && linux

package e2e

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

var claims = flag.Int("claims", 100, "the larger number of claims in BenchmarkClaims")

// BenchmarkClaims times a batch of claims that compose one Route each: until
// all are Ready, until an edit is on the target cluster, and until all are gone.
func BenchmarkClaims(b *testing.B) {
	p := start(b, sandbox.Options{})
	p.publish(b, firstVersion)
	p.installProvider(b, firstVersion)
	p.activate(b, "openshift")
	p.runProvider(b, firstVersion)
	p.configure(b)
	p.installConfiguration(b, firstVersion)
	// The first claim waits for Crossplane's controllers and watches to start.
	p.cycleClaims(b, 1, func(string, float64) {})

	for _, count := range []int{10, *claims} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			totals := map[string]float64{}
			for b.Loop() {
				p.cycleClaims(b, count, func(unit string, value float64) { totals[unit] += value })
			}
			for unit, total := range totals {
				b.ReportMetric(total/float64(b.N), unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func (p *platform) cycleClaims(b *testing.B, count int, report func(unit string, value float64)) {
	namespace := harness.NewNamespace(b, p.Sandbox).Name
	claimKind, routeKind := schema.FromAPIVersionAndKind(platformAPI, "WebEndpointClaim"), schema.FromAPIVersionAndKind(routeAPI, "Route")
	claim := func(i, port int) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: fixture.Parse(fmt.Sprintf(`
apiVersion: %s
kind: WebEndpointClaim
metadata: {namespace: %s, name: web-%d}
spec: {host: web-%[3]d.%[2]s.example.com, service: {name: web, port: %[4]d}}`, platformAPI, namespace, i, port))}
	}
	before := cpuTime(b, p.pod.pid)

	for _, phase := range []struct {
		name    string
		send    func(i int) error
		cluster *sandbox.Cluster
		kind    schema.GroupVersionKind
		done    func(watch.EventType, *unstructured.Unstructured) bool
	}{
		{"create", func(i int) error { return p.Control.ApplyObjects(b.Context(), claim(i, 80)) }, p.Control, claimKind,
			func(_ watch.EventType, claim *unstructured.Unstructured) bool {
				return sandbox.Condition(claim, "Ready").Status == metav1.ConditionTrue
			}},
		{"update", func(i int) error { return p.Control.ApplyObjects(b.Context(), claim(i, 81)) }, p.Target, routeKind,
			func(_ watch.EventType, route *unstructured.Unstructured) bool {
				return fixture.Match(route.Object, "spec: {port: {targetPort: 81}}") == nil
			}},
		{"delete", func(i int) error { return p.Control.Delete(b.Context(), claim(i, 81)) }, p.Control, claimKind,
			func(event watch.EventType, _ *unstructured.Unstructured) bool { return event == watch.Deleted }},
	} {
		var watched unstructured.UnstructuredList
		watched.SetGroupVersionKind(phase.kind)
		// A watch from the latest version fails if the server's cache of an idle kind lags.
		cached := &client.ListOptions{Namespace: namespace, Raw: &metav1.ListOptions{ResourceVersion: "0"}}
		events, err := phase.cluster.Watch(b.Context(), &watched, cached)
		harness.Must(b, err)
		started := time.Now()
		var senders errgroup.Group
		const clients = 8
		for first := range clients {
			senders.Go(func() (err error) {
				for i := first; i < count && err == nil; i += clients {
					if err = phase.send(i); err != nil {
						events.Stop()
					}
				}
				return err
			})
		}
		done := map[string]bool{}
		for event := range events.ResultChan() {
			if event.Type == watch.Error {
				b.Errorf("the watch failed: %v", event.Object)
			}
			if object, ok := event.Object.(*unstructured.Unstructured); ok && phase.done(event.Type, object) {
				if done[object.GetName()] = true; len(done) == count {
					break
				}
			}
		}
		report(phase.name+"-s", time.Since(started).Seconds())
		events.Stop()
		harness.Must(b, senders.Wait())
		if len(done) < count {
			b.Fatalf("the watch ended with %s done for %d of %d claims", phase.name, len(done), count)
		}
	}
	report("provider-cpu-s", cpuTime(b, p.pod.pid)-before)
	if routes := list(b, p.Target, namespace, routeKind); len(routes) > 0 {
		b.Fatalf("%d Routes outlived their claims", len(routes))
	}
}

func cpuTime(b *testing.B, pid int) float64 {
	process, err := procfs.NewProc(pid)
	harness.Must(b, err)
	stat, err := process.Stat()
	harness.Must(b, err)
	return stat.CPUTime()
}

package isolation

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/harness"
	"github.com/provider-traffic/provider-traffic/test/measure"
)

const (
	// sickWindow spans the first timeouts, after which a connection counts as hung.
	sickWindow    = 40 * time.Second
	healthyWindow = 6 * time.Second
	createGap     = 200 * time.Millisecond
)

// BenchmarkNeighbour times creates on a healthy connection before, while and
// after 1,000 resources of the same kind wait to be updated on a sick one.
func BenchmarkNeighbour(b *testing.B) {
	hung := control.Fault{Kind: control.Hang}
	throttled := control.Fault{Kind: control.Status, Status: http.StatusTooManyRequests, RetryAfter: 1}
	for _, kind := range []struct{ name, edit string }{{"DestinationRule", `{"host": "cart"}`}, {"HealthCheck", `{"description": "cart"}`}} {
		for _, c := range []struct {
			name        string
			fault       control.Fault
			connections int
		}{{"hung", hung, 1}, {"throttled", throttled, 1}, {"hung-10-configs", hung, 10}} {
			b.Run(kind.name+"/"+c.name, func(b *testing.B) {
				box := start(b)
				sick, healthy := newCrowd(b, box, kind.name), newCrowd(b, box, kind.name)
				sick.create(b, crowdSize, sick.connect(c.connections)...)
				sick.await(b, sandbox.Ready)
				healthy.timeCreates(healthyWindow / 3)
				baseline := healthy.timeCreates(healthyWindow)

				backend := sick.Remote(box).Control()
				c.fault.Path = sick.Name
				fault := harness.Fault(b, backend, c.fault)
				edit := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"forProvider": %s}}`, kind.edit))
				sick.each(b, func(ctx context.Context, resource *unstructured.Unstructured) error {
					return box.Control.Patch(ctx, resource, edit)
				})
				cpu, fired := providerCPU(b, box), backend.Fired(fault)
				beside := healthy.timeCreates(sickWindow)
				b.ReportMetric(providerCPU(b, box)-cpu, "provider-cpu-s")
				b.ReportMetric(float64(backend.Fired(fault)-fired), "sick-requests")

				backend.RemoveFault(fault)
				mended := time.Now()
				sick.await(b, sandbox.Ready)
				b.ReportMetric(time.Since(mended).Seconds(), "recovery-s")
				baseline = append(baseline, healthy.timeCreates(healthyWindow)...)

				b.ReportMetric(0, "ns/op")
				b.ReportMetric(measure.Percentile(baseline, 50), "alone-p50-ms")
				b.ReportMetric(measure.Percentile(beside, 50), "beside-p50-ms")
				b.ReportMetric(measure.Percentile(baseline, 90), "alone-p90-ms")
				b.ReportMetric(measure.Percentile(beside, 90), "beside-p90-ms")
				b.ReportMetric(measure.Percentile(beside, 100), "beside-max-ms")
			})
		}
	}
}

// timeCreates creates resources one after another, and returns the milliseconds that each took to be Ready.
func (c *crowd) timeCreates(window time.Duration) (took []float64) {
	for end := time.Now().Add(window); time.Now().Before(end); time.Sleep(createGap) {
		s, began := c.Subject(c.Fixture), time.Now()
		s.Create(c.Minimal)
		s.AwaitReady()
		took = append(took, time.Since(began).Seconds()*1000)
	}
	return took
}

var cpuMetric = regexp.MustCompile(`(?m)^process_cpu_seconds_total (\S+)`)

func providerCPU(b *testing.B, box *sandbox.Sandbox) float64 {
	seconds, err := strconv.ParseFloat(cpuMetric.FindStringSubmatch(harness.Metrics(b, box))[1], 64)
	harness.Must(b, err)
	return seconds
}

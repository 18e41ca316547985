package isolation

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	settlingTime = 7 * time.Minute
	// countedTime is the longest back-off, so every resource tries again within it.
	countedTime = 20 * time.Minute
)

// BenchmarkFailing counts the requests that 1,000 resources cause which can
// never be created: a fifth have a wrong token, and each backend refuses a
// fifth. It then times an edit and a mended Secret to the next request.
func BenchmarkFailing(b *testing.B) {
	box := start(b)
	kinds := []string{"DestinationRule", "HealthCheck", "GlobalDNSProvider", "LoadBalancer"}
	share := crowdSize / (len(kinds) + 1)
	locked := newCrowd(b, box, "HealthCheck")
	ownConfig := locked.connect(1)
	locked.setCredential("expired")
	locked.create(b, share, ownConfig...)
	crowds := []*crowd{locked}
	var backends []*control.Control
	for _, kind := range kinds {
		c := newCrowd(b, box, kind)
		backend := c.Remote(box).Control()
		harness.Fault(b, backend, control.Fault{Kind: control.Status, Status: http.StatusBadRequest, Match: control.Match{WritesOnly: true}})
		c.create(b, share, "{}")
		crowds, backends = append(crowds, c), append(backends, backend)
	}
	for _, c := range crowds {
		c.await(b, sandbox.HasCondition("Synced", metav1.ConditionFalse))
	}

	requests := func() (total int) {
		for _, backend := range backends {
			total += backend.Counts().Reads + backend.Counts().Writes
		}
		return total
	}
	watch := func(duration time.Duration) {
		for range duration / time.Minute {
			time.Sleep(time.Minute)
			for i, backend := range backends {
				fmt.Printf("%s %+v  ", kinds[i], backend.Counts())
			}
			fmt.Println()
		}
	}
	watch(settlingTime)
	settled := requests()
	watch(countedTime)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(settled)/crowdSize, "requests/resource-to-settle")
	b.ReportMetric(float64(requests()-settled)/crowdSize/float64(countedTime/(5*time.Minute)), "requests/resource/5min")

	rules := crowds[1]
	edited := rules.Resource(rules.resources[0].GetAPIVersion(), rules.Kind, rules.resources[0].GetName())
	b.ReportMetric(untilWritten(b, box.Target.Proxy, `"cart"`, func() { edited.Edit("host: cart") }), "edit-ms")
	b.ReportMetric(untilWritten(b, box.GCP.Control, locked.Name, func() { locked.setCredential(box.Env.GCP.Token) }), "mended-secret-ms")
}

// untilWritten returns the milliseconds from an act to the first write that has the text.
func untilWritten(b *testing.B, backend *control.Control, text string, act func()) float64 {
	began := time.Now()
	act()
	for time.Since(began) < time.Minute {
		time.Sleep(time.Second)
		if writes := backend.Requests(control.Match{WritesOnly: true, Contains: text}); len(writes) > 0 {
			return writes[0].Time.Sub(began).Seconds() * 1000
		}
	}
	b.Fatalf("no write has %s", text)
	return 0
}

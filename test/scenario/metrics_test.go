package scenario

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// sample adds up the series of a metric that have all the labels, each given as name="value".
func sample(page, metric string, labels ...string) (sum float64, found bool) {
	for line := range strings.Lines(page) {
		series, value, _ := strings.Cut(strings.TrimSpace(line), "} ")
		if strings.HasPrefix(series, metric+"{") && !slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(series, label) }) {
			number, _ := strconv.ParseFloat(value, 64) // Prometheus wrote it.
			sum, found = sum+number, true
		}
	}
	return sum, found
}

// awaitSeries waits until a resource has a series above zero, or none at all.
func awaitSeries(t *testing.T, s *harness.Subject, present bool, metric string, labels ...string) (value float64) {
	t.Helper()
	labels = append(labels, fmt.Sprintf("kind=%q", s.GVK.Kind), fmt.Sprintf("resource_namespace=%q", s.Key.Namespace), fmt.Sprintf("resource_name=%q", s.Key.Name))
	harness.Eventually(t, func() error {
		var found bool
		if value, found = sample(harness.Metrics(t, box), metric, labels...); found != present || found && value <= 0 {
			return fmt.Errorf("%s%v is present: %t (%v), want %t", metric, labels, found, value, present)
		}
		return nil
	})
	return value
}

// It runs alone, so that each new sample is its own.
func TestProbesAndMetrics(t *testing.T) {
	harness.Fetch(t, box.Providers[0].ProbeURL+"/healthz")
	harness.Fetch(t, box.Providers[0].ProbeURL+"/readyz")

	for _, kind := range []string{"DestinationRule", "Route", "HealthCheck", "GlobalDNSProvider", "LoadBalancer"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, _ := newSubject(t, kind)
			before := harness.Metrics(t, box)
			s.Establish(s.Fixture.Minimal)
			gvk := fmt.Sprintf("gvk=%q", s.GVK)
			for metric, label := range map[string]string{
				"controller_runtime_reconcile_total":                                `controller="managed/` + strings.ToLower(kind) + ".",
				"crossplane_managed_resource_first_time_to_reconcile_seconds_count": gvk,
				"crossplane_managed_resource_first_time_to_readiness_seconds_count": gvk,
			} {
				was, _ := sample(before, metric, label)
				harness.Eventually(t, func() error {
					if is, _ := sample(harness.Metrics(t, box), metric, label); is <= was {
						return fmt.Errorf("%s{%s} stays at %v", metric, label, is)
					}
					return nil
				})
			}
			harness.Eventually(t, func() error {
				if ready, _ := sample(harness.Metrics(t, box), "crossplane_managed_resource_ready", gvk); ready < 1 {
					return fmt.Errorf("%v resources count as ready", ready)
				}
				return nil
			})
		})
	}
}

func TestAConditionThatIsNotTrueHasASeries(t *testing.T) {
	forEachAccess(t, func(t *testing.T, _ access, s *harness.Subject, _ harness.Namespace) {
		expect := func(notTrue ...string) {
			t.Helper()
			for _, condition := range []string{"Ready", "Synced"} {
				labels := []string{fmt.Sprintf("group=%q", s.GVK.Group), fmt.Sprintf("condition=%q", condition)}
				if value := awaitSeries(t, s, slices.Contains(notTrue, condition), "traffic_resource_condition_false", labels...); value > 1 {
					t.Errorf("the series of %s is %v, want 1", condition, value)
				}
			}
		}
		s.Create(s.Fixture.Minimal, "spec: {providerConfigRef: {kind: ProviderConfig, name: missing}}")
		expect("Ready", "Synced")

		s.Patch("spec: {providerConfigRef: {kind: ClusterProviderConfig, name: default}}")
		s.AwaitReady()
		expect()

		s.Patch(annotate("crossplane.io/paused", "true"))
		s.AwaitUnsynced("Paused")
		expect() // A pause is meant, so it raises no alert.

		harness.Must(t, s.Remote.Delete(t.Context(), s.Ref))
		s.Patch("{metadata: {annotations: {crossplane.io/paused: null}}, " + onlyObserve + "}")
		s.AwaitCondition("Ready", metav1.ConditionFalse)
		expect("Ready", "Synced")

		s.Remove()
		expect()
	})
}

func TestTheExpirySeriesGoesWithItsCertificate(t *testing.T) {
	t.Parallel()
	const metric = "traffic_certificate_expiry_seconds"
	deleteObject := func(t *testing.T, s *harness.Subject) {
		s.Patch(onlyObserve)
		s.Await(hasSeenItsGeneration)
		harness.Must(t, s.Remote.Delete(t.Context(), s.Ref))
	}
	for name, end := range map[string]func(*testing.T, *harness.Subject){
		"Route/loses its TLS":              func(_ *testing.T, s *harness.Subject) { s.Edit("tls: null") },
		"Route/loses its object":           deleteObject,
		"SSLCertificate/loses its object":  deleteObject,
		"SSLCertificate/is itself deleted": func(_ *testing.T, s *harness.Subject) { s.RemoveWithObject() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kind, _, _ := strings.Cut(name, "/")
			s, _ := newSubject(t, kind)
			s.Establish(s.Fixture.Full)
			awaitSeries(t, s, true, metric)
			end(t, s)
			awaitSeries(t, s, false, metric)
		})
	}
}

// It has a provider of its own, whose counters start at zero and which logs as in production.
func TestFailuresInTheBackgroundAreCountedAndLogged(t *testing.T) {
	stopProvider(t)
	provider := startReplica(t, "--debug=false")
	for action, test := range map[string]struct {
		kind, message string
		backend       *control.Control
		match         control.Match
	}{
		"status": {"DestinationRule", "Cannot save the resource", box.Control.Proxy, control.Match{Path: "${name}/status"}},
		"watch":  {"ServiceEntry", "Cannot watch objects", box.Target.Proxy, control.Match{Path: "${namespace}/serviceentries", Contains: "watch="}},
		"list":   {"HealthCheck", "Cannot list objects", box.GCP.Control, control.Match{Method: http.MethodGet, PathSuffix: "/healthChecks"}},
	} {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			s, _ := newSubject(t, test.kind)
			test.match.Path = s.Expand(test.match.Path)
			failure := harness.Fault(t, test.backend, control.Fault{Kind: control.Status, Status: http.StatusForbidden, Match: test.match})
			s.Create(s.Fixture.Minimal)
			awaitFault(t, test.backend, failure)

			harness.Eventually(t, func() error {
				log, err := os.ReadFile(provider.Log)
				harness.Must(t, err)
				logged := strings.Contains(string(log), fmt.Sprintf(`"msg":%q`, test.message))
				count, _ := sample(harness.Fetch(t, provider.MetricsURL), "traffic_background_failures_total", fmt.Sprintf("kind=%q", test.kind), fmt.Sprintf("action=%q", action))
				if !logged || count == 0 {
					return fmt.Errorf("%q is logged: %t; the count is %v", test.message, logged, count)
				}
				return nil
			})
			test.backend.RemoveFault(failure)
			s.Reconcile()
			s.RemoveWithObject()
		})
	}
}

// Package metrics holds the provider's own Prometheus metrics.
package metrics

import (
	upjet "github.com/crossplane/upjet/v2/pkg/metrics"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	factory        = promauto.With(metrics.Registry)
	resourceLabels = []string{"group", "kind", "resource_namespace", "resource_name"}

	throttled = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "traffic_throttled_total", Help: "Replies in which a backend asked for a pause.",
	}, []string{"backend"})

	failures = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "traffic_background_failures_total", Help: "Failed writes of status, lists and watches, which no condition shows.",
	}, []string{"kind", "action"})

	// ConditionFalse has a series for each resource that is not Ready, and for each that is not Synced.
	ConditionFalse = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "traffic_resource_condition_false", Help: "1 while a resource's Ready or Synced condition is not true. Absent otherwise.",
	}, append(resourceLabels, "condition"))

	// Repairs counts writes that undid someone else's change.
	Repairs = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "traffic_drift_repairs_total", Help: "Writes that undid a change made outside the provider.",
	}, []string{"kind"})

	// Drifted has a series for each resource that differs from its spec.
	Drifted = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "traffic_resource_drifted_fields", Help: "Fields in which an object differs from its spec. Absent when there are none.",
	}, resourceLabels)

	// DeletingSince has a series for each resource that is being deleted.
	DeletingSince = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "traffic_resource_deleting_since_seconds", Help: "Unix time at which an unfinished deletion was asked for.",
	}, resourceLabels)

	// Expiry has a series for each resource that holds a certificate.
	Expiry = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "traffic_certificate_expiry_seconds", Help: "Unix time at which a certificate expires.",
	}, resourceLabels)
)

// CountRequest counts one request to a backend.
func CountRequest(backend, method string) {
	upjet.ExternalAPICalls.WithLabelValues(backend, method).Inc()
}

// CountThrottled counts one reply that asked for a pause.
func CountThrottled(backend string) { throttled.WithLabelValues(backend).Inc() }

// An Action is something that the provider does apart from any one resource's conditions.
type Action string

// The actions.
const (
	ActionStatus Action = "status"
	ActionList   Action = "list"
	ActionWatch  Action = "watch"
)

// DeclareFailures starts a kind's counts at zero, so that a rate shows the first failure too.
func DeclareFailures(kind string) {
	for _, action := range []Action{ActionStatus, ActionList, ActionWatch} {
		failures.WithLabelValues(kind, string(action))
	}
}

// CountFailure counts one failed action.
func CountFailure(kind string, action Action) { failures.WithLabelValues(kind, string(action)).Inc() }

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
	resourceLabels = []string{"kind", "resource_namespace", "resource_name"}

	throttled = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "traffic_throttled_total", Help: "Replies in which a backend asked for a pause.",
	}, []string{"backend"})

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

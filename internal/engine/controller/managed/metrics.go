package managed

import (
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
)

// Crossplane's own metrics.
var (
	timings = managed.NewMRMetricRecorder()
	states  = statemetrics.NewMRStateMetrics()
)

// Collectors are for the caller to register.
var Collectors = []prometheus.Collector{timings, states}

// gauges follow the events of one kind. Crossplane's own recorder would copy every resource at intervals.
type gauges struct {
	exists     prometheus.Gauge
	conditions map[xpv2.ConditionType]prometheus.Gauge
}

func newGauges(kind *driver.Kind) gauges {
	metrics.DeclareFailures(kind.Kind)
	label := kind.String()
	return gauges{exists: states.Exists.WithLabelValues(label), conditions: map[xpv2.ConditionType]prometheus.Gauge{
		xpv2.TypeReady: states.Ready.WithLabelValues(label), xpv2.TypeSynced: states.Synced.WithLabelValues(label),
	}}
}

// update takes nil for a resource that does not exist. It keeps a series only for those that an alert could be about.
func (g gauges) update(id plan.ResourceID, before, after traffic.Managed) {
	g.exists.Add(count(after != nil) - count(before != nil))
	for condition, gauge := range g.conditions {
		isTrue := func(r traffic.Managed) bool {
			return r != nil && r.GetCondition(condition).Status == corev1.ConditionTrue
		}
		gauge.Add(count(isTrue(after)) - count(isTrue(before)))
		follow(metrics.ConditionFalse, append(labelsOf(id), string(condition)), before, after, func(r traffic.Managed) float64 {
			return count(!isTrue(r) && !meta.IsPaused(r) && !meta.WasDeleted(r))
		})
	}
	follow(metrics.Drifted, labelsOf(id), before, after, func(r traffic.Managed) float64 { return float64(len(r.CommonStatus().Drift)) })
	follow(metrics.DeletingSince, labelsOf(id), before, after, func(r traffic.Managed) float64 {
		if !meta.WasDeleted(r) {
			return 0
		}
		return float64(r.GetDeletionTimestamp().Unix())
	})
}

// follow keeps a series at a resource's value, and removes it while that is zero.
func follow(series *prometheus.GaugeVec, labels []string, before, after traffic.Managed, value func(traffic.Managed) float64) {
	var was, is float64
	if before != nil {
		was = value(before)
	}
	if after != nil {
		is = value(after)
	}
	switch is {
	case was:
	case 0:
		series.DeleteLabelValues(labels...)
	default:
		series.WithLabelValues(labels...).Set(is)
	}
}

func count(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

func labelsOf(id plan.ResourceID) []string { return []string{id.Group, id.Kind, id.Namespace, id.Name} }

// setExpiry takes zero for a resource that holds no certificate.
func (s *state) setExpiry(id plan.ResourceID, expires time.Time) {
	if !expires.IsZero() {
		metrics.Expiry.WithLabelValues(labelsOf(id)...).Set(float64(expires.Unix()))
	} else if s.expires {
		metrics.Expiry.DeleteLabelValues(labelsOf(id)...)
	}
	s.expires = !expires.IsZero()
}

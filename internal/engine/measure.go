package engine

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
)

// stateGauges are Crossplane's counts of one kind. They follow events, where its own recorder copies every resource at intervals.
type stateGauges struct{ exists, ready, synced prometheus.Gauge }

func stateGaugesOf(states *statemetrics.MRStateMetrics, kind schema.GroupVersionKind) stateGauges {
	label := kind.String()
	return stateGauges{exists: states.Exists.WithLabelValues(label), ready: states.Ready.WithLabelValues(label), synced: states.Synced.WithLabelValues(label)}
}

// measure keeps a series only for the resources that an alert could be about.
func measure(id resourceID, resource traffic.Managed, gone bool) {
	labels := id.labels()
	if drift := resource.CommonStatus().Drift; len(drift) > 0 {
		metrics.Drifted.WithLabelValues(labels...).Set(float64(len(drift)))
	} else {
		metrics.Drifted.DeleteLabelValues(labels...)
	}
	if since := resource.GetDeletionTimestamp(); since != nil {
		metrics.DeletingSince.WithLabelValues(labels...).Set(float64(since.Unix()))
	} else {
		metrics.DeletingSince.DeleteLabelValues(labels...)
	}
	if gone {
		metrics.Expiry.DeleteLabelValues(labels...)
	}
}

func (s stateGauges) add(resource traffic.Managed, exists bool, amount float64) {
	if exists {
		s.exists.Add(amount)
	}
	if isReady(resource) {
		s.ready.Add(amount)
	}
	if resource.GetCondition(xpv2.TypeSynced).Status == corev1.ConditionTrue {
		s.synced.Add(amount)
	}
}

package managed

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

// handler queues a resource on each of its changes, and wakes those to which the change
// matters. Reconcile passes over our own writes. So a status that is not what we last
// wrote, as after a lost reply, is always mended.
func (c *Controller) handler() handler.TypedEventHandler[traffic.Managed, reconcile.Request] {
	gauges := newGauges(c.kind)
	// Before is nil for a new resource, and after for one that is gone.
	changed := func(q queue, resource, before, after traffic.Managed) {
		c.publishIndexes(resource.GetNamespace(), before, after)
		if before == nil || after == nil || c.mattersToReferrers(before, after) {
			c.Pool.Broker.Publish(notify.Resource(c.kind, resource.GetNamespace(), resource.GetName()))
			c.Pool.Broker.Publish(notify.Resources(c.kind, resource.GetNamespace()))
		}
		gauges.update(plan.IDOf(c.kind, resource), before, after)
		q.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(resource)})
	}
	return handler.TypedFuncs[traffic.Managed, reconcile.Request]{
		CreateFunc: func(_ context.Context, e event.TypedCreateEvent[traffic.Managed], q queue) {
			changed(q, e.Object, nil, e.Object)
		},
		UpdateFunc: func(_ context.Context, e event.TypedUpdateEvent[traffic.Managed], q queue) {
			changed(q, e.ObjectNew, e.ObjectOld, e.ObjectNew)
		},
		DeleteFunc: func(_ context.Context, e event.TypedDeleteEvent[traffic.Managed], q queue) {
			changed(q, e.Object, e.Object, nil)
		},
	}
}

func (c *Controller) mattersToReferrers(before, after traffic.Managed) bool {
	return before.GetUID() != after.GetUID() || c.kind.LinkValueOf(before) != c.kind.LinkValueOf(after) ||
		resolve.IsReady(before) != resolve.IsReady(after) || !before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp()) ||
		!maps.Equal(before.GetLabels(), after.GetLabels()) || len(before.GetOwnerReferences()) != len(after.GetOwnerReferences())
}

func (c *Controller) publishIndexes(namespace string, before, after traffic.Managed) {
	for _, index := range resolve.Indexes {
		if !index.Covers(c.kind) {
			continue
		}
		var was, is []string
		if before != nil {
			was = index.Keys(c.kind, before)
		}
		if after != nil {
			is = index.Keys(c.kind, after)
		}
		if !slices.Equal(was, is) {
			for key := range sets.New(was...).SymmetricDifference(sets.New(is...)) {
				c.Pool.Broker.Publish(index.Topic(namespace, key))
			}
		}
	}
}

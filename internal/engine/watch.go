package engine

import (
	"context"
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// handler reacts to each change of a resource, for the resource itself and for those that depend on it.
func (c *controller[P, O, W]) handler() handler.TypedEventHandler[traffic.Managed, reconcile.Request] {
	gvk := c.GroupVersionKind()
	state := stateGaugesOf(c.engine.states, gvk)
	// none stands for a resource before its creation and after its deletion.
	none := c.New()
	changed := func(q queue, name client.ObjectKey, before, after traffic.Managed) {
		id := resourceID{kind: gvk.Kind, namespace: name.Namespace, name: name.Name}
		c.trackHolder(id, before, after, after == none)
		c.wakeLinked(id, before, after)
		state.add(before, before != none, -1)
		state.add(after, after != none, 1)
		measure(id, after, after == none)
		if before == none || after == none || c.needsPass(name, before, after) {
			q.Add(reconcile.Request{NamespacedName: name})
		}
	}
	return handler.TypedFuncs[traffic.Managed, reconcile.Request]{
		CreateFunc: func(_ context.Context, e event.TypedCreateEvent[traffic.Managed], q queue) {
			changed(q, client.ObjectKeyFromObject(e.Object), none, e.Object)
		},
		UpdateFunc: func(_ context.Context, e event.TypedUpdateEvent[traffic.Managed], q queue) {
			changed(q, client.ObjectKeyFromObject(e.ObjectNew), e.ObjectOld, e.ObjectNew)
		},
		DeleteFunc: func(_ context.Context, e event.TypedDeleteEvent[traffic.Managed], q queue) {
			changed(q, client.ObjectKeyFromObject(e.Object), e.Object, none)
		},
	}
}

// needsPass is false for status, and for metadata that we wrote.
func (c *controller[P, O, W]) needsPass(name client.ObjectKey, before, after traffic.Managed) bool {
	edited := before.GetUID() != after.GetUID() || before.GetGeneration() != after.GetGeneration() ||
		len(before.GetOwnerReferences()) != len(after.GetOwnerReferences()) ||
		(before.CommonStatus().Binding != nil && after.CommonStatus().Binding == nil)
	if maps.Equal(before.GetAnnotations(), after.GetAnnotations()) && slices.Equal(before.GetFinalizers(), after.GetFinalizers()) {
		return edited
	}
	m, known := c.memories.Load(name)
	if !known {
		return true
	}
	return !m.(*memory).ownWrite.explain(describeMetadata(after.GetAnnotations(), after.GetFinalizers())) || edited
}

func (c *controller[P, O, W]) trackHolder(id resourceID, before, after traffic.Managed, gone bool) {
	e := c.engine
	was, is := heldObject(before), heldObject(after)
	if is != (objectID{}) {
		if was != is {
			e.holders.claim(is, id)
			e.hub.wake(topic{source: holderOf{}, name: is.id}, nil)
		}
		return
	}
	if gone || was != is {
		if released := e.holders.release(id); released != (objectID{}) {
			e.hub.wake(topic{source: holderOf{}, name: released.id}, nil)
		}
	}
}

func (c *controller[P, O, W]) wakeLinked(id resourceID, before, after traffic.Managed) {
	hub := &c.engine.hub
	if c.LinkValue != nil && (before.GetUID() != after.GetUID() || c.linkValue(before) != c.linkValue(after) || isReady(before) != isReady(after) ||
		!before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp()) || !maps.Equal(before.GetLabels(), after.GetLabels())) {
		hub.wake(topic{source: id.kind, namespace: id.namespace, name: id.name}, nil)
		hub.wake(topic{source: id.kind, namespace: id.namespace}, nil)
	}
	for _, reference := range before.CommonStatus().References {
		if before.GetGeneration() != after.GetGeneration() || !slices.Contains(after.CommonStatus().References, reference) {
			hub.wake(topic{source: dependentsOf(reference.Kind), namespace: id.namespace, name: reference.Name}, nil)
		}
	}
}

package engine

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// recountDelay lets one count of a config's users cover a burst of changes.
const recountDelay = 2 * time.Second

// startConfigs runs Crossplane's usage accounting, and wakes resources when their config changes.
func (e *Engine) startConfigs(ctx context.Context) error {
	for kind, config := range map[string]client.Object{
		traffic.ClusterProviderConfigKind: &traffic.ClusterProviderConfig{},
		traffic.ProviderConfigKind:        &traffic.ProviderConfig{},
	} {
		err := e.onChange(ctx, config, func(before, after client.Object) {
			replaced := before != nil && (after == nil || before.GetUID() != after.GetUID())
			if replaced {
				e.connections.disconnect(before.GetUID())
			}
			if replaced || before == nil || before.GetGeneration() != after.GetGeneration() {
				changed := cmp.Or(after, before)
				e.hub.wake(topic{source: kind, namespace: changed.GetNamespace(), name: changed.GetName()}, nil)
			}
		})
		if err != nil {
			return err
		}
		accountant := providerconfig.NewReconciler(managerWithClient{Manager: e.manager, client: configClient{Client: e.client, world: &e.world}},
			resource.ProviderConfigKinds{
				Config:    traffic.GroupVersion.WithKind(kind),
				Usage:     traffic.GroupVersion.WithKind(traffic.ProviderConfigUsageKind),
				UsageList: traffic.GroupVersion.WithKind(traffic.ProviderConfigUsageKind + "List"),
			}, providerconfig.WithLogger(e.options.Logger), providerconfig.WithRecorder(e.recorder))
		err = builder.ControllerManagedBy(e.manager).Named(providerconfig.ControllerName(kind)).
			For(config, builder.WithPredicates(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.NewPredicateFuncs(func(config client.Object) bool {
				return len(config.GetFinalizers()) == 0
			})))).
			Watches(&traffic.ProviderConfigUsage{}, recountOnChange(kind)).
			Complete(accountant)
		if err != nil {
			return err
		}
	}
	return nil
}

func recountOnChange(kind string) handler.EventHandler {
	recount := func(q queue, usages ...client.Object) {
		for _, usage := range usages {
			used := usage.(*traffic.ProviderConfigUsage).ProviderConfigReference
			name := types.NamespacedName{Name: used.Name}
			if kind == traffic.ProviderConfigKind {
				name.Namespace = usage.GetNamespace()
			}
			if used.Kind == kind {
				q.AddAfter(reconcile.Request{NamespacedName: name}, recountDelay)
			}
		}
	}
	return handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { recount(q, e.Object) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) { recount(q, e.ObjectOld, e.ObjectNew) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { recount(q, e.Object) },
	}
}

// configClient spares the accountant's needless requests.
type configClient struct {
	client.Client
	world *world
}

// List leaves out the usages that only await the garbage collector.
func (c configClient) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := c.Client.List(ctx, list, append(options, client.UnsafeDisableDeepCopy)...); err != nil {
		return err
	}
	usages := list.(*traffic.ProviderConfigUsageList)
	usages.Items = slices.DeleteFunc(usages.Items, func(usage traffic.ProviderConfigUsage) bool {
		return !slices.Contains(usage.Finalizers, resource.ProviderConfigUsageFinalizer)
	})
	for i := range usages.Items {
		if usage := &usages.Items[i]; meta.WasDeleted(usage) && c.stillUsed(ctx, usage) {
			// Otherwise deleting a namespace costs a live read of each resource at each count.
			usage.DeletionTimestamp = nil
		} else if meta.WasDeleted(usage) || len(usage.OwnerReferences) == 0 {
			*usage = *usage.DeepCopy() // The accountant changes these.
		}
	}
	return nil
}

func (c configClient) stillUsed(ctx context.Context, usage *traffic.ProviderConfigUsage) bool {
	kind, active := c.world.activeKind(usage.ResourceReference.Kind)
	if !active || len(usage.OwnerReferences) == 0 {
		return false
	}
	user, _ := c.world.get(ctx, kind, usage.Namespace, usage.ResourceReference.Name) // On an error the accountant reads live.
	return user != nil && string(user.GetUID()) == usage.Name && meta.FinalizerExists(user, managed.FinalizerName)
}

// unchanged reports whether writing an object would change nothing.
func unchanged(ctx context.Context, cache client.Reader, object client.Object) bool {
	cached := reflect.New(reflect.TypeOf(object).Elem()).Interface().(client.Object)
	return cache.Get(ctx, client.ObjectKeyFromObject(object), cached) == nil && reflect.DeepEqual(cached, object)
}

func (c configClient) Update(ctx context.Context, object client.Object, options ...client.UpdateOption) error {
	if unchanged(ctx, c.Client, object) {
		return nil
	}
	return c.Client.Update(ctx, object, options...)
}

func (c configClient) Status() client.SubResourceWriter {
	return changedStatus{SubResourceWriter: c.Client.Status(), cache: c.Client}
}

type changedStatus struct {
	client.SubResourceWriter
	cache client.Reader
}

func (s changedStatus) Update(ctx context.Context, object client.Object, options ...client.SubResourceUpdateOption) error {
	if unchanged(ctx, s.cache, object) {
		return nil
	}
	return s.SubResourceWriter.Update(ctx, object, options...)
}

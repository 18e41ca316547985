package controller

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/controller/config"
	"github.com/provider-traffic/provider-traffic/internal/engine/controller/managed"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

var crdKind = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}

func isOurCRD(name string) bool { return strings.HasSuffix(name, "."+traffic.GroupVersion.Group) }

// An activator is safe-start. It watches only the names of CRDs: their schemas
// would take more memory than everything else that the provider holds.
type activator struct {
	*managed.Shared

	secrets        *secretCache
	configsStarted bool
	// served holds the names of the CRDs that the API server was seen to serve.
	served map[string]bool
	// awaited holds the resource version of each CRD that is installed but not served.
	awaited map[string]string
	// waits counts the looks since any of those changed.
	waits int
}

func startActivator(shared *managed.Shared, secrets *secretCache) error {
	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(crdKind)
	return builder.ControllerManagedBy(shared.Manager).Named("activation").
		WatchesMetadata(crd, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, crd client.Object) []reconcile.Request {
			if isOurCRD(crd.GetName()) {
				return []reconcile.Request{{}}
			}
			return nil
		})).
		Complete(&activator{Shared: shared, secrets: secrets, served: map[string]bool{}})
}

// Reconcile starts every kind that has become available.
func (a *activator) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	if err := a.startKinds(ctx); err != nil {
		return reconcile.Result{}, err
	}
	crds := &metav1.PartialObjectMetadataList{}
	crds.SetGroupVersionKind(crdKind.GroupVersion().WithKind(crdKind.Kind + "List"))
	if err := a.Reader.Client.List(ctx, crds); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: a.nextLook(crds.Items)}, nil
}

// nextLook returns how long to wait for discovery, which lags behind a CRD's
// last event, or zero if every CRD is served.
func (a *activator) nextLook(crds []metav1.PartialObjectMetadata) time.Duration {
	awaited := map[string]string{}
	for _, crd := range crds {
		if isOurCRD(crd.Name) && !a.served[crd.Name] {
			awaited[crd.Name] = crd.ResourceVersion
		}
	}
	if !maps.Equal(awaited, a.awaited) {
		a.awaited, a.waits = awaited, 0
	}
	if len(awaited) == 0 {
		return 0
	}
	a.waits++
	return plan.Exponential(100*time.Millisecond, 1.5, a.waits)
}

func (a *activator) serves(kind schema.GroupVersionKind) (bool, error) {
	mapping, err := a.Manager.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if meta.IsNoMatchError(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	a.served[mapping.Resource.GroupResource().String()] = true
	return true, nil
}

func (a *activator) startKinds(ctx context.Context) error {
	if !a.configsStarted {
		for _, kind := range []string{traffic.ClusterProviderConfigKind, traffic.ProviderConfigKind} {
			if served, err := a.serves(traffic.GroupVersion.WithKind(kind)); !served {
				return err
			}
		}
	}
	var arrived []*driver.Kind
	for _, kind := range a.Reader.Kinds.All() {
		if a.Reader.Kinds.IsActive(kind) {
			continue
		}
		if served, err := a.serves(kind.GroupVersionKind); err != nil {
			return err
		} else if served {
			arrived = append(arrived, kind)
		}
	}
	// None of the rest can be done twice, so a failure ends the process.
	if err := a.start(ctx, arrived); err != nil {
		return a.Manager.Add(failure{fmt.Errorf("cannot start the controllers: %w", err)})
	}
	return nil
}

// start makes all the kinds known before it starts any, so that none sees another as inactive.
func (a *activator) start(ctx context.Context, kinds []*driver.Kind) error {
	for _, kind := range kinds {
		for _, index := range resolve.Indexes {
			if !index.Covers(kind) {
				continue
			}
			keys := func(resource client.Object) []string { return index.Keys(kind, resource.(traffic.Managed)) }
			if err := a.Manager.GetFieldIndexer().IndexField(ctx, kind.NewResource(), index.Name, keys); err != nil {
				return err
			}
		}
		a.Reader.Kinds.Activate(kind)
	}
	if !a.configsStarted {
		a.configsStarted = true
		if err := cmp.Or(a.secrets.watch(ctx, a.Manager, a.Pool.Broker), watchConfigs(ctx, a.Manager, a.Pool), config.Start(a.Manager, a.Reader, a.Pool.Broker)); err != nil {
			return err
		}
	}
	for _, kind := range kinds {
		if err := managed.Start(ctx, a.Shared, kind); err != nil {
			return err
		}
		a.Pool.Broker.Publish(notify.Kind(kind))
	}
	return nil
}

// A failure stops the manager that it is added to.
type failure struct{ err error }

func (f failure) Start(context.Context) error { return f.err }

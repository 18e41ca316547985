package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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
)

var crdKind = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}

func isOurCRD(name string) bool { return strings.HasSuffix(name, "."+traffic.GroupVersion.Group) }

// An activator is safe-start. It watches only the names of CRDs: their schemas
// would take more memory than everything else that the provider holds.
type activator struct {
	*Engine
	configsStarted bool
	// served holds the names of the CRDs that the API server was seen to serve.
	served map[string]bool
	// waits counts the times that an installed CRD was not served.
	waits int
}

func (e *Engine) activateKinds() error {
	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(crdKind)
	return builder.ControllerManagedBy(e.manager).Named("activation").
		WatchesMetadata(crd, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, crd client.Object) []reconcile.Request {
			if isOurCRD(crd.GetName()) {
				return []reconcile.Request{{}}
			}
			return nil
		})).
		Complete(&activator{Engine: e, served: map[string]bool{}})
}

// Reconcile starts every kind that has become available.
func (a *activator) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	if err := a.startKinds(ctx); err != nil {
		return reconcile.Result{}, err
	}
	crds := &metav1.PartialObjectMetadataList{}
	crds.SetGroupVersionKind(crdKind.GroupVersion().WithKind(crdKind.Kind + "List"))
	if err := a.reader.List(ctx, crds); err != nil {
		return reconcile.Result{}, err
	}
	if slices.ContainsFunc(crds.Items, func(crd metav1.PartialObjectMetadata) bool { return isOurCRD(crd.Name) && !a.served[crd.Name] }) {
		a.waits++
		return reconcile.Result{RequeueAfter: grow(100*time.Millisecond, 1.5, a.waits)}, nil
	}
	a.waits = 0
	return reconcile.Result{}, nil
}

func (a *activator) serves(kind schema.GroupVersionKind) (bool, error) {
	mapping, err := a.manager.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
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
		for _, kind := range []string{traffic.ClusterProviderConfigKind, traffic.ProviderConfigKind, traffic.ProviderConfigUsageKind} {
			if served, err := a.serves(traffic.GroupVersion.WithKind(kind)); !served {
				return err
			}
		}
	}
	var arrived []Kind
	for _, kind := range a.kinds {
		if _, active := a.activeKind(kind.GroupVersionKind().Kind); active {
			continue
		}
		if served, err := a.serves(kind.GroupVersionKind()); err != nil {
			return err
		} else if served {
			arrived = append(arrived, kind)
		}
	}
	// None of the rest can be done twice, so a failure ends the process.
	if err := a.start(ctx, arrived); err != nil {
		return a.manager.Add(failure{fmt.Errorf("cannot start the controllers: %w", err)})
	}
	return nil
}

// start makes all the kinds known before it starts any, so that none sees another as inactive.
func (a *activator) start(ctx context.Context, kinds []Kind) error {
	for _, kind := range kinds {
		if len(kind.Outline().Links) > 0 {
			if err := a.manager.GetFieldIndexer().IndexField(ctx, kind.NewResource(), referencesIndex, indexReferences); err != nil {
				return err
			}
		}
		a.active.Store(kind.GroupVersionKind().Kind, kind)
	}
	if !a.configsStarted {
		a.configsStarted = true
		if err := cmp.Or(a.watchSecrets(ctx), a.startConfigs(ctx)); err != nil {
			return err
		}
	}
	for _, kind := range kinds {
		if err := kind.start(ctx, a.Engine); err != nil {
			return err
		}
		a.hub.wake(topic{source: kind.GroupVersionKind().Kind}, nil)
	}
	return nil
}

// A failure stops the manager that it is added to.
type failure struct{ err error }

func (f failure) Start(context.Context) error { return f.err }

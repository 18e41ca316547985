package engine

import (
	"context"
	"reflect"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// pollInterval is only a safety net: feeds wake resources, and a poll sends no request.
const pollInterval = time.Hour

type passKey struct{}

func passOf[P, O, W any](ctx context.Context) *pass[P, O, W] {
	return ctx.Value(passKey{}).(*pass[P, O, W])
}

// newReconciler returns Crossplane's managed reconciler with its reads and
// writes of the resource handed to the pass, which merges them.
func (c *controller[P, O, W]) newReconciler() *managed.Reconciler {
	e, of := c.engine, passOf[P, O, W]
	wrapped := managerWithClient{Manager: e.manager, client: passClient[P, O, W]{Client: e.client}}
	return managed.NewReconciler(wrapped, resource.ManagedKind(c.GroupVersionKind()),
		managed.WithExternalConnector(managed.ExternalConnectorFn(func(ctx context.Context, _ resource.Managed) (managed.ExternalClient, error) {
			return of(ctx).external(ctx)
		})),
		managed.WithFinalizer(resource.FinalizerFns{
			AddFinalizerFn:    func(ctx context.Context, _ resource.Object) error { return of(ctx).addFinalizer(ctx) },
			RemoveFinalizerFn: func(ctx context.Context, _ resource.Object) error { return of(ctx).removeFinalizer(ctx) },
		}),
		managed.WithProviderConfigUsageCleaner(resource.ProviderConfigUsageCleanerFns{
			ProtectFn: func(context.Context, resource.Managed) error { return nil },
			UntrackFn: func(ctx context.Context, user resource.Managed) error { return e.untrackUsage(ctx, user) },
		}),
		// The pass stores these annotations when it ends, after status.
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(context.Context, client.Object) error { return nil })),
		managed.WithInitializers(),
		managed.WithReferenceResolver(managed.ReferenceResolverFn(func(context.Context, resource.Managed) error { return nil })),
		// The mark finds an object whose creation was not recorded.
		managed.WithDeterministicExternalName(true),
		managed.WithCreationGracePeriod(0),
		managed.WithManagementPolicies(),
		managed.WithPollInterval(pollInterval),
		managed.WithMinPollInterval(e.options.ListInterval),
		managed.WithTimeout(2*time.Minute),
		managed.WithMetricRecorder(e.timings),
		managed.WithLogger(e.options.Logger.WithValues("controller", c.name())),
	)
}

type managerWithClient struct {
	manager.Manager
	client client.Client
}

func (m managerWithClient) GetClient() client.Client { return m.client }

// passClient is the reconciler's view of the control plane.
type passClient[P, O, W any] struct{ client.Client }

func (c passClient[P, O, W]) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	p := passOf[P, O, W](ctx)
	switch into := into.(type) {
	case traffic.ManagedOf[P, O]:
		// Each round goes on from where the last one left the resource.
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(p.resource).Elem())
		p.resource = into
		return nil
	case *corev1.Secret:
		p.subscribe(topic{source: secretKind, namespace: key.Namespace, name: key.Name})
		secret, err := p.secret(ctx, key)
		if err == nil {
			secret.DeepCopyInto(into)
		}
		return err
	}
	return c.Client.Get(ctx, key, into, options...)
}

// Update is called only to announce a create, as nothing is initialised late.
func (passClient[P, O, W]) Update(ctx context.Context, _ client.Object, _ ...client.UpdateOption) error {
	return passOf[P, O, W](ctx).announceCreate(ctx)
}

func (c passClient[P, O, W]) Status() client.SubResourceWriter {
	return deferredStatus{c.Client.Status()}
}

// deferredStatus leaves status to the end of the pass.
type deferredStatus struct{ client.SubResourceWriter }

func (deferredStatus) Update(context.Context, client.Object, ...client.SubResourceUpdateOption) error {
	return nil
}

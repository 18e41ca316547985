package managed

import (
	"context"
	"reflect"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

// Crossplane's managed reconciler runs unmodified, but its reads and writes of the
// resource go to hooks, so that several of its runs share one write of status.
// This file holds all that we assume about it, and crossplane_test.go pins that:
//
//   - It reads the resource once, with Get, and writes it only with Update, to announce
//     a create; with Status().Update; and through the finalizer and the annotation updater.
//   - It calls AddFinalizer after Observe and before Create or Update, and not after an error.
//   - It calls Update only under the Update policy, and lets go without observing where Delete is not permitted.
//   - It writes the connection Secret with Create and Patch, never with Update.
//   - It does not call Delete while the resource has another controller's finalizer.
//   - It samples the time to readiness from the Ready condition that Observe leaves.
//   - It asks for a bare requeue after a failure, a create or a delete, and for a delay once up to date
//     or updated, or when it may not create an absent object. Unsupported policies get no requeue.

const (
	finalizer = managed.FinalizerName
	// pollInterval is only a safety net: caches wake resources, and a poll sends no request.
	pollInterval = time.Hour
)

// createAnnotations are the reconciler's record of a create.
var createAnnotations = []string{meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed}

// hooks stand between one resource's reconcile and the API server.
type hooks interface {
	// load puts the resource into the reconciler's object, which is the one to change from then on.
	load(into traffic.Managed)
	connect(ctx context.Context) (managed.ExternalClient, error)
	secret(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error)
	addFinalizer(ctx context.Context) error
	announceCreate(ctx context.Context) error
	removeFinalizer(ctx context.Context) error
}

type hooksKey struct{}

func hooksOf(ctx context.Context) hooks { return ctx.Value(hooksKey{}).(hooks) }

func controllerName(kind *driver.Kind) string {
	return managed.ControllerName(strings.ToLower(kind.GroupKind().String()))
}

func newReconciler(shared *Shared, kind *driver.Kind) reconcile.Reconciler {
	hooked := hookedManager{Manager: shared.Manager, client: hookedClient{Client: shared.Manager.GetClient()}}
	return managed.NewReconciler(hooked, resource.ManagedKind(kind.GroupVersionKind),
		managed.WithExternalConnector(managed.ExternalConnectorFn(func(ctx context.Context, _ resource.Managed) (managed.ExternalClient, error) {
			return hooksOf(ctx).connect(ctx)
		})),
		managed.WithFinalizer(resource.FinalizerFns{
			AddFinalizerFn:    func(ctx context.Context, _ resource.Object) error { return hooksOf(ctx).addFinalizer(ctx) },
			RemoveFinalizerFn: func(ctx context.Context, _ resource.Object) error { return hooksOf(ctx).removeFinalizer(ctx) },
		}),
		// These annotations are stored when the reconcile ends, after status.
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(context.Context, client.Object) error { return nil })),
		// The external name is stored with the finalizer, and references are resolved into a copy of the spec.
		managed.WithInitializers(),
		managed.WithReferenceResolver(managed.ReferenceResolverFn(func(context.Context, resource.Managed) error { return nil })),
		// The mark finds an object whose creation was not recorded.
		managed.WithDeterministicExternalName(true),
		managed.WithCreationGracePeriod(0),
		managed.WithManagementPolicies(),
		managed.WithPollInterval(pollInterval),
		managed.WithMinPollInterval(shared.Pool.ListInterval),
		managed.WithTimeout(2*time.Minute),
		managed.WithMetricRecorder(timings),
		managed.WithLogger(shared.Debug.WithValues("controller", controllerName(kind))),
	)
}

// An outcome is what one run of the reconciler asks for.
type outcome struct {
	// unfinished means that it wants to run again, and pollAfter that it is done for so long.
	// With neither, only an edit of the resource calls for another run.
	unfinished bool
	pollAfter  time.Duration
}

func runReconciler(ctx context.Context, reconciler reconcile.Reconciler, h hooks, name types.NamespacedName) outcome {
	result, err := reconciler.Reconcile(context.WithValue(ctx, hooksKey{}, h), reconcile.Request{NamespacedName: name})
	return outcome{unfinished: err != nil || (result.RequeueAfter == 0 && !result.IsZero()), pollAfter: result.RequeueAfter}
}

// workingCopy returns the resource for the reconciler to change. Its spec is never stored.
func workingCopy(cached traffic.Managed, policy plan.Policy) traffic.Managed {
	working := cached.DeepCopyObject().(traffic.Managed)
	if policy.Create && !policy.Update {
		// The later steps of a create are updates. The planner still obeys the real policy.
		working.SetManagementPolicies(append(working.GetManagementPolicies(), xpv2.ManagementActionUpdate))
	}
	return working
}

// otherFinalizers lists those that keep the reconciler from deleting.
func otherFinalizers(deleted traffic.Managed) (others []string) {
	for _, name := range meta.NonGCFinalizers(deleted) {
		if name != finalizer {
			others = append(others, name)
		}
	}
	return others
}

// moveInto makes one resource a shallow copy of another.
func moveInto(into, from traffic.Managed) {
	reflect.ValueOf(into).Elem().Set(reflect.ValueOf(from).Elem())
}

type hookedManager struct {
	manager.Manager

	client client.Client
}

func (m hookedManager) GetClient() client.Client { return m.client }

type hookedClient struct{ client.Client }

func (c hookedClient) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	switch into := into.(type) {
	case traffic.Managed:
		hooksOf(ctx).load(into)
		return nil
	case *corev1.Secret: // The connection Secret. A cached Get would cache every Secret.
		secret, err := hooksOf(ctx).secret(ctx, key)
		if err == nil {
			secret.DeepCopyInto(into)
		}
		return err
	}
	return c.Client.Get(ctx, key, into, options...)
}

func (hookedClient) Update(ctx context.Context, _ client.Object, _ ...client.UpdateOption) error {
	return hooksOf(ctx).announceCreate(ctx)
}

func (c hookedClient) Status() client.SubResourceWriter { return deferredStatus{c.Client.Status()} }

// deferredStatus leaves status to the end of the reconcile.
type deferredStatus struct{ client.SubResourceWriter }

func (deferredStatus) Update(context.Context, client.Object, ...client.SubResourceUpdateOption) error {
	return nil
}

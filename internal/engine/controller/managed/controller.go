// Package managed carries plans out. It runs Crossplane's managed reconciler for
// each kind: external.go has Observe, Create, Update and Delete, and crossplane.go
// every assumption about that reconciler.
package managed

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/controller/config"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

// workers of a kind never wait for a backend's slot, so few are enough.
const workers = 16

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Shared is what the controllers of all kinds have in common.
type Shared struct {
	Manager   manager.Manager
	Reader    *resolve.Reader
	Pool      *remote.Pool
	Protector *config.Protector
	Recorder  event.Recorder
	Clock     clock.PassiveClock
	// CreateGrace is how long absence is distrusted after a create whose outcome is unknown.
	CreateGrace time.Duration
	// Log takes failures that no condition can show, and Debug each step of each resource.
	Log   logr.Logger
	Debug logging.Logger

	adoptions adoptions
}

// A Controller reconciles the resources of one kind.
type Controller struct {
	*Shared

	kind       *driver.Kind
	reconciler reconcile.Reconciler
	queue      queue
	// states maps a resource's NamespacedName to its *state.
	states sync.Map
	// running counts the reconciles under way, which may outlast their worker's turn.
	running sync.WaitGroup
}

// Start has the manager run a kind's controller.
func Start(ctx context.Context, shared *Shared, kind *driver.Kind) error {
	c := &Controller{Shared: shared, kind: kind}
	c.reconciler = newReconciler(shared, kind)
	unmanaged, err := controller.NewUnmanaged(controllerName(kind), controller.Options{
		Reconciler: c, MaxConcurrentReconciles: workers, Logger: c.Manager.GetLogger(), CacheSyncTimeout: 10 * time.Minute,
	})
	if err != nil {
		return err
	}
	informer, err := c.Manager.GetCache().GetInformer(ctx, kind.NewResource(), cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	err = errors.Join(
		unmanaged.Watch(source.Func(func(_ context.Context, q queue) error {
			c.queue = q
			return nil
		})),
		unmanaged.Watch(source.Kind[traffic.Managed](c.Manager.GetCache(), kind.NewResource(), c.handler())),
	)
	if err != nil {
		return err
	}
	// Most kinds are never used, and their idle workers would take megabytes of stack.
	launch := sync.OnceFunc(func() {
		_ = c.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error { // It fails only once the manager is stopping.
			defer c.running.Wait() // No reconcile may outlive the lease.
			return unmanaged.Start(ctx)
		}))
	})
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: func(any) { launch() }})
	return err
}

// Reconcile works on a resource if it has changed, was woken or is due. Any other request only waits again.
func (c *Controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	s := c.stateOf(request)
	if s.running.Load() {
		return reconcile.Result{}, nil // It is queued again when it ends.
	}
	cached, err := c.Reader.Get(ctx, c.kind, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if cached == nil || (meta.WasDeleted(cached) && !meta.FinalizerExists(cached, finalizer)) {
		c.forget(request.NamespacedName, s)
		return reconcile.Result{}, nil
	}
	if s.uid != cached.GetUID() {
		c.adoptions.release(s)
		s.progress = progress{uid: cached.GetUID()}
	}
	if order, err := resourceversion.CompareResourceVersion(cached.GetResourceVersion(), s.version); err == nil {
		if order < 0 {
			// Acting on what the resource was before our own write would repeat that write. Its event will queue it.
			return reconcile.Result{}, nil
		}
		if order == 0 && !s.woken.Load() {
			if result, waits := s.schedule.remaining(c.Clock.Now()); waits {
				return result, nil
			}
		}
	}

	s.woken.Store(false)
	s.running.Store(true)
	s.version = cached.GetResourceVersion()
	// A slow backend must not use up the workers, so the worker leaves once the
	// reconcile has a slot. The slots bound how many reconciles go on without one.
	free := make(chan struct{})
	freeWorker := sync.OnceFunc(func() { close(free) })
	c.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.Log.Error(fmt.Errorf("%v", cause), "Observed a panic", "resource", plan.IDOf(c.kind, cached).String(), "stacktrace", string(debug.Stack()))
				s.releaseSlot()
				s.schedule = at(c.Clock.Now().Add(s.history.BackOff(nil)))
			}
			s.running.Store(false)
			c.queue.Add(request)
			freeWorker()
		}()
		s.schedule = newReconciliation(c, s, cached, freeWorker).run(ctx)
	})
	<-free
	return reconcile.Result{}, nil
}

func (c *Controller) stateOf(request reconcile.Request) *state {
	if s, known := c.states.Load(request.NamespacedName); known {
		return s.(*state)
	}
	s := &state{}
	s.subscriber = c.Pool.Broker.NewSubscriber(func() {
		s.woken.Store(true)
		c.queue.Add(request)
	})
	c.states.Store(request.NamespacedName, s)
	return s
}

func (c *Controller) forget(name types.NamespacedName, s *state) {
	c.states.Delete(name)
	s.releaseSlot()
	s.subscriber.Close()
	c.adoptions.release(s)
	s.setExpiry(plan.ResourceID{GroupKind: c.kind.GroupKind(), Namespace: name.Namespace, Name: name.Name}, time.Time{})
}

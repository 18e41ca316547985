package engine

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlcontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

const (
	workers = 3 * maxSlots
	// maxRounds bounds a pass, after which the resource queues again.
	maxRounds = 6
	// cacheLag is how long to give the cache to show a write.
	cacheLag = 20 * time.Millisecond
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// A controller runs the passes of one kind.
type controller[P, O, W any] struct {
	*Definition[P, O, W]
	engine     *Engine
	reconciler *managed.Reconciler
	queue      queue
	// memories maps a resource's NamespacedName to its *memory.
	memories sync.Map
	relief   relief
}

func (d *Definition[P, O, W]) start(ctx context.Context, e *Engine) error {
	c := &controller[P, O, W]{Definition: d, engine: e}
	c.reconciler = c.newReconciler()
	running, err := ctrlcontroller.NewUnmanaged(c.name(), ctrlcontroller.Options{
		Reconciler: c, MaxConcurrentReconciles: workers, Logger: e.manager.GetLogger(), CacheSyncTimeout: 10 * time.Minute,
	})
	if err != nil {
		return err
	}
	launch := sync.OnceFunc(func() { _ = e.manager.Add(c.relief.around(running)) }) // It fails only once the manager is stopping.
	return errors.Join(
		running.Watch(source.Func(func(_ context.Context, q queue) error {
			c.queue = q
			return nil
		})),
		running.Watch(source.Kind[traffic.Managed](e.manager.GetCache(), d.New(), c.handler())),
		// Most kinds are never used, and their idle workers would take megabytes of stack.
		e.onChange(ctx, d.New(), func(_, _ client.Object) { launch() }, cache.BlockUntilSynced(false)),
	)
}

func (c *controller[P, O, W]) name() string {
	return managed.ControllerName(strings.ToLower(c.GroupVersionKind().GroupKind().String()))
}

func (c *controller[P, O, W]) memoryOf(request reconcile.Request) *memory {
	if m, ok := c.memories.Load(request.NamespacedName); ok {
		return m.(*memory)
	}
	m := &memory{wake: func() { c.queue.Add(request) }, topics: map[topic]bool{}}
	c.memories.Store(request.NamespacedName, m)
	return m
}

func (c *controller[P, O, W]) forget(name types.NamespacedName) {
	if m, ok := c.memories.LoadAndDelete(name); ok {
		m.(*memory).leave()
		c.engine.hub.drop(m.(*memory))
	}
}

// Reconcile runs one pass.
func (c *controller[P, O, W]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cached := c.New()
	if err := c.engine.reader.Get(ctx, request.NamespacedName, cached, client.UnsafeDisableDeepCopy); apierrors.IsNotFound(err) {
		c.forget(request.NamespacedName)
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	cached.GetObjectKind().SetGroupVersionKind(c.GroupVersionKind())

	m := c.memoryOf(request)
	if m.uid != cached.GetUID() {
		m.history = history{uid: cached.GetUID()}
	}
	if order, err := resourceversion.CompareResourceVersion(cached.GetResourceVersion(), m.written); err == nil && order < 0 {
		// Acting on what the resource was before our own write would repeat that write.
		return reconcile.Result{RequeueAfter: cacheLag}, nil
	}
	if wait := m.untilFirstPoll(cached.GetResourceVersion()); wait > 0 {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	if m.generation != cached.GetGeneration() {
		m.generation, m.attempts = cached.GetGeneration(), attempts{}
	}
	if meta.WasDeleted(cached) && !meta.FinalizerExists(cached, managed.FinalizerName) {
		c.forget(request.NamespacedName)
		return reconcile.Result{}, c.engine.untrackUsage(ctx, cached)
	}
	p, ended := c.newPass(cached, m), func() {}
	p.entered = sync.OnceFunc(func() { ended = c.relieve() })
	defer func() { ended() }()
	return p.run(ctx, c.reconciler, request)
}

func (c *controller[P, O, W]) newPass(cached traffic.ManagedOf[P, O], m *memory) *pass[P, O, W] {
	token, requested := meta.GetReconcileRequest(cached)
	resource, policy := cached.DeepCopyObject().(traffic.ManagedOf[P, O]), policyOf(cached)
	resource.CommonStatus().WrittenKeys = recordedKeys(resource.CommonStatus(), resource.GetUID(), resource.GetAnnotations())
	if policy.create && !policy.update {
		// The reconciler must let us finish a create. This copy's spec is never stored, and policy still rules.
		resource.SetManagementPolicies(append(resource.GetManagementPolicies(), xpv2.ManagementActionUpdate))
	}
	return &pass[P, O, W]{
		subject: subject[P, O, W]{
			Definition: c.Definition,
			world:      &c.engine.world,
			resource:   resource,
			policy:     policy,
			subscribe:  func(t topic) { c.engine.hub.subscribe(m, t) },
		},
		ledger: ledger{
			engine: c.engine,
			memory: m,
			stored: metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
				Namespace: cached.GetNamespace(), Name: cached.GetName(), UID: cached.GetUID(), ResourceVersion: cached.GetResourceVersion(),
				Annotations: cached.GetAnnotations(), Finalizers: cached.GetFinalizers(),
			}},
			annotated:         maps.Clone(cached.GetAnnotations()),
			storedStatus:      *cached.CommonStatus(),
			storedObservation: cached.Observation(),
		},
		seen:     map[string]*W{},
		mustRead: requested && token != cached.CommonStatus().LastHandledReconcileAt,
	}
}

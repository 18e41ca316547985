package managed

import (
	"context"
	"errors"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine/controller/config"
	"github.com/provider-traffic/provider-traffic/internal/engine/observe"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
)

const (
	// maxSteps bounds one reconcile, after which the resource queues again.
	maxSteps = 6
	// cacheLag is how long to give the cache to show a change that a write has run into.
	cacheLag = 50 * time.Millisecond
	// saveTimeout bounds the writes that end a reconcile, which go ahead during shutdown too.
	saveTimeout = 20 * time.Second
)

// A reconciliation is one turn of a resource in the queue. It takes steps for as long
// as none has to wait, and then stores the result once.
type reconciliation struct {
	controller *Controller
	state      *state
	observer   *observe.Observer
	objects    *objects
	store      *store

	step   step
	events []event.Event
	// retried means that a write which found its object changed has had its one immediate retry.
	retried bool
}

// A step is one run of Crossplane's reconciler: one plan, and at most one write to the backend.
type step struct {
	plan plan.Plan
	// err is why the step failed, and warning the reason of the event about that.
	err     error
	warning event.Reason
	// again asks for the next step at once.
	again bool
}

func newReconciliation(c *Controller, s *state, cached traffic.Managed, onSlot func()) *reconciliation {
	cached.GetObjectKind().SetGroupVersionKind(c.kind.GroupVersionKind)
	o := observe.New(c.Reader, c.kind, cached, s.subscriber, c.Clock.Now())
	if s.generation != cached.GetGeneration() {
		s.generation = cached.GetGeneration()
		s.history.Reset()
	}
	if o.Desired.Policy.ObserveOnly() {
		c.adoptions.release(s)
	}
	o.History, o.Timing.CreateGrace = s.history, c.CreateGrace
	token, requested := meta.GetReconcileRequest(cached)
	return &reconciliation{
		controller: c, state: s, observer: o,
		store: newStore(c.Manager.GetClient(), c.kind, s, cached, workingCopy(cached, o.Desired.Policy)),
		objects: &objects{
			observer: o, state: s, onSlot: onSlot,
			// A resource that serves traffic goes before those that wait to be created.
			urgent:   resolve.IsReady(cached) && !meta.WasDeleted(cached),
			mustRead: requested && token != cached.CommonStatus().LastHandledReconcileAt,
		},
	}
}

// run returns when the resource is due again.
func (r *reconciliation) run(ctx context.Context) schedule {
	s, o := r.state, r.observer
	defer func() { s.history = o.History }()
	var asked outcome
	for range maxSteps {
		if asked = r.takeStep(ctx); !r.step.again || r.store.outdated {
			break
		}
	}
	// One that has a slot never waits like this, so nothing was sent and there is nothing to record.
	if errors.Is(r.step.err, remote.ErrQueued) {
		return schedule{}
	}
	defer s.releaseSlot()
	if errors.Is(r.step.err, errCacheStarting) {
		return schedule{}
	}

	s.subscriber.Prune()
	switch {
	case r.store.released:
		s.subscriber.Close()
		s.woken.Store(false)
		return schedule{}
	case r.store.outdated, errors.Is(r.step.err, config.ErrCacheBehind):
		return at(r.now().Add(cacheLag))
	case ctx.Err() != nil:
		r.store.keepConditions() // Being stopped is not a fault of the resource.
	default:
		r.setSynced()
	}
	synced := r.store.status.GetCondition(xpv2.TypeSynced)
	if err := r.save(ctx); err != nil {
		if !r.store.outdated {
			metrics.CountFailure(o.Kind.Kind, metrics.ActionStatus)
			r.controller.Log.Info("Cannot save the resource", "resource", o.Desired.ID.String(), "error", o.Message(err))
		}
		return r.backOff(err)
	}
	r.emitEvents(synced)
	return r.next(asked)
}

func (r *reconciliation) now() time.Time { return r.controller.Clock.Now() }

func (r *reconciliation) takeStep(ctx context.Context) outcome {
	r.step = step{}
	before := r.store.resource.GetCondition(xpv2.TypeReady)
	asked := runReconciler(ctx, r.controller.reconciler, r, client.ObjectKeyFromObject(r.store.resource))
	// The reconciler sets Ready too, and knows less than the plan does.
	if !r.setReady() && before.Reason != "" {
		r.store.resource.SetConditions(before)
	}
	return asked
}

// save writes status first: a create counts as pending until its operation is on record.
func (r *reconciliation) save(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	if !r.objects.opened() {
		return r.store.saveStatus(ctx) // The binding was not accepted, so an edited external name must stay as it is.
	}
	r.observer.Record.Store(r.store.resource)
	if err := r.store.saveStatus(ctx); err != nil {
		return err
	}
	return r.store.saveMetadata(ctx)
}

// next says when the resource is due again after the last step.
func (r *reconciliation) next(asked outcome) schedule {
	o, p, err := r.observer, &r.step.plan, r.step.err
	switch {
	case r.step.again && err == nil:
		return at(r.now())
	case r.following() && (err == nil || plan.Reason(err) == traffic.ReasonOperationOverdue):
		return schedule{notBefore: r.nextPoll()}
	case !p.RetryAt.IsZero():
		return at(p.RetryAt)
	case err != nil, asked.unfinished:
		return r.backOff(err)
	case asked.pollAfter == 0:
		return schedule{}
	}
	if p.Converged() {
		o.History.Succeeded()
	}
	if !r.objects.cacheIsCurrent() {
		asked.pollAfter = min(asked.pollAfter, 2*r.controller.Pool.ListInterval)
	}
	due := at(r.now().Add(wait.Jitter(asked.pollAfter, 0.1)))
	due.routine = true
	return due
}

func (r *reconciliation) backOff(err error) schedule {
	now := r.now()
	due := now.Add(wait.Jitter(r.observer.History.BackOff(err), 0.1))
	if connection := r.observer.Connection; connection != nil && r.step.err != nil {
		if turn := connection.Slots.SpaceRetry(r.step.err, now); turn.After(due) {
			due = turn
		}
	}
	return at(due)
}

// The rest are the hooks of Crossplane's reconciler.

func (r *reconciliation) load(into traffic.Managed) {
	moveInto(into, r.store.resource) // Each step goes on from where the last one left the resource.
	r.store.resource = into
}

func (r *reconciliation) connect(ctx context.Context) (managed.ExternalClient, error) {
	return external{r}, r.fail("CannotConnectToProvider", r.open(ctx))
}

// open connects once, and keeps the config from being deleted before anything is written with it.
func (r *reconciliation) open(ctx context.Context) error {
	o := r.observer
	if o.Connection != nil {
		return nil
	}
	if err := o.Connect(ctx, r.controller.Pool); err != nil {
		return err
	}
	o.Adopting = r.controller.adoptions.on(o.Connection)
	return r.controller.Protector.Protect(ctx, o.Access, meta.FinalizerExists(r.store.resource, finalizer))
}

func (r *reconciliation) secret(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	return r.observer.Resolver.Secret(ctx, name)
}

// addFinalizer stores all that must be known before the backend is written to.
func (r *reconciliation) addFinalizer(ctx context.Context) error {
	meta.AddFinalizer(r.store.resource, finalizer)
	if r.step.plan.Action == plan.ActionCreate {
		return nil // The reconciler announces the create next, and one write serves both.
	}
	r.observer.Record.Bound = true
	return r.store.saveBinding(ctx, &r.observer.Record)
}

func (r *reconciliation) announceCreate(ctx context.Context) error {
	o, resource := r.observer, r.store.resource
	if o.BeforeWrite(r.step.plan.Write); !o.Record.Bound {
		o.Record.Bound = true
		o.Record.StoreFirstKeys(resource)
	}
	meta.RemoveAnnotations(resource, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed)
	if err := r.store.saveBinding(ctx, &o.Record); err != nil {
		return err
	}
	return r.store.saveMetadata(ctx)
}

func (r *reconciliation) removeFinalizer(ctx context.Context) error { return r.store.release(ctx) }

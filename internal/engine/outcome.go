package engine

import (
	"context"
	"errors"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// saveTimeout bounds the writes that end a pass, which go ahead during shutdown too.
const saveTimeout = 20 * time.Second

func (p *pass[P, O, W]) run(ctx context.Context, reconciler reconcile.Reconciler, request reconcile.Request) (reconcile.Result, error) {
	before := p.storedStatus.GetCondition(xpv2.TypeSynced)
	result, err := p.runRounds(ctx, reconciler, request)
	if errors.Is(p.err, errParked) {
		// A pass that has a slot is never parked, so nothing was sent and there is nothing to record.
		return reconcile.Result{}, nil
	}
	p.engine.hub.prune(p.memory)
	switch {
	case p.released:
		return reconcile.Result{}, err
	case p.outdated:
		return reconcile.Result{RequeueAfter: cacheLag}, nil
	case ctx.Err() != nil:
		// Being stopped is not a fault of the resource.
		p.status().Conditions = p.storedStatus.Conditions
	default:
		p.explain()
	}

	if err := errors.Join(err, p.save(ctx)); err != nil {
		p.memory.pace = nil
		p.engine.options.Logger.Debug("Cannot save the resource", "resource", p.id().String(), "error", err)
		return reconcile.Result{RequeueAfter: p.memory.backOff(err)}, nil
	}
	p.report(before)
	return p.next(result), nil
}

func (p *pass[P, O, W]) runRounds(ctx context.Context, reconciler reconcile.Reconciler, request reconcile.Request) (result reconcile.Result, err error) {
	defer func() {
		if !p.inLine {
			p.memory.leave()
		}
	}()
	ctx = context.WithValue(ctx, passKey{}, p)
	for range maxRounds {
		p.round = round{}
		result, err = reconciler.Reconcile(ctx, request)
		if p.ready != nil && p.ready.Reason != "" {
			ready := p.ready.WithObservedGeneration(p.resource.GetGeneration())
			if ready.Message != "" {
				ready.Message = p.hide(ready.Message, maxMessageLength)
			}
			p.resource.SetConditions(ready)
		}
		if !p.again || p.outdated || err != nil {
			break
		}
	}
	return result, err
}

// explain words the Synced condition.
func (p *pass[P, O, W]) explain() {
	err := p.err
	if err == nil && p.status().Operation != nil && p.memory.held != nil {
		err = p.memory.held // It stands until the retry has ended.
	}
	if err == nil {
		return
	}
	message := p.hide(err.Error(), maxMessageLength)
	synced := xpv2.ReconcileError(err).WithMessage(message)
	if synced.Reason = reasonFor(err); synced.Reason == traffic.ReasonWaiting && p.lingering {
		synced = xpv2.ReconcileSuccess()
		p.resource.SetConditions(p.resource.GetCondition(xpv2.TypeReady).WithMessage(message))
	}
	p.resource.SetConditions(synced.WithObservedGeneration(p.resource.GetGeneration()))
}

// save writes status first: a create counts as unfinished until its operation is on record.
func (p *pass[P, O, W]) save(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	if p.bound && p.feed != nil {
		p.stageBinding()
	}
	if err := p.saveStatus(ctx); err != nil || p.feed == nil {
		return err
	}
	return p.saveMetadata(ctx)
}

// report emits events for changes only.
func (p *pass[P, O, W]) report(before xpv2.Condition) {
	if synced := p.resource.GetCondition(xpv2.TypeSynced); synced.Status == corev1.ConditionFalse && (synced.Reason != before.Reason || synced.Message != before.Message) {
		switch synced.Reason {
		case traffic.ReasonWaiting, traffic.ReasonThrottled:
		case xpv2.ReasonReconcilePaused:
			p.note("ReconciliationPaused", "Reconciliation is paused")
		default:
			if p.stage == "" {
				p.stage = event.Reason(synced.Reason)
			}
			p.events = append(p.events, event.Warning(p.stage, errors.New(synced.Message)))
		}
	}
	for _, e := range p.events {
		p.engine.recorder.Event(p.resource, e)
	}
}

// next says when the resource is due again, given what the reconciler asked for.
func (p *pass[P, O, W]) next(asked reconcile.Result) reconcile.Result {
	m := p.memory
	switch {
	case p.again && p.err == nil:
		return reconcile.Result{RequeueAfter: time.Millisecond}
	case p.wait > 0:
		return reconcile.Result{RequeueAfter: p.wait}
	case p.err != nil && p.connection != nil:
		return reconcile.Result{RequeueAfter: p.connection.gate.spread(p.err, m.backOff(p.err))}
	case p.err != nil:
		return reconcile.Result{RequeueAfter: m.backOff(p.err)}
	case asked.RequeueAfter == 0 && !asked.IsZero():
		return reconcile.Result{RequeueAfter: m.backOff(nil)}
	case asked.IsZero():
		return asked
	}
	if p.converged {
		m.failures, m.held = 0, nil
	}
	if _, _, state := p.feed.lookup(p.name()); state != feedCurrent {
		asked.RequeueAfter = min(asked.RequeueAfter, 2*p.engine.options.ListInterval)
	}
	return reconcile.Result{RequeueAfter: wait.Jitter(asked.RequeueAfter, 0.1), Priority: new(handler.LowPriority)}
}

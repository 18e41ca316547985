package managed

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
	"github.com/provider-traffic/provider-traffic/internal/redact"
)

// maxDifferences bounds status.drift.
const maxDifferences = 50

// showObject puts what the plan has observed in status.
func (r *reconciliation) showObject() {
	o, p, resource := r.observer, &r.step.plan, r.store.resource
	if p.Observed == nil && !p.ClearObservation {
		return
	}
	o.Kind.SetAtProvider(resource, p.Observed)
	status := resource.CommonStatus()
	status.Drift, status.AtProviderOmits = nil, nil
	if p.Observed == nil {
		r.state.setExpiry(o.Desired.ID, time.Time{})
		return
	}
	drift := o.Differences(&p.Comparison)
	status.Drift = drift[:min(len(drift), maxDifferences)]
	r.state.setExpiry(o.Desired.ID, p.Observed.Expires)
	if p.Ownership == plan.Adoptable && o.Kind.ImmutableMark {
		r.note("AdoptedExternalResource", "Adopted %q", p.Observed.Name)
	}
}

// setReady reports whether the step has anything to say about Ready.
func (r *reconciliation) setReady() bool {
	ready := r.step.plan.Ready
	if ready == nil && r.observer.Record.Deleting {
		ready = new(xpv2.Deleting())
	}
	if ready == nil {
		return false
	}
	condition := ready.WithObservedGeneration(r.observer.Desired.Generation)
	if condition.Message != "" {
		condition.Message = r.observer.Redact(condition.Message, redact.MessageLimit)
	}
	r.store.resource.SetConditions(condition)
	return true
}

// setSynced gives a failure its own reason and words, in place of the reconciler's.
func (r *reconciliation) setSynced() {
	o, resource, err := r.observer, r.store.resource, r.step.err
	if err == nil && r.following() {
		err = o.History.Failure() // It stands until the retry has ended.
	}
	if err == nil {
		return
	}
	message := o.Message(err)
	synced := xpv2.ReconcileError(err).WithMessage(message)
	if synced.Reason = plan.Reason(err); synced.Reason == traffic.ReasonWaiting && r.step.plan.Cleanup {
		// The object is as the spec says. That its predecessor lingers is only worth a note.
		synced = xpv2.ReconcileSuccess()
		resource.SetConditions(resource.GetCondition(xpv2.TypeReady).WithMessage(message))
	}
	resource.SetConditions(synced.WithObservedGeneration(o.Desired.Generation))
}

// emitEvents reports changes only. Before is Synced as it was stored.
func (r *reconciliation) emitEvents(before xpv2.Condition) {
	synced := r.store.resource.GetCondition(xpv2.TypeSynced)
	if synced.Status == corev1.ConditionFalse && (synced.Reason != before.Reason || synced.Message != before.Message) {
		switch synced.Reason {
		case traffic.ReasonWaiting, traffic.ReasonThrottled:
		case xpv2.ReasonReconcilePaused:
			r.note("ReconciliationPaused", "Reconciliation is paused")
		default:
			reason := r.step.warning
			if reason == "" {
				reason = event.Reason(synced.Reason)
			}
			r.events = append(r.events, event.Warning(reason, errors.New(synced.Message)))
		}
	}
	for _, e := range r.events {
		r.controller.Recorder.Event(r.store.resource, e)
	}
}

func (r *reconciliation) note(reason event.Reason, format string, args ...any) {
	r.events = append(r.events, event.Normal(reason, r.observer.Redact(fmt.Sprintf(format, args...), redact.MessageLimit)))
}

// isRepair reports whether the plan's write undoes someone else's change, as nothing changed on our side.
func (r *reconciliation) isRepair() bool {
	o, before := r.observer, &r.store.status
	ready := before.GetCondition(xpv2.TypeReady)
	return len(r.events) == 0 && ready.Reason == xpv2.ReasonAvailable && ready.ObservedGeneration == o.Desired.Generation &&
		len(before.Drift)+len(r.step.plan.ChangedSecrets)+len(o.Record.Retiring) == 0 && slices.Equal(before.References, o.Desired.References)
}

func (r *reconciliation) noteRepair(format string, args ...any) {
	metrics.Repairs.WithLabelValues(r.observer.Kind.Kind).Inc()
	r.note("RepairedExternalResource", format, args...)
}

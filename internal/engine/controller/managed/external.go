package managed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// external is the external client of every kind. Observe makes the step's plan,
// and the other methods carry it out.
type external struct{ *reconciliation }

// Observe reports an object that is up to date whenever there is nothing to send yet.
func (e external) Observe(ctx context.Context, _ resource.Managed) (managed.ExternalObservation, error) {
	if err := e.observe(ctx); err != nil {
		return managed.ExternalObservation{}, e.fail("CannotObserveExternalResource", err)
	}
	p := &e.step.plan
	if !p.Proceeds() {
		e.setReady()
	}
	return managed.ExternalObservation{
		ResourceExists:    !p.Absent && p.Action != plan.ActionRelease,
		ResourceUpToDate:  !p.Proceeds(),
		ConnectionDetails: connectionDetails(p.Observed),
	}, nil
}

// Create sends the plan's create.
func (e external) Create(ctx context.Context, _ resource.Managed) (managed.ExternalCreation, error) {
	repair := e.isRepair()
	err := e.write(ctx)
	if err == nil && repair {
		e.noteRepair("Created %q again, which had been deleted", e.observer.Record.CurrentName())
	}
	return managed.ExternalCreation{}, e.fail("CannotCreateExternalResource", err)
}

// Update takes the next step for an object that exists. That is an update, the delete
// of a replacement or of a predecessor, or the start of a rotation.
func (e external) Update(ctx context.Context, _ resource.Managed) (managed.ExternalUpdate, error) {
	o, p := e.observer, &e.step.plan
	name, repair := o.Record.CurrentName(), e.isRepair()
	if p.Write == nil {
		// The next step creates the successor, once both names are stored.
		o.Rotate(p)
		e.step.again, p.Ready = true, nil
		e.note("RotatingExternalResource", "Replacing %q with %q, as its Secret changed", name, o.Record.CurrentName())
		return managed.ExternalUpdate{}, nil
	}
	o.BeforeWrite(p.Write)
	err := e.write(ctx)
	switch {
	case err != nil, p.Cleanup:
	case p.Write.SetMark:
		e.note("AdoptedExternalResource", "Adopted %q", name)
	case p.Write.Verb == traffic.VerbDelete:
		p.Ready = new(xpv2.Creating())
		e.note("ReplacingExternalResource", "Deleted %q in order to create it again", name)
	case repair:
		e.noteRepair("Repaired %s", strings.Join(p.Write.Changed, ", "))
	}
	return managed.ExternalUpdate{}, e.fail("CannotUpdateExternalResource", err)
}

// Delete sends the plan's delete, unless the plan is to wait.
func (e external) Delete(ctx context.Context, _ resource.Managed) (managed.ExternalDelete, error) {
	if !e.step.plan.Proceeds() {
		return managed.ExternalDelete{}, nil
	}
	e.observer.BeforeWrite(e.step.plan.Write)
	return managed.ExternalDelete{}, e.fail("CannotDeleteExternalResource", e.write(ctx))
}

// Disconnect does nothing, as connections are shared.
func (external) Disconnect(context.Context) error { return nil }

func (r *reconciliation) observe(ctx context.Context) error {
	o := r.observer
	o.Now = r.now()
	if !r.objects.opened() {
		if err := r.objects.open(ctx); err != nil {
			return err
		}
		if plan.CreatePending(r.store.resource) {
			// The record has taken that over, and status is written first.
			meta.RemoveAnnotations(r.store.resource, meta.AnnotationKeyExternalCreatePending)
		}
	}
	if err := r.followOperation(ctx); err != nil || r.following() {
		return err
	}
	if others := otherFinalizers(r.store.resource); o.Record.Deleting && len(others) > 0 {
		return fault.Waiting.Errorf("the object is deleted once the resource's other finalizers are gone: %s", strings.Join(others, ", "))
	}
	if err := o.Resolve(ctx); err != nil {
		return err
	}
	if intent := r.intent(); intent != r.state.intent {
		r.state.intent = intent
		o.History.Reset()
	}
	r.timeBusyReads()

	p, err := r.objects.plan(ctx)
	if err == nil && !r.claim(&p) {
		p, err = r.objects.plan(ctx) // This time the other resource's claim is seen.
		if err == nil && !r.claim(&p) {
			err = fault.Waiting.Errorf("another resource is adopting the object")
		}
	}
	if err != nil {
		return err
	}
	r.controller.Debug.Debug("Planned", "resource", o.Desired.ID.String(), "phase", o.Record.Phase(), "action", p.Action)
	r.step.plan = p
	o.Apply(&p)
	r.showObject()
	return p.Err
}

// intent changes whenever a write that failed deserves a fresh try.
func (r *reconciliation) intent() string {
	d := r.observer.Desired
	parts := []string{fmt.Sprint(r.observer.Connection.Serial, d.References), d.Adopt, r.store.resource.GetAnnotations()[meta.AnnotationKeyReconcileRequestedAt]}
	for _, id := range slices.Sorted(maps.Keys(d.Secrets)) {
		parts = append(parts, d.Secrets[id])
	}
	return driver.Digest(strings.Join(parts, "\x00"))
}

// timeBusyReads leaves a busy object to the cache where a watch shows its change, or requests are scarce.
func (r *reconciliation) timeBusyReads() {
	o := r.observer
	o.Timing.MinBusyRead, o.Timing.MaxBusyRead = max(2*remote.MinPollDelay, 4*o.Connection.RequestGap), 2*r.controller.Pool.ListInterval
	if o.Remote.Watch != nil || o.Connection.Slots.Crowded() {
		o.Timing.MinBusyRead = o.Timing.MaxBusyRead
	}
}

// claim reports whether a plan may go ahead: not if it adopts what another resource has just claimed.
func (r *reconciliation) claim(p *plan.Plan) bool {
	o, adoptions := r.observer, &r.controller.adoptions
	switch {
	case p.Action == "", p.Ownership == plan.Owned:
	case p.Ownership == plan.Adoptable && (p.Proceeds() || o.Kind.ImmutableMark):
		claim := plan.Claim{Resource: o.Desired.ID, Created: o.Desired.Created, Mark: o.Record.Mark, ByID: true, ImmutableMark: o.Kind.ImmutableMark}
		return adoptions.take(r.state, adoptionKey{endpoint: o.Connection.Endpoint(), id: p.Observed.ID}, claim)
	default:
		adoptions.release(r.state)
	}
	return true
}

// write sends the plan's write, after storing what must not be lost with its reply.
func (r *reconciliation) write(ctx context.Context) error {
	o, p := r.observer, &r.step.plan
	if err := r.store.saveAhead(ctx, &o.Record); err != nil {
		return err
	}
	result, err := r.objects.send(ctx, p.Write)
	if o.Now = r.now(); err != nil {
		if class := fault.Of(err); (class == fault.Stale || class == fault.Exists) && !r.retried {
			r.retried, r.step.again = true, true
		}
		err = fmt.Errorf("%s failed: %w", p.Write.Verb, err)
		o.WriteFailed(p.Write, err)
		return err
	}
	o.WriteAccepted(p.Write, result)
	if p.Ready != nil && p.Ready.Reason == xpv2.ReasonAvailable {
		p.Ready = nil // It stays at its old generation until the change has been seen.
	}
	if r.step.again = result.Operation == ""; !r.step.again {
		r.state.polling = polling{began: o.Now}
	}
	return nil
}

// fail keeps an error for the Synced condition. The reconciler gets one that is safe to
// log, and that it cannot mistake for a conflict on the control plane.
func (r *reconciliation) fail(warning event.Reason, err error) error {
	if err == nil {
		return nil
	}
	r.step.err, r.step.warning = err, warning
	if errors.Is(err, remote.ErrQueued) || errors.Is(err, errCacheStarting) {
		return err
	}
	return errors.New(r.observer.Message(err))
}

func connectionDetails(object *driver.Observed) managed.ConnectionDetails {
	details := managed.ConnectionDetails{}
	if object != nil && object.Address != "" {
		details["address"] = []byte(object.Address)
	}
	if object != nil && object.Host != "" {
		details["host"] = []byte(object.Host)
	}
	return details
}

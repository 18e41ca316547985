package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
)

// leaveAlone makes the reconciler neither create, update nor let go.
var leaveAlone = managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}

func (p *pass[P, O, W]) observe(ctx context.Context) (managed.ExternalObservation, error) {
	if p.deleting() {
		p.ready = new(xpv2.Deleting())
	}
	if p.feed == nil {
		if err := p.identify(ctx, p.get); err != nil {
			return leaveAlone, err
		}
		p.feed = p.openFeed()
		p.subscribe(p.feed.everyone())
		p.doubtUnfinishedCreate()
	}
	p.subscribe(p.feed.topic(p.name()))
	if pending, err := p.followOperation(ctx); pending || err != nil {
		return leaveAlone, err
	}
	if p.deleting() {
		return p.observeRemoval(ctx)
	}
	if !p.desired {
		if err := p.desire(ctx); err != nil {
			return leaveAlone, err
		}
		p.desired = true
		p.memory.intend(p.intent())
	}

	v, err := p.look(ctx)
	if reason := reasonFor(err); reason == traffic.ReasonNotOwned || reason == traffic.ReasonNotAllowed {
		p.disown()
	}
	switch {
	case err != nil:
		return leaveAlone, err
	case v.object == nil:
		return managed.ExternalObservation{}, p.observeAbsent(ctx, v)
	}
	err = p.observePresent(ctx, v)
	return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: p.step == nil, ConnectionDetails: connectionDetails(&v.remote)}, err
}

// intent changes whenever a write that failed deserves a fresh try.
func (p *pass[P, O, W]) intent() string {
	annotations := p.resource.GetAnnotations()
	parts := []string{fmt.Sprint(p.connection.serial, p.references), annotations[traffic.AnnotationAdopt], annotations[meta.AnnotationKeyReconcileRequestedAt]}
	for _, id := range slices.Sorted(maps.Keys(p.secrets)) {
		parts = append(parts, p.secrets[id])
	}
	return Digest(strings.Join(parts, "\x00"))
}

// look judges the object. The feed may answer only that there is nothing to
// do; anything else is confirmed by a read, or by a write that is conditional.
func (p *pass[P, O, W]) look(ctx context.Context) (*verdict[P, O, W], error) {
	if _, seen := p.seen[p.name()]; !seen && !p.mustRead {
		cached, known, state := p.feed.lookup(p.name())
		switch {
		case state == feedStarting && (p.bound || p.conditional()):
			return nil, errParked
		case !known:
		case cached != nil:
			if v, err := p.judge(ctx, cached); err == nil && p.needsNoRead(v) {
				return v, nil
			}
		case p.conditional() && !p.bound && p.policy.create:
			if err := p.enter(); err != nil {
				return nil, err
			}
			return p.judge(ctx, nil)
		}
	}

	if err := p.enter(); err != nil {
		return nil, err
	}
	object, err := p.read(ctx, p.name())
	if err != nil {
		return nil, err
	}
	if _, assigned := p.finder(); assigned && object == nil {
		return p.lookByMark(ctx)
	}
	return p.judge(ctx, object)
}

func (p *pass[P, O, W]) needsNoRead(v *verdict[P, O, W]) bool {
	switch {
	case v.standing == adoptable:
		return false
	case p.status().Operation != nil, p.policy.update && !containsAll(v.written, p.status().WrittenKeys):
		return false // An outdated list must not end a doubt, or take a key off the record.
	case v.remote.Busy:
		return !p.busyPollDue()
	case v.action == ActionUpdate:
		return p.conditional()
	}
	return v.action == ActionNothing && !v.differs()
}

func (p *pass[P, O, W]) lookByMark(ctx context.Context) (*verdict[P, O, W], error) {
	absent, err := p.judge(ctx, nil)
	if err == nil && absent.want == nil {
		absent.comparison, err = p.compare(ctx, nil, nil)
	}
	if err != nil {
		return nil, err
	}
	object, err := p.find(ctx, absent.want)
	if object == nil || err != nil {
		return absent, err
	}
	name := p.client.Name(object)
	p.subscribe(p.feed.topic(name))
	found, err := p.judge(ctx, object)
	if err != nil {
		return nil, err
	}
	if found.standing == observed && p.binding.Name != "" {
		return absent, nil // A namesake is not the object that was asked for by id.
	}
	p.binding.Name, p.seen[name] = name, object
	return found, nil
}

// disown shows nothing of an object that the resource has no right to.
func (p *pass[P, O, W]) disown() {
	*p.resource.Observation() = *new(O)
	p.status().Drift = nil
	p.ready = new(xpv2.Unavailable())
	if _, assigned := p.finder(); !assigned {
		p.status().Operation = nil // No create of ours can take effect under a name that is taken.
	}
	if p.resource.GetAnnotations()[traffic.AnnotationAdopt] == "" && len(p.binding.Retiring) == 0 {
		p.binding.AdoptedID = "" // The next permission is a new one.
	}
}

func (p *pass[P, O, W]) observeAbsent(ctx context.Context, v *verdict[P, O, W]) error {
	status := p.status()
	if status.Operation == nil {
		p.endBusy()
	}
	switch {
	case len(p.binding.Retiring) > 0:
		// The predecessor goes on serving until its successor exists.
		p.ready = new(p.resource.GetCondition(xpv2.TypeReady))
	case p.policy.create:
		p.ready = new(xpv2.Creating())
	default:
		p.ready = new(xpv2.Unavailable().WithMessage("the object does not exist"))
	}
	if len(p.binding.Retiring) == 0 {
		*p.resource.Observation() = *new(O)
		status.Drift, status.References = nil, nil
	}
	if v.action != ActionCreate {
		return nil
	}
	if _, assigned := p.finder(); assigned {
		// A second create would make a second object.
		if err := p.awaitDoubtfulCreate(); err != nil {
			return err
		}
	}
	if err := p.mayWrite(ctx, v); err != nil {
		return err
	}
	p.stageFirstKeys(v.written)
	p.step, p.creates = func(ctx context.Context) error { return p.create(ctx, v) }, true
	return nil
}

func (p *pass[P, O, W]) observePresent(ctx context.Context, v *verdict[P, O, W]) error {
	status := p.status()
	*p.resource.Observation() = v.remote.Observation
	drift := p.differences(&v.comparison)
	status.Drift = drift[:min(len(drift), maxDifferences)]
	p.recordOwnership(v)
	if v.differs() {
		status.References = addReferences(status.References, p.references...)
	} else {
		status.References = p.references
	}
	if !v.remote.Expires.IsZero() {
		metrics.Expiry.WithLabelValues(p.id().labels()...).Set(float64(v.remote.Expires.Unix()))
	}

	p.ready = readiness(&v.remote)
	if v.remote.Busy {
		if v.action != ActionNothing {
			p.withholdReady()
		}
		return p.awaitBusy(v.remote.NotReady)
	}
	p.endBusy()
	switch v.action {
	case ActionConflict:
		return v.refusal
	case ActionNothing:
		p.memory.contest.settled = true
		return p.observeRetiring(ctx)
	case ActionCreate, ActionUpdate, ActionReplace, ActionRotate:
	}
	if err := p.mayWrite(ctx, v); err != nil {
		return err
	}
	p.step = func(ctx context.Context) error { return p.change(ctx, v) }
	return nil
}

func (p *pass[P, O, W]) recordOwnership(v *verdict[P, O, W]) {
	status := p.status()
	if v.standing == observed {
		return
	}
	// A permission to adopt is spent on the first object held while it stands,
	// so that it cannot take a later one of the same name.
	if p.binding.AdoptedID == "" && p.resource.GetAnnotations()[traffic.AnnotationAdopt] != "" {
		p.binding.AdoptedID = v.remote.ID
	}
	if p.needsMark(v) {
		return
	}
	if v.standing == adoptable {
		p.note("AdoptedExternalResource", "Adopted %q", p.name())
	}
	status.HeldID = v.remote.ID
	status.Unfinished = v.finishing || (status.Unfinished && v.remote.Busy)
	status.Operation = nil // A create that was in doubt did take effect.
	if p.policy.update || v.finishing {
		status.WrittenKeys = v.written
	}
	maps.DeleteFunc(status.SecretStamps, func(id, _ string) bool {
		_, revealed := v.remote.SecretDigests[id]
		return revealed || p.Rotates || !slices.Contains(status.WrittenKeys, writtenSecret+id)
	})
}

func readiness[P, O any](remote *Remote[P, O]) *xpv2.Condition {
	if remote.NotReady != "" {
		return new(xpv2.Unavailable().WithMessage(remote.NotReady))
	}
	return new(xpv2.Available().WithMessage(remote.Note))
}

// withholdReady leaves Ready as it was, at its old generation, until a change is complete.
func (p *pass[P, O, W]) withholdReady() {
	if p.ready != nil && p.ready.Reason == xpv2.ReasonAvailable {
		p.ready = nil
	}
}

func connectionDetails[P, O any](remote *Remote[P, O]) managed.ConnectionDetails {
	details := managed.ConnectionDetails{}
	for key, value := range map[string]string{"address": remote.Address, "host": remote.Host} {
		if value != "" {
			details[key] = []byte(value)
		}
	}
	return details
}

// mayWrite checks all that can forbid a write, before anything is recorded about it.
func (p *pass[P, O, W]) mayWrite(ctx context.Context, v *verdict[P, O, W]) error {
	if err := p.notHeld(p.difference(v), func() string { return contested(v) }); err != nil {
		return err
	}
	if v.action == ActionReplace && !p.needsMark(v) {
		// Another backend's link, such as to a Route's host, does not stop a deletion.
		if err := p.unused(ctx, func(dependent Kind, _ string) bool { return dependent.Outline().Backend == p.Backend }); err != nil {
			return fmt.Errorf("the object has to be replaced, but is %w", err)
		}
	}
	if err := p.enter(); err != nil {
		return err
	}
	if err := p.checkReferents(ctx, v.want, v.have); err != nil {
		if fault.Of(err) == fault.Throttled {
			return err
		}
		return fmt.Errorf("nothing was written: %w", err)
	}
	return nil
}

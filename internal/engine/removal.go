package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
)

// observeRemoval reports absence, which lets the finalizer go, only when no object of ours is left.
func (p *pass[P, O, W]) observeRemoval(ctx context.Context) (managed.ExternalObservation, error) {
	p.memory.intend(fmt.Sprint("delete ", p.connection.serial))
	if !p.bound {
		return managed.ExternalObservation{}, nil // Nothing carries a mark that was never stored.
	}
	if err := p.unused(ctx, func(Kind, string) bool { return true }); err != nil && p.status().HeldID != "" {
		return leaveAlone, fmt.Errorf("the object is %w, and is deleted after them", err)
	}
	for _, name := range append(slices.Clone(p.binding.Retiring), p.name()) {
		object, err := p.toRemove(ctx, name)
		if err != nil {
			return leaveAlone, err
		}
		if left, err := p.planRemoval(ctx, object); left || err != nil {
			return leaveAlone, err
		}
	}
	if !p.memory.sentDelete {
		object, err := p.find(ctx, p.resource.Parameters())
		if err != nil {
			return leaveAlone, err
		}
		if left, err := p.planRemoval(ctx, object); left || err != nil {
			return leaveAlone, err
		}
	}
	if err := p.awaitDoubtfulCreate(); err != nil {
		return leaveAlone, err
	}
	return managed.ExternalObservation{}, nil
}

// toRemove trusts the feed only about an object of ours: a conditional delete
// confirms it, and one that is busy is not touched.
func (p *pass[P, O, W]) toRemove(ctx context.Context, name string) (*W, error) {
	p.subscribe(p.feed.topic(name))
	if cached, known, _ := p.feed.lookup(name); known && cached != nil && !p.mustRead {
		remote, err := p.describe(cached)
		if err == nil && remote.Mark == p.mark && (remote.Busy && !p.busyPollDue() || !remote.Busy && p.conditional()) {
			return cached, nil
		}
	}
	return p.read(ctx, name)
}

// planRemoval reports whether an object is ours, and if so makes its deletion the next step.
func (p *pass[P, O, W]) planRemoval(ctx context.Context, object *W) (left bool, err error) {
	if object == nil {
		return false, nil
	}
	remote, err := p.describe(object)
	// A spec that cannot be read does not hide whose the object is.
	if err != nil && (remote.ID == "" || remote.Mark.IsZero()) {
		return true, err
	}
	if owned, err := p.owns(ctx, &remote); !owned || err != nil {
		return false, err
	}
	name := p.client.Name(object)
	if _, assigned := p.finder(); assigned {
		p.binding.Name = name
	}
	if name == p.name() {
		p.status().Operation = nil // A create that was in doubt took effect.
	}
	if remote.Busy {
		return true, p.awaitBusy(remote.NotReady)
	}
	difference := "delete " + remote.ID
	if err := p.notHeld(difference, func() string {
		return "the backend accepts the deletion and keeps the object, so it is asked again only at intervals"
	}); err != nil {
		return true, err
	}
	if err := p.enter(); err != nil {
		return true, err
	}
	p.step = func(ctx context.Context) error { return p.remove(ctx, name, difference, object) }
	return true, nil
}

package observe

import (
	"context"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

// planDeletion releases a deleted resource only when no object of its own is left.
func (o *Observer) planDeletion(ctx context.Context, source Source, in *plan.Input) plan.Plan {
	if !in.Record.Bound {
		return plan.Release(in) // Nothing carries a mark that was never stored.
	}
	dependents, err := o.Resolver.Dependents(ctx, "", false)
	if err != nil {
		return in.Fail(err)
	}
	if p, blocked := plan.AwaitDependents(in, dependents); blocked {
		return p
	}
	if p, left := o.deleteRecorded(ctx, source, in); left {
		return p
	}
	if plan.NeedsSearchToRelease(in) {
		if p, left := o.deleteUnrecorded(ctx, source, in); left {
			return p
		}
	}
	if err := o.checkAccount(ctx, in); err != nil {
		return in.Fail(err)
	}
	return plan.Release(in)
}

// deleteRecorded reports whether any object on record is left, or may be.
func (o *Observer) deleteRecorded(ctx context.Context, source Source, in *plan.Input) (_ plan.Plan, left bool) {
	for _, name := range in.Record.Names() {
		object, err := o.readForDeletion(ctx, source, in, name)
		if err != nil {
			return in.Fail(err), true
		}
		if p, ours := plan.Delete(in, object); ours {
			return p, true
		}
	}
	return plan.Plan{}, false
}

// deleteUnrecorded does the same for those that only the mark can find.
func (o *Observer) deleteUnrecorded(ctx context.Context, source Source, in *plan.Input) (_ plan.Plan, left bool) {
	if in.Kind.Rotates {
		if found, err := o.searchRotation(ctx, source, in); err != nil || !found {
			return in.Fail(err), err != nil
		}
		return o.deleteRecorded(ctx, source, in)
	}
	found, err := source.Find(ctx, in.Record.Location, driver.ParseMark(in.Record.Mark), nil)
	if err != nil {
		return in.Fail(err), true
	}
	object, err := o.identifyForDeletion(ctx, in, found)
	if err != nil {
		return in.Fail(err), true
	}
	return plan.Delete(in, object)
}

func (o *Observer) readForDeletion(ctx context.Context, source Source, in *plan.Input, name string) (*plan.Object, error) {
	object, err := get(ctx, source, in, name)
	if err != nil {
		return nil, err
	}
	return o.identifyForDeletion(ctx, in, object)
}

// identifyForDeletion can do without a readable spec, as long as the object shows whose it is.
func (o *Observer) identifyForDeletion(ctx context.Context, in *plan.Input, object *driver.Object) (*plan.Object, error) {
	result, err := o.identify(ctx, in, object)
	if err != nil && (result == nil || result.ID == "" || result.Mark.IsZero()) {
		return nil, err
	}
	return result, nil
}

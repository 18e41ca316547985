package observe

import (
	"cmp"
	"context"
	"fmt"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// check takes a plan through the planner's checks, those that need no request first.
func (o *Observer) check(ctx context.Context, source Source, in *plan.Input, p *plan.Plan) error {
	if err := cmp.Or(plan.CheckPending(in, p), plan.CheckProtections(in, p), o.checkRestored(ctx, in, p)); err != nil {
		return err
	}
	var successor *driver.Parameters
	if p.Action == plan.ActionReplace || p.Action == plan.ActionRotate {
		var err error
		if successor, _, err = o.Remote.Normalize(ctx, in.Key(plan.NextName(in, p)), in.Desired.Spec, nil, in.Desired.Secrets); err != nil {
			return err
		}
	}
	for _, write := range plan.Requests(in, p, successor) {
		if err := o.checkWrite(ctx, source, in, write); fault.Of(err) == fault.Throttled {
			return err
		} else if err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	if p.Action != plan.ActionReplace || p.Write.SetMark {
		return nil
	}
	dependents, err := o.Resolver.Dependents(ctx, "", true)
	return cmp.Or(err, plan.CheckReplaceable(dependents))
}

func (o *Observer) checkRestored(ctx context.Context, in *plan.Input, p *plan.Plan) error {
	for _, link := range plan.UnrestoredLinks(in, p) {
		supplied, err := o.Resolver.Supplied(ctx, link.Field)
		if err := cmp.Or(err, plan.CheckRestored(link, supplied)); err != nil {
			return err
		}
	}
	return nil
}

func (o *Observer) checkWrite(ctx context.Context, source Source, in *plan.Input, write *plan.Write) error {
	if err := plan.CheckValid(in, write); err != nil {
		return err
	}
	for _, link := range plan.LinksOnlyIn(in.Kind, write.Want, write.Have) {
		creating, err := o.Resolver.Creating(ctx, link)
		if err := cmp.Or(err, plan.CheckCreated(link, creating)); err != nil {
			return err
		}
	}
	return o.checkReferents(ctx, source, in, write)
}

func (o *Observer) checkReferents(ctx context.Context, source Source, in *plan.Input, write *plan.Write) error {
	if in.Desired.SharesAll() {
		return nil
	}
	want, err := o.Remote.Referents(ctx, write.Key, write.Want)
	if err != nil {
		return err
	}
	have, err := o.Remote.Referents(ctx, write.Key, write.Have)
	if err != nil {
		return err
	}
	for _, referent := range plan.UnsharedReferents(in, want, have) {
		var mark driver.Mark
		var claims []plan.Claim
		if referent.Read != nil {
			var id string
			if mark, id, err = source.Referent(ctx, referent); err == nil {
				claims, err = o.claims(ctx, "", id, mark)
			}
		}
		if err := cmp.Or(err, plan.CheckReferent(in, referent, mark, claims)); err != nil {
			return err
		}
	}
	return nil
}

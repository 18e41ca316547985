package observe

import (
	"cmp"
	"context"
	"slices"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

// Plan observes the resource's objects and returns what to do next. It leaves
// the observer's record and history as they were.
func (o *Observer) Plan(ctx context.Context, source Source) plan.Plan {
	if o.Kind.ImmutableMark || o.Kind.Rotates {
		o.Token = driver.NewToken()
	}
	// Searches may add to the record of this copy.
	in := o.Input
	if in.Record.Phase() == plan.Deleting {
		return o.planDeletion(ctx, source, &in)
	}
	if err := o.Resolve(ctx); err != nil {
		return in.Fail(err)
	}
	p := o.decide(ctx, source, &in)
	if plan.NeedsSearch(&in, &p) {
		if found, err := o.searchRotation(ctx, source, &in); err != nil {
			return in.Fail(err)
		} else if found {
			p = o.decide(ctx, source, &in)
		}
	}
	if p.Proceeds() {
		return p.Blocked(o.check(ctx, source, &in, &p))
	}
	return o.retire(ctx, source, &in, p)
}

// get does not ask for an object whose name the backend has yet to assign.
func get(ctx context.Context, source Source, in *plan.Input, name string) (*driver.Object, error) {
	if name == "" {
		return nil, nil
	}
	return source.Get(ctx, in.Key(name))
}

func (o *Observer) decide(ctx context.Context, source Source, in *plan.Input) plan.Plan {
	object, err := get(ctx, source, in, in.Record.CurrentName())
	if err != nil {
		return in.Fail(err)
	}
	observed, err := o.compare(ctx, in, object)
	switch {
	case err != nil:
		return in.Fail(err)
	case object == nil && in.Kind.Backend.AssignsNames:
		return o.decideByMark(ctx, source, in, observed)
	}
	return plan.Decide(in, observed)
}

// decideByMark looks for an object whose name the backend chose, and that we may have failed to record.
func (o *Observer) decideByMark(ctx context.Context, source Source, in *plan.Input, absent *plan.Object) plan.Plan {
	mark, want := driver.ParseMark(in.Record.Mark), absent.Want
	if !in.Record.Bound {
		mark = driver.Mark{} // Nothing carries a mark that was never stored.
	}
	otherAccount := o.checkAccount(ctx, in)
	if otherAccount != nil {
		want = nil // A namesake there would mean nothing.
	}
	object, err := source.Find(ctx, in.Record.Location, mark, want)
	if object == nil {
		if err := cmp.Or(err, otherAccount); err != nil {
			return in.Fail(err)
		}
		return plan.Decide(in, absent)
	}
	found, err := o.compare(ctx, in, object)
	if err != nil {
		return in.Fail(err)
	}
	switch ownership, refusal := plan.OwnershipOf(in, found); {
	case refusal != nil:
	case ownership == plan.Foreign && in.Record.Name != "":
		return plan.Decide(in, absent) // A namesake is not the object that was asked for by id.
	default:
		in.Record.Name = object.Name
	}
	return plan.Decide(in, found)
}

func (o *Observer) checkAccount(ctx context.Context, in *plan.Input) error {
	if !plan.NewCredentials(in) {
		return nil
	}
	others, err := o.Resolver.CredentialsOfOthers(ctx)
	if err != nil {
		return err
	}
	return plan.CheckAccount(in, others)
}

// identify tells what an object is and who else claims it. With an error, it returns what could be read.
func (o *Observer) identify(ctx context.Context, in *plan.Input, object *driver.Object) (*plan.Object, error) {
	observed, unreadable := o.Describe(object)
	result := &plan.Object{Observed: observed}
	if object == nil || !plan.NeedsClaims(in, observed) {
		return result, unreadable
	}
	var err error
	if result.Claims, err = o.claims(ctx, in.Kind.Collection, observed.ID, observed.Mark); err != nil {
		return nil, err
	}
	return result, unreadable
}

func (o *Observer) claims(ctx context.Context, collection, id string, mark driver.Mark) ([]plan.Claim, error) {
	claims, err := o.Resolver.Claims(ctx, collection, id, mark)
	if o.Adopting != nil {
		if claim, claimed := o.Adopting(id); claimed && claim.Resource != o.Desired.ID {
			claims = append(claims, claim)
		}
	}
	return claims, err
}

// compare also puts the spec and the object, which may be nil, into one spelling, if the plan needs that.
func (o *Observer) compare(ctx context.Context, in *plan.Input, object *driver.Object) (*plan.Object, error) {
	result, err := o.identify(ctx, in, object)
	if err != nil {
		return nil, err
	}
	needed := in.Desired.Policy.Create || in.Kind.Backend.AssignsNames
	if object != nil {
		_, refusal := plan.OwnershipOf(in, result)
		needed = refusal == nil
	}
	if needed && !in.OnlyIdentifies() {
		result.Want, result.Have, err = o.Remote.Normalize(ctx, in.Key(in.Record.CurrentName()), in.Desired.Spec, result.Observed, in.Desired.Secrets)
	}
	return result, err
}

// searchRotation adds to the record the objects of a rotation that it lacks.
func (o *Observer) searchRotation(ctx context.Context, source Source, in *plan.Input) (found bool, _ error) {
	objects, err := source.List(ctx, in.Record.Location)
	if err != nil {
		return false, err
	}
	var candidates []*driver.Observed
	for _, object := range objects {
		if plan.InRotation(in, object.Name) {
			observed, _ := o.Describe(object) // The mark is all that matters here.
			candidates = append(candidates, observed)
		}
	}
	slices.SortFunc(candidates, func(a, b *driver.Observed) int { return cmp.Compare(a.Name, b.Name) })
	in.Record, found = plan.Recover(in, candidates)
	return found, nil
}

// retire adds the deletion of a rotation's predecessors to the plan for an object that is up to date.
func (o *Observer) retire(ctx context.Context, source Source, in *plan.Input, p plan.Plan) plan.Plan {
	for _, name := range plan.ToRetire(in, &p) {
		predecessor, err := o.readForDeletion(ctx, source, in, name)
		var dependents []plan.ResourceID
		if err == nil && predecessor.Observed != nil {
			dependents, err = o.Resolver.Dependents(ctx, predecessor.LinkValue, false)
		}
		if err != nil {
			return p.Blocked(err)
		}
		var final bool
		if p, final = plan.Retire(in, p, name, predecessor, dependents); final {
			break
		}
	}
	return p
}

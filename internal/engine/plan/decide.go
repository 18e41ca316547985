package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// Decide plans for a resource that is not being deleted. A plan that proceeds must still pass the checks in checks.go.
func Decide(in *Input, o *Object) Plan {
	if o.Observed == nil {
		return decideAbsent(in, o)
	}
	p := in.begin(ActionConflict)
	if p.Ownership, p.Err = OwnershipOf(in, o); p.Ownership == Foreign {
		in.recordLoss(&p.Record, o)
	}
	if p.Err != nil {
		// Status shows nothing of an object that the resource has no right to.
		p.ClearObservation, p.Ready = true, new(xpv2.Unavailable())
		return p
	}

	var err error
	if p.Comparison, err = compare(in, o, in.Desired.Ignored); err != nil {
		return in.Fail(err)
	}
	unset, err := unfinishedSteps(in, o, &p)
	if err != nil {
		return in.Fail(err)
	}
	p.Observed = o.Observed
	recordPresence(in, &p, len(unset) > 0)
	chooseAction(in, &p, o, unset)
	p.Ready = readiness(in, &p, unset)

	if o.Busy {
		p.Write = nil
		awaitBusy(in, &p, o.NotReady)
		return p
	}
	p.History.endBusy()
	if p.Action == ActionNothing {
		p.History.writes.upToDate = true
		p.Record.Restored = p.Record.Restored && (p.Differs() || in.Desired.Pending != nil)
		return p.Blocked(in.Desired.Pending)
	}
	return holdBack(in, p, func() string { return contested(&p) })
}

func decideAbsent(in *Input, o *Object) Plan {
	d, p := in.Desired, in.begin(ActionNothing)
	p.Absent = true
	p.History.endBusy()
	// In a rotation the predecessor goes on serving, and status goes on showing it.
	if len(p.Record.Retiring) == 0 {
		p.ClearObservation, p.Record.References, p.Record.Restored = true, nil, false
		if p.Ready = new(xpv2.Creating()); !d.Policy.Create {
			p.Ready = new(xpv2.Unavailable().WithMessage("the object does not exist"))
		}
	}
	if !d.Policy.Create {
		return p
	}

	p.Action = ActionCreate
	p.Comparison = Comparison{Want: o.Want, Secrets: d.Secrets, written: writtenKeys(in, o.Want)}
	if in.Kind.Backend.AssignsNames {
		// A second create would make a second object.
		if awaitUnknownCreate(in, &p); p.Err != nil {
			return p
		}
		p.Record.Credentials = nil // The new object is in the account of the present key.
		p.Record.reached(d.Credentials)
	}
	p.Write = &Write{Verb: traffic.VerbCreate, Request: in.request(o.Want, nil, d.Secrets), difference: p.difference(), keys: p.written, carriesSecrets: true}
	if p.Record.HeldID == "" {
		p = p.Blocked(d.Pending) // A new object starts with all its links.
	}
	return holdBack(in, p, func() string {
		return "the object keeps being deleted, so it is created again only at intervals: find what deletes it"
	})
}

func (in *Input) request(want, have *driver.Parameters, secrets driver.Secrets) driver.Request[driver.Parameters] {
	return driver.Request[driver.Parameters]{Key: in.Key(in.Record.CurrentName()), Mark: driver.ParseMark(in.Record.Mark), Want: want, Have: have, Secrets: secrets}
}

// needsMark reports whether the next write has to put our mark on the object.
func (in *Input) needsMark(p *Plan) bool { return p.Ownership == Adoptable && !in.Kind.ImmutableMark }

// recordPresence notes what an object that the resource may see tells us.
func recordPresence(in *Input, p *Plan, unfinished bool) {
	d, r, object := in.Desired, &p.Record, p.Observed
	r.References = linkedReferences(in, p)
	if !object.Busy {
		r.reached(d.Credentials)
	}
	if p.Ownership == Foreign {
		return
	}
	// A permission to adopt is spent on the first object held while it stands,
	// so that it cannot take a later one of the same name.
	if r.AdoptedID == "" && d.Adopt != "" {
		r.AdoptedID = object.ID
	}
	if in.needsMark(p) {
		return
	}
	r.HeldID, r.Unfinished = object.ID, unfinished || (r.Unfinished && object.Busy)
	if r.createUnknown() {
		r.Operation = nil // It did take effect.
	}
	if d.Policy.Update || unfinished {
		r.WrittenKeys = p.written
	}
	r.SecretStamps = maps.Clone(r.SecretStamps)
	maps.DeleteFunc(r.SecretStamps, func(id, _ string) bool {
		_, revealed := object.SecretDigests[id]
		return revealed || in.Kind.Rotates || !slices.Contains(r.WrittenKeys, secretKey+id)
	})
}

// chooseAction sets the action for an object that exists, and the first write that it takes.
func chooseAction(in *Input, p *Plan, o *Object, unset []document.Change) {
	d := in.Desired
	mayRecreate := d.Policy.Create && d.Policy.Delete
	rotates := in.Kind.Rotates && len(p.ChangedSecrets) > 0
	switch {
	case len(unset) > 0 && d.Policy.Create && !o.CreateFailed && (len(p.immutable) == 0 || !d.Policy.Update):
		p.Action, p.Write = ActionUpdate, finishingWrite(in, p, o, unset)
		return
	case p.Ownership == Foreign || !d.Policy.Update:
		p.Action = ActionNothing
	case o.CreateFailed && p.Ownership == Owned && mayRecreate:
		p.Action = ActionReplace
	case len(p.immutable) > 0 && !d.AllowReplace:
		p.Err = in.replacementRequired(p.immutable, "revert it, or set spec.replacePolicy to Allow to have the object deleted and created again")
	case len(p.immutable) > 0 && !mayRecreate:
		p.Err = in.replacementRequired(p.immutable, "revert it, or add Create and Delete to spec.managementPolicies, which replacePolicy needs")
	case len(p.immutable) > 0:
		p.Action = ActionReplace
	case rotates && !mayRecreate:
		p.Err = in.replacementRequired(p.ChangedSecrets, "add Create and Delete to spec.managementPolicies to have it rotated")
	case rotates:
		p.Action = ActionRotate
	case p.Differs() || in.needsMark(p):
		p.Action = ActionUpdate
	default:
		p.Action = ActionNothing
	}

	update := &Write{Verb: traffic.VerbUpdate, Request: in.request(p.Want, p.Have, p.Secrets), Live: o.Object, keys: p.written}
	update.SetMark = in.needsMark(p)
	switch {
	case p.Action == ActionNothing, p.Action == ActionConflict:
		return
	case p.Action == ActionUpdate:
		// Where a change takes several steps, only the last is sure to carry the secrets.
		update.Changed, update.carriesSecrets = p.paths(), len(p.Changes) == 0 || in.Kind.Backend.ConditionalWrites
		p.Write = update
	case update.SetMark:
		// Only an object that shows that it is ours is replaced.
		update.Want, p.Write = p.Have, update
	case p.Action == ActionReplace:
		p.Write = in.deletion(o)
	default:
		return // A rotation starts with a record, not with a request.
	}
	p.Write.difference = p.difference() + fmt.Sprint(update.SetMark)
}

func (in *Input) replacementRequired(paths []string, advice string) error {
	message := fmt.Sprintf("%s cannot be changed in place, so nothing was changed: %s", strings.Join(paths, ", "), advice)
	if in.Kind.ReplaceAdvice != "" {
		message += ". " + in.Kind.ReplaceAdvice
	}
	return Refuse(traffic.ReasonReplacementRequired, "%s", message)
}

func readiness(in *Input, p *Plan, unset []document.Change) *xpv2.Condition {
	object := p.Observed
	if in.Record.Restored && p.Action == ActionUpdate && len(unset) == 0 {
		// The backup may have been made in the middle of the create.
		unset = slices.DeleteFunc(in.laterSteps(p.Changes), isSet)
	}
	switch {
	case object.NotReady != "":
		return new(xpv2.Unavailable().WithMessage(object.NotReady))
	case len(unset) > 0:
		return new(xpv2.Creating().WithMessage("the object is created, and still lacks its " + strings.Join(in.stepFields(unset), " and ")))
	case object.Busy && p.Action != ActionNothing:
		return nil // Ready stays at its old generation until the change is complete.
	}
	return new(xpv2.Available().WithMessage(object.Note))
}

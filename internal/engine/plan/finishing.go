package plan

import (
	"maps"
	"slices"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// unfinishedSteps returns what the object lacks of the fields that its create could
// not set. They are part of the create, so they need no Update policy and include ignored fields.
func unfinishedSteps(in *Input, o *Object, p *Plan) ([]document.Change, error) {
	if !in.Record.Unfinished || p.Ownership != Owned {
		return nil, nil
	}
	if !in.Desired.Policy.Create {
		return slices.DeleteFunc(in.laterSteps(p.Changes), isSet), nil // Only an update may set them now, and Ready still waits.
	}
	whole, err := compare(in, o, nil)
	steps := in.laterSteps(whole.Changes)
	if len(steps) == 0 || !in.History.writes.doesNotStick(digest(ActionCreate, steps, nil)) {
		return steps, err
	}
	// The backend has taken these values and does not keep them. That is drift like
	// any other, so ignoreFields and the policy apply again.
	if steps = in.laterSteps(p.Changes); !in.Desired.Policy.Update {
		steps = slices.DeleteFunc(steps, isSet)
	}
	return steps, err
}

// laterSteps picks the changes that set a field of SetAfterCreate.
func (in *Input) laterSteps(changes []document.Change) []document.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change document.Change) bool {
		return isEmpty(change.Want) || !document.Paths(in.Kind.SetAfterCreate).Has(change.Path)
	})
}

// stepFields returns the fields of SetAfterCreate in which the steps lie.
func (in *Input) stepFields(steps []document.Change) []string {
	paths := pathsOf(steps)
	return slices.DeleteFunc(slices.Clone(in.Kind.SetAfterCreate), func(field string) bool { return !paths.Has(field) })
}

func isSet(change document.Change) bool { return !isEmpty(change.Have) }

func isEmpty(value any) bool {
	list, isList := value.([]any)
	return value == nil || (isList && len(list) == 0)
}

// finishingWrite asks for the steps and nothing else, as the policy may allow no more.
func finishingWrite(in *Input, p *Plan, o *Object, steps []document.Change) *Write {
	want, _ := withShared(in, o.Want.Fields, o.Have.Fields)
	fields := maps.Clone(o.Have.Fields)
	for _, field := range in.stepFields(steps) {
		fields[field] = want[field]
	}
	w := &Write{
		Verb: traffic.VerbUpdate, Request: in.request(&driver.Parameters{Fields: fields}, o.Have, p.Secrets), Live: o.Object,
		difference: digest(ActionCreate, steps, nil), keys: p.written,
	}
	w.Changed = pathsOf(steps)
	return w
}

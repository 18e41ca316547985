package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/provider-traffic/provider-traffic/internal/driver"
)

const (
	// maxSuccessorStem leaves room for a suffix within 63 characters.
	maxSuccessorStem = 54
	successorSuffix  = 8
)

func (r *Record) successorStem() string {
	return strings.TrimRight(r.Name[:min(len(r.Name), maxSuccessorStem)], "-") + "-"
}

// NextName is the name of the object that would take the present one's place.
func NextName(in *Input, p *Plan) string {
	if p.Action == ActionRotate {
		return in.Record.successorStem() + in.Token[:successorSuffix]
	}
	return in.Record.CurrentName()
}

// Rotate records both names. The next plan finds the successor absent and creates
// it, so a restart at any point carries on from the binding alone.
func (in *Input) Rotate(p *Plan) {
	in.Record.Retiring, in.Record.Successor = in.Record.Names(), NextName(in, p)
}

// NeedsSearch reports whether a successor may exist that the record lacks. A backup
// from before a rotation names an object that is gone, or outdated.
func NeedsSearch(in *Input, p *Plan) bool {
	return in.Kind.Rotates && in.Record.Bound && !in.Desired.Policy.ObserveOnly() &&
		(p.Action == ActionCreate || p.Action == ActionRotate || (in.Record.Restored && p.Observed != nil))
}

// InRotation reports whether an object's name is one that the resource could have given it.
func InRotation(in *Input, name string) bool {
	suffix, found := strings.CutPrefix(name, in.Record.successorStem())
	return name == in.Record.Name || (found && len(suffix) == successorSuffix)
}

// Recover puts on record the objects of a rotation that carry our mark, and reports
// whether any was missing from it. The one that holds the spec's secrets is in use.
func Recover(in *Input, objects []*driver.Observed) (_ Record, found bool) {
	r := in.Record
	names, current := r.Names(), r.CurrentName()
	for _, object := range objects {
		if object.Mark.String() != r.Mark || slices.Contains(names, object.Name) {
			continue
		}
		names, found = append(names, object.Name), true
		c := Comparison{}
		if compareSecrets(in, &c, object.SecretDigests); len(c.ChangedSecrets) == 0 {
			current = object.Name
		}
	}
	if !found {
		return r, false
	}
	if current != r.CurrentName() {
		r.Successor = current
	}
	r.Retiring = slices.DeleteFunc(names, func(name string) bool { return name == current })
	return r, true
}

// ToRetire lists the predecessors to look at, once the object in use is up to date.
// After each failure another comes first, so that one which cannot be deleted holds up no other.
func ToRetire(in *Input, p *Plan) []string {
	retiring := p.Record.Retiring
	if len(retiring) == 0 || !p.Converged() || p.Observed == nil || !in.Desired.Policy.Delete || !in.Desired.Policy.Update {
		return nil
	}
	first := p.History.failures % len(retiring)
	return slices.Concat(retiring[first:], retiring[:first])
}

// Retire adds one predecessor to a plan: it is deleted once no dependent uses it, and
// forgotten once it is gone. With final, no other may be looked at until the next plan.
func Retire(in *Input, p Plan, name string, o *Object, dependents []ResourceID) (_ Plan, final bool) {
	p.Cleanup = true
	switch {
	case o.Observed == nil || !in.owns(o):
		p.Record.Retiring = slices.DeleteFunc(slices.Clone(p.Record.Retiring), func(other string) bool { return other == name })
	case len(dependents) > 0:
		p.Err = fmt.Errorf("its predecessor %q is kept, as it is %w", name, inUse(dependents))
	default:
		p.Err = nil
		return remove(in, p, o), true
	}
	return p, false
}

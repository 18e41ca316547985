package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// The functions here are the checks that a plan must pass before anything is written.

// Requests returns each create and update that a plan leads to and that can be
// told now. Successor is the normalized spec of the object that a replacement
// or a rotation would create, so that the old one is not given up for one that we would refuse.
func Requests(in *Input, p *Plan, successor *driver.Parameters) []*Write {
	var writes []*Write
	if p.Write != nil && p.Write.Verb != traffic.VerbDelete {
		writes = append(writes, p.Write)
	}
	if successor != nil {
		create := &Write{Verb: traffic.VerbCreate, Request: in.request(successor, nil, in.Desired.Secrets)}
		create.Name = NextName(in, p)
		writes = append(writes, create)
	}
	return writes
}

// CheckValid asks the kind whether it would refuse to send a write.
func CheckValid(in *Input, w *Write) error { return in.Client.Validate(w.Request, w.Live) }

// CheckProtections refuses to replace an object whose successor would lack a protection that the spec does not mention.
func CheckProtections(in *Input, p *Plan) error {
	for _, field := range in.Kind.Protections {
		if p.Action == ActionReplace && p.Want.Fields[field] != nil && in.Desired.Spec.Fields[field] == nil {
			return Refuse(traffic.ReasonReplacementRequired,
				"the object has to be replaced, and the new one would lack its %[1]s, so nothing was changed: set forProvider.%[1]s, to keep it or to switch it off", field)
		}
	}
	return nil
}

// CheckReplaceable makes a replacement wait while others refer to the object.
func CheckReplaceable(dependents []ResourceID) error {
	if len(dependents) > 0 {
		return fmt.Errorf("the object has to be replaced, but is %w", inUse(dependents))
	}
	return nil
}

func inUse(dependents []ResourceID) error {
	return fault.Waiting.Errorf("in use by %s", Enumerate(dependents))
}

// Enumerate names the first few of some resources of one namespace, in order.
func Enumerate(resources []ResourceID) string {
	names := make([]string, len(resources))
	for i, resource := range resources {
		names[i] = resource.Kind + " " + resource.Name
	}
	return FirstFew(names)
}

// FirstFew joins the first few of some names, which it sorts.
func FirstFew(names []string) string {
	const shown = 5
	if slices.Sort(names); len(names) > shown {
		names = append(names[:shown], "and others")
	}
	return strings.Join(names, ", ")
}

// CheckPending makes a replacement wait for all its links, as a first create does.
func CheckPending(in *Input, p *Plan) error {
	if p.Action == ActionReplace {
		return in.Desired.Pending
	}
	return nil
}

// UnrestoredLinks lists the links that a plan may be dropping only because their
// resources have not been restored yet. An edit since the restore says what the user wants.
func UnrestoredLinks(in *Input, p *Plan) []LinkValue {
	if !in.Record.Restored || in.Desired.Generation > 1 {
		return nil
	}
	return slices.DeleteFunc(LinksOnlyIn(in.Kind, p.Have, p.Want), func(link LinkValue) bool { return !slices.Contains(in.Desired.Open, link.Field) })
}

// CheckRestored keeps one of UnrestoredLinks, unless it is among the values that existing resources supply.
func CheckRestored(link LinkValue, supplied []string) error {
	if slices.Contains(supplied, link.Value) {
		return nil
	}
	return fault.Waiting.Errorf("this resource was restored, and its object's %s has %s, for which there is no resource yet: restore that one too, or edit this spec to go on without it",
		link.Field, link.Value)
}

// CheckCreated makes a new link wait while the resources named are still creating the object that it leads to.
func CheckCreated(link LinkValue, creating []ResourceID) error {
	if len(creating) > 0 {
		return fault.Waiting.Errorf("forProvider.%s: waiting for %s to be Ready", link.Field, Enumerate(creating))
	}
	return nil
}

// SharesAll reports whether the config lets the resource point at anything.
func (a *Access) SharesAll() bool { return slices.Contains(a.SharedObjects, "*") }

// UnsharedReferents lists the referents that the namespace has to own. What the
// object points at already is not checked again.
func UnsharedReferents(in *Input, want, have []driver.Referent) []driver.Referent {
	had := map[string]bool{}
	for _, referent := range have {
		had[referent.Names[0]] = true
	}
	return slices.DeleteFunc(slices.Clone(want), func(referent driver.Referent) bool {
		return had[referent.Names[0]] || Matches(in.Desired.SharedObjects, referent.Names...)
	})
}

// CheckReferent refuses to point at one of UnsharedReferents, given its mark and the
// claims on it, unless the resource's namespace owns it.
func CheckReferent(in *Input, referent driver.Referent, mark driver.Mark, claims []Claim) error {
	owner := mark.Namespace
	if holder := Holder(mark, claims); holder != nil && (holder.ImmutableMark || mark.IsZero()) {
		owner = holder.Resource.Namespace
	}
	if owner == in.Desired.ID.Namespace {
		return nil
	}
	return Refuse(traffic.ReasonNotAllowed, "forProvider.%s points at %s, which the namespace %s does not own and %s does not list in %s.sharedObjects",
		referent.Path, referent.Names[0], in.Desired.ID.Namespace, in.Desired.Config, in.Kind.Backend.Name)
}

// Matches reports whether any of a config's globs matches any name. A * matches slashes too.
func Matches(globs []string, names ...string) bool {
	flatten := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return slices.ContainsFunc(globs, func(glob string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			matched, _ := path.Match(flatten(glob), flatten(name)) // A malformed glob allows nothing.
			return matched
		})
	})
}

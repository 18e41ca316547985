package plan

import (
	"fmt"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// Names lists every name under which the resource may have an object, the one in use last.
func (r *Record) Names() []string { return append(slices.Clip(r.Retiring), r.CurrentName()) }

// NeedsSearchToRelease reports whether a deleted resource may have an object under
// a name that is not on record, which only its mark can find.
func NeedsSearchToRelease(in *Input) bool {
	return in.Kind.Rotates || (in.Kind.Backend.AssignsNames && !in.History.deleteSent)
}

// AwaitDependents blocks the deletion of an object while others refer to it.
func AwaitDependents(in *Input, dependents []ResourceID) (_ Plan, blocked bool) {
	p := in.beginDeletion(ActionDelete)
	if len(dependents) > 0 && in.Record.HeldID != "" {
		p.Err = fmt.Errorf("the object is %w, and is deleted after them", inUse(dependents))
	}
	return p, p.Err != nil
}

func (in *Input) beginDeletion(action Action) Plan {
	p := in.begin(action)
	p.Ready = new(xpv2.Deleting())
	return p
}

// Delete plans the deletion of one object of a deleted resource. It returns false
// if there is nothing to delete, as the object is absent, to be kept, or not the resource's own.
func Delete(in *Input, o *Object) (_ Plan, ours bool) {
	if o.Observed == nil || !in.Desired.Policy.Delete || !in.owns(o) {
		return Plan{}, false
	}
	p := in.beginDeletion(ActionDelete)
	p.Ownership = Owned
	if o.Busy {
		p.Ready.Message = o.NotReady
	} else {
		p.Record.reached(in.Desired.Credentials)
	}
	if in.Kind.Backend.AssignsNames {
		p.Record.Name = o.Name
	}
	if o.Name == p.Record.CurrentName() && p.Record.createUnknown() {
		p.Record.Operation = nil // It did take effect.
	}
	return remove(in, p, o), true
}

// remove makes the deletion of an object of ours the plan's next write.
func remove(in *Input, p Plan, o *Object) Plan {
	if o.Busy {
		awaitBusy(in, &p, o.NotReady)
		return p
	}
	p.Write = in.deletion(o)
	return holdBack(in, p, func() string {
		return "the backend accepts the deletion and keeps the object, so it is asked again only at intervals"
	})
}

func (in *Input) deletion(o *Object) *Write {
	return &Write{Verb: traffic.VerbDelete, Request: driver.Request[driver.Parameters]{Key: in.Key(o.Name)}, Live: o.Object, difference: "delete " + o.ID}
}

// Release plans for a deleted resource of which no object was found.
func Release(in *Input) Plan {
	p := in.beginDeletion(ActionRelease)
	if awaitUnknownCreate(in, &p); p.Err != nil {
		p.Action = ActionDelete
	}
	return p
}

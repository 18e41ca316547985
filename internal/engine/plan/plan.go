// Package plan decides what to do about one resource. What is desired, observed
// and recorded goes in; the action, the next record and what to wait for come out.
//
// It keeps no state, reads no clock and sends no request, so the controller and
// the kubectl plugin come to the same answer. Package observe gathers its input.
package plan

import (
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// Input is what every decision about a resource starts from.
type Input struct {
	Kind    *driver.Kind
	Client  Client
	Desired *Desired
	Record  Record
	History History
	Timing  Timing
	Now     time.Time
	// Token is fresh random text, for a mark or a successor's name if one is needed.
	Token string
}

// Client is the part of a kind's client that sends no request.
type Client interface {
	Validate(request driver.Request[driver.Parameters], live *driver.Object) error
	ImmutableChanges(want, have *driver.Parameters) ([]string, error)
}

// Key says where the resource's object of this name is.
func (in *Input) Key(name string) driver.Key {
	return driver.Key{Location: in.Record.Location, Name: name, Resource: in.Desired.ID.Name, Deleting: in.Record.Deleting}
}

// An Object is what was observed under one name.
type Object struct {
	// Observed is nil if the backend has no such object.
	*driver.Observed
	// Claims are those of other resources on the object.
	Claims []Claim
	// Want and Have are the spec and the object, normalized. Both are nil if there is nothing to compare.
	Want, Have *driver.Parameters
}

// An Action is what it takes to bring an object in line with its resource.
type Action string

// The actions.
const (
	ActionNothing Action = "nothing"
	ActionCreate  Action = "create"
	ActionUpdate  Action = "update"
	// ActionReplace deletes the object and then creates it.
	ActionReplace Action = "replace"
	// ActionRotate creates a successor and then deletes the object.
	ActionRotate Action = "rotate"
	ActionDelete Action = "delete"
	// ActionRelease lets a deleted resource go, as no object of its own is left.
	ActionRelease Action = "release"
	// ActionConflict means that the provider refuses to act.
	ActionConflict Action = "conflict"
)

// A Plan is what to do next about a resource.
type Plan struct {
	// Action is empty if Err says that it could not be told.
	Action Action
	// Write is the one request to send now, if any. An action may take several, each from a plan of its own.
	Write *Write
	// Err says why the action is refused or has to wait.
	Err error
	// RetryAt is when to plan again. If it is zero, an error backs off.
	RetryAt time.Time
	// Cleanup means that the object is up to date, and that Write and Err are about one that it replaced.
	Cleanup bool

	// Record and History follow those of the input, whether or not Write is sent.
	Record  Record
	History History

	// Observed is the object for status to show, and Ownership what the resource may do with it.
	Observed  *driver.Observed
	Ownership Ownership
	Comparison
	// Absent means that the object does not exist.
	Absent bool
	// ClearObservation empties status.atProvider and status.drift.
	ClearObservation bool
	// Ready is the condition of that name. Nil leaves it as it was.
	Ready *xpv2.Condition

	// busy means that the plan waits for the backend to finish with the object.
	busy bool
}

// A Write is one request to the backend.
type Write struct {
	Verb traffic.Verb
	// Request has only its Key for a delete.
	driver.Request[driver.Parameters]
	// Live is the object to update or delete.
	Live *driver.Object

	// difference identifies what the write sets out to change.
	difference string
	// keys are the shared fields and secrets that are ours once it has been sent.
	keys []string
	// carriesSecrets means that the backend holds Secrets once it has accepted the write.
	carriesSecrets bool
}

// begin returns the plan that changes nothing.
func (in *Input) begin(action Action) Plan {
	return Plan{Action: action, Record: in.Record, History: in.History}
}

// Fail returns the plan for a resource that could not be observed.
func (in *Input) Fail(err error) Plan { return in.begin("").Blocked(err) }

// Blocked returns the plan without its write, if there is an error.
func (p Plan) Blocked(err error) Plan {
	if err != nil {
		p.Write, p.Err = nil, err
	}
	return p
}

// Proceeds reports whether the plan has a step to take now.
func (p *Plan) Proceeds() bool {
	return p.Err == nil && p.RetryAt.IsZero() && (p.Write != nil || p.Action == ActionRotate)
}

// Converged reports whether nothing is left to do or to wait for.
func (p *Plan) Converged() bool {
	return p.Action == ActionNothing && p.Write == nil && p.Err == nil && p.RetryAt.IsZero()
}

// SafeFromCache reports whether a plan that was made from a cached object may
// be carried out without reading that object live. A cache may say only that there is
// nothing to do, unless the write would fail on an outdated object.
func SafeFromCache(in *Input, p *Plan) bool {
	switch {
	case p.Action == "", p.Action == ActionConflict, p.Action == ActionRelease:
		return false
	case p.Absent:
		return p.Action == ActionCreate && in.Kind.Backend.ConditionalWrites
	case p.Ownership == Adoptable, in.Record.Operation != nil, len(in.Record.Retiring) > 0:
		return false
	case !containsAll(p.Record.WrittenKeys, in.Record.WrittenKeys):
		return false // An outdated object must not take a key off the record.
	case p.busy:
		return in.Now.Before(in.History.nextRead)
	case p.Action == ActionUpdate, p.Action == ActionDelete:
		return in.Kind.Backend.ConditionalWrites
	}
	return p.Action == ActionNothing && !p.Differs()
}

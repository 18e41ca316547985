package plan

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// A Phase is where a resource stands in its life. It is never stored, but derived
// from the Record, so that a restart finds the same one. docs/architecture.md has
// the table of transitions.
type Phase string

// The phases.
const (
	// Unbound has stored nothing, so no object can carry its mark.
	Unbound Phase = "Unbound"
	// Bound has its mark and finalizer, and holds no object: it observes one, or may not create it.
	Bound Phase = "Bound"
	// Creating follows the backend's operation that creates the object.
	Creating Phase = "Creating"
	// CreateUnknown sent a create and has not seen the object, which may yet appear.
	CreateUnknown Phase = "CreateUnknown"
	// Finishing sets the fields that a create cannot. It is not Ready.
	Finishing Phase = "Finishing"
	// Steady has held its object, and keeps it as the spec says.
	Steady Phase = "Steady"
	// Operating follows an operation that changes the object.
	Operating Phase = "Operating"
	// Rotating has named a successor, and has yet to delete the objects before it.
	Rotating Phase = "Rotating"
	// Deleting removes every object of the resource's own, and then lets the resource go.
	Deleting Phase = "Deleting"
)

// Phase derives the phase.
func (r *Record) Phase() Phase {
	switch {
	case r.Deleting:
		return Deleting
	case !r.Bound:
		return Unbound
	case r.createUnknown():
		return CreateUnknown
	case r.Operation != nil && r.Operation.Verb == traffic.VerbCreate:
		return Creating
	case r.Unfinished:
		return Finishing
	case r.Operation != nil:
		return Operating
	case len(r.Retiring) > 0:
		return Rotating
	case r.HeldID != "":
		return Steady
	}
	return Bound
}

// createUnknown also holds while deleting, when the object that may appear would be leaked.
func (r *Record) createUnknown() bool { return r.Operation != nil && r.Operation.Name == "" }

package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// Ownership is what a resource may do with an object that exists.
type Ownership int

// The degrees of ownership.
const (
	// Foreign objects are at most read.
	Foreign Ownership = iota
	// Adoptable objects become ours with the next write.
	Adoptable
	Owned
)

// A Claim is what a resource that may write has on record about an object.
type Claim struct {
	Resource ResourceID
	Created  time.Time
	// Mark is the resource's own.
	Mark string
	// ByID means that the resource has recorded the object's id as held, or is adopting it.
	ByID bool
	// ImmutableMark is that of the resource's kind.
	ImmutableMark bool
}

// rank is zero for a claim that does not count on an object with this mark.
func (c Claim) rank(mark driver.Mark) int {
	marked := c.Mark == mark.String()
	switch {
	case !marked && c.ByID && c.ImmutableMark:
		return 3 // The mark outlives an adoption here, and names a former owner.
	case marked:
		return 2
	case c.ByID:
		return 1
	}
	return 0
}

// Holder returns the claim that wins an object with this mark, or nil. It is the
// same in whatever order the claims come: of two equal ones, the younger resource adopted from the older.
func Holder(mark driver.Mark, claims []Claim) *Claim {
	if len(claims) == 0 {
		return nil
	}
	best := slices.MaxFunc(claims, func(a, b Claim) int {
		return cmp.Or(cmp.Compare(a.rank(mark), b.rank(mark)), a.Created.Compare(b.Created), cmp.Compare(a.Resource.String(), b.Resource.String()))
	})
	if best.rank(mark) == 0 {
		return nil
	}
	return &best
}

// NeedsClaims reports whether another resource could hold the object.
func NeedsClaims(in *Input, object *driver.Observed) bool {
	return in.Kind.ImmutableMark || object.Mark.String() != in.Record.Mark
}

// rival returns the claim of another resource that holds the object, or nil.
func (in *Input) rival(o *Object) *Claim {
	d, r := in.Desired, &in.Record
	own := Claim{
		Resource: d.ID, Created: d.Created, Mark: r.Mark, ImmutableMark: in.Kind.ImmutableMark,
		ByID: r.HeldID == o.ID && r.AdoptedID == o.ID && !d.Policy.ObserveOnly(),
	}
	if holder := Holder(o.Mark, append(slices.Clip(o.Claims), own)); holder != nil && holder.Resource != d.ID {
		return holder
	}
	return nil
}

// owns is the one test of whether an object may be changed or deleted.
func (in *Input) owns(o *Object) bool {
	r := &in.Record
	switch {
	case in.rival(o) != nil:
		return false
	case o.Mark.String() == r.Mark:
		return true
	case !in.Kind.ImmutableMark || o.ID == "" || o.ID != r.AdoptedID:
		return false
	}
	// Without status the id comes from an annotation, which proves no more than a request to adopt does.
	return o.ID == r.HeldID || in.Desired.AllowImport
}

// OwnershipOf returns a refusal for an object that the resource may not even read.
func OwnershipOf(in *Input, o *Object) (Ownership, error) {
	if in.owns(o) {
		return Owned, nil
	}
	if in.Desired.Policy.ObserveOnly() {
		return Foreign, in.importAllowed(o)
	}
	if err := in.mayAdopt(o); err != nil {
		return Foreign, err
	}
	if !in.Desired.Policy.Update && !in.Kind.ImmutableMark {
		return Foreign, nil // The mark may not be written, so the drift is only shown.
	}
	return Adoptable, nil
}

func (in *Input) importAllowed(o *Object) error {
	if in.Desired.AllowImport {
		return nil
	}
	return Refuse(traffic.ReasonNotAllowed, "%q exists and this resource did not create it; to observe or adopt it, %s must set allowImport", o.Name, in.Desired.Config)
}

func (in *Input) mayAdopt(o *Object) error {
	d, r := in.Desired, &in.Record
	rival, permission := in.rival(o), cmp.Or(o.Mark.String(), "true")
	// A permission covers one object, and not a mark put on it after we held it.
	spent := r.AdoptedID != "" && (r.AdoptedID != o.ID || (r.HeldID == o.ID && !o.Mark.IsZero()))
	if rival == nil && d.Adopt == permission && !spent {
		return in.importAllowed(o)
	}

	whose := "carries no mark of this provider"
	if !o.Mark.IsZero() {
		whose = "is marked as " + o.Mark.String()
	}
	advice := fmt.Sprintf("set the annotation %s to %q", traffic.AnnotationAdopt, permission)
	switch {
	case rival != nil:
		whose, advice = "is held by "+rival.Resource.String(), "delete that resource without Delete in its managementPolicies, then "+advice
	case spent && d.Adopt != "":
		advice = fmt.Sprintf("remove the annotation %s, which was used already, and then set it to %q", traffic.AnnotationAdopt, permission)
	}
	if !d.AllowImport {
		advice += " and allowImport in " + d.Config
	}
	return Refuse(traffic.ReasonNotOwned, "%q already exists and %s, so it is left alone: choose another name, or to take it over %s", o.Name, whose, advice)
}

// recordLoss notes that an object is not the resource's, whatever it once was.
func (in *Input) recordLoss(r *Record, o *Object) {
	rival := in.rival(o)
	if rival != nil || (in.Desired.Adopt == "" && r.HeldID == o.ID && !o.Mark.IsZero()) {
		r.HeldID = ""
	}
	if rival != nil && o.Mark.String() == r.Mark && len(r.Retiring) == 0 {
		// The object cannot shed our mark, so we do. Then not even a restore gives it back to us.
		r.Mark = in.newMark()
	}
	if in.Desired.Adopt == "" && len(r.Retiring) == 0 {
		r.AdoptedID = "" // The next permission is a new one.
	}
	if !in.Kind.Backend.AssignsNames {
		r.Operation, r.Unfinished = nil, false // No create of ours can take effect under a name that is taken.
	}
}

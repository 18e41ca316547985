package plan

import (
	"cmp"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// rememberedCredentials bounds Binding.Credentials.
const rememberedCredentials = 8

// asked returns the binding that the resource and its config call for now.
func (in *Input) asked() traffic.Binding {
	d, r := in.Desired, &in.Record
	b := traffic.Binding{Mark: r.Mark, Endpoint: d.Endpoint, Location: d.Location, Name: d.ExternalName}
	if d.Credentials != "" {
		b.Credentials = []string{d.Credentials}
	}
	switch {
	case r.Bound && (b.Name == "" || b.Name == r.annotatedName):
		b.Name = r.Name // The external name was stripped, or a crash left it behind status.
	case !r.Bound && !in.Kind.Backend.AssignsNames:
		b.Name = cmp.Or(b.Name, d.ID.Name)
	}
	return b
}

// SameEndpoint reports whether two endpoints differ at most in spelling.
func SameEndpoint(a, b string) bool {
	return a == b || rest.NormalizeEndpoint(a) == rest.NormalizeEndpoint(b)
}

func (r *Record) pointsAt(b traffic.Binding) bool {
	return SameEndpoint(r.Endpoint, b.Endpoint) && r.Location == b.Location && r.Name == b.Name
}

// mayMove reports whether the record shows no object that a new binding would leave behind.
func (in *Input) mayMove(to traffic.Binding) bool {
	r := &in.Record
	switch phase := r.Phase(); {
	case r.HeldID != "", r.AdoptedID != "", r.Successor != "", r.Operation != nil && !r.createUnknown():
		return false
	case r.createUnknown() && (r.Name == "" || in.Now.Sub(r.Operation.StartedAt.Time) < in.Timing.CreateGrace):
		return false
	case !SameEndpoint(to.Endpoint, r.Endpoint):
		return in.Desired.Policy.ObserveOnly() && phase != CreateUnknown // The old endpoint cannot be asked.
	}
	// A location that only an annotation names may never have been allowed, so it is not read.
	return !r.onlyAnnotated || r.Location == to.Location
}

// ReadBeforeBind reports whether Bind needs the object that the resource is bound to.
func ReadBeforeBind(in *Input) bool {
	to := in.asked()
	return in.Record.Bound && !in.Record.pointsAt(to) && in.mayMove(to) && in.Record.Name != "" && SameEndpoint(to.Endpoint, in.Record.Endpoint)
}

// Bind decides which remote object the resource stands for. A binding moves only
// while that leaves nothing behind, as when a name was taken and the user picks
// another. Former is the object that ReadBeforeBind asked for, if it exists.
func Bind(in *Input, former *driver.Observed) (Record, error) {
	r, to := in.Record, in.asked()
	switch {
	case !r.Bound:
		to.Mark = in.newMark()
	case r.pointsAt(to):
		return r, nil
	case !in.mayMove(to), former != nil && former.Mark.String() == r.Mark:
		return r, in.identityChanged(to)
	}
	r.Binding, r.Operation, r.Unfinished = to, nil, false
	return r, nil
}

func (in *Input) newMark() string {
	return driver.NewMark(in.Desired.ID.Namespace, in.Desired.ID.Name, in.Token).String()
}

const leaveBehind = "leave Delete out of managementPolicies and delete the resource, which leaves its object behind"

func (in *Input) identityChanged(to traffic.Binding) error {
	r := &in.Record
	what, was, is := "the annotation "+meta.AnnotationKeyExternalName, r.Name, to.Name
	switch {
	case !SameEndpoint(to.Endpoint, r.Endpoint):
		what, was, is = "the endpoint of "+in.Desired.Config, r.Endpoint, to.Endpoint
	case to.Location != r.Location:
		what, was, is = "the "+in.Kind.LocationPath, r.Location, to.Location
		if in.Kind.SublocationPath != "" {
			what += "/" + in.Kind.SublocationPath
		}
	}
	return Refuse(traffic.ReasonIdentityChanged, "%s is now %q, but this resource is bound to %q: change it back, or %s", what, is, was, leaveBehind)
}

// NewCredentials reports whether the key is one that has never been seen to reach
// the object's account. Absence then proves nothing until CheckAccount has passed.
func NewCredentials(in *Input) bool {
	r := &in.Record
	return len(r.Credentials) > 0 && !slices.Contains(r.Credentials, in.Desired.Credentials) &&
		(r.Name != "" || r.createUnknown()) && !in.Desired.Policy.ObserveOnly()
}

// CheckAccount refuses new credentials unless another resource has seen its own
// object with both them and ours. Others holds the Credentials of such resources.
func CheckAccount(in *Input, others [][]string) error {
	ours := func(credentials string) bool { return slices.Contains(in.Record.Credentials, credentials) }
	for _, other := range others {
		if slices.Contains(other, in.Desired.Credentials) && slices.ContainsFunc(other, ours) {
			return nil
		}
	}
	return Refuse(traffic.ReasonIdentityChanged, "the key of %s has changed and does not find the object, so it may be another account's: "+
		"give it a key of the object's account, or if the object is really gone, %s", in.Desired.Config, leaveBehind)
}

// reached records that the present key has found the object.
func (r *Record) reached(credentials string) {
	if credentials != "" && !slices.Contains(r.Credentials, credentials) {
		r.Credentials = appendLast(r.Credentials, credentials, rememberedCredentials)
	}
}

// appendLast returns a new list that ends in item and has at most limit items.
func appendLast(list []string, item string, limit int) []string {
	return slices.Concat(list[max(len(list)+1-limit, 0):], []string{item})
}

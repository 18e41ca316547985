package gcp

import (
	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine"
)

// A kind holds what sets one collection apart. Every function is optional.
type kind[P, O any] struct {
	// Definition gets its common fields from define.
	engine.Definition[P, O, Object]

	// setters are the calls that change one field each.
	setters []setter
	// patched lists the fields that a merge patch changes.
	patched []string
	// replaced means that a PUT of the whole object changes all other fields, the mark included.
	replaced bool
	// labelled means that the kind has labels, which only setLabels can write.
	labelled bool

	// tidy finishes what wire.Normalize does to each side of a comparison.
	tidy func(*P)
	// align settles what depends on both sides. It is not called before creation.
	align func(want, have *P)
	// check refuses a spec that cannot work.
	check func(want *P, secrets engine.Secrets) error
	// fixed returns the paths that cannot change between these two values.
	fixed func(want, have *P) []string
	// describe adds what the tags cannot say about an object that was read.
	describe func(object *Object, body wire.Object, remote *engine.Remote[P, O]) error
	// complete adds what the tags cannot say to the body of an insert or a PUT.
	// Live is nil for an insert.
	complete func(body, live wire.Object, request engine.Request[P]) error
	// unsendable names a top-level field that must stay as it is but cannot be sent
	// back in full, or returns "". A merge patch without it then takes the PUT's place.
	unsendable func(live wire.Object, request engine.Request[P]) string
	// extend wraps the client of a kind that needs further requests.
	extend func(*client[P, O]) engine.Client[P, O, Object]
}

// observation is the pointer to any kind's Observation.
type observation[O any] interface {
	*O
	Common() *v1alpha1.ObjectObservation
}

func define[P, O any, PO observation[O]](k *kind[P, O]) *engine.Definition[P, O, Object] {
	common := func(o *O) *v1alpha1.ObjectObservation { return PO(o).Common() }
	k.Backend = backend
	k.LocationPath = "project"
	k.LinkValue = func(o *O) string { return common(o).ID }
	k.MarkFixed = !k.replaced && !k.labelled
	if !k.replaced {
		k.Fixed = append(k.Fixed, "description")
	}
	if k.labelled {
		k.Shared = append(k.Shared, "labels.*")
	}
	k.Client = func(s engine.Session) engine.Client[P, O, Object] {
		c := &client[P, O]{session: s.(*session), kind: k, common: common}
		if k.extend != nil {
			return k.extend(c)
		}
		return c
	}
	return &k.Definition
}

// allBut lists the top-level fields of P other than the given ones, so that a
// field added later is fixed until a call is named for it.
func allBut[P any](mutable ...string) []string {
	return document.Paths(wire.Names[P]()).Without(append(mutable, "project", "description")...)
}

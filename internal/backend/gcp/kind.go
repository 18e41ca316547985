package gcp

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine"
)

// Kinds are the kinds of this backend, by stage and then by name. Each is added by define.
var Kinds []engine.Kind

// registered holds the *kind behind each of Kinds, by name.
var registered = map[string]any{}

// markedCollections holds the collections that our kinds manage, whose objects can carry a mark.
var markedCollections = map[string]bool{}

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

	// protections lists the fields that a silent spec does not remove, unless we wrote them.
	protections []string

	// prune is Import.Prune. It gets parameters without defaults, and may only set fields to nil.
	prune func(*P)
	// tidy finishes what wire.Normalize does to each side of a comparison.
	tidy func(*P)
	// align settles what depends on both sides. It is not called before creation.
	align func(want, have *P)
	// check refuses a spec that cannot work.
	check func(want *P, secrets engine.Secrets) error
	// fixed returns the paths that cannot change between these two values.
	fixed func(want, have *P) []string
	// describe adds what the tags cannot say about an object that was read.
	describe func(object *Object, body document.Object, remote *engine.Remote[P, O]) error
	// complete adds what the tags cannot say to the body of an insert or a PUT.
	// Live is nil for an insert.
	complete func(body, live document.Object, request engine.Request[P]) error
	// unsendable names a top-level field that must stay as it is but cannot be sent
	// back in full, or returns "". A merge patch without it then takes the PUT's place.
	unsendable func(live document.Object, request engine.Request[P]) string
	// extend wraps the client of a kind that needs further requests.
	extend func(*client[P, O]) engine.Client[P, O, Object]
}

// observation is the pointer to any kind's Observation.
type observation[O any] interface {
	*O
	Common() *v1alpha1.ObjectObservation
}

// define completes a kind's definition and registers it.
func define[P, O any, PO observation[O]](k *kind[P, O]) *engine.Definition[P, O, Object] {
	common := func(o *O) *v1alpha1.ObjectObservation { return PO(o).Common() }
	k.Backend = backend
	k.LocationPath = "project"
	k.LinkValue = func(o *O) string { return common(o).ID }
	k.Link = func(project, nameOrLink string) string { return wire.Path(nameOrLink, project, k.Collection) }
	k.Shared = append(k.Shared, k.protections...)
	k.Import.OmitEmpty = append(k.Import.OmitEmpty, k.protections...)
	if k.prune != nil {
		k.Import.Prune = func(parameters document.Object) { document.Prune(parameters, k.prune) }
	}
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
	registered[k.GroupVersionKind().Kind], markedCollections[k.Collection] = k, true
	Kinds = append(Kinds, &k.Definition)
	// The order in which Go initializes the definitions depends on their files' names.
	slices.SortFunc(Kinds, func(a, b engine.Kind) int {
		return cmp.Or(cmp.Compare(a.Outline().Tree.Stage, b.Outline().Tree.Stage), cmp.Compare(a.GroupVersionKind().Kind, b.GroupVersionKind().Kind))
	})
	return &k.Definition
}

// terraform is the Import of a kind that needs no more than its resource types.
func terraform(types ...string) engine.Import { return engine.Import{TerraformTypes: types} }

// linkTo is a field that refers to one resource of these kinds.
func linkTo(kinds ...schema.GroupVersionKind) engine.Link { return engine.Link{Kinds: kinds} }

// linksTo is a field that refers to several resources of these kinds.
func linksTo(kinds ...schema.GroupVersionKind) engine.Link {
	return engine.Link{Kinds: kinds, Many: true}
}

var (
	serviceLink     = linkTo(v1alpha1.BackendServiceGroupVersionKind)
	certificateLink = linksTo(v1alpha1.SSLCertificateGroupVersionKind, v1alpha1.ManagedSSLCertificateGroupVersionKind)
)

// allBut lists the top-level fields of P other than the given ones, so that a
// field added later is fixed until a call is named for it.
func allBut[P any](mutable ...string) []string {
	return document.Paths(wire.Names[P]()).Without(append(mutable, "project", "description")...)
}

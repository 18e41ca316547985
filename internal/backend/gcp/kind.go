package gcp

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// Kinds are the kinds of this backend, by stage and then by name. Each is added by define.
var Kinds []*driver.Kind

// registered holds the *kind behind each of Kinds, by name.
var registered = map[string]any{}

// markedCollections holds the collections that our kinds manage, whose objects can carry a mark.
var markedCollections = map[string]bool{}

// A kind holds what sets one collection apart. Every function is optional.
type kind[P, O any] struct {
	// Traits get their common fields from define.
	driver.Traits

	// definition is what define makes of the kind.
	definition *driver.Definition[P, O, Object]
	// secrets is driver.Definition's Secrets.
	secrets func(*P) []driver.SecretField

	// setters are the calls that change one field each.
	setters []setter
	// patched lists the fields that a merge patch changes.
	patched []string
	// replaced means that a PUT of the whole object changes all other fields, the mark included.
	replaced bool
	// labelled means that the kind has labels, which only setLabels can write.
	labelled bool

	// prune is Import.Prune. It gets parameters without defaults, and may only set fields to nil.
	prune func(*P)
	// tidy finishes what wire.Normalize does to each side of a comparison.
	tidy func(*P)
	// align normalizes what depends on both sides. It is not called before creation.
	align func(want, have *P)
	// check refuses a spec that cannot work.
	check func(want *P, secrets driver.Secrets) error
	// immutable returns the paths that cannot change between these two values.
	immutable func(want, have *P) []string
	// describe adds what the tags cannot say about an object that was read.
	describe func(object *Object, body document.Object, remote *driver.Remote[P, O]) error
	// complete adds what the tags cannot say to the body of an insert or a PUT.
	// Live is nil for an insert.
	complete func(body, live document.Object, request driver.Request[P]) error
	// unsendable names a top-level field that must stay as it is but cannot be sent
	// back in full, or returns "". A merge patch without it then takes the PUT's place.
	unsendable func(live document.Object, request driver.Request[P]) string
	// extend wraps the client of a kind that needs further requests.
	extend func(*client[P, O]) driver.Client[P, O, Object]
}

// observation is the pointer to any kind's Observation.
type observation[O any] interface {
	*O
	Common() *v1alpha1.ObjectObservation
}

// define completes a kind's definition and registers it.
func define[P, O any, PO observation[O]](newResource func() traffic.ManagedOf[P, O], k *kind[P, O]) *driver.Definition[P, O, Object] {
	common := func(o *O) *v1alpha1.ObjectObservation { return PO(o).Common() }
	k.Backend = backend
	k.LocationPath = "project"
	k.Link = func(project, nameOrLink string) string { return wire.Path(nameOrLink, project, k.Collection) }
	k.Import.OmitEmpty = append(k.Import.OmitEmpty, k.Protections...)
	if k.prune != nil {
		k.Import.Prune = func(parameters document.Object) { document.Prune(parameters, k.prune) }
	}
	k.ImmutableMark = !k.replaced && !k.labelled
	if !k.replaced {
		k.Immutable = append(k.Immutable, "description")
	}
	if k.labelled {
		k.Shared = append(k.Shared, "labels.*")
		k.SetAfterCreate = append(k.SetAfterCreate, "labels")
	}
	d := &driver.Definition[P, O, Object]{Traits: k.Traits, New: newResource, Secrets: k.secrets, LinkValue: func(o *O) string { return common(o).ID }}
	d.Client = func(s driver.Session) driver.Client[P, O, Object] {
		c := &client[P, O]{session: s.(*session), kind: k, common: common}
		if k.extend != nil {
			return k.extend(c)
		}
		return c
	}
	k.definition = d
	added := driver.NewKind(d)
	registered[added.Kind], markedCollections[k.Collection] = k, true
	Kinds = append(Kinds, added)
	// The order in which Go initializes the definitions depends on their files' names.
	slices.SortFunc(Kinds, func(a, b *driver.Kind) int {
		return cmp.Or(cmp.Compare(a.Tree.Stage, b.Tree.Stage), cmp.Compare(a.Kind, b.Kind))
	})
	return d
}

// terraform is the Import of a kind that needs no more than its resource types.
func terraform(types ...string) driver.Import { return driver.Import{TerraformTypes: types} }

// linkTo is a field that refers to one resource of these kinds.
func linkTo(kinds ...schema.GroupVersionKind) driver.Link { return driver.Link{Kinds: kinds} }

// linksTo is a field that refers to several resources of these kinds.
func linksTo(kinds ...schema.GroupVersionKind) driver.Link {
	return driver.Link{Kinds: kinds, Many: true}
}

var (
	serviceLink     = linkTo(v1alpha1.BackendServiceGroupVersionKind)
	certificateLink = linksTo(v1alpha1.SSLCertificateGroupVersionKind, v1alpha1.ManagedSSLCertificateGroupVersionKind)
)

// allBut lists the top-level fields of P other than the given ones, so that a
// field added later is immutable until a call is named for it.
func allBut[P any](mutable ...string) []string {
	return document.Paths(wire.Names[P]()).Without(append(mutable, "project", "description")...)
}

package engine

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// A Kind is a Definition of any type.
type Kind interface {
	GroupVersionKind() schema.GroupVersionKind
	// NewResource returns an empty resource with its kind set.
	NewResource() traffic.Managed
	// Outline returns what does not depend on the kind's types.
	Outline() Outline

	linkValue(traffic.Managed) string
	start(context.Context, *Engine) error
	plan(context.Context, *Inspector, traffic.Managed) Plan
	list(context.Context, *Inspector, traffic.Managed, bool) ([]Found, error)
}

// An Outline holds the fields of a Definition that have these names.
type Outline struct {
	Backend      *Backend
	Collection   string
	LocationPath string
	Links        map[string]Link
	Fixed        []string
	MarkFixed    bool
	Link         func(location, nameOrLink string) string
	LinkField    string
	AddressField string
	Import       Import
	Tree         Tree
}

// GroupVersionKind identifies the kind.
func (d *Definition[P, O, W]) GroupVersionKind() schema.GroupVersionKind {
	return d.New().GetObjectKind().GroupVersionKind()
}

// NewResource returns an empty resource with its kind set.
func (d *Definition[P, O, W]) NewResource() traffic.Managed { return d.New() }

// Outline returns what does not depend on the kind's types.
func (d *Definition[P, O, W]) Outline() Outline {
	return Outline{
		Backend:      d.Backend,
		Collection:   cmp.Or(d.Collection, d.GroupVersionKind().Kind),
		LocationPath: d.LocationPath,
		Links:        d.Links,
		Fixed:        d.Fixed,
		MarkFixed:    d.MarkFixed,
		Link:         d.Link,
		LinkField:    d.LinkField,
		AddressField: d.AddressField,
		Import:       d.Import,
		Tree:         d.Tree,
	}
}

func (d *Definition[P, O, W]) linkValue(resource traffic.Managed) string {
	if d.LinkValue == nil {
		return ""
	}
	return d.LinkValue(resource.(traffic.ManagedOf[P, O]).Observation())
}

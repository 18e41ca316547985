// Package paths arranges a namespace's resources in the order in which a request passes them.
package paths

import (
	"cmp"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// A vertex is a resource, or something that a resource points at and that is not one.
type vertex struct {
	Node

	// kind is nil for something whose kind cannot be told.
	kind     *catalog.Kind
	resource *unstructured.Unstructured
	status   traffic.ResourceStatus
	// location is the project or the target namespace.
	location string
	// fields are the observed ones, under those of the spec.
	fields document.Object

	next    []*vertex
	reached bool
	// needs lists what the resource refers to, which is not always further down the path.
	needs []*vertex
}

func (v *vertex) leadsTo(next *vertex) {
	if next != v && !slices.Contains(v.next, next) {
		v.next, next.reached = append(v.next, next), true
	}
}

type key struct {
	kind *catalog.Kind
	name string
}

// A graph holds one namespace.
type graph struct {
	vertices []*vertex
	byName   map[key]*vertex
	byValue  catalog.Index[*vertex]
}

// Of returns the paths through the resources of one namespace.
func Of(resources []unstructured.Unstructured) ([]Path, error) {
	g := &graph{byName: map[key]*vertex{}}
	for i := range resources {
		if err := g.add(&resources[i]); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(g.vertices, func(a, b *vertex) int {
		return cmp.Or(cmp.Compare(a.stage(), b.stage()), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	for _, v := range g.vertices {
		g.followLinks(v)
	}
	followNameLinks(g.vertices)
	return g.paths(), nil
}

// stage places what has no kind at the end of a path.
func (v *vertex) stage() driver.Stage {
	if v.kind == nil {
		return driver.StageAttachment
	}
	return v.kind.Tree.Stage
}

func (g *graph) add(resource *unstructured.Unstructured) error {
	v := &vertex{kind: catalog.Of(resource.GroupVersionKind()), resource: resource, fields: document.Object{}}
	if err := document.Into(resource.Object["status"], &v.status); err != nil {
		return err
	}
	for _, path := range []string{"status.atProvider", "spec.forProvider"} {
		for field, value := range document.Get[document.Object](resource.Object, path) {
			v.fields[field] = value
		}
	}
	externalName := cmp.Or(meta.GetExternalName(resource), resource.GetName())
	if v.location = document.Get[string](v.fields, v.kind.LocationPath); v.status.Binding != nil {
		v.location, externalName = v.status.Binding.Location, cmp.Or(v.status.Binding.Successor, externalName)
	} else if v.kind.OnCluster() {
		v.location = cmp.Or(v.location, resource.GetNamespace())
	}
	v.describe()
	g.vertices, g.byName[key{v.kind, v.Name}] = append(g.vertices, v), v
	g.byValue.Add(v.kind, v.location, externalName, v.fields, v)
	return nil
}

// followLinks connects a resource to what it names by reference, by selector or by value.
func (g *graph) followLinks(v *vertex) {
	for _, slot := range v.kind.Slots(v.fields) {
		for _, ref := range slot.Refs() {
			v.connect(g.referent(slot, ref))
		}
		if len(slot.Refs()) > 0 || slot.Holder[slot.SelectorField()] != nil {
			continue
		}
		for _, value := range slot.Values() {
			found := g.byValue.Find(slot.Link, v.location, value)
			if len(found) == 0 && !takesAddress(slot) {
				found = append(found, g.placeholder(nil, value, StateExternal))
			}
			for _, to := range found {
				v.connect(to)
			}
		}
	}
	for _, resolved := range v.status.References {
		// The status gives no group, so the kind is one of those that the links accept.
		for _, link := range v.kind.Links {
			v.connect(g.find(link.Kinds, resolved.Kind, resolved.Name))
		}
	}
	slices.SortStableFunc(v.next, func(a, b *vertex) int { return cmp.Compare(a.stage(), b.stage()) })
}

func (v *vertex) connect(to *vertex) {
	if to == nil {
		return
	}
	v.needs = append(v.needs, to)
	v.pointsAt(to)
}

// takesAddress reports whether a slot may hold a plain IP address, which need not stand for any object.
func takesAddress(slot catalog.Slot) bool {
	return slices.ContainsFunc(slot.Kinds, func(gvk schema.GroupVersionKind) bool { return catalog.Of(gvk).AddressField != "" })
}

// pointsAt adds the step between two vertices, in the direction of a request.
func (v *vertex) pointsAt(to *vertex) {
	if to.resource != nil && to.kind.Tree.Entry {
		to.leadsTo(v)
	} else {
		v.leadsTo(to)
	}
}

// find returns the resource of that name among some kinds, or nil. The kind's name narrows them, unless it is empty.
func (g *graph) find(kinds []schema.GroupVersionKind, kind, name string) *vertex {
	for _, gvk := range kinds {
		if found := g.byName[key{catalog.Of(gvk), name}]; found != nil && (kind == "" || kind == gvk.Kind) {
			return found
		}
	}
	return nil
}

// referent returns nil for an optional reference to nothing.
func (g *graph) referent(slot catalog.Slot, ref document.Object) *vertex {
	name, kindName := document.Get[string](ref, "name"), document.Get[string](ref, "kind")
	if found := g.find(slot.Kinds, kindName, name); found != nil || document.Get[string](ref, "policy.resolution") == "Optional" {
		return found
	}
	var missing *vertex
	if i := slices.IndexFunc(slot.Kinds, func(gvk schema.GroupVersionKind) bool { return len(slot.Kinds) == 1 || gvk.Kind == kindName }); i >= 0 {
		missing = g.placeholder(catalog.Of(slot.Kinds[i]), name, StateMissing)
	} else {
		// A kind that the field does not accept is shown as it was written.
		missing = g.placeholder(nil, Node{Kind: kindName, Name: name}.Title(), StateMissing)
		missing.Kind, missing.Name = kindName, name
	}
	missing.Problem = "there is no such resource in this namespace"
	return missing
}

func (g *graph) placeholder(kind *catalog.Kind, name string, state State) *vertex {
	if g.byName[key{kind, name}] == nil {
		v := &vertex{Node: Node{Name: name, State: state}, kind: kind}
		if kind != nil {
			v.Kind = kind.Title
		}
		g.byName[key{kind, name}] = v
	}
	return g.byName[key{kind, name}]
}

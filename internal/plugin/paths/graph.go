// Package paths arranges a namespace's resources in the order in which a request passes them.
package paths

import (
	"cmp"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A vertex is a resource, or something that a resource points at and that is not one.
type vertex struct {
	Node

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

type key struct{ kind, name string }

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
		return cmp.Or(cmp.Compare(rank(a.Kind), rank(b.Kind)), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	for _, v := range g.vertices {
		g.followLinks(v)
	}
	followHosts(g.vertices)
	return g.paths(), nil
}

// order is that of a request. Other kinds come last.
var order = []string{
	"GlobalDNS", "GlobalAddress", "GlobalForwardingRule", "TargetHTTPSProxy", "TargetHTTPProxy", "TargetSSLProxy", "TargetTCPProxy", "URLMap",
	"BackendService", "GlobalNetworkEndpointGroup", "LoadBalancer", "Route", "Gateway", "VirtualService", "ServiceEntry", "DestinationRule",
}

func rank(kind string) uint { return uint(slices.Index(order, kind)) }

func (g *graph) add(resource *unstructured.Unstructured) error {
	v := &vertex{kind: catalog.Of(resource.GetKind()), resource: resource, fields: document.Object{}}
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
	g.vertices, g.byName[key{v.Kind, v.Name}] = append(g.vertices, v), v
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
			if len(found) == 0 && slot.Field != "ipAddress" {
				found = append(found, g.placeholder("", value, StateExternal))
			}
			for _, to := range found {
				v.connect(to)
			}
		}
	}
	for _, resolved := range v.status.References {
		v.connect(g.byName[key{resolved.Kind, resolved.Name}])
	}
	slices.SortStableFunc(v.next, func(a, b *vertex) int { return cmp.Compare(rank(a.Kind), rank(b.Kind)) })
}

func (v *vertex) connect(to *vertex) {
	if to == nil {
		return
	}
	v.needs = append(v.needs, to)
	if to.Kind == "GlobalAddress" && to.resource != nil {
		to.leadsTo(v) // A rule refers to its address, but requests come the other way.
	} else {
		v.leadsTo(to)
	}
}

// referent returns nil for an optional reference to nothing.
func (g *graph) referent(slot catalog.Slot, ref document.Object) *vertex {
	name, kind := document.Get[string](ref, "name"), document.Get[string](ref, "kind")
	for _, gvk := range slot.Kinds {
		if found := g.byName[key{gvk.Kind, name}]; found != nil && (kind == "" || kind == gvk.Kind) {
			return found
		}
	}
	if document.Get[string](ref, "policy.resolution") == "Optional" {
		return nil
	}
	if len(slot.Kinds) == 1 {
		kind = slot.Kinds[0].Kind
	}
	missing := g.placeholder(kind, name, StateMissing)
	missing.Problem = "there is no such resource in this namespace"
	return missing
}

func (g *graph) placeholder(kind, name string, state State) *vertex {
	if g.byName[key{kind, name}] == nil {
		g.byName[key{kind, name}] = &vertex{Node: Node{Kind: kind, Name: name, State: state}}
	}
	return g.byName[key{kind, name}]
}

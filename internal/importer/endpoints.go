package importer

import (
	"path"

	gcp "github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

var endpointGroup = gcp.GlobalNetworkEndpointGroupGroupVersionKind

// An Endpoint is a resource of its own in Terraform and upjet, and a field of its group here.
type Endpoint struct {
	Origin, Project string
	// Group is the group's name or link. GroupResource names its resource instead.
	Group, GroupResource string
	Fields               document.Object
}

// EndpointShape is the shape of Endpoint.Fields.
func EndpointShape() *catalog.Shape {
	return catalog.Of(endpointGroup).Parameters.Fields["endpoint"].Shape
}

// Attach moves endpoints into their groups, and returns the origins of those that found one.
func (b *Batch) Attach(endpoints []Endpoint) (attached []string) {
	type key struct{ project, externalName, name string }
	groups := map[key]*Object{}
	for _, o := range b.Objects {
		if o.Kind.Is(endpointGroup) {
			groups[key{project: o.Location, externalName: o.ExternalName}], groups[key{name: o.Name}] = o, o
		}
	}
	for _, endpoint := range endpoints {
		group := groups[key{project: endpoint.Project, externalName: path.Base(endpoint.Group)}]
		if endpoint.GroupResource != "" {
			group = groups[key{name: endpoint.GroupResource}]
		}
		switch {
		case group == nil:
			b.Notef(endpoint.Origin, "skipped: its endpoint group is not in the input")
		case group.Parameters["endpoint"] != nil:
			b.Notef(endpoint.Origin, "skipped: a global endpoint group holds only one endpoint")
		default:
			group.Parameters["endpoint"], attached = endpoint.Fields, append(attached, endpoint.Origin)
		}
	}
	for _, o := range b.Objects {
		if o.Kind.Is(endpointGroup) && o.Parameters["endpoint"] == nil {
			o.IgnoreFields = append(o.IgnoreFields, "endpoint")
			b.Notef(o.Origin, "the input has no endpoint for it, so endpoint is in ignoreFields")
		}
	}
	return attached
}

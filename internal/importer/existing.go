package importer

import (
	"cmp"
	"context"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

var defaultConfig = xpv2.ProviderConfigReference{Kind: traffic.ClusterProviderConfigKind, Name: "default"}

// existing holds what a second import must not change about a resource.
type existing struct {
	name, externalName string
	// namesLocation is true if the spec gives the project or the target namespace.
	namesLocation bool
	owns          bool
}

// recognise finds the objects that have a resource already, so that their manifests apply to it.
func (b *Batch) recognise(ctx context.Context, search Search, options Options) {
	type listingKey struct {
		kind      *catalog.Kind
		namespace string
	}
	listings := map[listingKey]map[[2]string]*existing{}
	for _, o := range b.Objects {
		at := listingKey{o.Kind, cmp.Or(options.Namespace, o.Namespace, o.Location)}
		if listings[at] == nil {
			listings[at] = byObject(o.Kind, search.Resources(ctx, at.kind, at.namespace), cmp.Or(options.Config, defaultConfig))
		}
		if o.existing = listings[at][[2]string{o.Location, o.ExternalName}]; o.existing != nil {
			o.Name = o.existing.name
		}
	}
}

// byObject indexes a config's resources by their object's location and name. An owner outranks an observer.
func byObject(kind *catalog.Kind, resources []traffic.Managed, config xpv2.ProviderConfigReference) map[[2]string]*existing {
	slices.SortFunc(resources, func(a, b traffic.Managed) int { return cmp.Compare(a.GetName(), b.GetName()) })
	index := map[[2]string]*existing{}
	for _, resource := range resources {
		status := resource.CommonStatus()
		if status.Binding == nil || *cmp.Or(resource.GetProviderConfigReference(), &defaultConfig) != config {
			continue
		}
		tree, _ := document.From(resource) // It was decoded from JSON.
		found := &existing{
			name: resource.GetName(), externalName: status.Binding.Name, owns: status.HeldID != "",
			namesLocation: document.Get[string](tree, forProvider+"."+kind.LocationPath) != "",
		}
		if key := [2]string{status.Binding.Location, cmp.Or(status.Binding.Successor, status.Binding.Name)}; index[key] == nil || found.owns {
			index[key] = found
		}
	}
	return index
}

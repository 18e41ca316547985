// Package importer turns descriptions of existing objects into managed
// resources. Each source fills a Batch; Resources then names, links and prints
// all of them by the same rules.
package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// An Object is one remote object, in our terms.
type Object struct {
	// Origin names the object in notes, as its source knows it.
	Origin       string
	Kind         *catalog.Kind
	ExternalName string
	// Location is the project or the target namespace, if the source gives one.
	Location string
	// Parameters is forProvider, without the location and without secrets.
	Parameters document.Object
	// Secrets lists the fields whose values belong in a Secret, such as tls.key.
	Secrets      []string
	IgnoreFields []string

	// Name, Namespace, Labels and Config are the resource's, where the source has them.
	Name, Namespace string
	Labels          map[string]string
	Config          xpv2.ProviderConfigReference

	// Mark is the ownership mark that the object carries already.
	Mark string
	// ObserveOnly and Orphan carry over a source's own limits on management.
	ObserveOnly, Orphan bool

	// existing is set if a resource stands for the object already.
	existing *existing
}

// A Batch is what one command found.
type Batch struct {
	Objects []*Object
	// Notes tell the user what was skipped, and what is left to do.
	Notes []string
}

// Notef adds a note about one origin.
func (b *Batch) Notef(origin, format string, args ...any) {
	b.Notes = append(b.Notes, origin+": "+fmt.Sprintf(format, args...))
}

// Options say what resources to make of the objects.
type Options struct {
	// Namespace holds every resource. If it is empty, the resource of an object
	// on a cluster takes that object's namespace, and the others get none.
	Namespace string
	// Config replaces the provider config that a source names.
	Config xpv2.ProviderConfigReference
	// Adopt gives full management in place of observation.
	Adopt bool
}

// Resources returns a manifest for each object, in the order of Objects, which
// loses its duplicates. It must be called only once.
func (b *Batch) Resources(options Options) []document.Object {
	for _, o := range b.Objects {
		o.Config, o.Namespace = cmp.Or(options.Config, o.Config), cmp.Or(options.Namespace, o.Namespace)
		if o.Kind.OnCluster() {
			o.Namespace = cmp.Or(o.Namespace, o.Location)
		}
		o.prune()
	}
	b.dropDuplicates()
	b.name()
	b.link()
	resources := make([]document.Object, len(b.Objects))
	for i, o := range b.Objects {
		b.referToSecret(o)
		resources[i] = b.resource(o, options.Adopt && !o.ObserveOnly)
	}
	return resources
}

// dropDuplicates keeps one resource for each remote object, as a second could never own it.
func (b *Batch) dropDuplicates() {
	type identity struct {
		kind           *catalog.Kind
		config         xpv2.ProviderConfigReference
		location, name string
	}
	first := make(map[identity]*Object, len(b.Objects))
	b.Objects = slices.DeleteFunc(b.Objects, func(o *Object) bool {
		id := identity{o.Kind, o.Config, o.Location, o.ExternalName}
		earlier, seen := first[id]
		if seen {
			b.Notef(o.Origin, "skipped: it has the same kind, name and place as %s", earlier.Origin)
		} else {
			first[id] = o
		}
		return seen
	})
}

func (b *Batch) resource(o *Object, manage bool) document.Object {
	externalName, namesLocation := o.ExternalName, o.Location != "" && (!o.Kind.OnCluster() || o.Location != o.Namespace)
	if o.existing != nil {
		externalName, namesLocation = o.existing.externalName, o.existing.namesLocation
	}
	if namesLocation {
		document.Set(o.Parameters, o.Kind.LocationPath, o.Location)
	}
	annotations := document.Object{meta.AnnotationKeyExternalName: externalName}
	spec := document.Object{"forProvider": o.Parameters}
	switch {
	case !manage:
		spec["managementPolicies"] = []any{"Observe"}
	case o.Orphan:
		spec["managementPolicies"] = []any{"Observe", "Create", "Update", "LateInitialize"}
	}
	switch {
	case o.existing != nil && o.existing.owns:
		b.Notef(o.Origin, "the resource %s/%s manages it already, and applying this replaces that resource's spec and policies", o.Namespace, o.Name)
	case manage && o.Mark == "":
		annotations[traffic.AnnotationAdopt] = "true"
	case manage:
		// The owner may be on a control plane that this one cannot see, so taking over is never implied.
		b.Notef(o.Origin, "a resource owns it already; to take it over, add the annotation %s: %s", traffic.AnnotationAdopt, o.Mark)
	}
	if o.Config.Name != "" {
		spec["providerConfigRef"] = document.Object{"kind": o.Config.Kind, "name": o.Config.Name}
	}
	resource := &unstructured.Unstructured{Object: document.Object{"spec": spec, "metadata": document.Object{"annotations": annotations}}}
	resource.SetGroupVersionKind(o.Kind.GroupVersionKind)
	resource.SetName(o.Name)
	resource.SetNamespace(o.Namespace)
	resource.SetLabels(o.Labels)
	if len(o.IgnoreFields) > 0 {
		slices.Sort(o.IgnoreFields)
		_ = unstructured.SetNestedStringSlice(spec, slices.Compact(o.IgnoreFields), "ignoreFields") // It fails only below the top level.
	}
	return resource.Object
}

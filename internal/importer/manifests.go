package importer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer/manifest"
	"github.com/provider-traffic/provider-traffic/internal/importer/source"
)

const forProvider = "spec.forProvider"

var objectGroups = []string{"kubernetes.crossplane.io", "kubernetes.m.crossplane.io"}

// An input is the manifest behind an object, and the path at which it keeps the parameters.
type input struct {
	source.Manifest

	parametersAt string
}

// fault places an error about our own resource in the manifest that it came from.
func (in input) fault(err error) error {
	if fault, ok := errors.AsType[*catalog.FieldError](err); ok {
		if rest, ok := strings.CutPrefix(fault.Path, forProvider); ok {
			fault.Path = in.parametersAt + rest
		}
	}
	return in.Fault(err)
}

// FromManifests converts plain Istio objects and Routes, Objects of
// provider-kubernetes and resources of provider-upjet-gcp. It fails on the first
// whose resource the API server would refuse.
func FromManifests(ctx context.Context, manifests []source.Manifest, options Options) (*Batch, []document.Object, error) {
	b, inputs := &Batch{}, map[*Object]input{}
	var endpoints []Endpoint
	for _, m := range manifests {
		var o *Object
		var err error
		in := input{m, forProvider}
		switch gvk := m.GroupVersionKind(); {
		case manifest.Supported(m.Unstructured):
			in.parametersAt = "spec"
			o, err = fromPlain(m.String(), m.Unstructured)
		case slices.Contains(objectGroups, gvk.Group) && gvk.Kind == "Object":
			in.parametersAt = forProvider + ".manifest.spec"
			o, err = b.fromObject(m)
		case slices.Contains(upjetGroups, gvk.Group) && gvk.Kind == "GlobalNetworkEndpoint":
			var endpoint Endpoint
			endpoint, err = upjetEndpoint(m)
			endpoints = append(endpoints, endpoint)
		case slices.Contains(upjetGroups, gvk.Group) && upjetKind(m) != nil:
			o, err = b.fromUpjet(m)
		default:
			b.Notef(m.String(), "skipped: no kind stands for %s %s", m.GetAPIVersion(), gvk.Kind)
		}
		if err != nil {
			return nil, nil, m.Fault(err)
		}
		if o != nil {
			b.Objects, inputs[o] = append(b.Objects, o), in
		}
	}
	b.Attach(endpoints)
	resources := b.Resources(options)
	for i, o := range b.Objects {
		if err := o.Kind.Admit(ctx, runtime.DeepCopyJSON(resources[i]), nil); err != nil {
			return nil, nil, inputs[o].fault(err)
		}
	}
	return b, resources, nil
}

func fromPlain(origin string, upstream *unstructured.Unstructured) (*Object, error) {
	if err := checkRoot(upstream.Object); err != nil {
		return nil, err
	}
	return FromCluster(origin, upstream)
}

func checkRoot(object document.Object) error {
	return cmp.Or(onlyFields(object, "", "apiVersion", "kind", "metadata", "spec", "status"), catalog.CheckMetadata(object))
}

func onlyFields(object document.Object, at string, known ...string) error {
	for _, field := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(known, field) {
			return catalog.UnknownField(document.Child(at, field))
		}
	}
	return nil
}

// fromObject unwraps an Object of provider-kubernetes. It returns nil for one that holds another kind.
func (b *Batch) fromObject(m source.Manifest) (*Object, error) {
	const at = forProvider + ".manifest"
	inner := &unstructured.Unstructured{Object: document.Get[document.Object](m.Object, at)}
	if inner.Object == nil {
		return nil, &catalog.FieldError{Path: at, Problem: "is missing or is not an object"}
	}
	if !manifest.Supported(inner) {
		b.Notef(m.String(), "skipped: no kind stands for the %s %s that it holds", inner.GetAPIVersion(), inner.GetKind())
		return nil, nil
	}
	inner.SetName(cmp.Or(inner.GetName(), m.GetName()))
	inner.SetNamespace(cmp.Or(inner.GetNamespace(), m.GetNamespace()))
	o, err := fromPlain(m.String(), inner)
	if fault, ok := errors.AsType[*catalog.FieldError](err); ok {
		fault.Path = at + "." + fault.Path
	}
	if err != nil {
		return nil, err
	}
	return o, b.carryOver(m, o, "references", "connectionDetails", "readiness", "watch", "managementPolicy")
}

// carryOver copies what every Crossplane resource has. Unmapped lists the other fields that its spec may have.
func (b *Batch) carryOver(m source.Manifest, o *Object, unmapped ...string) error {
	spec := document.Get[document.Object](m.Object, "spec")
	unmapped = append(unmapped, "writeConnectionSecretToRef", "publishConnectionDetailsTo", "providerRef")
	known := append([]string{"forProvider", "initProvider", "providerConfigRef", "managementPolicies", "deletionPolicy"}, unmapped...)
	if err := cmp.Or(checkRoot(m.Object), onlyFields(spec, "spec", known...)); err != nil {
		return err
	}
	if present := slices.DeleteFunc(unmapped, func(field string) bool { return spec[field] == nil || isBlank(spec[field]) }); len(present) > 0 {
		b.Notef(o.Origin, "not carried over: %s", strings.Join(present, ", "))
	}

	o.Name, o.Namespace, o.Labels = m.GetName(), m.GetNamespace(), m.GetLabels()
	// The labels of a composite would make the resource look like one of its parts.
	maps.DeleteFunc(o.Labels, func(key, _ string) bool { return strings.HasPrefix(key, "crossplane.io/") })
	if len(o.Labels) == 0 {
		o.Labels = nil
	}
	// Older groups call their cluster-scoped config ProviderConfig, and give no kind.
	config := xpv2.ProviderConfigReference{Kind: cmp.Or(document.Get[string](spec, "providerConfigRef.kind"), traffic.ClusterProviderConfigKind), Name: document.Get[string](spec, "providerConfigRef.name")}
	if config.Name != "" && config != defaultConfig {
		o.Config = config
	}

	policies := document.Items[string](spec["managementPolicies"])
	allows := func(action string) bool {
		return spec["managementPolicies"] == nil || slices.Contains(policies, "*") || slices.Contains(policies, action)
	}
	older := document.Get[string](spec, "managementPolicy")
	o.ObserveOnly = !allows("Update") || older == "Observe" || older == "ObserveDelete"
	o.Orphan = !allows("Delete") || older == "ObserveCreateUpdate" || spec["deletionPolicy"] == "Orphan"
	return nil
}

package importer

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	gcp "github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer/source"
)

var upjetGroups = []string{"compute.gcp.upbound.io", "compute.gcp.m.upbound.io"}

// upjetReferents is the one kind that upjet resolves a reference to, where ours can be of several.
var upjetReferents = map[string]string{"target": "TargetSSLProxy", "sslCertificates": "SSLCertificate"}

// upjetKind returns our kind of the same name as a resource of provider-upjet-gcp, or nil.
func upjetKind(m source.Manifest) *catalog.Kind {
	return catalog.Of(gcp.GroupVersion.WithKind(m.GetKind()))
}

func (b *Batch) fromUpjet(m source.Manifest) (*Object, error) {
	o := &Object{Origin: m.String(), Kind: upjetKind(m), ExternalName: cmp.Or(meta.GetExternalName(m), m.GetName())}
	if m.GetName() == "" {
		return nil, &catalog.FieldError{Path: "metadata.name", Problem: "is required"}
	}
	if err := b.carryOver(m, o); err != nil {
		return nil, err
	}
	tree := upjetParameters(m)
	for field, value := range document.Get[document.Object](m.Object, "spec.initProvider") {
		if tree[field] == nil && !isBlank(value) {
			tree[field] = value
			o.IgnoreFields = append(o.IgnoreFields, strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(field, "Selector"), "Refs"), "Ref"))
		}
	}
	o.Location = upjetProject(m, tree)
	b.settleReferences(o, tree)
	if o.Kind.Is(gcp.BackendServiceGroupVersionKind) {
		EnableOldIAP(tree)
	}

	var err error
	if o.Parameters, err = fitUpjet(o.Kind.Parameters, tree); err != nil {
		return nil, err
	}
	for _, slot := range o.Kind.Slots(o.Parameters) {
		for _, picker := range append(slot.Refs(), document.Items[document.Object](slot.Holder[slot.SelectorField()])...) {
			if kind, ok := upjetReferents[slot.Field]; ok && picker["kind"] == nil {
				picker["kind"] = kind
			}
		}
	}
	return o, nil
}

func upjetParameters(m source.Manifest) document.Object {
	tree := document.Object{}
	maps.Copy(tree, document.Get[document.Object](m.Object, forProvider))
	return tree
}

func upjetProject(m source.Manifest, tree document.Object) string {
	project := cmp.Or(document.Get[string](tree, "project"), document.Get[string](m.Object, "status.atProvider.project"))
	if project != "" {
		for _, field := range []string{"project", "projectRef", "projectSelector"} {
			delete(tree, field)
		}
	}
	return project
}

// settleReferences drops each reference that upjet has resolved, since the value
// says more: it becomes a reference again if its object is imported too.
func (b *Batch) settleReferences(o *Object, tree document.Object) {
	for _, field := range slices.Sorted(maps.Keys(tree)) {
		for _, suffix := range []string{"Ref", "Refs", "Selector"} {
			if filled, ok := strings.CutSuffix(field, suffix); ok && tree[filled] != nil {
				delete(tree, field)
			}
		}
		for _, child := range document.Items[document.Object](tree[field]) {
			switch {
			case field == "labels":
			case strings.HasSuffix(field, SecretSuffix):
				if namespace := document.Take[string](child, "namespace"); namespace != "" {
					b.Notef(o.Origin, "the Secret %s/%s of %s must be in the resource's own namespace", namespace, document.Get[string](child, "name"), field)
				}
			case isPicker(field):
				delete(child, "namespace")
			default:
				b.settleReferences(o, child)
			}
		}
	}
}

func isPicker(field string) bool {
	return strings.HasSuffix(field, "Ref") || strings.HasSuffix(field, "Refs") || strings.HasSuffix(field, "Selector")
}

func fitUpjet(shape *catalog.Shape, tree document.Object) (document.Object, error) {
	var fitter Fitter
	parameters, err := fitter.Fit(shape, tree)
	if err == nil && len(fitter.Unknown) > 0 {
		fault := catalog.UnknownField(fitter.Unknown[0])
		if isPicker(fault.Path) {
			fault.Problem = "there is no such reference here: give the value, or export the resource from its cluster, where it is resolved"
		}
		err = fault
	}
	if fault, ok := errors.AsType[*catalog.FieldError](err); ok {
		fault.Path = forProvider + "." + fault.Path
	}
	return parameters, err
}

func upjetEndpoint(m source.Manifest) (endpoint Endpoint, err error) {
	const group = "globalNetworkEndpointGroup"
	tree := upjetParameters(m)
	endpoint = Endpoint{Origin: m.String(), Project: upjetProject(m, tree), Group: document.Take[string](tree, group), GroupResource: document.Get[string](tree, group+"Ref.name")}
	delete(tree, group+"Ref")
	delete(tree, group+"Selector")
	endpoint.Fields, err = fitUpjet(EndpointShape(), tree)
	return endpoint, err
}

// EnableOldIAP spells out what an iap block meant before version 6 of Terraform's provider, which added enabled.
func EnableOldIAP(service document.Object) {
	for _, iap := range document.Items[document.Object](service["iap"]) {
		if _, said := iap["enabled"]; !said {
			iap["enabled"] = true
		}
	}
}

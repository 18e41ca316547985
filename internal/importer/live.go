package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	gcp "github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine/inspect"
	"github.com/provider-traffic/provider-traffic/internal/parallel"
)

// hostGenerated is OpenShift's own annotation.
const hostGenerated = "openshift.io/host.generated"

// The two kinds of certificate share one collection, and only the second shows an object's type.
var ownCertificate, managedCertificate = gcp.SSLCertificateGroupVersionKind, gcp.ManagedSSLCertificateGroupVersionKind

// A Pick asks for the objects of a kind whose name matches a glob.
type Pick struct {
	Kind *catalog.Kind
	Name string
}

// A Search says which objects to read from the backends.
type Search struct {
	// Picks is empty for every kind that the config reaches.
	Picks []Pick
	// Namespace is the one on the control plane from which the config is used.
	Namespace string
	// Project and TargetNamespace replace the usual locations.
	Project, TargetNamespace string
	AllNamespaces            bool
	// Resources returns the managed resources that exist already.
	Resources func(ctx context.Context, kind *catalog.Kind, namespace string) []traffic.Managed
	// Listed is called, from any goroutine, after each kind.
	Listed func()
}

type listing struct {
	kind  *catalog.Kind
	found []inspect.Found
	err   error
}

// FromBackends describes live objects. A kind that was asked for must be
// readable. Other kinds are skipped with a note, since few clusters have all.
func FromBackends(ctx context.Context, inspector *inspect.Inspector, search Search, options Options) (*Batch, []document.Object, error) {
	b := &Batch{}
	var firstErr error
	read, matched := false, map[string]bool{}
	for _, l := range search.list(ctx, inspector, options) {
		switch firstErr = cmp.Or(firstErr, l.err); {
		case l.err != nil && len(search.Picks) > 0:
			return nil, nil, fmt.Errorf("%w (listing %s)", l.err, l.kind.Plural)
		case l.err != nil && !errors.Is(l.err, inspect.ErrNoSection):
			b.Notef(l.kind.Plural, "skipped: %v", l.err)
		}
		read = read || l.err == nil
		for _, found := range l.found {
			if err := b.addFound(l.kind, found, search, matched); err != nil {
				return nil, nil, err
			}
		}
	}
	if !read {
		return nil, nil, firstErr
	}
	for _, pick := range search.Picks {
		if pick.Name != "*" && !matched[pick.Name] {
			return nil, nil, fmt.Errorf("found no object named %q; check the namespace or --project", pick.Name)
		}
	}

	b.recognise(ctx, search, options)
	resources := b.Resources(options)
	refusals, _ := parallel.Map(resources, func(resource document.Object) (error, error) {
		return catalog.Of((&unstructured.Unstructured{Object: resource}).GroupVersionKind()).Admit(ctx, runtime.DeepCopyJSON(resource), nil), nil
	})
	for i, refusal := range refusals {
		if refusal != nil {
			b.Notef(b.Objects[i].Origin, "edit it before you apply: %v", refusal)
		}
	}
	return b, resources, nil
}

func (s Search) list(ctx context.Context, inspector *inspect.Inspector, options Options) []*listing {
	var listings []*listing
	var running sync.WaitGroup
	for _, kind := range catalog.All() {
		needs := func(pick Pick) bool {
			return pick.Kind == kind || pick.Kind.Is(ownCertificate) && kind.Is(managedCertificate)
		}
		if len(s.Picks) > 0 && !slices.ContainsFunc(s.Picks, needs) {
			continue
		}
		l := &listing{kind: kind}
		listings = append(listings, l)
		running.Go(func() {
			defer s.Listed()
			parameters, like := document.Object{}, kind.Definition.NewResource()
			location := s.Project
			if kind.OnCluster() {
				location = s.TargetNamespace
			}
			if location != "" && kind.LocationPath != "" {
				document.Set(parameters, kind.LocationPath, location)
			}
			if l.err = document.Into(document.Object{"spec": document.Object{"forProvider": parameters}}, like); l.err != nil {
				return
			}
			like.SetNamespace(s.Namespace)
			if options.Config.Name != "" {
				like.SetProviderConfigReference(&options.Config)
			}
			l.found, l.err = inspector.List(ctx, kind.Definition, like, s.AllNamespaces && kind.OnCluster())
		})
	}
	running.Wait()
	sortCertificates(listings)
	return listings
}

// picks reports whether an object of one of these names was asked for, and records by which globs.
func (s Search) picks(kind *catalog.Kind, matched map[string]bool, names ...string) bool {
	picked := len(s.Picks) == 0
	for _, pick := range s.Picks {
		for _, name := range names {
			if ok, _ := path.Match(pick.Name, name); ok && pick.Kind == kind {
				picked, matched[pick.Name] = true, true
			}
		}
	}
	return picked
}

func (b *Batch) addFound(kind *catalog.Kind, found inspect.Found, search Search, matched map[string]bool) error {
	resource, err := document.From(found.Resource)
	if err != nil {
		return err
	}
	o := &Object{
		Kind: kind, ExternalName: meta.GetExternalName(found.Resource), Location: found.Location, Namespace: search.Namespace,
		Parameters: document.Ensure(resource, forProvider), Secrets: found.SecretIDs, Mark: found.Mark.String(),
	}
	o.Name, o.Origin = document.Get[string](o.Parameters, "name"), kind.Title+" "+strings.TrimPrefix(o.Location+"/"+o.ExternalName, "/")
	if !search.picks(kind, matched, o.ExternalName, cmp.Or(o.Name, o.ExternalName)) {
		return nil
	}
	if found.Err != nil {
		b.Notef(o.Origin, "skipped: %v", found.Err)
		return nil //nolint:nilerr // The note reports it, and the other objects are still imported.
	}
	if kind.LocationPath != "" {
		document.Drop(o.Parameters, kind.LocationPath)
	}
	if kind.OnCluster() {
		delete(document.Get[document.Object](o.Parameters, "metadata.annotations"), hostGenerated)
		if len(document.Get[document.Object](o.Parameters, "metadata.annotations")) == 0 {
			document.Drop(o.Parameters, "metadata.annotations")
		}
		if search.AllNamespaces {
			o.Namespace = ""
		}
	}
	o.RequireSecrets()
	b.Objects = append(b.Objects, o)
	return nil
}

// sortCertificates leaves each certificate in the listing of its own kind.
func sortCertificates(listings []*listing) {
	byKind, managed := map[schema.GroupVersionKind]*listing{}, map[string]bool{}
	for _, l := range listings {
		byKind[l.kind.GroupVersionKind] = l
	}
	if l := byKind[managedCertificate]; l != nil {
		l.found = slices.DeleteFunc(l.found, func(found inspect.Found) bool {
			certificate := found.Resource.(*gcp.ManagedSSLCertificate)
			managed[meta.GetExternalName(certificate)] = ptr.Deref(certificate.Spec.ForProvider.Type, "") == "MANAGED"
			return !managed[meta.GetExternalName(certificate)]
		})
	}
	if l := byKind[ownCertificate]; l != nil {
		l.found = slices.DeleteFunc(l.found, func(found inspect.Found) bool { return managed[meta.GetExternalName(found.Resource)] })
	}
}

package preview

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/parallel"
)

// A ControlPlane is the cluster as it would be after an apply. It is a
// client.Reader that lists each kind and namespace once, and reads each other
// object once. What it returns shares memory with it.
type ControlPlane struct {
	cluster client.Reader
	applied []applied
	secrets map[types.NamespacedName]*corev1.Secret

	// listings maps a listingKey to a function that returns its *listing.
	listings sync.Map
	others   parallel.Memo[objectKey, client.Object]
}

// NewControlPlane returns the cluster as it is.
func NewControlPlane(cluster client.Reader) *ControlPlane {
	return &ControlPlane{cluster: cluster, secrets: map[types.NamespacedName]*corev1.Secret{}}
}

// A listing holds the resources of one kind and namespace, by name.
type listing struct {
	stored    map[string]*unstructured.Unstructured
	resources map[string]traffic.Managed
	installed bool
	err       error
}

type listingKey struct {
	kind      *catalog.Kind
	namespace string
}

type objectKey struct {
	kind reflect.Type
	name client.ObjectKey
}

func (p *ControlPlane) listing(ctx context.Context, kind *catalog.Kind, namespace string) *listing {
	load, _ := p.listings.LoadOrStore(listingKey{kind, namespace}, sync.OnceValue(func() *listing {
		s, list := &listing{stored: map[string]*unstructured.Unstructured{}, resources: map[string]traffic.Managed{}}, kind.NewList()
		err := p.cluster.List(ctx, list, client.InNamespace(namespace))
		s.installed = err == nil
		for i := 0; i < len(list.Items) && err == nil; i++ {
			item, resource := &list.Items[i], kind.Definition.NewResource()
			item.SetManagedFields(nil)
			s.stored[item.GetName()], s.resources[item.GetName()] = item, resource
			err = document.Into(item.Object, resource)
		}
		if client.IgnoreNotFound(err) != nil {
			s.err = fmt.Errorf("cannot list %s in %s: %w", kind.Plural, namespace, err)
		}
		return s
	}))
	return load.(func() *listing)()
}

// Resources returns those of a kind and namespace, or none if the caller may not list them.
func (p *ControlPlane) Resources(ctx context.Context, kind *catalog.Kind, namespace string) []traffic.Managed {
	return slices.Collect(maps.Values(p.listing(ctx, kind, namespace).resources))
}

// known returns the resources that may hold an object which the manifests name.
func (p *ControlPlane) known(ctx context.Context) (resources []traffic.Managed) {
	// An object that was adopted without a mark shows its holder only in that resource's status.
	searched := map[*catalog.Kind]bool{}
	for _, a := range p.applied {
		if !searched[a.kind] && a.kind.ImmutableMark && a.resource.CommonStatus().HeldID == "" && a.resource.GetAnnotations()[traffic.AnnotationAdopt] != "" {
			searched[a.kind] = true
			resources = append(resources, p.elsewhere(ctx, a.kind)...)
		}
	}
	for _, load := range p.listings.Range {
		for _, resource := range load.(func() *listing)().resources {
			resources = append(resources, resource)
		}
	}
	return resources
}

// elsewhere returns a kind's resources outside the namespaces listed so far, if the caller may list all namespaces.
func (p *ControlPlane) elsewhere(ctx context.Context, kind *catalog.Kind) (resources []traffic.Managed) {
	list := kind.NewList()
	if p.cluster.List(ctx, list) != nil {
		return nil
	}
	for _, item := range list.Items {
		_, listed := p.listings.Load(listingKey{kind, item.GetNamespace()})
		if resource := kind.Definition.NewResource(); !listed && document.Into(item.Object, resource) == nil {
			resources = append(resources, resource)
		}
	}
	return resources
}

// Get implements client.Reader.
func (p *ControlPlane) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	found, err := p.find(ctx, key, into)
	if err == nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(found).Elem())
	}
	return err
}

func (p *ControlPlane) find(ctx context.Context, key client.ObjectKey, like client.Object) (client.Object, error) {
	if kind := catalog.OfObject(like); kind != nil {
		s := p.listing(ctx, kind, key.Namespace)
		if resource := s.resources[key.Name]; resource != nil || s.err != nil {
			return resource, s.err
		}
		return nil, apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: kind.Plural}, key.Name)
	}
	_, isSecret := like.(*corev1.Secret)
	if secret := p.secrets[key]; isSecret && secret != nil {
		return secret, nil
	}
	return p.others.Get(objectKey{reflect.TypeOf(like), key}, func() (client.Object, error) {
		object := like.DeepCopyObject().(client.Object)
		return object, p.cluster.Get(ctx, key, object)
	})
}

// List implements client.Reader for the managed kinds.
func (p *ControlPlane) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	kind := catalog.OfObject(into)
	if kind == nil {
		return p.cluster.List(ctx, into, options...)
	}
	asked := (&client.ListOptions{}).ApplyOptions(options)
	s := p.listing(ctx, kind, asked.Namespace)
	if s.err != nil {
		return s.err
	}
	var items []runtime.Object
	for _, resource := range s.resources {
		if asked.LabelSelector == nil || asked.LabelSelector.Matches(labels.Set(resource.GetLabels())) {
			items = append(items, resource)
		}
	}
	return meta.SetList(into, items)
}

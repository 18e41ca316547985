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
)

// A World is the control plane as it would be after an apply. It is a
// client.Reader that lists each kind and namespace once, and reads each other
// object once. What it returns shares memory with it.
type World struct {
	cluster client.Reader
	applied []applied
	secrets map[types.NamespacedName]*corev1.Secret

	shelves, others sync.Map
}

// NewWorld returns the cluster as it is.
func NewWorld(cluster client.Reader) *World {
	return &World{cluster: cluster, secrets: map[types.NamespacedName]*corev1.Secret{}}
}

// A shelf holds the resources of one kind and namespace, by name.
type shelf struct {
	stored    map[string]*unstructured.Unstructured
	resources map[string]traffic.Managed
	installed bool
	err       error
}

type shelfKey struct {
	kind      *catalog.Kind
	namespace string
}

// once returns a map's value for a key, which only the first caller makes.
func once[T any](values *sync.Map, key any, build func() T) T {
	value, _ := values.LoadOrStore(key, sync.OnceValue(build))
	return value.(func() T)()
}

func (w *World) shelf(ctx context.Context, kind *catalog.Kind, namespace string) *shelf {
	return once(&w.shelves, shelfKey{kind, namespace}, func() *shelf {
		s, list := &shelf{stored: map[string]*unstructured.Unstructured{}, resources: map[string]traffic.Managed{}}, kind.NewList()
		err := w.cluster.List(ctx, list, client.InNamespace(namespace))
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
	})
}

// Resources returns those of a kind and namespace, or none if the caller may not list them.
func (w *World) Resources(ctx context.Context, kind *catalog.Kind, namespace string) []traffic.Managed {
	return slices.Collect(maps.Values(w.shelf(ctx, kind, namespace).resources))
}

// known returns the resources that may hold an object which the manifests name.
func (w *World) known(ctx context.Context) (resources []traffic.Managed) {
	// An object that was adopted without a mark shows its holder only in that resource's status.
	searched := map[*catalog.Kind]bool{}
	for _, a := range w.applied {
		if !searched[a.kind] && a.kind.ImmutableMark && a.resource.CommonStatus().HeldID == "" && a.resource.GetAnnotations()[traffic.AnnotationAdopt] != "" {
			searched[a.kind] = true
			resources = append(resources, w.elsewhere(ctx, a.kind)...)
		}
	}
	for _, load := range w.shelves.Range {
		for _, resource := range load.(func() *shelf)().resources {
			resources = append(resources, resource)
		}
	}
	return resources
}

// elsewhere returns a kind's resources that are on no shelf, if the caller may list all namespaces.
func (w *World) elsewhere(ctx context.Context, kind *catalog.Kind) (resources []traffic.Managed) {
	list := kind.NewList()
	if w.cluster.List(ctx, list) != nil {
		return nil
	}
	for _, item := range list.Items {
		_, shelved := w.shelves.Load(shelfKey{kind, item.GetNamespace()})
		if resource := kind.Definition.NewResource(); !shelved && document.Into(item.Object, resource) == nil {
			resources = append(resources, resource)
		}
	}
	return resources
}

// Get implements client.Reader.
func (w *World) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	found, err := w.find(ctx, key, into)
	if err == nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(found).Elem())
	}
	return err
}

func (w *World) find(ctx context.Context, key client.ObjectKey, like client.Object) (client.Object, error) {
	if kind := catalog.OfObject(like); kind != nil {
		s := w.shelf(ctx, kind, key.Namespace)
		if resource := s.resources[key.Name]; resource != nil || s.err != nil {
			return resource, s.err
		}
		return nil, apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: kind.Plural}, key.Name)
	}
	_, isSecret := like.(*corev1.Secret)
	if secret := w.secrets[key]; isSecret && secret != nil {
		return secret, nil
	}
	type read struct {
		object client.Object
		err    error
	}
	result := once(&w.others, [2]any{reflect.TypeOf(like), key}, func() read {
		object := like.DeepCopyObject().(client.Object)
		return read{object, w.cluster.Get(ctx, key, object)}
	})
	return result.object, result.err
}

// List implements client.Reader for the managed kinds.
func (w *World) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	kind := catalog.OfObject(into)
	if kind == nil {
		return w.cluster.List(ctx, into, options...)
	}
	asked := (&client.ListOptions{}).ApplyOptions(options)
	s := w.shelf(ctx, kind, asked.Namespace)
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

// Package resolve reads the control plane for one resource. It turns the resource,
// its config, its references and its Secrets into one plan.Desired, and tells which
// other resources have a say. It sends nothing to a backend and writes nothing.
package resolve

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// A Reader is a view of the control plane: the controller's cache, or what the plugin has listed.
// What it returns may share memory with that, and is never modified.
type Reader struct {
	Client client.Reader
	Scheme *runtime.Scheme
	Kinds  *Kinds
	// Secret reads a Secret.
	Secret func(context.Context, types.NamespacedName) (*corev1.Secret, error)
	// Indexed returns the resources of a kind that have a key of an index, in one namespace or in all.
	Indexed func(ctx context.Context, kind *driver.Kind, index *Index, namespace, key string) ([]traffic.Managed, error)
	// LinkValue, if set, overrides what a reference to a resource resolves to.
	LinkValue func(*driver.Kind, traffic.Managed) (value string, overridden bool)
	// SignIn, if set, may fill in a connection's credentials in place of the config's sources.
	SignIn SignIn
	// AllowLocalEndpoints lets namespaced configs reach loopback and link-local addresses.
	AllowLocalEndpoints bool
}

// A SignIn may fill in the credentials of settings, and then returns true.
type SignIn func(backend string, settings *driver.Settings) (done bool, err error)

// Get returns nil for a resource that does not exist.
func (r *Reader) Get(ctx context.Context, kind *driver.Kind, namespace, name string) (traffic.Managed, error) {
	resource := kind.NewResource()
	if err := r.Client.Get(ctx, types.NamespacedName{Namespace: namespace, Name: name}, resource, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return resource, nil
}

// List returns the resources of a kind.
func (r *Reader) List(ctx context.Context, kind *driver.Kind, options ...client.ListOption) ([]traffic.Managed, error) {
	resources, _, err := ListPage(ctx, r.Client, r.Scheme, kind, append(options, client.UnsafeDisableDeepCopy)...)
	return resources, err
}

// ListPage returns resources of a kind, and the token for the next page if the options set a limit.
func ListPage(ctx context.Context, from client.Reader, scheme *runtime.Scheme, kind *driver.Kind, options ...client.ListOption) (resources []traffic.Managed, next string, _ error) {
	empty, err := scheme.New(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err != nil {
		return nil, "", err
	}
	list := empty.(client.ObjectList)
	if err := from.List(ctx, list, options...); err != nil {
		return nil, "", err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		resources = append(resources, item.(traffic.Managed))
		return nil
	})
	return resources, list.GetContinue(), err
}

// Kinds knows which kinds there are, and which of them are active because their CRD is installed.
type Kinds struct {
	all     []*driver.Kind
	byGroup map[schema.GroupKind]*driver.Kind
	active  sync.Map
}

// NewKinds returns the kinds, none of them active.
func NewKinds(all []*driver.Kind) *Kinds {
	k := &Kinds{all: all, byGroup: map[schema.GroupKind]*driver.Kind{}}
	for _, kind := range all {
		k.byGroup[kind.GroupKind()] = kind
	}
	return k
}

// All returns every kind.
func (k *Kinds) All() []*driver.Kind { return k.all }

// Of returns the kind of a link.
func (k *Kinds) Of(kind schema.GroupVersionKind) *driver.Kind { return k.byGroup[kind.GroupKind()] }

// Activate makes a kind active for good.
func (k *Kinds) Activate(kind *driver.Kind) { k.active.Store(kind, true) }

// IsActive reports whether resources of a kind can be read.
func (k *Kinds) IsActive(kind *driver.Kind) bool {
	_, active := k.active.Load(kind)
	return active
}

// Active returns the active kinds that pass a test.
func (k *Kinds) Active(wanted func(*driver.Kind) bool) []*driver.Kind {
	return slices.DeleteFunc(slices.Clone(k.all), func(kind *driver.Kind) bool { return !wanted(kind) || !k.IsActive(kind) })
}

package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// A world is what the provider and the plugin both need to judge a resource:
// the control plane's objects, and connections to the backends.
type world struct {
	// reader may return objects that share memory with a cache: they are never modified.
	reader client.Reader
	scheme *runtime.Scheme
	// secret reads a Secret, which must not be modified.
	secret func(context.Context, types.NamespacedName) (*corev1.Secret, error)
	// signIn, if set, may fill in a connection's credentials in place of the config's sources.
	signIn     SignIn
	allowLocal bool

	// active maps the name of each kind whose CRD is installed to the Kind. Names are unique across groups.
	active      sync.Map
	connections pool
	holders     holders
}

func (w *world) activeKind(name string) (Kind, bool) {
	kind, ok := w.active.Load(name)
	if !ok {
		return nil, false
	}
	return kind.(Kind), true
}

func (w *world) activeKinds(yield func(Kind) bool) {
	w.active.Range(func(_, kind any) bool { return yield(kind.(Kind)) })
}

// get returns nil for a resource that does not exist.
func (w *world) get(ctx context.Context, kind Kind, namespace, name string) (traffic.Managed, error) {
	resource := kind.NewResource()
	if err := w.reader.Get(ctx, types.NamespacedName{Namespace: namespace, Name: name}, resource, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return resource, nil
}

func (w *world) list(ctx context.Context, kind schema.GroupVersionKind, options ...client.ListOption) ([]traffic.Managed, error) {
	list, err := w.scheme.New(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err != nil {
		return nil, err
	}
	if err := w.reader.List(ctx, list.(client.ObjectList), append(options, client.UnsafeDisableDeepCopy)...); err != nil {
		return nil, err
	}
	var resources []traffic.Managed
	err = meta.EachListItem(list, func(item runtime.Object) error {
		resources = append(resources, item.(traffic.Managed))
		return nil
	})
	return resources, err
}

// A policy is what a resource's management policies permit.
type policy struct{ create, update, delete bool }

func policyOf(resource traffic.Managed) policy {
	policies := resource.GetManagementPolicies()
	// Nil means that the API server has not defaulted it yet. The resolver is costly, and most resources need none.
	if policies == nil || slices.Equal(policies, xpv2.ManagementPolicies{xpv2.ManagementActionAll}) {
		return policy{create: true, update: true, delete: true}
	}
	permits := managed.NewManagementPoliciesResolver(true, policies, managed.WithSupportedManagementPolicies(nil))
	return policy{create: permits.ShouldCreate(), update: permits.ShouldUpdate(), delete: permits.ShouldDelete()}
}

func (p policy) readOnly() bool { return p == policy{} }

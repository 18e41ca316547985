// Package config keeps a provider config, and a namespaced config's Secrets, for as
// long as a resource needs them to delete its object. A resource adds the finalizers
// before its first write, and the controllers here remove them after the last user is gone.
package config

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

// ErrCacheBehind means that the config or Secret has just changed, so the caller should read it again shortly.
var ErrCacheBehind = errors.New("the cache is behind")

var secretKind = schema.GroupVersionKind{Version: "v1", Kind: "Secret"}

// A Protector adds the finalizers.
type Protector struct {
	Client client.Client

	// patched maps an object's UID to the version that is being given its finalizer, so that a burst of resources sends one request.
	patched sync.Map
}

// Protect makes sure that a resource's access outlives it. What is being deleted serves only those that it has served already.
func (p *Protector) Protect(ctx context.Context, access *resolve.Access, established bool) error {
	if err := p.protect(ctx, kindOf(access.Config), access.Config, traffic.FinalizerConfig, established); err != nil || access.Config.GetNamespace() == "" {
		return err
	}
	for _, secret := range access.Secrets {
		if err := p.protect(ctx, secretKind, secret, traffic.FinalizerSecret, established); err != nil {
			return err
		}
	}
	return nil
}

func (p *Protector) protect(ctx context.Context, kind schema.GroupVersionKind, object metav1.Object, finalizer string, established bool) error {
	switch {
	case meta.WasDeleted(object) && !established:
		return plan.Refuse(traffic.ReasonConfigTerminating, "%s %s is being deleted, so it serves no new resource: create it again once it is gone, or name another config", kind.Kind, object.GetName())
	case meta.WasDeleted(object), meta.FinalizerExists(object, finalizer):
		p.patched.Delete(object.GetUID())
		return nil
	}
	if version, _ := p.patched.Swap(object.GetUID(), object.GetResourceVersion()); version == object.GetResourceVersion() {
		return ErrCacheBehind
	}
	err := setFinalizers(ctx, p.Client, kind, object, append(slices.Clip(object.GetFinalizers()), finalizer))
	switch {
	case err == nil:
		return nil
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		return ErrCacheBehind
	}
	p.patched.Delete(object.GetUID())
	return fmt.Errorf("cannot protect %s %s from deletion: %w", kind.Kind, object.GetName(), err)
}

func kindOf(config traffic.Config) schema.GroupVersionKind {
	if config.GetNamespace() == "" {
		return traffic.GroupVersion.WithKind(traffic.ClusterProviderConfigKind)
	}
	return traffic.GroupVersion.WithKind(traffic.ProviderConfigKind)
}

// setFinalizers fails as a conflict unless the object is still at the version that was read.
func setFinalizers(ctx context.Context, c client.Client, kind schema.GroupVersionKind, object metav1.Object, finalizers []string) error {
	type metadata struct {
		ResourceVersion string   `json:"resourceVersion"`
		Finalizers      []string `json:"finalizers"`
	}
	body, err := json.Marshal(map[string]metadata{"metadata": {ResourceVersion: object.GetResourceVersion(), Finalizers: finalizers}})
	if err != nil {
		return err
	}
	reply := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName()}}
	reply.SetGroupVersionKind(kind)
	return c.Patch(ctx, reply, client.RawPatch(types.MergePatchType, body))
}

// release removes a finalizer. After a conflict, the event of the other change brings the object back to its controller.
func release(ctx context.Context, c client.Client, kind schema.GroupVersionKind, object metav1.Object, finalizer string) error {
	err := setFinalizers(ctx, c, kind, object, slices.DeleteFunc(slices.Clone(object.GetFinalizers()), func(name string) bool { return name == finalizer }))
	if apierrors.IsConflict(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

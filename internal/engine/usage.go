package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

func usageKey(user client.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: user.GetNamespace(), Name: string(user.GetUID())}
}

// usageReference is where a write about a usage puts its reply, of which only the metadata is sent.
func usageReference(key types.NamespacedName) *metav1.PartialObjectMetadata {
	reference := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	reference.SetGroupVersionKind(traffic.GroupVersion.WithKind(traffic.ProviderConfigUsageKind))
	return reference
}

// trackUsage keeps the resource's config from being deleted. It makes the usage
// that Crossplane's tracker would, in one write instead of two.
func (p *pass[P, O, W]) trackUsage(ctx context.Context) error {
	used, key := p.config.ProviderConfigReference, usageKey(p.resource)
	if p.memory.usage == used {
		return nil
	}
	gvk := p.resource.GetObjectKind().GroupVersionKind()
	usage := &traffic.ProviderConfigUsage{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       key.Namespace,
			Name:            key.Name,
			Labels:          map[string]string{xpv2.LabelKeyProviderName: used.Name, xpv2.LabelKeyProviderKind: used.Kind},
			OwnerReferences: []metav1.OwnerReference{meta.AsController(meta.TypedReferenceTo(p.resource, gvk))},
			Finalizers:      []string{resource.ProviderConfigUsageFinalizer},
		},
		TypedProviderConfigUsage: xpv2.TypedProviderConfigUsage{
			ProviderConfigReference: used,
			ResourceReference:       xpv2.TypedReference{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind, Name: p.resource.GetName()},
		},
	}
	var cached traffic.ProviderConfigUsage
	err := p.reader.Get(ctx, key, &cached, client.UnsafeDisableDeepCopy)
	current := err == nil && cached.ProviderConfigReference == used && meta.FinalizerExists(&cached, resource.ProviderConfigUsageFinalizer)
	if apierrors.IsNotFound(err) {
		err = p.engine.client.Create(ctx, usage)
		// A namespace that is being deleted takes no new objects, and will delete this resource too.
		current = err == nil || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
	}
	if !current && client.IgnoreAlreadyExists(err) == nil {
		err = p.engine.patchUsage(ctx, key, usage)
	}
	if !current && err != nil {
		return fmt.Errorf("cannot record the use of %s: %w", &p.config, err)
	}
	p.memory.usage = used
	return nil
}

// untrackUsage leaves the usage to the garbage collector.
func (e *Engine) untrackUsage(ctx context.Context, user client.Object) error {
	var usage traffic.ProviderConfigUsage
	if err := e.reader.Get(ctx, usageKey(user), &usage); err == nil && !meta.FinalizerExists(&usage, resource.ProviderConfigUsageFinalizer) {
		return nil
	}
	meta.RemoveFinalizer(&usage, resource.ProviderConfigUsageFinalizer)
	patch := map[string]metadataPatch{"metadata": {Finalizers: &usage.Finalizers, ManagedFields: untracked}}
	return client.IgnoreNotFound(e.patchUsage(ctx, usageKey(user), patch))
}

func (e *Engine) patchUsage(ctx context.Context, key types.NamespacedName, patch any) error {
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return e.client.Patch(ctx, usageReference(key), client.RawPatch(types.MergePatchType, body))
}

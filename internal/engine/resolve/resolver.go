package resolve

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A Resolver serves one reconcile of one resource, and subscribes it to all that it reads.
type Resolver struct {
	// Desired is filled in by NewResolver, Access and Spec, in that order.
	Desired plan.Desired
	// SecretValues collects the secrets met so far.
	SecretValues []string

	reader     *Reader
	kind       *driver.Kind
	resource   traffic.Managed
	subscriber *notify.Subscriber
	// secrets holds each Secret as it was first read, so that a key and its certificate come from one version.
	secrets map[types.NamespacedName]*corev1.Secret
	// asksFor has a test for each reference and selector of the spec.
	asksFor []func(referent) bool
}

// NewResolver reads what the resource itself says. It never modifies the resource.
func (r *Reader) NewResolver(kind *driver.Kind, resource traffic.Managed, subscriber *notify.Subscriber) *Resolver {
	return &Resolver{reader: r, kind: kind, resource: resource, subscriber: subscriber, Desired: plan.Desired{
		ID:           plan.IDOf(kind, resource),
		Generation:   resource.GetGeneration(),
		Created:      resource.GetCreationTimestamp().Time,
		Policy:       PolicyOf(resource),
		AllowReplace: resource.CommonSpec().ReplacePolicy == traffic.ReplaceAllow,
		Adopt:        resource.GetAnnotations()[traffic.AnnotationAdopt],
		ExternalName: meta.GetExternalName(resource),
		IgnoreFields: resource.CommonSpec().IgnoreFields,
	}}
}

// Spec resolves ignoreFields, references and Secrets. Linked is what the object is linked to already.
func (r *Resolver) Spec(ctx context.Context, linked []traffic.ResolvedReference) error {
	d := &r.Desired
	for i, text := range d.IgnoreFields {
		pattern, err := document.ParsePattern(text, r.kind.ParametersType())
		if err != nil {
			return fault.Invalid.Errorf("spec.ignoreFields[%d], %q, names no field of forProvider: %w", i, text, err)
		}
		d.Ignored = append(d.Ignored, pattern)
	}
	if len(r.kind.Links) > 0 {
		fields, references := runtime.DeepCopyJSON(d.Spec.Fields), referenceResolver{Resolver: r, linked: linked}
		if err := references.resolve(ctx, "", fields); err != nil {
			return err
		}
		d.Spec = &driver.Parameters{Fields: fields}
	}
	return r.readSecrets(ctx)
}

// PolicyOf returns what a resource's management policies permit.
func PolicyOf(resource traffic.Managed) plan.Policy {
	policies := resource.GetManagementPolicies()
	// Nil means that the API server has not defaulted it yet.
	permits := func(action xpv2.ManagementAction) bool {
		return policies == nil || slices.Contains(policies, action) || slices.Contains(policies, xpv2.ManagementActionAll)
	}
	return plan.Policy{Create: permits(xpv2.ManagementActionCreate), Update: permits(xpv2.ManagementActionUpdate), Delete: permits(xpv2.ManagementActionDelete)}
}

// IsReady reports whether a resource's Ready condition is true.
func IsReady(resource traffic.Managed) bool {
	return resource.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
}

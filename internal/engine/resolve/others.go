package resolve

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

// The methods here find the other resources that have a say in a plan.

func (r *Resolver) indexed(ctx context.Context, index *Index, key string, wanted func(*driver.Kind) bool) (found []referent, _ error) {
	namespace := ""
	if index.Namespaced {
		namespace = r.Desired.ID.Namespace
	}
	r.subscriber.Subscribe(index.Topic(namespace, key))
	for _, kind := range r.reader.Kinds.Active(func(kind *driver.Kind) bool { return index.Covers(kind) && wanted(kind) }) {
		resources, err := r.reader.Indexed(ctx, kind, index, namespace, key)
		if err != nil {
			return nil, err
		}
		for _, resource := range resources {
			if plan.IDOf(kind, resource) != r.Desired.ID {
				found = append(found, referent{Managed: resource, kind: kind})
			}
		}
	}
	return found, nil
}

// onOurEndpoint returns a resource's binding if that leads where our config does.
func (r *Resolver) onOurEndpoint(resource traffic.Managed) *traffic.Binding {
	if binding := plan.StoredBinding(resource); binding != nil && plan.SameEndpoint(binding.Endpoint, r.Desired.Endpoint) {
		return binding
	}
	return nil
}

// Claims returns those of other resources on an object. Collection is empty for one of any kind.
func (r *Resolver) Claims(ctx context.Context, collection, id string, mark driver.Mark) ([]plan.Claim, error) {
	competes := func(kind *driver.Kind) bool {
		return kind.Backend == r.kind.Backend && (collection == "" || kind.Collection == collection)
	}
	holders, err := r.indexed(ctx, ByObject, id, competes)
	if err != nil {
		return nil, fmt.Errorf("cannot tell who holds the object: %w", err)
	}
	var claims []plan.Claim
	add := func(other referent, byID bool) {
		if binding := r.onOurEndpoint(other); binding != nil {
			claims = append(claims, plan.Claim{
				Resource: plan.IDOf(other.kind, other), Created: other.GetCreationTimestamp().Time, Mark: binding.Mark, ByID: byID, ImmutableMark: other.kind.ImmutableMark,
			})
		}
	}
	for _, holder := range holders {
		add(holder, true)
	}
	if mark.IsZero() || collection == "" {
		return claims, nil
	}
	// The resource that the mark names has no id on record while it is being created, or just after a restore.
	for _, kind := range r.reader.Kinds.Active(competes) {
		if kind == r.kind && mark.Names(r.Desired.ID.Namespace, r.Desired.ID.Name) {
			continue
		}
		other, err := r.get(ctx, kind, mark.Namespace, mark.Name)
		if err != nil {
			return nil, fmt.Errorf("cannot tell who holds the object: %w", err)
		}
		if other != nil && !PolicyOf(other).ObserveOnly() {
			add(referent{Managed: other, kind: kind}, false)
		}
	}
	return claims, nil
}

// Dependents returns the resources whose objects are linked to ours, through this value if it is
// not empty. With sameBackend it leaves out links that the backend knows nothing of, such as to a Route's host.
func (r *Resolver) Dependents(ctx context.Context, value string, sameBackend bool) ([]plan.ResourceID, error) {
	if !r.kind.Linkable {
		return nil, nil
	}
	found, err := r.indexed(ctx, ByReference, referenceKey(r.kind.Kind, r.Desired.ID.Name, value), func(kind *driver.Kind) bool {
		return kind.LinksTo(r.kind) && (!sameBackend || kind.Backend == r.kind.Backend)
	})
	return idsOf(found), err
}

// Creating returns the resources that have yet to finish creating what a link leads to.
func (r *Resolver) Creating(ctx context.Context, link plan.LinkValue) ([]plan.ResourceID, error) {
	if slices.ContainsFunc(r.Desired.References, func(reference traffic.ResolvedReference) bool { return reference.Value == link.Value }) {
		return nil, nil // A reference has waited for Ready already.
	}
	found, err := r.indexed(ctx, ByCreation, link.Value, func(kind *driver.Kind) bool {
		return slices.Contains(r.kind.Links[link.Field].Kinds, kind.GroupVersionKind)
	})
	return idsOf(slices.DeleteFunc(found, func(other referent) bool { return r.onOurEndpoint(other) == nil })), err
}

// Supplied returns the values for a field of those resources in the namespace that the spec does not want.
// One that it wants may have turned Ready only since the spec was resolved.
func (r *Resolver) Supplied(ctx context.Context, field string) (values []string, _ error) {
	kinds, _, err := r.linkedKinds(r.kind.Links[field], "")
	if err != nil {
		return nil, err
	}
	found, err := r.matching(ctx, kinds, nil)
	for _, other := range found {
		wanted := slices.ContainsFunc(r.asksFor, func(asks func(referent) bool) bool { return asks(other) })
		if IsReady(other) && (!wanted || meta.WasDeleted(other)) {
			values = append(values, r.linkValue(other))
		}
	}
	return values, err
}

// CredentialsOfOthers returns the keys on record in each other resource that has seen its object with our present one.
func (r *Resolver) CredentialsOfOthers(ctx context.Context) (all [][]string, _ error) {
	found, err := r.indexed(ctx, ByCredentials, r.Desired.Credentials, func(kind *driver.Kind) bool { return kind.Backend == r.kind.Backend })
	for _, other := range found {
		if binding := r.onOurEndpoint(other); binding != nil {
			all = append(all, binding.Credentials)
		}
	}
	return all, err
}

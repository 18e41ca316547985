package resolve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A referenceResolver fills in Desired.Links.
type referenceResolver struct {
	*Resolver

	// linked is what the object is linked to already.
	linked []traffic.ResolvedReference
}

// A referent is a resource that a reference or a selector stands for.
type referent struct {
	traffic.Managed

	kind *driver.Kind
}

// resolve replaces each reference and selector under a value with what it stands for.
func (r referenceResolver) resolve(ctx context.Context, path string, value any) error {
	if list, ok := value.([]any); ok {
		for i, item := range list {
			if err := r.resolve(ctx, fmt.Sprintf("%s[%d]", path, i), item); err != nil {
				return err
			}
		}
	}
	object, _ := value.(document.Object)
	// In sorted order a field's references come before its selector, which they outrank.
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch object[key].(type) {
		case document.Object, []any:
		default:
			continue
		}
		field := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(key, "Selector"), "Refs"), "Ref")
		if _, isLink := r.kind.Links[field]; !isLink || field == key {
			if err := r.resolve(ctx, document.Child(path, key), object[key]); err != nil {
				return err
			}
			continue
		}
		values, err := r.valuesOf(ctx, field, key, object[key])
		if err != nil {
			err = fmt.Errorf("forProvider.%s: %w", document.Child(path, key), err)
			if len(values) == 0 || fault.Of(err) != fault.Waiting {
				return err
			}
			// One member of a list must not hold up the others, whose certificates may be due for renewal.
			r.Desired.Pending = cmp.Or(r.Desired.Pending, err)
		}
		delete(object, key)
		delete(object, field+"Selector")
		r.fill(object, field, values)
	}
	return nil
}

func (r referenceResolver) fill(object document.Object, field string, values []string) {
	if len(values) == 0 {
		return
	}
	if !r.kind.Links[field].Many {
		object[field] = values[0]
		return
	}
	// Values that the spec gives outright stay, whatever prefix they are written with.
	list, _ := object[field].([]any)
	for _, value := range values {
		if !slices.ContainsFunc(list, func(item any) bool { return strings.HasSuffix("/"+document.Render(item), "/"+value) }) {
			list = append(list, value)
		}
	}
	object[field] = list
}

// valuesOf resolves a selector, a reference or a list of references. With
// fault.Waiting it also returns the values that are usable meanwhile.
func (r referenceResolver) valuesOf(ctx context.Context, field, key string, source any) (values []string, waiting error) {
	add := func(referents []referent, policy *xpv2.Policy, err error) error {
		for _, referent := range referents {
			value, unusable := r.valueOf(referent)
			if err = cmp.Or(err, unusable); unusable == nil {
				values = append(values, value)
			}
		}
		if fault.Of(err) != fault.Waiting {
			return err
		}
		if !policy.IsResolutionPolicyOptional() {
			waiting = cmp.Or(waiting, err)
		}
		return nil
	}
	link := r.kind.Links[field]
	if strings.HasSuffix(key, "Selector") {
		var selector traffic.Selector
		if err := document.Into(source, &selector); err != nil {
			return nil, err
		}
		r.Desired.Open = append(r.Desired.Open, field)
		referents, err := r.selected(ctx, selector, link)
		err = add(referents, selector.Policy, err)
		return values, cmp.Or(err, waiting)
	}

	var references []traffic.Reference
	if err := document.Into(document.Items[document.Object](source), &references); err != nil {
		return nil, err
	}
	for _, reference := range references {
		if reference.Policy.IsResolutionPolicyOptional() {
			r.Desired.Open = append(r.Desired.Open, field)
		}
		referents, err := r.named(ctx, reference, link)
		if err := add(referents, reference.Policy, err); err != nil {
			return nil, err
		}
	}
	return values, waiting
}

// linkedKinds returns the active kinds among those that a link accepts, and their names for messages.
func (r *Resolver) linkedKinds(link driver.Link, only string) (kinds []*driver.Kind, names string, err error) {
	var accepted, asked []string
	for _, gvk := range link.Kinds {
		accepted = append(accepted, gvk.Kind)
		if only != "" && only != gvk.Kind {
			continue
		}
		asked = append(asked, gvk.Kind)
		kind := r.reader.Kinds.Of(gvk)
		if r.subscriber.Subscribe(notify.Kind(kind)); r.reader.Kinds.IsActive(kind) {
			kinds = append(kinds, kind)
		}
	}
	names = strings.Join(asked, " or ")
	switch {
	case len(asked) == 0:
		err = fault.Invalid.Errorf("kind is %q: it must be %s", only, strings.Join(accepted, " or "))
	case len(kinds) == 0:
		err = fault.Invalid.Errorf("the kind %s is not active: add it to a ManagedResourceActivationPolicy", names)
	}
	return kinds, names, err
}

func (r *Resolver) named(ctx context.Context, reference traffic.Reference, link driver.Link) ([]referent, error) {
	kinds, names, err := r.linkedKinds(link, reference.Kind)
	if err != nil {
		return nil, err
	}
	r.asksFor = append(r.asksFor, func(other referent) bool {
		return slices.Contains(kinds, other.kind) && other.GetName() == reference.Name
	})
	var found []referent
	for _, kind := range kinds {
		resource, err := r.get(ctx, kind, r.Desired.ID.Namespace, reference.Name)
		if err != nil {
			return nil, err
		}
		if resource != nil {
			found = append(found, referent{Managed: resource, kind: kind})
		}
	}
	switch len(found) {
	case 0:
		return nil, fault.Waiting.Errorf("waiting for %s %s, which does not exist", names, reference.Name)
	case 1:
		return found, nil
	}
	return nil, fault.Invalid.Errorf("several resources have this name (%s): set kind", plan.Enumerate(idsOf(found)))
}

func (r *Resolver) get(ctx context.Context, kind *driver.Kind, namespace, name string) (traffic.Managed, error) {
	r.subscriber.Subscribe(notify.Resource(kind, namespace, name))
	return r.reader.Get(ctx, kind, namespace, name)
}

// matching returns the resources of some kinds in the resource's namespace that have the labels.
func (r *Resolver) matching(ctx context.Context, kinds []*driver.Kind, matchLabels map[string]string) (found []referent, _ error) {
	for _, kind := range kinds {
		r.subscriber.Subscribe(notify.Resources(kind, r.Desired.ID.Namespace))
		resources, err := r.reader.List(ctx, kind, client.InNamespace(r.Desired.ID.Namespace), client.MatchingLabels(matchLabels))
		if err != nil {
			return nil, err
		}
		for _, resource := range resources {
			found = append(found, referent{Managed: resource, kind: kind})
		}
	}
	return found, nil
}

func (r *Resolver) selected(ctx context.Context, selector traffic.Selector, link driver.Link) ([]referent, error) {
	kinds, names, err := r.linkedKinds(link, selector.Kind)
	if err != nil {
		return nil, err
	}
	found, err := r.matching(ctx, kinds, selector.MatchLabels)
	if err != nil {
		return nil, err
	}
	wanted := labels.SelectorFromValidatedSet(selector.MatchLabels)
	selects := func(other referent) bool {
		return slices.Contains(kinds, other.kind) && wanted.Matches(labels.Set(other.GetLabels())) &&
			(!ptr.Deref(selector.MatchControllerRef, false) || meta.HaveSameController(r.resource, other))
	}
	r.asksFor = append(r.asksFor, selects)
	found = slices.DeleteFunc(found, func(other referent) bool { return !selects(other) })
	// A match that is being deleted gives way to another, and is kept while there is none.
	if staying := slices.DeleteFunc(slices.Clone(found), func(other referent) bool { return meta.WasDeleted(other) }); len(staying) > 0 {
		found = staying
	}
	slices.SortFunc(found, func(a, b referent) int {
		return cmp.Or(cmp.Compare(a.kind.Kind, b.kind.Kind), cmp.Compare(a.GetName(), b.GetName()))
	})
	switch {
	case len(found) == 0:
		return nil, fault.Waiting.Errorf("waiting for a %s that matches the selector", names)
	case len(found) > 1 && !link.Many:
		return nil, fault.Invalid.Errorf("the selector matches several resources (%s) for one value: narrow it", plan.Enumerate(idsOf(found)))
	}
	return found, nil
}

// valueOf records a referent and returns its value. It needs to be Ready only the
// first time: a link that is in use is not dropped because its target has a bad moment.
func (r referenceResolver) valueOf(to referent) (string, error) {
	reference := traffic.ResolvedReference{Kind: to.kind.Kind, Name: to.GetName()}
	if IsReady(to) && !meta.WasDeleted(to) {
		reference.Value = r.linkValue(to)
	}
	for _, linked := range slices.Backward(r.linked) {
		if reference.Value == "" && linked.Kind == reference.Kind && linked.Name == reference.Name {
			reference.Value = linked.Value
		}
	}
	switch {
	case reference.Value == "" && meta.WasDeleted(to):
		return "", fault.Waiting.Errorf("waiting for %s %s, which is being deleted", reference.Kind, reference.Name)
	case reference.Value == "":
		return "", fault.Waiting.Errorf("waiting for %s %s to be Ready", reference.Kind, reference.Name)
	case !slices.Contains(r.Desired.References, reference):
		r.Desired.References = append(r.Desired.References, reference)
	}
	return reference.Value, nil
}

func (r *Resolver) linkValue(to referent) string {
	if r.reader.LinkValue != nil {
		if value, overridden := r.reader.LinkValue(to.kind, to.Managed); overridden {
			return value
		}
	}
	return to.kind.LinkValueOf(to.Managed)
}

func idsOf(referents []referent) []plan.ResourceID {
	ids := make([]plan.ResourceID, len(referents))
	for i, referent := range referents {
		ids[i] = plan.IDOf(referent.kind, referent)
	}
	return ids
}

package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// resolveLinks replaces each reference and selector under a value with what it stands for.
func (s *subject[P, O, W]) resolveLinks(ctx context.Context, path string, value any) error {
	if list, ok := value.([]any); ok {
		for i, item := range list {
			if err := s.resolveLinks(ctx, fmt.Sprintf("%s[%d]", path, i), item); err != nil {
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
		var err error
		if link, ok := s.Links[field]; ok && field != key {
			if err = s.resolveField(ctx, object, key, field, link); err != nil {
				err = fmt.Errorf("forProvider.%s: %w", document.Child(path, key), err)
			}
		} else {
			err = s.resolveLinks(ctx, document.Child(path, key), object[key])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *subject[P, O, W]) resolveField(ctx context.Context, object document.Object, key, field string, link Link) error {
	values, err := s.resolveSource(ctx, object[key], strings.HasSuffix(key, "Selector"), link)
	delete(object, key)
	delete(object, field+"Selector")
	if err != nil || len(values) == 0 {
		return err
	}
	if !link.Many {
		object[field] = values[0]
		return nil
	}
	// Values that the spec gives outright stay, whatever prefix they are written with.
	list, _ := object[field].([]any)
	for _, value := range values {
		if !slices.ContainsFunc(list, func(item any) bool { return strings.HasSuffix("/"+document.Render(item), "/"+value) }) {
			list = append(list, value)
		}
	}
	object[field] = list
	return nil
}

func (s *subject[P, O, W]) resolveSource(ctx context.Context, source any, isSelector bool, link Link) ([]string, error) {
	if isSelector {
		var selector traffic.Selector
		if err := document.Into(source, &selector); err != nil {
			return nil, err
		}
		referents, err := s.selected(ctx, selector, link)
		return s.valuesOf(referents, selector.Policy, err)
	}
	if _, isList := source.([]any); !isList {
		source = []any{source}
	}
	var references []traffic.Reference
	if err := document.Into(source, &references); err != nil {
		return nil, err
	}
	var all []string
	for _, reference := range references {
		referents, err := s.named(ctx, reference, link)
		values, err := s.valuesOf(referents, reference.Policy, err)
		if err != nil {
			return nil, err
		}
		all = append(all, values...)
	}
	return all, nil
}

// linkedKinds returns the active kinds among those that a link accepts.
func (s *subject[P, O, W]) linkedKinds(link Link, only string) (kinds []Kind, names string, err error) {
	var accepted, asked []string
	for _, gvk := range link.Kinds {
		accepted = append(accepted, gvk.Kind)
		if only != "" && only != gvk.Kind {
			continue
		}
		asked = append(asked, gvk.Kind)
		s.subscribe(topic{source: gvk.Kind})
		if kind, active := s.activeKind(gvk.Kind); active {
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

func (s *subject[P, O, W]) named(ctx context.Context, reference traffic.Reference, link Link) ([]traffic.Managed, error) {
	kinds, names, err := s.linkedKinds(link, reference.Kind)
	if err != nil {
		return nil, err
	}
	var found []traffic.Managed
	for _, kind := range kinds {
		s.subscribe(topic{source: kind.GroupVersionKind().Kind, namespace: s.resource.GetNamespace(), name: reference.Name})
		referent, err := s.get(ctx, kind, s.resource.GetNamespace(), reference.Name)
		if err != nil {
			return nil, err
		}
		if referent != nil {
			referent.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind())
			found = append(found, referent)
		}
	}
	switch len(found) {
	case 0:
		return nil, fault.Waiting.Errorf("waiting for %s %s, which does not exist", names, reference.Name)
	case 1:
		return found, nil
	}
	return nil, fault.Invalid.Errorf("several resources have this name (%s): set kind", describeAll(found))
}

func (s *subject[P, O, W]) selected(ctx context.Context, selector traffic.Selector, link Link) ([]traffic.Managed, error) {
	kinds, names, err := s.linkedKinds(link, selector.Kind)
	if err != nil {
		return nil, err
	}
	var staying, leaving []traffic.Managed
	for _, kind := range kinds {
		gvk := kind.GroupVersionKind()
		s.subscribe(topic{source: gvk.Kind, namespace: s.resource.GetNamespace()})
		matching, err := s.world.list(ctx, gvk, client.InNamespace(s.resource.GetNamespace()), client.MatchingLabels(selector.MatchLabels))
		if err != nil {
			return nil, err
		}
		for _, referent := range matching {
			referent.GetObjectKind().SetGroupVersionKind(gvk)
			switch {
			case selector.MatchControllerRef != nil && *selector.MatchControllerRef && !meta.HaveSameController(s.resource, referent):
			case meta.WasDeleted(referent):
				leaving = append(leaving, referent)
			default:
				staying = append(staying, referent)
			}
		}
	}
	// A match that is being deleted gives way to another, and is kept while there is none.
	found := staying
	if len(found) == 0 {
		found = leaving
	}
	slices.SortFunc(found, func(a, b traffic.Managed) int { return cmp.Compare(idOf(a).String(), idOf(b).String()) })
	switch {
	case len(found) == 0:
		return nil, fault.Waiting.Errorf("waiting for a %s that matches the selector", names)
	case len(found) > 1 && !link.Many:
		return nil, fault.Invalid.Errorf("the selector matches several resources (%s) for one value: narrow it", describeAll(found))
	}
	return found, nil
}

// valuesOf records referents and returns their values. Err is from looking them up.
func (s *subject[P, O, W]) valuesOf(referents []traffic.Managed, policy *xpv2.Policy, err error) ([]string, error) {
	var values []string
	for _, referent := range referents {
		value, unusable := s.valueOf(referent)
		if unusable != nil {
			err = cmp.Or(err, unusable)
			continue
		}
		values = append(values, value)
		s.references = addReferences(s.references, traffic.ResolvedReference{Kind: idOf(referent).kind, Name: referent.GetName(), Value: value})
	}
	if fault.Of(err) == fault.Waiting && policy.IsResolutionPolicyOptional() {
		err = nil
	}
	return values, err
}

// valueOf needs a referent to be Ready only the first time: a link that is in
// use is not dropped because its target has a bad moment.
func (s *subject[P, O, W]) valueOf(referent traffic.Managed) (string, error) {
	id := idOf(referent)
	kind, _ := s.activeKind(id.kind)
	value := kind.linkValue(referent)
	if value != "" && isReady(referent) && !meta.WasDeleted(referent) {
		return value, nil
	}
	for _, linked := range slices.Backward(s.status().References) {
		if linked.Kind == id.kind && linked.Name == id.name {
			return linked.Value, nil
		}
	}
	if meta.WasDeleted(referent) {
		return "", fault.Waiting.Errorf("waiting for %s %s, which is being deleted", id.kind, id.name)
	}
	return "", fault.Waiting.Errorf("waiting for %s %s to be Ready", id.kind, id.name)
}

func isReady(resource traffic.Managed) bool {
	return resource.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
}

func addReferences(to []traffic.ResolvedReference, references ...traffic.ResolvedReference) []traffic.ResolvedReference {
	for _, reference := range references {
		if !slices.Contains(to, reference) {
			to = append(to, reference)
		}
	}
	return to
}

// describeAll names the first few resources, in order.
func describeAll(resources []traffic.Managed) string {
	const shown = 5
	var names []string
	for _, resource := range resources {
		names = append(names, idOf(resource).kind+" "+resource.GetName())
	}
	slices.Sort(names)
	if len(names) > shown {
		names = append(names[:shown], "and others")
	}
	return strings.Join(names, ", ")
}

package engine

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// referencesIndex finds resources by the kind/name of what they are linked to.
const referencesIndex = "status.references"

func indexReferences(object client.Object) []string {
	var keys []string
	for _, reference := range object.(traffic.Managed).CommonStatus().References {
		keys = append(keys, reference.Kind+"/"+reference.Name)
	}
	return keys
}

// unused returns fault.Waiting while a managed object is linked to this
// resource, with a link for which blocks is true.
func (p *pass[P, O, W]) unused(ctx context.Context, blocks func(dependent Kind, value string) bool) error {
	if p.LinkValue == nil {
		return nil
	}
	self := p.id()
	p.subscribe(topic{source: dependentsOf(self.kind), namespace: self.namespace, name: self.name})
	var users []traffic.Managed
	for kind := range p.activeKinds {
		if !linksTo(kind, p.GroupVersionKind()) {
			continue
		}
		dependents, err := p.world.list(ctx, kind.GroupVersionKind(), client.InNamespace(self.namespace), client.MatchingFields{referencesIndex: self.kind + "/" + self.name})
		if err != nil {
			return err
		}
		for _, dependent := range dependents {
			if !policyOf(dependent).readOnly() && slices.ContainsFunc(dependent.CommonStatus().References, func(r traffic.ResolvedReference) bool {
				return r.Kind == self.kind && r.Name == self.name && blocks(kind, r.Value)
			}) {
				dependent.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind())
				users = append(users, dependent)
			}
		}
	}
	if len(users) > 0 {
		return fault.Waiting.Errorf("in use by %s", describeAll(users))
	}
	return nil
}

func linksTo(kind Kind, target schema.GroupVersionKind) bool {
	for _, link := range kind.Outline().Links {
		if slices.Contains(link.Kinds, target) {
			return true
		}
	}
	return false
}

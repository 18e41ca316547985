package resolve

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

// An Index finds resources by something that they have stored.
type Index struct {
	Name string
	// Namespaced means that it is asked about one namespace at a time.
	Namespaced bool
	// Covers reports whether resources of a kind can have keys.
	Covers func(*driver.Kind) bool
	Keys   func(*driver.Kind, traffic.Managed) []string
}

// Indexes lists every index.
var Indexes = []*Index{ByConfig, ByObject, ByReference, ByCreation, ByCredentials}

// Topic is published when a resource of the namespace gains or loses the key.
func (i *Index) Topic(namespace, key string) notify.Topic {
	if !i.Namespaced {
		namespace = ""
	}
	return notify.IndexKey(i.Name, namespace, key)
}

func everyKind(*driver.Kind) bool { return true }

// ByConfig finds the users of a config, by its namespace and name.
var ByConfig = &Index{Name: "config", Covers: everyKind, Keys: func(_ *driver.Kind, resource traffic.Managed) []string {
	// A resource counts from before its first write, unless it has been turned away.
	if !slices.Contains(resource.GetFinalizers(), managed.FinalizerName) {
		reason := resource.GetCondition(xpv2.TypeSynced).Reason
		if resource.GetDeletionTimestamp() != nil || reason == traffic.ReasonNotAllowed || reason == traffic.ReasonConfigTerminating {
			return nil
		}
	}
	_, name := ConfigOf(resource)
	return []string{name.String()}
}}

// ByObject finds the resources that hold a remote object or are adopting it, by its id.
var ByObject = &Index{Name: "object", Covers: everyKind, Keys: func(_ *driver.Kind, resource traffic.Managed) (ids []string) {
	status := plan.OwnStatus(resource)
	if status.Binding == nil || PolicyOf(resource).ObserveOnly() {
		return nil
	}
	if status.HeldID != "" {
		ids = append(ids, status.HeldID)
	}
	if status.Operation != nil && status.Binding.AdoptedID != "" && status.Binding.AdoptedID != status.HeldID {
		ids = append(ids, status.Binding.AdoptedID)
	}
	return ids
}}

// ByReference finds the resources whose objects are linked to that of another. See referenceKey.
var ByReference = &Index{
	Name: "reference", Namespaced: true,
	Covers: func(kind *driver.Kind) bool { return len(kind.Links) > 0 },
	Keys: func(_ *driver.Kind, resource traffic.Managed) (keys []string) {
		if PolicyOf(resource).ObserveOnly() {
			return nil
		}
		for _, reference := range resource.CommonStatus().References {
			keys = append(keys, referenceKey(reference.Kind, reference.Name, ""), referenceKey(reference.Kind, reference.Name, reference.Value))
		}
		return keys
	},
}

// referenceKey stands for the links to a resource that have this value, or with none for all of them.
// It needs no group, as it is looked up only in the kinds that link to the resource's.
func referenceKey(kind, name, value string) string { return kind + "/" + name + "/" + value }

// ByCreation finds the resources whose create has steps left, by the link to their object.
var ByCreation = &Index{
	Name: "creation", Namespaced: true,
	Covers: func(kind *driver.Kind) bool { return kind.Linkable && len(kind.SetAfterCreate) > 0 },
	Keys: func(kind *driver.Kind, resource traffic.Managed) []string {
		if !resource.CommonStatus().Unfinished && !plan.CreatePending(resource) {
			return nil
		}
		if binding := plan.StoredBinding(resource); binding != nil {
			return []string{kind.Link(binding.Location, binding.Name)}
		}
		return nil
	},
}

// ByCredentials finds the resources that have seen their object with several keys, by each of those.
var ByCredentials = &Index{
	Name:   "credentials",
	Covers: func(kind *driver.Kind) bool { return kind.Backend.CredentialsSelectAccount },
	Keys: func(_ *driver.Kind, resource traffic.Managed) []string {
		// Only status counts, as tenants can write annotations.
		if status := resource.CommonStatus(); status.HeldID != "" && status.Binding != nil && len(status.Binding.Credentials) > 1 {
			return status.Binding.Credentials
		}
		return nil
	},
}

// Package preview foresees what the provider would do if some manifests were applied.
package preview

import (
	"cmp"
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/sync/errgroup"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

const (
	// ActionError means that the action could not be told.
	ActionError engine.Action = "error"

	// unknown stands in a link for a name that only the backend or the provider will choose.
	unknown = "known-after-apply"
	// workers bounds the resources that wait on a backend at once.
	workers = 16
)

// A Change is what would happen to one resource's object.
type Change struct {
	APIVersion string        `json:"apiVersion"`
	Kind       string        `json:"kind"`
	Namespace  string        `json:"namespace"`
	Name       string        `json:"name"`
	Action     engine.Action `json:"action"`
	// Adopt means that the resource would take the object over.
	Adopt       bool                 `json:"adopt,omitempty"`
	Reason      string               `json:"reason,omitempty"`
	Differences []traffic.Difference `json:"differences,omitempty"`
}

// Quiet reports whether there is nothing to tell about the resource.
func (c Change) Quiet() bool {
	return c.Action == engine.ActionNothing && len(c.Differences) == 0 && !c.Adopt
}

// Changes returns a change for each managed resource of the manifests, in their
// order. It calls done, from any goroutine, as each is finished.
func (w *World) Changes(ctx context.Context, inspector *engine.Inspector, done func()) []Change {
	for _, resource := range w.known(ctx) {
		inspector.Know(resource)
	}
	// Referents go first, so that their dependents see them as they will be.
	levels := map[int][]int{}
	for i, applied := range w.applied {
		level := depth(applied.kind)
		levels[level] = append(levels[level], i)
	}
	changes, plans := make([]Change, len(w.applied)), make([]engine.Plan, len(w.applied))
	for level := range len(catalog.All()) {
		var group errgroup.Group
		group.SetLimit(workers)
		for _, i := range levels[level] {
			group.Go(func() error {
				plans[i] = inspector.Plan(ctx, w.applied[i].kind.Definition, w.applied[i].resource)
				changes[i] = describe(w.applied[i], plans[i])
				done()
				return nil
			})
		}
		_ = group.Wait() // Each failure is a Change.
		for _, i := range levels[level] {
			if applied := w.applied[i]; changes[i].Action != ActionError && changes[i].Action != engine.ActionConflict {
				applied.resource.SetConditions(xpv2.Available())
				inspector.Assume(applied.resource, linkValue(applied, plans[i]))
			}
		}
	}
	return changes
}

// depth is the length of the longest chain of references from a kind.
func depth(kind *catalog.Kind) (deepest int) {
	for _, link := range kind.Links {
		for _, to := range link.Kinds {
			deepest = max(deepest, 1+depth(catalog.Of(to)))
		}
	}
	return deepest
}

func describe(a applied, plan engine.Plan) Change {
	c := Change{
		APIVersion: a.kind.GroupVersion().String(), Kind: a.kind.Kind, Namespace: a.resource.GetNamespace(), Name: a.resource.GetName(),
		Action: plan.Action, Adopt: plan.Adopts && plan.Err == nil, Differences: plan.Differences,
	}
	if plan.Err != nil {
		c.Reason = plan.Err.Error()
	}
	switch {
	case plan.Action == "" && fault.Of(plan.Err) == fault.Waiting:
		c.Action = engine.ActionConflict
	case plan.Action == "":
		c.Action = ActionError
	case meta.WasDeleted(a.resource):
		c.Action, c.Reason, c.Differences = engine.ActionConflict, "the resource is being deleted", nil
	case meta.IsPaused(a.resource):
		c.Action, c.Adopt, c.Reason = engine.ActionNothing, false, "the resource is paused"
	case plan.Action == engine.ActionRotate:
		c.Action, c.Reason = engine.ActionReplace, "a successor is created first, and the old object stays while it is in use"
	case plan.Action == engine.ActionNothing && !plan.Exists:
		c.Action, c.Reason = engine.ActionConflict, "the object does not exist, and managementPolicies leaves out Create"
	case plan.Action == engine.ActionNothing && len(plan.Differences) > 0:
		c.Reason = "the object differs, but managementPolicies leaves out Update"
	}
	return c
}

// linkValue is what references to a resource will resolve to once its plan is carried out.
func linkValue(a applied, plan engine.Plan) string {
	field := a.kind.LinkField
	changed := slices.ContainsFunc(plan.Differences, func(d traffic.Difference) bool { return d.Path == field })
	switch {
	case plan.Action == engine.ActionNothing, plan.Action == engine.ActionUpdate && !changed:
		return plan.LinkValue
	case field != "":
		return cmp.Or(document.Get[string](a.object, "spec.forProvider."+field), unknown)
	case plan.Action == engine.ActionRotate:
		return a.kind.CanonicalLink(plan.Location, unknown)
	}
	return a.kind.CanonicalLink(plan.Location, plan.Name)
}

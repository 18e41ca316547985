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
	"github.com/provider-traffic/provider-traffic/internal/engine/inspect"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

const (
	// ActionError means that the action could not be told.
	ActionError plan.Action = "error"

	// unknown stands in a link for a name that only the backend or the provider will choose.
	unknown = "known-after-apply"
	// workers bounds the resources that wait on a backend at once.
	workers = 16
)

// A Change is what would happen to one resource's object.
type Change struct {
	APIVersion string      `json:"apiVersion"`
	Kind       string      `json:"kind"`
	Namespace  string      `json:"namespace"`
	Name       string      `json:"name"`
	Action     plan.Action `json:"action"`
	// Adopt means that the resource would take the object over.
	Adopt       bool                 `json:"adopt,omitempty"`
	Reason      string               `json:"reason,omitempty"`
	Differences []traffic.Difference `json:"differences,omitempty"`
}

// Quiet reports whether there is nothing to tell about the resource.
func (c Change) Quiet() bool {
	return c.Action == plan.ActionNothing && len(c.Differences) == 0 && !c.Adopt
}

// Changes returns a change for each managed resource of the manifests, in their
// order. It calls done, from any goroutine, as each is finished.
func (p *ControlPlane) Changes(ctx context.Context, inspector *inspect.Inspector, done func()) []Change {
	for _, resource := range p.known(ctx) {
		inspector.Know(catalog.OfObject(resource).Definition, resource)
	}
	// Referents go first, so that their dependents see them as they will be.
	levels := map[int][]int{}
	for i, applied := range p.applied {
		level := depth(applied.kind)
		levels[level] = append(levels[level], i)
	}
	changes, results := make([]Change, len(p.applied)), make([]inspect.Result, len(p.applied))
	for level := range len(catalog.All()) {
		var group errgroup.Group
		group.SetLimit(workers)
		for _, i := range levels[level] {
			group.Go(func() error {
				results[i] = inspector.Plan(ctx, p.applied[i].kind.Definition, p.applied[i].resource)
				changes[i] = describe(p.applied[i], results[i])
				done()
				return nil
			})
		}
		_ = group.Wait() // Each failure is a Change.
		for _, i := range levels[level] {
			if applied := p.applied[i]; changes[i].Action != ActionError && changes[i].Action != plan.ActionConflict {
				applied.resource.SetConditions(xpv2.Available())
				inspector.Assume(applied.kind.Definition, applied.resource, linkValue(applied, results[i]))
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

func describe(a applied, result inspect.Result) Change {
	c := Change{
		APIVersion: a.kind.GroupVersion().String(), Kind: a.kind.Kind, Namespace: a.resource.GetNamespace(), Name: a.resource.GetName(),
		Action: result.Action, Adopt: result.Adopts && result.Err == nil, Differences: result.Differences,
	}
	if result.Err != nil {
		c.Reason = result.Err.Error()
	}
	switch {
	case result.Action == "" && fault.Of(result.Err) == fault.Waiting:
		c.Action = plan.ActionConflict
	case result.Action == "":
		c.Action = ActionError
	case meta.WasDeleted(a.resource):
		c.Action, c.Reason, c.Differences = plan.ActionConflict, "the resource is being deleted", nil
	case meta.IsPaused(a.resource):
		c.Action, c.Adopt, c.Reason = plan.ActionNothing, false, "the resource is paused"
	case result.Action == plan.ActionRotate:
		c.Action, c.Reason = plan.ActionReplace, "a successor is created first, and the old object stays while it is in use"
	case result.Action == plan.ActionNothing && !result.Exists:
		c.Action, c.Reason = plan.ActionConflict, "the object does not exist, and managementPolicies leaves out Create"
	case result.Action == plan.ActionNothing && len(result.Differences) > 0:
		c.Reason = "the object differs, but managementPolicies leaves out Update"
	}
	return c
}

// linkValue is what references to a resource will resolve to once its plan is carried out.
func linkValue(a applied, result inspect.Result) string {
	field := a.kind.LinkField
	changed := slices.ContainsFunc(result.Differences, func(d traffic.Difference) bool { return d.Path == field })
	switch {
	case result.Action == plan.ActionNothing, result.Action == plan.ActionUpdate && !changed:
		return result.LinkValue
	case field != "":
		return cmp.Or(document.Get[string](a.object, "spec.forProvider."+field), unknown)
	case result.Action == plan.ActionRotate:
		return a.kind.Link(result.Location, unknown)
	}
	return a.kind.Link(result.Location, result.Name)
}

package engine

import (
	"context"
	"fmt"
	"strings"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// An Action is what it takes to bring an object in line with its spec.
type Action string

// The actions.
const (
	ActionNothing Action = "nothing"
	ActionCreate  Action = "create"
	ActionUpdate  Action = "update"
	// ActionReplace deletes the object and then creates it.
	ActionReplace Action = "replace"
	// ActionRotate creates a successor and then deletes the object.
	ActionRotate Action = "rotate"
	// ActionConflict means that the provider refuses to act.
	ActionConflict Action = "conflict"
)

// A verdict is the judgement of one object, or of its absence.
type verdict[P, O, W any] struct {
	// object is nil if there is none.
	object   *W
	remote   Remote[P, O]
	standing standing
	comparison[P]
	action Action
	// finishing means that the update completes a create.
	finishing bool
	// refusal goes with ActionConflict.
	refusal error
}

// judge sends no request beyond the look-ups of Settle.
func (s *subject[P, O, W]) judge(ctx context.Context, object *W) (v *verdict[P, O, W], err error) {
	v = &verdict[P, O, W]{object: object, action: ActionNothing}
	if object == nil {
		if s.policy.create {
			v.action = ActionCreate
			v.comparison, err = s.compare(ctx, nil, nil)
		}
		return v, err
	}
	if v.remote, err = s.describe(object); err != nil {
		return nil, err
	}
	if v.standing, err = s.standingOf(ctx, s.client.Name(object), &v.remote); err != nil {
		return nil, err
	}
	if s.status().Unfinished && s.policy.create && v.standing == ours && !v.remote.Stillborn {
		// The calls that complete a create need no Update policy, and set ignored fields too.
		if v.comparison, err = s.compare(ctx, &v.remote, nil); err != nil {
			return nil, err
		}
		if v.finishing = len(v.changes) > 0 && len(v.fixed) == 0; v.finishing {
			v.action = ActionUpdate
			return v, nil
		}
	}
	if v.comparison, err = s.compare(ctx, &v.remote, s.ignored); err != nil {
		return nil, err
	}
	v.action, v.refusal = s.decide(v)
	return v, nil
}

func (s *subject[P, O, W]) describe(object *W) (Remote[P, O], error) {
	remote, err := s.client.Describe(object)
	s.confidential = append(s.confidential, remote.Confidential...)
	return remote, err
}

func (s *subject[P, O, W]) decide(v *verdict[P, O, W]) (Action, error) {
	mayRecreate := s.policy.create && s.policy.delete
	switch {
	case v.standing == observed || !s.policy.update:
		return ActionNothing, nil
	case v.remote.Stillborn && v.standing == ours && mayRecreate:
		return ActionReplace, nil
	case len(v.fixed) > 0 && s.resource.CommonSpec().ReplacePolicy != traffic.ReplaceAllow:
		return ActionConflict, s.replacementRequired(v.fixed, "revert it, or set spec.replacePolicy to Allow to have the object deleted and created again")
	case len(v.fixed) > 0 && !mayRecreate:
		return ActionConflict, s.replacementRequired(v.fixed, "revert it, or add Create and Delete to spec.managementPolicies, which replacePolicy needs")
	case len(v.fixed) > 0:
		return ActionReplace, nil
	case s.Rotates && len(v.changedSecrets) > 0 && !mayRecreate:
		return ActionConflict, s.replacementRequired(v.changedSecrets, "add Create and Delete to spec.managementPolicies to have it rotated")
	case s.Rotates && len(v.changedSecrets) > 0:
		return ActionRotate, nil
	case v.differs() || s.needsMark(v):
		return ActionUpdate, nil
	}
	return ActionNothing, nil
}

func (s *subject[P, O, W]) needsMark(v *verdict[P, O, W]) bool {
	return v.standing == adoptable && !s.MarkFixed
}

func (s *subject[P, O, W]) replacementRequired(paths []string, advice string) error {
	message := fmt.Sprintf("%s cannot be changed in place, so nothing was changed: %s", strings.Join(paths, ", "), advice)
	if s.ReplaceAdvice != "" {
		message += ". " + s.ReplaceAdvice
	}
	return refuse(traffic.ReasonReplacementRequired, "%s", message)
}

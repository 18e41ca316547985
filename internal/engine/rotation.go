package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxSuccessorStem leaves room for a suffix within 63 characters.
const maxSuccessorStem = 54

// rotate records both names. The next round finds the successor absent and
// creates it, so a restart at any point carries on from the binding alone.
func (p *pass[P, O, W]) rotate(ctx context.Context) error {
	stem := strings.TrimRight(p.binding.Name[:min(len(p.binding.Name), maxSuccessorStem)], "-")
	p.binding.Retiring = append(p.binding.Retiring, p.name())
	p.binding.Successor = stem + "-" + randomHex(4)
	p.again = true
	p.note("RotatingExternalResource", "Replacing %q with %q, as its Secret changed", p.binding.Retiring[len(p.binding.Retiring)-1], p.name())
	return p.saveBinding(ctx)
}

// observeRetiring deletes the predecessors of an up-to-date object as they fall out of use.
func (p *pass[P, O, W]) observeRetiring(ctx context.Context) error {
	if len(p.binding.Retiring) == 0 || !p.policy.delete {
		p.converged = true
		return nil
	}
	p.lingering = true
	var blocked error
	retiring := slices.Clone(p.binding.Retiring)
	for i := range retiring {
		// One that the backend will not let go must not hold up the others.
		name := retiring[(i+p.memory.failures)%len(retiring)]
		object, err := p.read(ctx, name)
		if err != nil {
			return err
		}
		if err := p.predecessorUnused(ctx, object); err != nil {
			blocked = fmt.Errorf("its predecessor %q is kept, as it is %w", name, err)
			continue
		}
		if left, err := p.planRemoval(ctx, object); left || err != nil {
			return err
		}
		p.binding.Retiring = slices.DeleteFunc(p.binding.Retiring, func(other string) bool { return other == name })
	}
	p.converged = blocked == nil
	return blocked
}

func (p *pass[P, O, W]) predecessorUnused(ctx context.Context, object *W) error {
	if object == nil {
		return nil
	}
	remote, err := p.describe(object)
	if err != nil {
		return err
	}
	return p.unused(ctx, func(_ Kind, value string) bool { return value == p.LinkValue(&remote.Observation) })
}

package engine

import (
	"cmp"
	"context"
	"fmt"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// A standing is what a resource may do with an object that exists.
type standing int

const (
	// observed objects are only read.
	observed standing = iota
	// adoptable objects become ours with the next write.
	adoptable
	ours
)

// standingOf returns a refusal for an object that the resource may not even read.
func (s *subject[P, O, W]) standingOf(ctx context.Context, name string, remote *Remote[P, O]) (standing, error) {
	if owned, err := s.owns(ctx, remote); owned || err != nil {
		return ours, err
	}
	if s.policy.readOnly() {
		return observed, s.importAllowed(name)
	}
	if err := s.mayAdopt(ctx, name, remote); err != nil {
		return observed, err
	}
	if !s.policy.update && !s.MarkFixed {
		return observed, nil // The mark cannot be written, so this is a plan.
	}
	return adoptable, nil
}

// owns is the one test of whether an object may be changed or deleted.
func (s *subject[P, O, W]) owns(ctx context.Context, remote *Remote[P, O]) (bool, error) {
	if !s.MarkFixed {
		return remote.Mark == s.mark, nil
	}
	// The mark outlives an adoption here, so a holder by id outranks it.
	if holder, held := s.holders.of(s.objectID(remote.ID)); held && holder != s.id() {
		return false, nil
	}
	switch {
	case remote.Mark == s.mark:
		return true, nil
	case remote.ID == "" || remote.ID != s.binding.AdoptedID:
		return false, nil
	case remote.ID == s.status().HeldID:
		return true, nil
	}
	// The id may come from an annotation, which proves no more than a request to adopt does.
	holder, err := s.otherHolder(ctx, remote)
	return s.config.spec.AllowImport && holder == resourceID{} && err == nil, err
}

func (s *subject[P, O, W]) objectID(id string) objectID {
	return objectID{endpoint: s.binding.Endpoint, id: id}
}

// otherHolder returns the live resource other than this one that manages an object, or zero.
func (s *subject[P, O, W]) otherHolder(ctx context.Context, remote *Remote[P, O]) (resourceID, error) {
	s.subscribe(topic{source: holderOf{}, name: remote.ID})
	if holder, held := s.holders.of(s.objectID(remote.ID)); held {
		if holder == s.id() {
			return resourceID{}, nil
		}
		return holder, nil
	}
	if remote.Mark.IsZero() {
		return resourceID{}, nil
	}
	// A resource that is being created, or was just restored, has no id on record.
	for kind := range s.activeKinds {
		if outline := kind.Outline(); outline.Backend != s.Backend || outline.Collection != s.Outline().Collection {
			continue
		}
		other, err := s.get(ctx, kind, remote.Mark.Namespace, remote.Mark.Name)
		if err != nil {
			return resourceID{}, fmt.Errorf("cannot tell who holds the object: %w", err)
		}
		if other == nil || policyOf(other).readOnly() {
			continue
		}
		if binding := storedBinding(other); binding != nil && binding.Mark == remote.Mark.String() {
			return idOf(other), nil
		}
	}
	return resourceID{}, nil
}

func (s *subject[P, O, W]) importAllowed(name string) error {
	if s.config.spec.AllowImport {
		return nil
	}
	return refuse(traffic.ReasonNotAllowed, "%q exists and this resource did not create it; to observe or adopt it, %s must set allowImport", name, &s.config)
}

func (s *subject[P, O, W]) mayAdopt(ctx context.Context, name string, remote *Remote[P, O]) error {
	holder, err := s.otherHolder(ctx, remote)
	if err != nil {
		return err
	}
	permission := cmp.Or(remote.Mark.String(), "true")
	given := s.resource.GetAnnotations()[traffic.AnnotationAdopt]
	// A permission covers one object, and not a mark put on it after we held it.
	spent := s.binding.AdoptedID != "" &&
		(s.binding.AdoptedID != remote.ID || (s.status().HeldID == remote.ID && !remote.Mark.IsZero()))

	if holder == (resourceID{}) && given == permission && !spent {
		if err := s.importAllowed(name); err != nil {
			return err
		}
		if holder = s.holders.claim(s.objectID(remote.ID), s.id()); holder == s.id() {
			return nil
		}
	}

	whose := "carries no mark of this provider"
	if !remote.Mark.IsZero() {
		whose = "is marked as " + remote.Mark.String()
	}
	advice := fmt.Sprintf("set the annotation %s to %q", traffic.AnnotationAdopt, permission)
	switch {
	case holder != resourceID{}:
		whose, advice = "is held by "+holder.String(), "delete that resource without Delete in its managementPolicies, then "+advice
	case spent && given != "":
		advice = fmt.Sprintf("remove the annotation %s, which was used already, and then set it to %q", traffic.AnnotationAdopt, permission)
	}
	if !s.config.spec.AllowImport {
		advice += " and allowImport in " + s.config.String()
	}
	return refuse(traffic.ReasonNotOwned, "%q already exists and %s, so it is left alone: choose another name, or to take it over %s", name, whose, advice)
}

// checkReferents refuses to point at what the namespace neither owns nor may
// share. What the object points at already is not checked again.
func (s *subject[P, O, W]) checkReferents(ctx context.Context, want, have *P) error {
	pointer, ok := s.client.(Pointer[P])
	shared := s.connection.settings.SharedObjects
	if !ok || (len(shared) == 1 && shared[0] == "*") {
		return nil
	}
	key := s.key(s.name())
	wanted, err := pointer.Referents(ctx, key, want)
	if err != nil {
		return err
	}
	had := map[string]bool{}
	if have != nil {
		referents, err := pointer.Referents(ctx, key, have)
		if err != nil {
			return err
		}
		for _, referent := range referents {
			had[referent.Names[0]] = true
		}
	}
	for _, referent := range wanted {
		if !had[referent.Names[0]] && !matches(shared, referent.Names...) {
			if err := s.checkReferent(ctx, referent); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *subject[P, O, W]) checkReferent(ctx context.Context, referent Referent) error {
	if referent.Read != nil {
		mark, id, err := referent.Read(ctx)
		if err != nil {
			return err
		}
		s.subscribe(topic{source: holderOf{}, name: id})
		owner := mark.Namespace
		if holder, held := s.holders.of(s.objectID(id)); held {
			owner = holder.namespace
		}
		if owner == s.resource.GetNamespace() {
			return nil
		}
	}
	return refuse(traffic.ReasonNotAllowed, "forProvider.%s points at %s, which the namespace %s does not own and %s does not list in %s.sharedObjects",
		referent.Path, referent.Names[0], s.resource.GetNamespace(), &s.config, s.Backend.Name)
}

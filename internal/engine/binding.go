package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// annotatedBinding ignores an annotation that was copied from another resource.
func annotatedBinding(resource traffic.Managed) *traffic.Binding {
	var binding traffic.Binding
	if json.Unmarshal([]byte(resource.GetAnnotations()[traffic.AnnotationBinding]), &binding) != nil {
		return nil
	}
	if mark := ParseMark(binding.Mark); mark.Namespace != resource.GetNamespace() || mark.Name != markName(resource.GetName()) {
		return nil
	}
	return &binding
}

// storedBinding prefers status, which tenants cannot write. A backup has only the annotation.
func storedBinding(resource traffic.Managed) *traffic.Binding {
	if binding := resource.CommonStatus().Binding; binding != nil {
		return binding
	}
	return annotatedBinding(resource)
}

func encodeBinding(binding *traffic.Binding) string {
	text, _ := json.Marshal(binding) //nolint:errchkjson // It holds only strings.
	return string(text)
}

// identify decides which remote object the resource stands for. Read reads an object live.
func (s *subject[P, O, W]) identify(ctx context.Context, read func(context.Context, Key) (*W, error)) error {
	asked := traffic.Binding{Endpoint: s.connection.Endpoint(), Location: s.location, Name: meta.GetExternalName(s.resource)}
	stored := storedBinding(s.resource)
	if stored == nil {
		if _, assigned := s.finder(); !assigned {
			asked.Name = cmp.Or(asked.Name, s.resource.GetName())
		}
		s.binding, s.mark = asked, newMark(s.resource.GetNamespace(), s.resource.GetName())
		s.binding.Mark = s.mark.String()
		return nil
	}

	s.binding, s.bound, s.mark = *stored, true, ParseMark(stored.Mark)
	s.binding.Retiring = slices.Clone(stored.Retiring)
	if s.unedited(asked.Name) {
		asked.Name = stored.Name
	}
	if asked.Endpoint == stored.Endpoint && asked.Location == stored.Location && asked.Name == stored.Name {
		return nil
	}
	free, err := s.holdsNothing(ctx, asked.Endpoint, read)
	if err != nil {
		return err
	}
	if !free {
		return s.identityChanged(asked)
	}
	asked.Mark = stored.Mark
	s.binding = asked
	return nil
}

// unedited is also true for an external name that was stripped, or that a crash left behind status.
func (s *subject[P, O, W]) unedited(externalName string) bool {
	if externalName == "" || externalName == s.binding.Name {
		return true
	}
	annotated := annotatedBinding(s.resource)
	return annotated != nil && annotated.Name == externalName
}

// holdsNothing reports whether the binding can move without leaving an object
// behind, as when a name was taken or refused and the user picks another.
func (s *subject[P, O, W]) holdsNothing(ctx context.Context, endpoint string, read func(context.Context, Key) (*W, error)) (bool, error) {
	status := s.status()
	if status.HeldID != "" || status.Operation != nil || s.binding.AdoptedID != "" || s.binding.Successor != "" {
		return false, nil
	}
	if endpoint != s.binding.Endpoint {
		return s.policy.readOnly(), nil
	}
	if status.Binding == nil && s.binding.Location != s.location {
		// Only an annotation names that location, so the config may never have allowed it.
		return false, nil
	}
	if s.binding.Name == "" {
		// What an unfinished create left is found only by its mark.
		return !createUnfinished(s.resource), nil
	}
	key := s.key(s.binding.Name)
	key.Deleting = true // A name or namespace that cannot exist holds nothing.
	object, err := read(ctx, key)
	if err != nil || object == nil {
		return err == nil, err
	}
	remote, err := s.client.Describe(object)
	return remote.Mark != s.mark, err
}

func (s *subject[P, O, W]) identityChanged(asked traffic.Binding) error {
	what, was, is := "the annotation "+meta.AnnotationKeyExternalName, s.binding.Name, asked.Name
	switch {
	case asked.Endpoint != s.binding.Endpoint:
		what, was, is = "the endpoint of "+s.config.String(), s.binding.Endpoint, asked.Endpoint
	case asked.Location != s.binding.Location:
		what, was, is = "the "+s.LocationPath, s.binding.Location, asked.Location
	}
	return refuse(traffic.ReasonIdentityChanged,
		"%s is now %q, but this resource is bound to %q: change it back, or leave Delete out of managementPolicies and delete the resource, which leaves its object behind",
		what, is, was)
}

// createUnfinished reports whether a create was begun and its outcome never recorded.
func createUnfinished(resource traffic.Managed) bool {
	annotations := resource.GetAnnotations()
	return annotations[meta.AnnotationKeyExternalCreatePending] != "" &&
		annotations[meta.AnnotationKeyExternalCreateSucceeded] == "" && annotations[meta.AnnotationKeyExternalCreateFailed] == ""
}

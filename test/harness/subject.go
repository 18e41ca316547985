package harness

import (
	"errors"
	"fmt"
	"testing"

	"github.com/provider-traffic/provider-traffic/test/fixture"
)

// A Subject is a managed resource of a fixture's kind, together with its remote
// object. Neither exists until Create or CreateForeign.
type Subject struct {
	*Resource

	Fixture fixture.Fixture
	Ref     fixture.Ref
	Remote  fixture.Remote
}

// Subject picks a new name in a namespace that Prepare has made ready for f.
func (n Namespace) Subject(f fixture.Fixture) *Subject {
	ref := fixture.Ref{Namespace: n.Name, Name: fixture.NewName()}
	return &Subject{
		Resource: n.Resource(f.GroupVersionKind().GroupVersion().String(), f.Kind, ref.Name),
		Fixture:  f,
		Ref:      ref,
		Remote:   f.Remote(n.sandbox),
	}
}

// For returns the subject for use by a subtest.
func (s *Subject) For(t testing.TB) *Subject {
	subject, resource := *s, *s.Resource
	resource.t, resource.namespace = t, resource.namespace.For(t)
	subject.Resource = &resource
	return &subject
}

// Expand makes the fixture's replacements, with ${name} as the subject's.
func (s *Subject) Expand(text string) string {
	return s.Fixture.Expand(s.namespace.sandbox, s.Ref, text)
}

// Create creates the resource in a state, with JSON merge patches of the whole
// manifest applied first.
func (s *Subject) Create(state fixture.State, patches ...string) {
	s.t.Helper()
	manifest := s.Fixture.Manifest(s.namespace.sandbox, s.Ref, state)
	for _, patch := range patches {
		manifest.Object = fixture.Merge(manifest.Object, fixture.Parse(s.Expand(patch)))
	}
	Must(s.t, s.namespace.cluster.Create(s.t.Context(), manifest))
}

// Establish creates the resource, and waits until it is ready and the backend
// holds the state.
func (s *Subject) Establish(state fixture.State, patches ...string) *fixture.Object {
	s.t.Helper()
	s.Create(state, patches...)
	s.AwaitReady()
	return s.Holds(state.Remote)
}

// CreateForeign creates the remote object as someone else would. It also
// returns a patch for Create that points the resource at it.
func (s *Subject) CreateForeign() (object *fixture.Object, pointAtIt string) {
	s.t.Helper()
	Must(s.t, s.Remote.Create(s.t.Context(), s.Ref, fixture.Parse(s.Expand(s.Fixture.Foreign))))
	object = s.Holds("{}")
	return object, fmt.Sprintf("metadata: {annotations: {crossplane.io/external-name: %q}}", object.ExternalName)
}

// Disturb edits the remote object as someone else would.
func (s *Subject) Disturb(patch string) {
	s.t.Helper()
	// An edit can collide with one of a router or of the provider.
	Eventually(s.t, func() error { return s.Remote.Patch(s.t.Context(), s.Ref, fixture.Parse(s.Expand(patch))) })
}

// Object returns the remote object, or nil if it is absent.
func (s *Subject) Object() *fixture.Object {
	s.t.Helper()
	object, err := s.Remote.Get(s.t.Context(), s.Ref)
	Must(s.t, err)
	return object
}

// RemoveWithObject deletes the resource, and asserts that its object goes too.
func (s *Subject) RemoveWithObject() {
	s.t.Helper()
	s.Remove()
	if leaked := s.Object(); leaked != nil {
		s.t.Errorf("the remote object outlived its resource: %v", leaked.Fields)
	}
}

// Compare returns how an object, perhaps nil, differs from a pattern.
func (s *Subject) Compare(object *fixture.Object, pattern string) error {
	if object == nil {
		return errors.New("the remote object is absent")
	}
	return fixture.Match(object.Fields, s.Expand(pattern))
}

// Holds asserts that the remote object matches a pattern now.
func (s *Subject) Holds(pattern string) *fixture.Object {
	s.t.Helper()
	object := s.Object()
	Must(s.t, s.Compare(object, pattern))
	return object
}

// AwaitRemote waits until the remote object matches a pattern.
func (s *Subject) AwaitRemote(pattern string) *fixture.Object {
	s.t.Helper()
	return s.AwaitObject(func(object *fixture.Object) error { return s.Compare(object, pattern) })
}

// AwaitObject waits until the remote object, nil while absent, passes check.
func (s *Subject) AwaitObject(check func(*fixture.Object) error) (object *fixture.Object) {
	s.t.Helper()
	Eventually(s.t, func() error {
		object = s.Object()
		return check(object)
	})
	return object
}

// Settled is Settles for the subject's own backend.
func (s *Subject) Settled() {
	s.t.Helper()
	s.Settles(s.Remote.Control())
}

// Remove deletes the resource and waits until it is gone.
func (s *Subject) Remove() {
	s.t.Helper()
	s.Delete()
	s.AwaitGone()
}

package engine

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/redact"
)

// A subject is one resource being judged against its remote object. It decides
// and never writes, so that the provider and the plugin come to the same verdict.
type subject[P, O, W any] struct {
	*Definition[P, O, W]
	*world
	resource  traffic.ManagedOf[P, O]
	policy    policy
	subscribe func(topic)
	// confidential collects the secrets met so far.
	confidential []string

	// Set by connect.
	config     config
	connection *connection
	client     Client[P, O, W]
	location   string
	// spec is forProvider. Once desire has run, its references are resolved.
	spec document.Object

	// Set by identify.
	binding traffic.Binding
	// bound is false until the binding is stored.
	bound bool
	mark  Mark

	// Set by desire.
	references   []traffic.ResolvedReference
	secretFields []SecretField
	pinned       map[types.NamespacedName]*corev1.Secret
	secrets      Secrets
	ignored      []document.Pattern
}

func (s *subject[P, O, W]) status() *traffic.ResourceStatus { return s.resource.CommonStatus() }

func (s *subject[P, O, W]) deleting() bool { return s.resource.GetDeletionTimestamp() != nil }

func (s *subject[P, O, W]) id() resourceID { return idOf(s.resource) }

// name is the name of the object in use.
func (s *subject[P, O, W]) name() string { return cmp.Or(s.binding.Successor, s.binding.Name) }

func (s *subject[P, O, W]) key(name string) Key {
	return Key{Location: s.binding.Location, Name: name, Resource: s.resource.GetName(), Deleting: s.deleting()}
}

func (s *subject[P, O, W]) finder() (Finder[P, W], bool) {
	finder, ok := s.client.(Finder[P, W])
	return finder, ok
}

// hide makes text fit to be shown.
func (s *subject[P, O, W]) hide(text string, limit int) string {
	secrets := s.confidential
	if s.connection != nil {
		secrets = slices.Concat(secrets, s.connection.confidential())
	}
	return redact.Text(text, limit, secrets)
}

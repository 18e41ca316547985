package kube

import (
	"context"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/pemkey"
)

// A Kind maps one of our kinds to a Resource. Its parameters P are the
// object's spec with one more field, metadata.
type Kind[P, O any] struct {
	Resource
	// ItemKeys are the fields, besides name, that identify an item of a list.
	ItemKeys []string
	// Metadata locates the metadata field.
	Metadata func(*P) **traffic.ObjectMetadata
	// Conceal, if set, takes the secrets out of remote.Parameters and fills in what remote says about them.
	Conceal func(remote *driver.Remote[P, O])
	// Observe fills in remote's observation and readiness. Its parameters are complete.
	Observe func(object *Object, remote *driver.Remote[P, O])
	// Normalize is driver.Client's Normalize for the spec.
	Normalize func(want, have *P, secrets driver.Secrets)
	// Reveal, if set, puts the secrets into a spec that is about to be written. Spec is a
	// shallow copy of request.Want. Live has its secrets, and is empty before creation.
	Reveal func(spec, live *P, request driver.Request[P]) error
	// Immutable, if set, is driver.Capabilities' ImmutableChanges.
	Immutable func(want, have *P) []string
}

// Define returns the kind's definition, to which a kind may add its own settings.
func (k *Kind[P, O]) Define(newResource func() traffic.ManagedOf[P, O]) *driver.Definition[P, O, Object] {
	return &driver.Definition[P, O, Object]{
		New: newResource,
		Client: func(s driver.Session) driver.Client[P, O, Object] {
			return &client[P, O]{kind: k, collection: collection{Resource: k.Resource, session: s.(*session)}}
		},
		Traits: driver.Traits{
			Backend:      Backend,
			LocationPath: "metadata.namespace",
			Shared:       []string{"metadata.labels.*", "metadata.annotations.*"},
			ItemKeys:     k.ItemKeys,
			Import:       driver.Import{Manifests: []schema.GroupKind{{Group: k.Group, Kind: k.Kind}}},
		},
	}
}

func (c *client[P, O]) Name(object *Object) string { return object.Name }

func (c *client[P, O]) Describe(object *Object) (driver.Remote[P, O], error) {
	remote := driver.Remote[P, O]{Info: driver.Info{
		ID:     string(object.UID),
		Mark:   driver.ParseMark(object.Annotations[traffic.AnnotationMark]),
		Writer: object.Writer,
	}}
	if err := decodeSpec(object, &remote.Parameters); err != nil {
		return remote, err
	}
	if c.kind.Conceal != nil {
		c.kind.Conceal(&remote)
	}
	*c.kind.Metadata(&remote.Parameters) = object.visibleMetadata(remote.SecretValues)
	c.kind.Observe(object, &remote)
	if object.DeletionTimestamp != nil {
		remote.Busy = true
		remote.NotReady = "the object is being deleted, and waits for its finalizers: " + strings.Join(object.Finalizers, ", ")
	}
	return remote, nil
}

func decodeSpec(object *Object, into any) error {
	if err := utiljson.Unmarshal(object.Spec, into); err != nil {
		return fault.Invalid.Errorf("cannot read the spec on the target cluster: %w", err)
	}
	return nil
}

func (c *client[P, O]) Normalize(_ context.Context, key driver.Key, want, have *P, secrets driver.Secrets) error {
	metadata := c.normalizeMetadata(want, key)
	if have != nil {
		c.normalizeMetadata(have, key)
	}
	c.kind.Normalize(want, have, secrets)
	return checkMetadata(metadata)
}

func (c *client[P, O]) normalizeMetadata(parameters *P, key driver.Key) *traffic.ObjectMetadata {
	metadata := c.kind.Metadata(parameters)
	if *metadata == nil {
		*metadata = &traffic.ObjectMetadata{}
	}
	(*metadata).Namespace = key.Location
	// A record pasted with a manifest would never be seen on the object.
	maps.DeleteFunc((*metadata).Annotations, func(name, _ string) bool { return IsApplyRecord(name) })
	return *metadata
}

func checkMetadata(metadata *traffic.ObjectMetadata) error {
	if _, forged := metadata.Annotations[traffic.AnnotationMark]; forged {
		return fault.Invalid.Errorf("metadata.annotations may not set %s: the provider does", traffic.AnnotationMark)
	}
	for _, value := range metadata.Annotations {
		if pemkey.In(value) {
			return fault.Invalid.Errorf("metadata.annotations may not hold a private key: put it in a Secret")
		}
	}
	return nil
}

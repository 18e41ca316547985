package kube

import (
	"context"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine"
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
	Conceal func(remote *engine.Remote[P, O])
	// Observe fills in remote's observation and readiness. Its parameters are complete.
	Observe func(object *Object, remote *engine.Remote[P, O])
	// Settle is engine.Client's Settle for the spec.
	Settle func(want, have *P, secrets engine.Secrets)
	// Reveal, if set, puts the secrets into a spec that is about to be written. Spec is a
	// shallow copy of request.Want. Live has its secrets, and is empty before creation.
	Reveal func(spec, live *P, request engine.Request[P]) error
	// Fixed, if set, is engine.Fixer's FixedChanges.
	Fixed func(want, have *P) []string
}

// Define returns the kind's definition, to which a kind may add its own settings.
func (k *Kind[P, O]) Define(newResource func() traffic.ManagedOf[P, O]) *engine.Definition[P, O, Object] {
	return &engine.Definition[P, O, Object]{
		New:     newResource,
		Backend: Backend,
		Client: func(s engine.Session) engine.Client[P, O, Object] {
			return &client[P, O]{kind: k, collection: collection{Resource: k.Resource, session: s.(*session)}}
		},
		LocationPath: "metadata.namespace",
		Shared:       []string{"metadata.labels.*", "metadata.annotations.*"},
		ItemKeys:     k.ItemKeys,
		Import:       engine.Import{Manifests: []schema.GroupKind{{Group: k.Group, Kind: k.Resource.Kind}}},
	}
}

func (c *client[P, O]) Name(object *Object) string { return object.Name }

func (c *client[P, O]) Describe(object *Object) (engine.Remote[P, O], error) {
	remote := engine.Remote[P, O]{
		ID:     string(object.UID),
		Mark:   engine.ParseMark(object.Annotations[traffic.AnnotationMark]),
		Writer: object.Writer,
	}
	if err := decodeSpec(object, &remote.Parameters); err != nil {
		return remote, err
	}
	if c.kind.Conceal != nil {
		c.kind.Conceal(&remote)
	}
	*c.kind.Metadata(&remote.Parameters) = object.visibleMetadata(remote.Confidential)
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

func (c *client[P, O]) Settle(_ context.Context, key engine.Key, want, have *P, secrets engine.Secrets) error {
	metadata := c.settleMetadata(want, key)
	if have != nil {
		c.settleMetadata(have, key)
	}
	c.kind.Settle(want, have, secrets)
	return checkMetadata(metadata)
}

func (c *client[P, O]) settleMetadata(parameters *P, key engine.Key) *traffic.ObjectMetadata {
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

func (c *client[P, O]) FixedChanges(want, have *P) []string {
	if c.kind.Fixed == nil {
		return nil
	}
	return c.kind.Fixed(want, have)
}

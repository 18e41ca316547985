package driver

import (
	"cmp"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A Kind is a Definition as the engine sees it, without its type parameters.
type Kind struct {
	schema.GroupVersionKind
	Traits
	Accessors

	// Linkable means that other resources can refer to one of this kind.
	Linkable bool
}

// Accessors reach the parts of a resource whose types differ between kinds.
type Accessors interface {
	// NewResource returns an empty resource with its kind set.
	NewResource() traffic.Managed
	// NewClient returns the kind's client on a session.
	NewClient(Session) *AnyClient
	// ParametersType is the Go type of forProvider.
	ParametersType() reflect.Type
	// Spec returns a resource's forProvider.
	Spec(traffic.Managed) (*Parameters, error)
	// SetSpec gives a resource the forProvider that would produce an object.
	SetSpec(traffic.Managed, *Observed)
	// AtProvider returns a pointer to a resource's status.atProvider.
	AtProvider(traffic.Managed) any
	// SetAtProvider shows an object in status.atProvider. Nil empties it.
	SetAtProvider(traffic.Managed, *Observed)
	// LinkValueOf returns what a reference to a resource resolves to, or "".
	LinkValueOf(traffic.Managed) string
	// SecretFieldsOf lists the secret values that a resource calls for.
	SecretFieldsOf(traffic.Managed) []SecretField
}

// NewKind returns the kind that a definition describes.
func NewKind[P, O, W any](d *Definition[P, O, W]) *Kind {
	k := &Kind{GroupVersionKind: d.New().GetObjectKind().GroupVersionKind(), Traits: d.Traits, Accessors: accessors[P, O, W]{d}, Linkable: d.LinkValue != nil}
	k.Collection = cmp.Or(k.Collection, k.Kind)
	k.Shared = slices.Concat(k.Shared, k.Protections)
	if k.Link == nil {
		k.Link = func(_, nameOrLink string) string { return nameOrLink }
	}
	return k
}

// LinksTo reports whether a resource of this kind can refer to one of another.
func (k *Kind) LinksTo(target *Kind) bool {
	for _, link := range k.Links {
		for _, kind := range link.Kinds {
			if kind.GroupKind() == target.GroupKind() {
				return true
			}
		}
	}
	return false
}

type accessors[P, O, W any] struct{ *Definition[P, O, W] }

func (accessors[P, O, W]) typed(resource traffic.Managed) traffic.ManagedOf[P, O] {
	return resource.(traffic.ManagedOf[P, O])
}

func (a accessors[P, O, W]) NewResource() traffic.Managed { return a.New() }

func (a accessors[P, O, W]) NewClient(session Session) *AnyClient {
	return newAnyClient(a.Definition, a.Client(session))
}

func (accessors[P, O, W]) ParametersType() reflect.Type { return reflect.TypeFor[P]() }

func (a accessors[P, O, W]) Spec(resource traffic.Managed) (*Parameters, error) {
	return parametersOf(a.typed(resource).Parameters())
}

func (a accessors[P, O, W]) SetSpec(resource traffic.Managed, object *Observed) {
	*a.typed(resource).Parameters() = *object.parameters.(*P)
}

func (a accessors[P, O, W]) AtProvider(resource traffic.Managed) any {
	return a.typed(resource).Observation()
}

func (a accessors[P, O, W]) SetAtProvider(resource traffic.Managed, object *Observed) {
	observation := new(O)
	if object != nil {
		observation = object.observation.(*O)
	}
	*a.typed(resource).Observation() = *observation
}

func (a accessors[P, O, W]) LinkValueOf(resource traffic.Managed) string {
	if a.LinkValue == nil {
		return ""
	}
	return a.LinkValue(a.typed(resource).Observation())
}

func (a accessors[P, O, W]) SecretFieldsOf(resource traffic.Managed) []SecretField {
	if a.Secrets == nil {
		return nil
	}
	return a.Secrets(a.typed(resource).Parameters())
}

// Parameters are the forProvider of any kind.
type Parameters struct {
	// Fields must not be modified: for other values, make other Parameters.
	Fields document.Object
	// typed is the same as a *P, once that has been needed.
	typed any
}

func parametersOf[P any](typed *P) (*Parameters, error) {
	fields, err := document.From(typed)
	return &Parameters{Fields: fields, typed: typed}, err
}

func typedParameters[P any](parameters *Parameters) (*P, error) {
	if parameters == nil {
		return nil, nil
	}
	if parameters.typed == nil {
		typed := new(P)
		if err := document.Into(parameters.Fields, typed); err != nil {
			return nil, err
		}
		parameters.typed = typed
	}
	return parameters.typed.(*P), nil
}

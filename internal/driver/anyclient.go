package driver

import (
	"context"
	"errors"
	"fmt"
	"reflect"
)

// An Object is a remote object of any kind, in the backend's own form.
type Object struct {
	// Name is the external name.
	Name string
	wire any
}

// Observed is an Object together with what Describe says of it.
type Observed struct {
	*Object
	Info
	// LinkValue is what a reference to the object resolves to.
	LinkValue string

	parameters, observation any
}

// An AnyClient is a Client of any kind. Its calls are those of Client and Capabilities.
type AnyClient struct {
	calls
	// Watch and Poll are nil if the client cannot do that.
	Watch func(ctx context.Context, location, cursor string, report func(object *Object, deleted bool)) (string, error)
	Poll  func(ctx context.Context, location, operation string) (done bool, err error)
}

type calls interface {
	Get(ctx context.Context, key Key) (*Object, error)
	List(ctx context.Context, location string) (objects []*Object, cursor string, err error)
	Find(ctx context.Context, location string, mark Mark, want *Parameters) (*Object, error)
	// Describe returns what could be read of the object, even with an error.
	Describe(object *Object) (*Observed, error)
	// Same reports whether two objects differ at most in what we do not model, such as counters and order.
	Same(a, b *Object) bool
	// Normalize takes a nil object before creation. If the two mean the same, have is want itself.
	Normalize(ctx context.Context, key Key, spec *Parameters, object *Observed, secrets Secrets) (want, have *Parameters, err error)
	ImmutableChanges(want, have *Parameters) ([]string, error)
	Referents(ctx context.Context, key Key, parameters *Parameters) ([]Referent, error)
	Validate(request Request[Parameters], live *Object) error
	Create(ctx context.Context, request Request[Parameters]) (Result[Object], error)
	Update(ctx context.Context, request Request[Parameters], live *Object) (Result[Object], error)
	Delete(ctx context.Context, key Key, live *Object) (Result[Object], error)
}

// An adapter converts between the engine's types and one kind's.
type adapter[P, O, W any] struct {
	client    Client[P, O, W]
	can       Capabilities[P, W]
	linkValue func(*O) string
}

func newAnyClient[P, O, W any](d *Definition[P, O, W], client Client[P, O, W]) *AnyClient {
	a := &adapter[P, O, W]{client: client, can: client.Capabilities(), linkValue: d.LinkValue}
	c := &AnyClient{calls: a, Poll: a.can.Poll}
	if a.can.Watch != nil {
		c.Watch = func(ctx context.Context, location, cursor string, report func(*Object, bool)) (string, error) {
			return a.can.Watch(ctx, location, cursor, func(wire *W, deleted bool) { report(a.wrap(wire), deleted) })
		}
	}
	return c
}

func (a *adapter[P, O, W]) wrap(wire *W) *Object {
	if wire == nil {
		return nil
	}
	return &Object{Name: a.client.Name(wire), wire: wire}
}

func (*adapter[P, O, W]) unwrap(object *Object) *W {
	if object == nil {
		return nil
	}
	return object.wire.(*W)
}

func (a *adapter[P, O, W]) Get(ctx context.Context, key Key) (*Object, error) {
	wire, err := a.client.Get(ctx, key)
	return a.wrap(wire), err
}

func (a *adapter[P, O, W]) List(ctx context.Context, location string) ([]*Object, string, error) {
	listed, cursor, err := a.client.List(ctx, location)
	objects := make([]*Object, len(listed))
	for i, wire := range listed {
		objects[i] = a.wrap(wire)
	}
	return objects, cursor, err
}

func (a *adapter[P, O, W]) Find(ctx context.Context, location string, mark Mark, want *Parameters) (*Object, error) {
	typed, err := typedParameters[P](want)
	if err != nil {
		return nil, err
	}
	wire, err := a.can.Find(ctx, location, mark, typed)
	return a.wrap(wire), err
}

func (a *adapter[P, O, W]) Describe(object *Object) (*Observed, error) {
	remote, err := a.describe(object)
	observed := &Observed{Object: object, Info: remote.Info, parameters: &remote.Parameters, observation: &remote.Observation}
	if err == nil && a.linkValue != nil {
		observed.LinkValue = a.linkValue(&remote.Observation)
	}
	return observed, err
}

// describe keeps an object that a mapping did not expect from failing more than its own resource.
func (a *adapter[P, O, W]) describe(object *Object) (remote Remote[P, O], err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot read the object %q, which is a fault of the provider: %v", object.Name, cause)
		}
	}()
	return a.client.Describe(a.unwrap(object))
}

func (a *adapter[P, O, W]) Same(first, second *Object) bool {
	if first == nil || second == nil {
		return first == second
	}
	if reflect.DeepEqual(first.wire, second.wire) {
		return true
	}
	one, errOne := a.describe(first)
	other, errOther := a.describe(second)
	return errOne == nil && errOther == nil && reflect.DeepEqual(one, other)
}

func deepCopy[P any](parameters *P) *P {
	return any(parameters).(interface{ DeepCopy() *P }).DeepCopy()
}

func (a *adapter[P, O, W]) Normalize(ctx context.Context, key Key, spec *Parameters, object *Observed, secrets Secrets) (want, have *Parameters, err error) {
	wanted, err := typedParameters[P](spec)
	if err != nil {
		return nil, nil, err
	}
	var had *P
	if wanted = deepCopy(wanted); object != nil {
		had = deepCopy(object.parameters.(*P))
	}
	if err := a.client.Normalize(ctx, key, wanted, had, secrets); err != nil {
		return nil, nil, err
	}
	if want, err = parametersOf(wanted); err != nil || had == nil {
		return want, nil, err
	}
	if reflect.DeepEqual(wanted, had) {
		return want, want, nil
	}
	have, err = parametersOf(had)
	return want, have, err
}

func (a *adapter[P, O, W]) ImmutableChanges(want, have *Parameters) ([]string, error) {
	if a.can.ImmutableChanges == nil {
		return nil, nil
	}
	typed, err := a.request(Request[Parameters]{Want: want, Have: have})
	if err != nil {
		return nil, err
	}
	return a.can.ImmutableChanges(typed.Want, typed.Have), nil
}

func (a *adapter[P, O, W]) Referents(ctx context.Context, key Key, parameters *Parameters) ([]Referent, error) {
	if a.can.Referents == nil || parameters == nil {
		return nil, nil
	}
	typed, err := typedParameters[P](parameters)
	if err != nil {
		return nil, err
	}
	return a.can.Referents(ctx, key, typed)
}

func (*adapter[P, O, W]) request(r Request[Parameters]) (Request[P], error) {
	want, errWant := typedParameters[P](r.Want)
	have, errHave := typedParameters[P](r.Have)
	return Request[P]{Key: r.Key, Mark: r.Mark, Want: want, Have: have, Secrets: r.Secrets, Changed: r.Changed, SetMark: r.SetMark}, errors.Join(errWant, errHave)
}

func (a *adapter[P, O, W]) result(r Result[W], err error) (Result[Object], error) {
	return Result[Object]{Object: a.wrap(r.Object), Operation: r.Operation, Gone: r.Gone}, err
}

func (a *adapter[P, O, W]) Validate(request Request[Parameters], live *Object) error {
	typed, err := a.request(request)
	if err != nil {
		return err
	}
	return a.client.Validate(typed, a.unwrap(live))
}

func (a *adapter[P, O, W]) Create(ctx context.Context, request Request[Parameters]) (Result[Object], error) {
	typed, err := a.request(request)
	if err != nil {
		return Result[Object]{}, err
	}
	return a.result(a.client.Create(ctx, typed))
}

func (a *adapter[P, O, W]) Update(ctx context.Context, request Request[Parameters], live *Object) (Result[Object], error) {
	typed, err := a.request(request)
	if err != nil {
		return Result[Object]{}, err
	}
	return a.result(a.client.Update(ctx, typed, a.unwrap(live)))
}

func (a *adapter[P, O, W]) Delete(ctx context.Context, key Key, live *Object) (Result[Object], error) {
	return a.result(a.client.Delete(ctx, key, a.unwrap(live)))
}

package inspect

import (
	"context"
	"strings"
	"sync"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/observe"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A listedSource answers from one list of each kind and location.
type listedSource struct {
	inspector *Inspector
	observer  *observe.Observer
}

type listingKey struct {
	client   *driver.AnyClient
	location string
}

type listing struct {
	objects []*driver.Object
	byName  map[string]*driver.Object
	// findable holds each object's mark and its name field, in lower case.
	findable func() map[string]bool
}

type referentKey struct {
	connection uint64
	name       string
}

type identity struct {
	mark driver.Mark
	id   string
}

func (s listedSource) listing(ctx context.Context, location string) (*listing, error) {
	client, kind := s.observer.Remote, s.observer.Kind
	return s.inspector.listings.Get(listingKey{client: client, location: location}, func() (*listing, error) {
		objects, _, err := client.List(ctx, location)
		l := &listing{objects: objects, byName: make(map[string]*driver.Object, len(objects))}
		for _, object := range objects {
			l.byName[object.Name] = object
		}
		l.findable = sync.OnceValue(func() map[string]bool {
			findable, resource := map[string]bool{}, kind.NewResource()
			for _, object := range objects {
				observed, _ := client.Describe(object) // What can be read of it has to do.
				kind.SetSpec(resource, observed)
				spec, _ := kind.Spec(resource) // It was decoded from JSON.
				findable[observed.Mark.String()], findable[nameField(spec)] = true, true
			}
			return findable
		})
		return l, err
	})
}

func nameField(parameters *driver.Parameters) string {
	return strings.ToLower(document.Get[string](parameters.Fields, "name"))
}

func (s listedSource) Get(ctx context.Context, key driver.Key) (*driver.Object, error) {
	l, err := s.listing(ctx, key.Location)
	if fault.Of(err) == fault.Denied {
		return s.observer.Remote.Get(ctx, key)
	}
	return l.byName[key.Name], err
}

func (s listedSource) List(ctx context.Context, location string) ([]*driver.Object, error) {
	l, err := s.listing(ctx, location)
	return l.objects, err
}

// Find searches live only if the list shows that it could succeed. That spares a request for each new resource.
func (s listedSource) Find(ctx context.Context, location string, mark driver.Mark, want *driver.Parameters) (*driver.Object, error) {
	l, err := s.listing(ctx, location)
	if err == nil && (mark.IsZero() || !l.findable()[mark.String()]) && (want == nil || !l.findable()[nameField(want)]) {
		return nil, nil
	}
	return s.observer.Remote.Find(ctx, location, mark, want)
}

// Referent reads each referent once, and none that is assumed.
func (s listedSource) Referent(ctx context.Context, referent driver.Referent) (driver.Mark, string, error) {
	if owner, assumed := s.inspector.owners.Load(referent.Names[0]); assumed {
		return driver.Mark{Namespace: owner.(string)}, "", nil
	}
	read, err := s.inspector.referents.Get(referentKey{connection: s.observer.Connection.Serial, name: referent.Names[0]}, func() (identity, error) {
		mark, id, err := referent.Read(ctx)
		return identity{mark: mark, id: id}, err
	})
	return read.mark, read.id, err
}

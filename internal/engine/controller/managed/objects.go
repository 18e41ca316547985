package managed

import (
	"context"
	"errors"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/observe"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

var (
	// errCacheStarting ends a reconcile that will be woken once the first list is in.
	errCacheStarting = errors.New("waiting for the first list")
	errNotCached     = errors.New("the cache cannot tell")
)

// objects sends one reconcile's requests to the backend. Each needs a slot on the connection.
type objects struct {
	observer *observe.Observer
	state    *state
	cache    *remote.Cache
	// urgent puts the resource first in the queue for a slot, and onSlot is called when it has one.
	urgent bool
	onSlot func()

	// mustRead means that the cache may be behind what this reconcile knows.
	mustRead bool
	// seen holds the objects that this reconcile has read or written. Nil means absent.
	seen map[string]*driver.Object
}

// open binds the resource, and subscribes it to the cache of that location.
func (o *objects) open(ctx context.Context) error {
	if err := o.observer.Bind(ctx, liveSource{o}); err != nil {
		return err
	}
	o.cache, o.seen = o.observer.Connection.Cache(o.observer.Kind, o.observer.Record.Location, o.state.subscriber), map[string]*driver.Object{}
	o.subscribe(o.observer.Record.CurrentName())
	return nil
}

func (o *objects) opened() bool { return o.cache != nil }

func (o *objects) cacheIsCurrent() bool {
	_, _, state := o.cache.Lookup("")
	return state == remote.CacheCurrent
}

func (o *objects) subscribe(name string) { o.state.subscriber.Subscribe(notify.Object(o.cache, name)) }

func (o *objects) acquireSlot() error {
	s, slots := o.state, o.observer.Connection.Slots
	if s.slots != slots {
		s.releaseSlot()
		s.slots = slots
	}
	err := slots.Acquire(s.subscriber, o.urgent)
	if err == nil {
		o.onSlot()
	}
	return err
}

// plan tries the cache first. It returns an error only if the resource has to wait for the cache or for a slot.
func (o *objects) plan(ctx context.Context) (plan.Plan, error) {
	if !o.mustRead {
		p := o.observer.Plan(ctx, cachedSource{o})
		switch {
		case errors.Is(p.Err, errCacheStarting), errors.Is(p.Err, remote.ErrQueued):
			return p, p.Err
		case errors.Is(p.Err, errNotCached), !plan.SafeFromCache(&o.observer.Input, &p):
		case p.Proceeds():
			return p, o.acquireSlot()
		default:
			return p, nil
		}
	}
	p := o.observer.Plan(ctx, liveSource{o})
	if errors.Is(p.Err, remote.ErrQueued) {
		return p, p.Err
	}
	return p, nil
}

// send makes one write, and keeps what its reply shows.
func (o *objects) send(ctx context.Context, w *plan.Write) (result driver.Result[driver.Object], err error) {
	client, connection := o.observer.Remote, o.observer.Connection
	var known bool
	o.cache.Track(w.Name, o.state.subscriber, func() (*driver.Object, bool) {
		switch w.Verb {
		case traffic.VerbCreate:
			result, err = client.Create(ctx, w.Request)
		case traffic.VerbUpdate:
			result, err = client.Update(ctx, w.Request, w.Live)
		case traffic.VerbDelete:
			result, err = client.Delete(ctx, w.Key, w.Live)
		}
		if known = err == nil && result.Operation == "" && (result.Gone || result.Object != nil); !known || (result.Object != nil && result.Object.Name != w.Name) {
			return nil, false
		}
		return result.Object, true
	})
	o.mustRead = true
	switch delete(o.seen, w.Name); {
	case known && result.Object != nil:
		o.seen[result.Object.Name] = result.Object
	case known:
		o.seen[w.Name] = nil
	}
	switch {
	case fault.Of(err) == fault.NoLocation:
		connection.AwaitLocation(w.Location, o.state.subscriber)
	case err == nil && w.Verb == traffic.VerbCreate:
		connection.LocationExists(w.Location, o.state.subscriber)
	}
	return result, connection.Report(err)
}

// poll reads an operation once.
func (o *objects) poll(ctx context.Context, operation string) (done bool, err error) {
	if err := o.acquireSlot(); err != nil {
		return false, err
	}
	done, err = o.observer.Remote.Poll(ctx, o.observer.Record.Location, operation)
	o.mustRead = o.mustRead || done
	return done, o.observer.Connection.Report(err)
}

// A cachedSource sends no request. What it cannot answer is errNotCached.
type cachedSource struct{ *objects }

func (s cachedSource) Get(_ context.Context, key driver.Key) (*driver.Object, error) {
	s.subscribe(key.Name)
	object, known, state := s.cache.Lookup(key.Name)
	in := &s.observer.Input
	conditional := in.Kind.Backend.ConditionalWrites
	switch {
	case state == remote.CacheStarting && !key.Deleting && (in.Record.Bound || conditional):
		return nil, errCacheStarting // After a restart, one list spares a read for each resource.
	case known && object != nil:
		return object, nil
	case known && conditional && !in.Record.Bound && in.Desired.Policy.Create:
		return nil, s.acquireSlot() // The first create itself proves that the name is free.
	}
	return nil, errNotCached
}

func (cachedSource) List(context.Context, string) ([]*driver.Object, error) { return nil, errNotCached }

func (cachedSource) Find(context.Context, string, driver.Mark, *driver.Parameters) (*driver.Object, error) {
	return nil, errNotCached
}

func (cachedSource) Referent(context.Context, driver.Referent) (driver.Mark, string, error) {
	return driver.Mark{}, "", errNotCached
}

// A liveSource asks the backend, once for each object until that is written to.
type liveSource struct{ *objects }

func (s liveSource) Get(ctx context.Context, key driver.Key) (object *driver.Object, err error) {
	if s.opened() {
		s.subscribe(key.Name)
	}
	if object, seen := s.seen[key.Name]; seen {
		return object, nil
	}
	if err := s.acquireSlot(); err != nil {
		return nil, err
	}
	read := func() (*driver.Object, bool) {
		object, err = s.observer.Remote.Get(ctx, key)
		return object, err == nil
	}
	if !s.opened() {
		read() // It is the object of a binding that may be about to move.
	} else if s.cache.Track(key.Name, s.state.subscriber, read); err == nil {
		s.seen[key.Name] = object
	}
	return object, s.observer.Connection.Report(err)
}

func (s liveSource) List(ctx context.Context, location string) ([]*driver.Object, error) {
	if err := s.acquireSlot(); err != nil {
		return nil, err
	}
	listed, _, err := s.observer.Remote.List(ctx, location)
	return listed, s.observer.Connection.Report(err)
}

func (s liveSource) Find(ctx context.Context, location string, mark driver.Mark, want *driver.Parameters) (*driver.Object, error) {
	if err := s.acquireSlot(); err != nil {
		return nil, err
	}
	object, err := s.observer.Remote.Find(ctx, location, mark, want)
	if object != nil {
		s.subscribe(object.Name)
		s.seen[object.Name] = object
	}
	return object, s.observer.Connection.Report(err)
}

func (liveSource) Referent(ctx context.Context, referent driver.Referent) (driver.Mark, string, error) {
	return referent.Read(ctx) // The object has been read before, so there is a slot.
}

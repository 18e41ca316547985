package engine

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// failuresWhenDown in a row mean that resources should show why their backend cannot be listed.
const failuresWhenDown = 3

type feedState int

const (
	feedStarting feedState = iota
	feedCurrent
	// feedBlind means that the feed cannot see changes, so resources must read and poll.
	feedBlind
)

// A feed follows the objects of one kind in one location, by watch or by
// repeated lists, and wakes the resources whose objects change.
type feed[P, O, W any] struct {
	client   Client[P, O, W]
	location string
	hub      *hub
	interval time.Duration

	lock  sync.Mutex
	state feedState
	// clock orders lists, events and live requests.
	clock   uint64
	entries map[string]entry[W]
}

type entry[W any] struct {
	object *W
	// unknown follows a write whose effect has not been seen.
	unknown bool
	// at is when this was known to be true.
	at uint64
	// requests counts live requests under way. Requester made the last, and learns of changes from its reply.
	requests  int
	requester *memory
}

type feedKey struct {
	kind     Kind
	location string
}

func (p *pass[P, O, W]) openFeed() *feed[P, O, W] {
	c, key := p.connection, feedKey{kind: p.Definition, location: p.binding.Location}
	return share(c, key, func() *feed[P, O, W] {
		f := &feed[P, O, W]{client: p.client, location: key.location, hub: &p.engine.hub, interval: p.engine.options.ListInterval, entries: map[string]entry[W]{}}
		go func() {
			f.run(c.ctx)
			c.unshare(key)
			f.become(feedBlind, true)
		}()
		return f
	})
}

func (f *feed[P, O, W]) topic(name string) topic { return topic{source: f, name: name} }

// everyone is the topic of all the feed's resources.
func (f *feed[P, O, W]) everyone() topic { return topic{source: f, namespace: "*"} }

// run lasts until the connection closes or no resource is left.
func (f *feed[P, O, W]) run(ctx context.Context) {
	watcher, watches := f.client.(Watcher[W])
	var failedLists, failedWatches int
	for {
		cursor, err := f.list(ctx)
		delay := f.interval
		switch {
		case fault.Of(err) == fault.Throttled:
			delay = max(fault.RetryAfter(err), time.Second)
		case err != nil:
			failedLists++
			f.become(feedBlind, failedLists == failuresWhenDown)
			delay = min(grow(time.Second, 2, failedLists), f.interval)
		default:
			f.become(feedCurrent, failedLists > 0)
			failedLists = 0
			if watches {
				// A watch that never works leaves us listing at the interval.
				if began := time.Now(); f.follow(ctx, watcher, cursor) || time.Since(began) > f.interval {
					failedWatches = 0
				}
				failedWatches++
				delay = min(grow(50*time.Millisecond, 2, failedWatches), f.interval)
			}
		}
		if !sleep(ctx, delay) || !f.hub.heard(f.everyone(), nil) {
			return
		}
	}
}

// follow watches until that fails or nobody listens, and reports whether it saw anything.
func (f *feed[P, O, W]) follow(ctx context.Context, watcher Watcher[W], cursor string) (worked bool) {
	const shortestWatch = 500 * time.Millisecond
	// Events add to what the feed holds, so after a list's worth of them it starts afresh.
	ctx = rest.ForList(ctx)
	for {
		began := time.Now()
		next, err := watcher.Watch(ctx, f.location, cursor, f.apply)
		if err != nil {
			return worked
		}
		if !f.hub.heard(f.everyone(), nil) || !sleep(ctx, shortestWatch-time.Since(began)) {
			return true
		}
		cursor, worked = next, true
	}
}

func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}

// become always wakes those who waited for the feed to start.
func (f *feed[P, O, W]) become(state feedState, wakeAll bool) {
	f.lock.Lock()
	wakeAll = wakeAll || f.state == feedStarting
	f.state = state
	f.lock.Unlock()
	if wakeAll {
		f.hub.wake(f.everyone(), nil)
	}
}

func (f *feed[P, O, W]) tick() uint64 {
	f.clock++
	return f.clock
}

func (f *feed[P, O, W]) list(ctx context.Context) (string, error) {
	f.lock.Lock()
	began := f.tick()
	f.lock.Unlock()
	objects, cursor, err := f.client.List(ctx, f.location)
	if err != nil {
		return "", err
	}
	listed := make(map[string]*W, len(objects))
	for _, object := range objects {
		listed[f.client.Name(object)] = object
	}
	f.lock.Lock()
	for name := range f.entries {
		if listed[name] == nil {
			listed[name] = nil
		}
	}
	f.lock.Unlock()
	for name, object := range listed {
		f.store(name, object, began)
	}
	return cursor, nil
}

func (f *feed[P, O, W]) apply(object *W, deleted bool) {
	name := f.client.Name(object)
	if deleted {
		object = nil
	}
	f.store(name, object, 0)
}

// store records what a list that began at the given time saw, or with zero what an event says now.
func (f *feed[P, O, W]) store(name string, object *W, at uint64) {
	f.lock.Lock()
	if at == 0 {
		at = f.tick()
	}
	before := f.entries[name]
	if before.at > at {
		f.lock.Unlock()
		return
	}
	after := before
	after.object, after.unknown, after.at = object, false, at
	f.entries[name] = after
	if object == nil && after.requests == 0 {
		delete(f.entries, name)
	}
	f.lock.Unlock()
	f.announce(name, before.object, object, before.requester)
}

func (f *feed[P, O, W]) announce(name string, before, after *W, except *memory) {
	if f.hub.heard(f.topic(name), except) && !f.same(before, after) {
		f.hub.wake(f.topic(name), except)
	}
}

// same overlooks what we do not model, such as counters and order.
func (f *feed[P, O, W]) same(a, b *W) bool {
	if a == nil || b == nil {
		return a == b
	}
	if reflect.DeepEqual(a, b) {
		return true
	}
	first, firstErr := f.client.Describe(a)
	second, secondErr := f.client.Describe(b)
	return firstErr == nil && secondErr == nil && reflect.DeepEqual(first, second)
}

// lookup returns what the feed believes. Known is false if it has no belief.
func (f *feed[P, O, W]) lookup(name string) (object *W, known bool, state feedState) {
	f.lock.Lock()
	defer f.lock.Unlock()
	e := f.entries[name]
	return e.object, f.state == feedCurrent && !e.unknown, f.state
}

// live runs a request about one object and keeps what it learns. The request
// returns the object as it now is, and whether that is known.
func (f *feed[P, O, W]) live(name string, by *memory, request func() (object *W, known bool)) {
	f.lock.Lock()
	began, e := f.tick(), f.entries[name]
	e.requests, e.requester = e.requests+1, by
	f.entries[name] = e
	f.lock.Unlock()

	object, known := request()

	f.lock.Lock()
	before := f.entries[name]
	e = before
	e.requests, e.requester = e.requests-1, nil
	_, watched := f.client.(Watcher[W])
	// An event that came meanwhile may be the newer. If not, another follows it.
	overtaken := before.at > began && (watched || known)
	if !overtaken {
		e.object, e.unknown, e.at = object, !known, f.tick()
	}
	f.entries[name] = e
	if watched && e.object == nil && !e.unknown && e.requests == 0 {
		delete(f.entries, name)
	}
	f.lock.Unlock()

	switch {
	case !known:
	case !overtaken:
		f.announce(name, before.object, object, by)
	case !f.same(before.object, object):
		by.wake()
	}
}

package remote

import (
	"sync"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
)

// CacheState says whether a Cache can answer.
type CacheState int

// The states.
const (
	// CacheStarting awaits the outcome of its first list.
	CacheStarting CacheState = iota
	CacheCurrent
	// CacheFailing cannot see changes, so resources must read and poll for themselves.
	CacheFailing
)

// A Cache follows the objects of one kind in one location, by watch or by
// repeated lists, and wakes the resources whose objects change.
type Cache struct {
	cacheKey

	connection *Connection
	client     *driver.AnyClient

	lock  sync.Mutex
	state CacheState
	// clock orders lists, events and live requests.
	clock   uint64
	entries map[string]entry
}

type entry struct {
	object *driver.Object
	// unknown follows a write whose effect has not been seen.
	unknown bool
	// at is when this was known to be true.
	at uint64
	// requests counts live requests under way. Requester made the last, and learns of changes from its reply.
	requests  int
	requester *notify.Subscriber
}

// Lookup returns what the cache holds. Known is false if it cannot say.
func (c *Cache) Lookup(name string) (object *driver.Object, known bool, state CacheState) {
	c.lock.Lock()
	defer c.lock.Unlock()
	e := c.entries[name]
	return e.object, c.state == CacheCurrent && !e.unknown, c.state
}

// Track runs a live request about one object and keeps what it learns. The request
// returns the object as it now is, and whether that is known.
func (c *Cache) Track(name string, by *notify.Subscriber, request func() (object *driver.Object, known bool)) {
	c.lock.Lock()
	began, e := c.tick(), c.entries[name]
	e.requests, e.requester = e.requests+1, by
	c.entries[name] = e
	c.lock.Unlock()

	object, known := request()

	c.lock.Lock()
	before := c.entries[name]
	e = before
	e.requests, e.requester = e.requests-1, nil
	watched := c.client.Watch != nil
	// An event that came meanwhile may be the newer. If not, another follows it.
	overtaken := before.at > began && (watched || known)
	if !overtaken {
		e.object, e.unknown, e.at = object, !known, c.tick()
	}
	c.entries[name] = e
	if watched && e.object == nil && !e.unknown && e.requests == 0 {
		delete(c.entries, name)
	}
	c.lock.Unlock()

	switch {
	case !known:
	case !overtaken:
		c.publish(name, before.object, object, by)
	case !c.client.Same(before.object, object):
		by.Wake()
	}
}

// setState always wakes those who waited for the cache to start.
func (c *Cache) setState(state CacheState, wakeAll bool) {
	c.lock.Lock()
	wakeAll = wakeAll || c.state == CacheStarting
	c.state = state
	c.lock.Unlock()
	if wakeAll {
		c.connection.options.Broker.Publish(notify.Cache(c))
	}
}

func (c *Cache) tick() uint64 {
	c.clock++
	return c.clock
}

// replace records a whole list that began at the given time.
func (c *Cache) replace(objects []*driver.Object, began uint64) {
	listed := make(map[string]*driver.Object, len(objects))
	c.lock.Lock()
	for name := range c.entries {
		listed[name] = nil
	}
	c.lock.Unlock()
	for _, object := range objects {
		listed[object.Name] = object
	}
	for name, object := range listed {
		c.store(name, object, began)
	}
}

// store records what a list that began at the given time saw, or with zero what an event says now.
func (c *Cache) store(name string, object *driver.Object, at uint64) {
	c.lock.Lock()
	if at == 0 {
		at = c.tick()
	}
	before := c.entries[name]
	if before.at > at {
		c.lock.Unlock()
		return
	}
	after := before
	after.object, after.unknown, after.at = object, false, at
	c.entries[name] = after
	if object == nil && after.requests == 0 {
		delete(c.entries, name)
	}
	c.lock.Unlock()
	c.publish(name, before.object, object, before.requester)
}

func (c *Cache) publish(name string, before, after *driver.Object, except *notify.Subscriber) {
	// Comparing is the costly part, so it is spared for objects that are nobody's.
	broker, topic := c.connection.options.Broker, notify.Object(c, name)
	if broker.Any(topic, except) != nil && !c.client.Same(before, after) {
		broker.PublishExcept(topic, except)
	}
}

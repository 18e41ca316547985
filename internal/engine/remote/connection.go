package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A Connection is an open session and all that is shared by the resources that use it.
type Connection struct {
	// Serial differs for each connection that a pool opens.
	Serial uint64
	Slots  *Slots
	// RequestGap is the time that one request takes out of the rate limit.
	RequestGap time.Duration

	options  *Options
	settings driver.Settings
	session  driver.Session
	ctx      context.Context //nolint:containedctx // It is the connection's lifetime.
	close    context.CancelFunc

	lock      sync.Mutex
	clients   map[*driver.Kind]*driver.AnyClient
	caches    map[cacheKey]*Cache
	estimates map[estimateKey]*Estimate
	// probed holds the missing locations that are being tried at intervals.
	probed map[string]bool
}

type cacheKey struct {
	kind     *driver.Kind
	location string
}

type estimateKey struct {
	kind *driver.Kind
	verb traffic.Verb
}

func newConnection(options *Options, serial uint64, settings driver.Settings, requestsPerMinute int) *Connection {
	c := &Connection{
		Serial: serial, Slots: newSlots(requestsPerMinute), options: options, settings: settings,
		clients: map[*driver.Kind]*driver.AnyClient{}, caches: map[cacheKey]*Cache{}, estimates: map[estimateKey]*Estimate{}, probed: map[string]bool{},
	}
	if requestsPerMinute > 0 {
		c.RequestGap = time.Minute / time.Duration(requestsPerMinute)
	}
	return c
}

// Endpoint identifies the backend.
func (c *Connection) Endpoint() string { return c.session.Endpoint() }

// Client returns the kind's client.
func (c *Connection) Client(kind *driver.Kind) *driver.AnyClient {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.clients[kind] == nil {
		c.clients[kind] = kind.NewClient(c.session)
	}
	return c.clients[kind]
}

// Estimate returns the one for the kind's operations of this verb.
func (c *Connection) Estimate(kind *driver.Kind, verb traffic.Verb) *Estimate {
	c.lock.Lock()
	defer c.lock.Unlock()
	key := estimateKey{kind: kind, verb: verb}
	if c.estimates[key] == nil {
		c.estimates[key] = &Estimate{}
	}
	return c.estimates[key]
}

// Cache subscribes to the cache of a kind and location, which runs for as long as it has subscribers.
func (c *Connection) Cache(kind *driver.Kind, location string, subscriber *notify.Subscriber) *Cache {
	key, client := cacheKey{kind: kind, location: location}, c.Client(kind)
	c.lock.Lock()
	defer c.lock.Unlock()
	cache, running := c.caches[key]
	if !running {
		cache = &Cache{cacheKey: key, connection: c, client: client, entries: map[string]entry{}}
		c.caches[key] = cache
	}
	if subscriber.Subscribe(notify.Cache(cache)); !running {
		go func() {
			cache.run(c.ctx)
			c.lock.Lock()
			delete(c.caches, key)
			c.lock.Unlock()
			cache.setState(CacheFailing, true)
		}()
	}
	return cache
}

// Report notes how a request ended. An error that may not be the backend's own gains its address.
func (c *Connection) Report(err error) error {
	if class := fault.Of(err); err != nil && (class == fault.Unknown || class == fault.Unavailable) {
		err = fmt.Errorf("%w (at %s)", err, c.Endpoint())
	}
	c.Slots.report(err)
	return err
}

// AwaitLocation has a resource woken when a missing namespace is back. We may not
// watch namespaces, so one waiting resource tries again at intervals, for all of them.
func (c *Connection) AwaitLocation(location string, subscriber *notify.Subscriber) {
	topic := notify.Location(c, location)
	c.lock.Lock()
	defer c.lock.Unlock()
	if subscriber.Subscribe(topic); c.probed[location] {
		return
	}
	c.probed[location] = true
	go func() {
		for try := 1; sleep(c.ctx, min(plan.Exponential(time.Second, 1.5, try), c.options.ListInterval)); try++ {
			c.lock.Lock()
			waiting := c.options.Broker.Any(topic, nil)
			if waiting == nil {
				delete(c.probed, location)
			}
			c.lock.Unlock()
			if waiting == nil {
				return
			}
			waiting.Wake()
		}
	}()
}

// LocationExists wakes the resources that wait for a location, except the one that found it.
func (c *Connection) LocationExists(location string, finder *notify.Subscriber) {
	c.options.Broker.PublishExcept(notify.Location(c, location), finder)
}

// SecretValues lists the connection's secrets.
func (c *Connection) SecretValues() []string {
	secrets := slices.Clip(c.session.SecretValues())
	for _, secret := range []string{c.settings.Secret, c.settings.IdentitySecret} {
		// A credentials file also holds addresses and names that messages need. The session lists its secrets.
		if isFile := strings.HasPrefix(secret, "{") || strings.ContainsFunc(secret, unicode.IsSpace); !isFile {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}

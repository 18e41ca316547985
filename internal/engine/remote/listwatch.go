package remote

import (
	"context"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
	"github.com/provider-traffic/provider-traffic/internal/redact"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const (
	// failuresWhenDown in a row mean that resources should read for themselves, and show why if that fails too.
	failuresWhenDown = 3
	shortestWatch    = 500 * time.Millisecond
)

// run fills the cache until the connection closes or no subscriber is left.
func (c *Cache) run(ctx context.Context) {
	interval := c.connection.options.ListInterval
	var failedLists, failedWatches int
	for {
		delay := interval
		if cursor, err := c.list(ctx); err != nil {
			failedLists++
			c.failed(ctx, metrics.ActionList, err)
			// Under a pause that outlasts the interval, even one missed list leaves drift unseen for too long.
			c.setState(CacheFailing, failedLists == failuresWhenDown || (failedLists < failuresWhenDown && fault.RetryAfter(err) > interval))
			delay = max(min(plan.Exponential(time.Second, 2, failedLists), interval), fault.RetryAfter(err))
		} else {
			c.setState(CacheCurrent, failedLists > 0)
			failedLists = 0
			if c.client.Watch != nil {
				// A watch that never works leaves us listing at the interval.
				if began := time.Now(); c.watch(ctx, cursor) || time.Since(began) > interval {
					failedWatches = 0
				}
				failedWatches++
				delay = min(plan.Exponential(50*time.Millisecond, 2, failedWatches), interval)
			}
		}
		if !sleep(ctx, delay) || !c.subscribed() {
			return
		}
	}
}

func (c *Cache) subscribed() bool {
	return c.connection.options.Broker.Any(notify.Cache(c), nil) != nil
}

func (c *Cache) list(ctx context.Context) (cursor string, err error) {
	c.lock.Lock()
	began := c.tick()
	c.lock.Unlock()
	objects, cursor, err := c.client.List(ctx, c.location)
	if err == nil {
		c.replace(objects, began)
	}
	return cursor, err
}

// watch follows events until that fails or no subscriber is left, and reports whether it ever worked.
func (c *Cache) watch(ctx context.Context, cursor string) (worked bool) {
	// Events add to what the cache holds, so after a list's worth of them it starts afresh.
	ctx = rest.ForList(ctx)
	for {
		began := time.Now()
		next, err := c.client.Watch(ctx, c.location, cursor, func(object *driver.Object, deleted bool) {
			name := object.Name
			if deleted {
				object = nil
			}
			c.store(name, object, 0)
		})
		if err != nil {
			if fault.Of(err) != fault.Stale { // Cursors expire in the normal course of things.
				c.failed(ctx, metrics.ActionWatch, err)
			}
			return worked
		}
		if !c.subscribed() || !sleep(ctx, shortestWatch-time.Since(began)) {
			return true
		}
		cursor, worked = next, true
	}
}

func (c *Cache) failed(ctx context.Context, action metrics.Action, err error) {
	if ctx.Err() == nil {
		message := redact.Text(err.Error(), redact.MessageLimit, c.connection.SecretValues())
		metrics.CountFailure(c.kind.Kind, action)
		c.connection.options.Log.Info("Cannot "+string(action)+" objects", "kind", c.kind.Kind, "endpoint", c.connection.Endpoint(), "location", c.location, "error", message)
	}
}

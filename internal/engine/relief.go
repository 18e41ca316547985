package engine

import (
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// spareWorkers of a kind never wait for a backend, however many connections hang.
const spareWorkers = maxSlots

// A relief adds workers to a kind while most of its own wait for backends.
// The gates bound how many: one for each slot that is taken.
type relief struct {
	// waiting counts the passes that hold a slot.
	waiting atomic.Int32
	workers sync.WaitGroup
	ctx     context.Context //nolint:containedctx // It is the controller's lifetime.
}

// around has a controller end only after the added workers, so that none outlives the lease.
func (r *relief) around(running manager.Runnable) manager.RunnableFunc {
	return func(ctx context.Context) error {
		r.ctx = ctx
		defer r.workers.Wait()
		return running.Start(ctx)
	}
}

// relieve is called when a pass takes a slot, and the function that it returns when the pass ends.
func (c *controller[P, O, W]) relieve() (ended func()) {
	var over atomic.Bool
	if c.relief.waiting.Add(1) > workers-spareWorkers {
		c.relief.workers.Go(func() {
			for !over.Load() {
				request, shutDown := c.queue.Get()
				if shutDown {
					return
				}
				c.work(c.relief.ctx, request)
			}
		})
	}
	return func() {
		over.Store(true)
		c.relief.waiting.Add(-1)
	}
}

// work does for one request what a worker of controller-runtime does.
func (c *controller[P, O, W]) work(ctx context.Context, request reconcile.Request) {
	defer c.queue.Done(request)
	defer func() {
		if cause := recover(); cause != nil {
			c.engine.manager.GetLogger().Error(nil, "Observed a panic", "panic", cause, "stacktrace", string(debug.Stack()))
			c.queue.AddRateLimited(request)
		}
	}()
	result, err := c.Reconcile(ctx, request)
	if err != nil {
		c.queue.AddRateLimited(request)
		return
	}
	c.queue.Forget(request)
	if result.RequeueAfter > 0 {
		c.queue.AddAfter(request, result.RequeueAfter)
	}
}

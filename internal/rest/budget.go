package rest

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/utils/lru"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

const (
	// maxPause caps the pause that a backend can ask for.
	maxPause = 10 * time.Minute
	maxBurst = 300
)

type budgetKey struct{ account, host, scope string }

// Budgets outlive connections, so that editing a config does not reset its rate limit.
var (
	budgets     = lru.New(4096)
	budgetsLock sync.Mutex
)

// A budget paces the requests that count against one quota.
type budget struct {
	limiter *rate.Limiter

	lock        sync.Mutex
	perMinute   int
	pausedUntil time.Time
}

func budgetFor(key budgetKey, perMinute int) *budget {
	budgetsLock.Lock()
	defer budgetsLock.Unlock()
	// The burst comes out of the rate, so that no minute holds more than perMinute.
	limit, burst := rate.Inf, min(max(perMinute/5, 1), maxBurst)
	if perMinute > 0 {
		limit = rate.Limit(max(perMinute-burst, 1)) / 60
	}
	cached, ok := budgets.Get(key)
	if !ok {
		cached = &budget{limiter: rate.NewLimiter(limit, burst), perMinute: perMinute}
		budgets.Add(key, cached)
	}
	b := cached.(*budget)
	if b.perMinute != perMinute {
		b.perMinute = perMinute
		b.limiter.SetLimit(limit)
		b.limiter.SetBurst(burst)
	}
	return b
}

// take fails at once during a pause. Otherwise it waits for the request's turn,
// which is soon, because the engine admits few reconciles to a slow connection.
func (b *budget) take(ctx context.Context) error {
	if err := b.paused(); err != nil {
		return err
	}
	if err := b.limiter.Wait(ctx); err != nil {
		return throttled(time.Second)
	}
	return b.paused()
}

func (b *budget) paused() error {
	b.lock.Lock()
	defer b.lock.Unlock()
	if left := time.Until(b.pausedUntil); left > 0 {
		return throttled(left)
	}
	return nil
}

func (b *budget) pause(wait time.Duration) error {
	wait = min(wait, maxPause)
	b.lock.Lock()
	defer b.lock.Unlock()
	if until := time.Now().Add(wait); until.After(b.pausedUntil) {
		b.pausedUntil = until
	}
	return throttled(wait)
}

func throttled(wait time.Duration) error {
	return &fault.Error{Class: fault.Throttled, RetryAfter: wait, Err: errors.New("the backend's rate limit is reached; requests resume when it allows")}
}

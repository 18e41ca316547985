package rest

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	// limitLifetime is how long a limit is kept after a config last asked for it.
	limitLifetime = 10 * time.Minute
)

type budgetKey struct{ account, host, scope string }

// Budgets outlive connections, so that editing a config does not reset its rate limit.
var (
	budgets     = lru.New(4096)
	budgetsLock sync.Mutex
)

// A budget paces the requests that count against one quota. Configs that share
// it may state different limits. A request then counts against its config's limit
// and all higher ones, so each config keeps to its own and all together to the highest.
type budget struct {
	lock sync.Mutex
	// limits are in ascending order.
	limits      []*limit
	pausedUntil time.Time
}

type limit struct {
	perMinute int
	limiter   *rate.Limiter
	lastUsed  time.Time
	// turn is held by the one request that is next to take from the limiter.
	turn chan struct{}
}

func budgetFor(key budgetKey) *budget {
	budgetsLock.Lock()
	defer budgetsLock.Unlock()
	cached, ok := budgets.Get(key)
	if !ok {
		cached = &budget{}
		budgets.Add(key, cached)
	}
	return cached.(*budget)
}

// take fails at once during a pause. Otherwise it waits for the request's turn,
// which is soon, because the engine admits few reconciles to a slow connection.
func (b *budget) take(ctx context.Context, perMinute int) error {
	if err := b.paused(); err != nil || perMinute <= 0 {
		return err
	}
	if err := takeFromAll(ctx, b.limitsFrom(perMinute)); err != nil {
		return throttled(time.Second)
	}
	return b.paused()
}

// limitsFrom returns the limit of perMinute and the higher ones.
func (b *budget) limitsFrom(perMinute int) []*limit {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.limits = slices.DeleteFunc(b.limits, func(l *limit) bool { return time.Since(l.lastUsed) > limitLifetime })
	i, found := slices.BinarySearchFunc(b.limits, perMinute, func(l *limit, n int) int { return cmp.Compare(l.perMinute, n) })
	if !found {
		b.limits = slices.Insert(b.limits, i, newLimit(perMinute, b.limits))
	}
	b.limits[i].lastUsed = time.Now()
	return slices.Clone(b.limits[i:])
}

// newLimit starts with as much of its burst spent as the others have, so that an edit gains none.
func newLimit(perMinute int, others []*limit) *limit {
	// The burst comes out of the rate, so that no minute holds more than perMinute.
	burst := min(max(perMinute/5, 1), maxBurst)
	limiter := rate.NewLimiter(rate.Limit(max(perMinute-burst, 1))/60, burst)
	spent := 0
	for _, other := range others {
		spent = max(spent, other.limiter.Burst()-int(other.limiter.Tokens()))
	}
	limiter.ReserveN(time.Now(), min(spent, burst))
	return &limit{perMinute: perMinute, limiter: limiter, turn: make(chan struct{}, 1)}
}

// takeFromAll takes a token from each limit at the same moment. Tokens taken one
// after another would let requests bunch up behind the last limit and break the first.
func takeFromAll(ctx context.Context, limits []*limit) error {
	lowest, higher := limits[0], limits[1:]
	if len(higher) == 0 {
		return lowest.limiter.Wait(ctx)
	}
	select {
	case lowest.turn <- struct{}{}:
		defer func() { <-lowest.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	secondsToToken := (1 - lowest.limiter.Tokens()) / float64(lowest.limiter.Limit())
	select {
	case <-time.After(time.Duration(secondsToToken * float64(time.Second))):
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := takeFromAll(ctx, higher); err != nil {
		return err
	}
	lowest.limiter.Reserve()
	return nil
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

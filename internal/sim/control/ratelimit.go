package control

import (
	"net/http"
	"time"
)

// A Quota is the state of a rate limit after one request was charged to it.
type Quota struct {
	Limit     int
	Remaining int
	// Reset is when the current window ends.
	Reset    time.Time
	Exceeded bool
}

// A limiter counts in fixed windows, as the real backends do. A token bucket
// would forgive bursts that they refuse.
type limiter struct {
	requests int
	period   time.Duration
	windows  map[string]window
}

type window struct {
	end  time.Time
	used int
}

// SetRateLimit allows each quota key so many requests per period. Zero
// requests lifts the limit.
func (c *Control) SetRateLimit(requests int, period time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limiter = limiter{requests: requests, period: period, windows: map[string]window{}}
}

func (c *Control) charge(r *http.Request) (quota Quota, limited bool) {
	key := c.options.QuotaKey(r)
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.limiter
	if l.requests <= 0 {
		return Quota{}, false
	}
	w := l.windows[key]
	if now := time.Now(); !now.Before(w.end) {
		w = window{end: now.Add(l.period)}
	}
	w.used++
	l.windows[key] = w
	return Quota{Limit: l.requests, Remaining: max(0, l.requests-w.used), Reset: w.end, Exceeded: w.used > l.requests}, true
}

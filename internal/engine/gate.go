package engine

import (
	"container/list"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

const (
	// maxSlots is well under a kind's workers, so that a slow backend leaves most to others.
	maxSlots = 16
	minSlots = 2
	// timeoutsWhenHung in a row mean that the backend is not answering at all.
	timeoutsWhenHung = 3
	// retryGap spaces the retries on a connection that fails or throttles, up to maxRetryLine ahead.
	retryGap     = 50 * time.Millisecond
	maxRetryLine = 2 * time.Minute
)

// errParked ends a pass that will be woken when it can go on. It is never shown.
var errParked = errors.New("waiting for its turn")

// A gate limits how many resources use a connection at once. The others wait
// in line without a worker.
type gate struct {
	slots int

	lock     sync.Mutex
	holders  map[*memory]struct{}
	line     list.List
	places   map[*memory]*list.Element
	timeouts int
	timeout  error
	// lastRetry is the latest turn that spread has given out.
	lastRetry time.Time
}

// newGate admits about as many resources as the rate limit serves in five seconds.
func newGate(requestsPerMinute int) *gate {
	g := &gate{slots: maxSlots, holders: map[*memory]struct{}{}, places: map[*memory]*list.Element{}}
	if requestsPerMinute > 0 {
		g.slots = min(max(requestsPerMinute/12, minSlots), maxSlots)
	}
	return g
}

func (g *gate) hung() bool { return g.timeouts >= timeoutsWhenHung }

// enter takes a slot. Without one it joins the line and returns errParked, or,
// if the backend hangs, returns that error at once.
func (g *gate) enter(m *memory, urgent bool) error {
	g.lock.Lock()
	defer g.lock.Unlock()
	if _, holds := g.holders[m]; holds {
		return nil
	}
	switch {
	case g.hung() && len(g.holders) >= minSlots:
		return g.timeout
	case len(g.holders) < g.slots:
		g.holders[m] = struct{}{}
		return nil
	case g.places[m] != nil:
	case urgent:
		g.places[m] = g.line.PushFront(m)
	default:
		g.places[m] = g.line.PushBack(m)
	}
	return errParked
}

// leave gives up a slot, which goes to the next in line, or a place in the line.
func (g *gate) leave(m *memory) {
	g.lock.Lock()
	defer g.lock.Unlock()
	delete(g.holders, m)
	g.unqueue(m)
	for g.line.Len() > 0 && (g.hung() || len(g.holders) < g.slots) {
		next := g.line.Front().Value.(*memory)
		g.unqueue(next)
		if !g.hung() {
			g.holders[next] = struct{}{}
		}
		next.wake()
	}
}

func (g *gate) unqueue(m *memory) {
	if place := g.places[m]; place != nil {
		g.line.Remove(place)
		delete(g.places, m)
	}
}

// report notes how a request ended.
func (g *gate) report(err error) {
	g.lock.Lock()
	defer g.lock.Unlock()
	if errors.Is(err, context.DeadlineExceeded) {
		g.timeouts, g.timeout = g.timeouts+1, err
	} else {
		g.timeouts = 0
	}
}

// spread lengthens the delay after a fault of the backend while many resources
// have one. Each keeping to its own would take a core from other connections.
func (g *gate) spread(err error, delay time.Duration) time.Duration {
	if class := fault.Of(err); class != fault.Throttled && class != fault.Unknown && class != fault.Unavailable {
		return delay
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	turn := min(max(time.Until(g.lastRetry), 0)+retryGap, maxRetryLine)
	g.lastRetry = time.Now().Add(turn)
	return max(delay, turn)
}

// crowded reports whether any resource waits for a slot.
func (g *gate) crowded() bool {
	g.lock.Lock()
	defer g.lock.Unlock()
	return g.line.Len() > 0
}

package remote

import (
	"container/list"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

const (
	maxSlots = 16
	minSlots = 2
	// timeoutsWhenHung in a row mean that the backend is not answering at all.
	timeoutsWhenHung = 3
	// retryGap spaces the retries on a connection that fails or throttles, up to maxRetryDelay ahead.
	retryGap      = 50 * time.Millisecond
	maxRetryDelay = 2 * time.Minute
)

// ErrQueued means that a resource will be woken when it has a slot.
var ErrQueued = errors.New("waiting for its turn")

// Slots limit how many resources use a connection at once. The others wait in a
// queue, without a worker.
type Slots struct {
	limit int

	lock    sync.Mutex
	holders map[*notify.Subscriber]struct{}
	queue   list.List
	queued  map[*notify.Subscriber]*list.Element
	// timeouts counts the requests in a row that had no answer, and timeout is the last one's error.
	timeouts int
	timeout  error
	// lastRetry is the latest time that SpaceRetry has given out.
	lastRetry time.Time
}

// newSlots admits about as many resources as the rate limit serves in five seconds.
func newSlots(requestsPerMinute int) *Slots {
	s := &Slots{limit: maxSlots, holders: map[*notify.Subscriber]struct{}{}, queued: map[*notify.Subscriber]*list.Element{}}
	if requestsPerMinute > 0 {
		s.limit = min(max(requestsPerMinute/12, minSlots), maxSlots)
	}
	return s
}

func (s *Slots) hung() bool { return s.timeouts >= timeoutsWhenHung }

// Acquire takes a slot. Without one it joins the queue and returns ErrQueued, or,
// if the backend hangs, returns that error at once.
func (s *Slots) Acquire(resource *notify.Subscriber, urgent bool) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if _, holds := s.holders[resource]; holds {
		return nil
	}
	switch {
	case s.hung() && len(s.holders) >= minSlots:
		return s.timeout
	case len(s.holders) < s.limit:
		s.holders[resource] = struct{}{}
		return nil
	case s.queued[resource] != nil:
	case urgent:
		s.queued[resource] = s.queue.PushFront(resource)
	default:
		s.queued[resource] = s.queue.PushBack(resource)
	}
	return ErrQueued
}

// Release gives up a slot, which goes to the next in the queue, or a place in the queue.
func (s *Slots) Release(resource *notify.Subscriber) {
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.holders, resource)
	s.dequeue(resource)
	for s.queue.Len() > 0 && (s.hung() || len(s.holders) < s.limit) {
		next := s.queue.Front().Value.(*notify.Subscriber)
		s.dequeue(next)
		if !s.hung() {
			s.holders[next] = struct{}{}
		}
		next.Wake()
	}
}

func (s *Slots) dequeue(resource *notify.Subscriber) {
	if place := s.queued[resource]; place != nil {
		s.queue.Remove(place)
		delete(s.queued, resource)
	}
}

// Crowded reports whether any resource waits for a slot.
func (s *Slots) Crowded() bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.queue.Len() > 0
}

func (s *Slots) report(err error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if errors.Is(err, context.DeadlineExceeded) {
		s.timeouts, s.timeout = s.timeouts+1, err
	} else {
		s.timeouts = 0
	}
}

// SpaceRetry returns the earliest time for a retry after a fault of the backend. If each
// of many resources kept to its own back-off, they would take a core from other connections.
func (s *Slots) SpaceRetry(err error, now time.Time) time.Time {
	if class := fault.Of(err); class != fault.Throttled && class != fault.Unknown && class != fault.Unavailable && class != fault.NoLocation {
		return now
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	s.lastRetry = now.Add(min(max(s.lastRetry.Sub(now), 0)+retryGap, maxRetryDelay))
	return s.lastRetry
}

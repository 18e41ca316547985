package remote

import (
	"sync"
	"time"
)

// Bounds on the time between two polls of an operation.
const (
	MinPollDelay = 50 * time.Millisecond
	maxPollDelay = 15 * time.Second
)

// An Estimate learns how long one sort of operation takes, so that most are polled once.
type Estimate struct {
	lock sync.Mutex
	// due is the age at which an operation is worth polling.
	due time.Duration
	// learnt is false until one has finished. Until then only the oldest is polled, and moves due on.
	learnt bool
}

// Delay returns how long an operation of this age should be left alone.
func (e *Estimate) Delay(age time.Duration) time.Duration {
	e.lock.Lock()
	defer e.lock.Unlock()
	return min(max(e.due, MinPollDelay)-age, maxPollDelay)
}

// PollDelay is the time until the next poll of an operation, where nothing is known but its age.
func PollDelay(age time.Duration) time.Duration { return min(age/4+MinPollDelay, maxPollDelay) }

// Pending notes that a poll came too early, and returns the delay until that operation's next.
func (e *Estimate) Pending(age time.Duration, firstPoll bool) time.Duration {
	e.lock.Lock()
	defer e.lock.Unlock()
	if !e.learnt {
		// The cap keeps one operation that hangs from holding up the polls of all others.
		e.due = min(max(e.due, age+age/4+MinPollDelay), 4*maxPollDelay)
		return PollDelay(age)
	}
	delay := max(age-e.due, 0)/2 + e.due/10 + MinPollDelay
	if firstPoll {
		e.due = max(e.due, min(age, e.due)*11/10)
	}
	return min(delay, maxPollDelay)
}

// Finished notes that an operation was done at this age.
func (e *Estimate) Finished(age time.Duration) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if !e.learnt {
		e.due, e.learnt = min(age, 4*maxPollDelay), true
	}
	e.due = min(e.due, age*98/100)
}

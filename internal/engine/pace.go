package engine

import (
	"sync"
	"time"
)

const (
	minPollDelay = 50 * time.Millisecond
	maxPollDelay = 15 * time.Second
)

// A pace learns how long one sort of operation takes, so that most are polled once.
type pace struct {
	lock sync.Mutex
	// due is the age at which an operation is worth polling.
	due time.Duration
	// learnt is false until one has finished. Until then only the oldest is polled, and moves due on.
	learnt bool
}

// delay returns how long an operation of this age should be left alone.
func (p *pace) delay(age time.Duration) time.Duration {
	p.lock.Lock()
	defer p.lock.Unlock()
	return min(max(p.due, minPollDelay)-age, maxPollDelay)
}

// pending notes that a poll came too early, and returns the delay until that operation's next.
func (p *pace) pending(age time.Duration, firstPoll bool) time.Duration {
	p.lock.Lock()
	defer p.lock.Unlock()
	if !p.learnt {
		// The cap keeps one operation that hangs from holding up the polls of all others.
		p.due = min(max(p.due, age+age/4+minPollDelay), 4*maxPollDelay)
		return min(age/4+minPollDelay, maxPollDelay)
	}
	delay := max(age-p.due, 0)/2 + p.due/10 + minPollDelay
	if firstPoll {
		p.due = max(p.due, min(age, p.due)*11/10)
	}
	return min(delay, maxPollDelay)
}

// finished notes that an operation was done at this age.
func (p *pace) finished(age time.Duration) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if !p.learnt {
		p.due, p.learnt = min(age, 4*maxPollDelay), true
	}
	p.due = min(p.due, age*98/100)
}

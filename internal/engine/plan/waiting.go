package plan

import (
	"cmp"
	"time"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// searchesPerGrace is how often an object whose create has an unknown outcome is looked for.
const searchesPerGrace = 4

// Timing says how long to wait for a backend.
type Timing struct {
	// CreateGrace is how long absence is distrusted after a create whose outcome is unknown.
	CreateGrace time.Duration
	// MinBusyRead and MaxBusyRead bound the time between two reads of a busy object.
	MinBusyRead, MaxBusyRead time.Duration
}

func overdueAfter(kind *driver.Kind) time.Duration {
	return cmp.Or(kind.Backend.OverdueAfter, 5*time.Minute)
}

// Overdue returns a refusal once the backend has been at something for too long.
func Overdue(kind *driver.Kind, age time.Duration, what string) error {
	if age <= overdueAfter(kind) {
		return nil
	}
	return Refuse(traffic.ReasonOperationOverdue, "after more than %s %s: it is still followed; look at the backend for the cause", overdueAfter(kind), what)
}

// awaitBusy schedules the next read of an object that the backend is working on.
func awaitBusy(in *Input, p *Plan, why string) {
	h := &p.History
	h.busySince = cmp.Or(h.busySince, in.Now)
	age := in.Now.Sub(h.busySince)
	if !in.Now.Before(h.nextRead) {
		h.nextRead = in.Now.Add(min(max(age/2, in.Timing.MinBusyRead), in.Timing.MaxBusyRead))
	}
	p.busy, p.RetryAt, p.Err = true, h.nextRead, Overdue(in.Kind, age, "the backend is still busy ("+cmp.Or(why, "with a change")+")")
}

func (h *History) endBusy() { h.busySince, h.nextRead = time.Time{}, time.Time{} }

// A search is for an object whose create has an unknown outcome.
type search struct {
	// cause is the create's error.
	cause error
	// misses counts the searches that found nothing, and next is when another counts.
	misses int
	next   time.Time
}

// awaitUnknownCreate distrusts absence for a while after a create whose outcome is unknown.
func awaitUnknownCreate(in *Input, p *Plan) {
	if !p.Record.createUnknown() {
		return
	}
	grace, s := in.Timing.CreateGrace, &p.History.search
	until := p.Record.Operation.StartedAt.Add(grace)
	if in.Kind.Backend.AssignsNames {
		// A list can be stale or short, so time in which we did not look counts for nothing.
		if !in.Now.Before(s.next) {
			s.misses, s.next = s.misses+1, in.Now.Add(grace/searchesPerGrace)
		}
		if s.misses <= searchesPerGrace {
			until = s.next
		}
	}
	if !in.Now.Before(until) {
		p.Record.Operation, p.Record.Unfinished = nil, false
		return
	}
	p.RetryAt = in.Now.Add(min(until.Sub(in.Now), grace/searchesPerGrace))
	p.Err = cmp.Or(s.cause, fault.Waiting.Errorf("a create may still take effect: waiting up to %s for the object to appear", grace))
}

package managed

import (
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
)

// A state is what the process remembers of a resource between reconciles. Losing it costs requests, never safety.
type state struct {
	subscriber *notify.Subscriber
	// running guards all the other fields, but for woken.
	running atomic.Bool
	// woken means that something which the last reconcile read has changed.
	woken atomic.Bool
	// slots is where the resource holds or awaits a slot.
	slots *remote.Slots
	// adopting is the object that it has claimed, if any.
	adopting adoptionKey
	// expires means that it has a series of metrics.Expiry.
	expires bool

	progress
}

// progress is forgotten when another resource takes the name.
type progress struct {
	uid types.UID
	// version is the newest that a reconcile has read or written.
	version  string
	schedule schedule
	// generation and intent sum up what is asked for. While they stay the same, so does the back-off.
	generation int64
	intent     string
	history    plan.History
	polling    polling
}

func (s *state) releaseSlot() {
	if s.slots != nil {
		s.slots.Release(s.subscriber)
		s.slots = nil
	}
}

// A schedule says when a resource is due if nothing changes. Its zero value is never.
type schedule struct {
	// notBefore is a function because the time for an operation's poll moves as others finish.
	notBefore func(now time.Time) time.Time
	// routine marks a poll that any other work may overtake.
	routine bool
}

func at(due time.Time) schedule {
	return schedule{notBefore: func(time.Time) time.Time { return due }}
}

// remaining returns the result that waits for the schedule, unless it is due.
func (s schedule) remaining(now time.Time) (_ reconcile.Result, waits bool) {
	if s.notBefore == nil {
		return reconcile.Result{}, true
	}
	result := reconcile.Result{RequeueAfter: s.notBefore(now).Sub(now), Priority: new(0)}
	if s.routine {
		result.Priority = new(handler.LowPriority)
	}
	return result, result.RequeueAfter > 0
}

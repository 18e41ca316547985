package managed

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
)

// polling is how the operation on record has been followed so far.
type polling struct {
	// began is zero for one that an earlier process started, whose age says nothing about how long operations take.
	began time.Time
	// next is zero until the first poll.
	next time.Time
}

// following reports whether an operation is on record and can be polled.
func (r *reconciliation) following() bool {
	o := r.observer
	return r.objects.opened() && o.Record.Operation != nil && o.Record.Operation.Name != "" && o.Remote.Poll != nil
}

// nextPoll returns a function that tells when the operation is worth polling.
func (r *reconciliation) nextPoll() func(now time.Time) time.Time {
	o, polled := r.observer, r.state.polling
	began, estimate := cmp.Or(polled.began, o.Record.Operation.StartedAt.Time), o.Connection.Estimate(o.Kind, o.Record.Operation.Verb)
	return func(now time.Time) time.Time {
		return now.Add(max(estimate.Delay(now.Sub(began)), polled.next.Sub(now)))
	}
}

// followOperation polls the operation on record if that is due, and records its end.
func (r *reconciliation) followOperation(ctx context.Context) error {
	if !r.following() {
		return nil
	}
	o, polled := r.observer, &r.state.polling
	operation := *o.Record.Operation
	age := o.Now.Sub(cmp.Or(polled.began, operation.StartedAt.Time))
	overdue := plan.Overdue(o.Kind, age, "the "+string(operation.Verb)+" operation is still running")
	if r.nextPoll()(o.Now).After(o.Now) {
		return overdue
	}

	done, err := r.objects.poll(ctx, operation.Name)
	timed, estimate := !polled.began.IsZero(), o.Connection.Estimate(o.Kind, operation.Verb)
	switch o.Now = r.now(); {
	case done:
		if timed && err == nil {
			estimate.Finished(age)
		}
		*polled = polling{}
		o.OperationEnded(err)
		return nil
	case err != nil:
		return fmt.Errorf("cannot follow the %s operation: %w", operation.Verb, err)
	case timed:
		polled.next = o.Now.Add(estimate.Pending(age, polled.next.IsZero()))
	default:
		polled.next = o.Now.Add(remote.PollDelay(age))
	}
	return overdue
}

package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

const (
	defaultPatience = 5 * time.Minute
	// looksPerGrace is how often an object whose create is in doubt is looked for.
	looksPerGrace = 4
)

type paceKey struct {
	kind Kind
	verb traffic.Verb
}

func (p *pass[P, O, W]) pace(verb traffic.Verb) *pace {
	return share(p.connection, paceKey{kind: p.Definition, verb: verb}, func() *pace { return &pace{} })
}

func (p *pass[P, O, W]) beginOperation(verb traffic.Verb, name string) {
	p.status().Operation = &traffic.Operation{Verb: verb, Name: name, StartedAt: metav1.Now().Rfc3339Copy()}
	p.memory.pendingSince, p.memory.polls, p.memory.nextPoll = time.Now(), 0, time.Time{}
	p.memory.pace = p.pace(verb)
	p.wait = p.memory.pace.delay(0)
}

// untilFirstPoll spares a pass that would only wait again. While a pace is
// still learning, each of many operations is due many times before it is polled.
func (m *memory) untilFirstPoll(version string) time.Duration {
	if m.pace != nil && version == m.written {
		if wait := m.pace.delay(time.Since(m.pendingSince)); wait > 0 {
			return wait
		}
	}
	m.pace = nil
	return 0
}

// followOperation polls the recorded operation when that is due.
func (p *pass[P, O, W]) followOperation(ctx context.Context) (pending bool, err error) {
	operation, m := p.status().Operation, p.memory
	operator, operates := p.client.(Operator)
	if operation == nil || operation.Name == "" || !operates {
		return false, nil
	}
	// After a restart the age says nothing about how long operations take.
	timed := !m.pendingSince.IsZero()
	age, pace := time.Since(cmp.Or(m.pendingSince, operation.StartedAt.Time)), p.pace(operation.Verb)
	if p.wait = max(pace.delay(age), time.Until(m.nextPoll)); p.wait > 0 {
		return true, p.overdue(age, "the "+string(operation.Verb)+" operation is still running")
	}
	p.wait = 0
	if err := p.enter(); err != nil {
		return true, err
	}
	done, err := operator.Poll(ctx, p.binding.Location, operation.Name)
	err = p.connection.answered(err)
	if !done && err != nil {
		return true, fmt.Errorf("cannot follow the %s operation: %w", operation.Verb, err)
	}
	if !done {
		m.polls++
		p.wait = min(age/4+minPollDelay, maxPollDelay)
		if timed {
			p.wait = pace.pending(age, m.polls == 1)
		}
		m.nextPoll = time.Now().Add(p.wait)
		return true, p.overdue(age, "the "+string(operation.Verb)+" operation is still running")
	}

	if timed && err == nil {
		pace.finished(age)
	}
	p.status().Operation, p.mustRead = nil, true
	p.endBusy()
	if operation.Verb == traffic.VerbCreate && (err == nil || fault.Of(err) == fault.Exists) {
		// The backend may have forgotten a running operation, or an earlier create of ours may hold the name.
		p.doubtCreate(time.Now())
	}
	if err != nil {
		p.operationFailed(operation.Verb, err)
	} else {
		m.held = nil
	}
	return false, nil
}

func (p *pass[P, O, W]) operationFailed(verb traffic.Verb, err error) {
	m := p.memory
	m.contest = contest{}
	if verb == traffic.VerbUpdate {
		p.status().SecretStamps = nil
	}
	if fault.Of(err) == fault.Stale && m.failures == 0 {
		m.failures++
		return
	}
	if !p.deleting() || verb == traffic.VerbDelete {
		m.hold(fmt.Errorf("%s failed: %w", verb, err), m.backOff(err))
	}
}

func (p *pass[P, O, W]) overdue(age time.Duration, what string) error {
	if patience := cmp.Or(p.Backend.Patience, defaultPatience); age > patience {
		return refuse(traffic.ReasonOperationOverdue, "after more than %s %s: it is still followed; look at the backend for the cause", patience, what)
	}
	return nil
}

func (p *pass[P, O, W]) busyPollDue() bool { return !time.Now().Before(p.memory.nextPoll) }

// awaitBusy schedules the next read of an object that the backend is working on.
func (p *pass[P, O, W]) awaitBusy(why string) error {
	m := p.memory
	m.pendingSince = cmp.Or(m.pendingSince, time.Now())
	age := time.Since(m.pendingSince)
	if p.busyPollDue() {
		// Where requests are scarce, the next list is soon the cheaper way to learn.
		delay := max(age/2, 2*minPollDelay, 4*p.connection.requestGap)
		if p.conditional() || p.connection.gate.crowded() {
			delay = 2 * p.engine.options.ListInterval
		}
		m.nextPoll = time.Now().Add(min(delay, 2*p.engine.options.ListInterval))
	}
	p.wait = max(time.Until(m.nextPoll), time.Millisecond)
	return p.overdue(age, "the backend is still busy ("+cmp.Or(why, "with a change")+")")
}

func (p *pass[P, O, W]) endBusy() {
	p.memory.pendingSince, p.memory.nextPoll = time.Time{}, time.Time{}
}

// doubtCreate records that an object may yet appear. Seeing it ends the doubt.
func (p *pass[P, O, W]) doubtCreate(since time.Time) {
	p.status().Operation = &traffic.Operation{Verb: traffic.VerbCreate, StartedAt: metav1.NewTime(since).Rfc3339Copy()}
}

// doubtUnfinishedCreate notices a create that an earlier process may have sent.
func (p *pass[P, O, W]) doubtUnfinishedCreate() {
	status := p.status()
	if !createUnfinished(p.resource) {
		return
	}
	// Any other record is older than this create.
	if recorded := status.Operation; recorded == nil || recorded.Verb != traffic.VerbCreate || recorded.Name == "" {
		// The annotation's time is cut to the second.
		began := meta.GetExternalCreatePending(p.resource).Add(time.Second)
		if began.After(time.Now()) {
			began = time.Now()
		}
		p.doubtCreate(began)
		// After a restore from backup there is no status, and no create under way.
		status.Unfinished = time.Since(began) < cmp.Or(p.Backend.Patience, defaultPatience)
	}
	// Status now holds the doubt, and is written first.
	meta.RemoveAnnotations(p.resource, meta.AnnotationKeyExternalCreatePending)
}

// awaitDoubtfulCreate distrusts absence for a while after a create whose outcome is unknown.
func (p *pass[P, O, W]) awaitDoubtfulCreate() error {
	operation := p.status().Operation
	if operation == nil {
		return nil
	}
	grace := p.engine.options.CreateGrace
	left := grace - time.Since(operation.StartedAt.Time)
	if _, assigned := p.finder(); assigned {
		// A list can be stale or short, so time in which we did not look counts for nothing.
		m := p.memory
		if p.busyPollDue() {
			m.polls, m.nextPoll = m.polls+1, time.Now().Add(grace/looksPerGrace)
		}
		if m.polls <= looksPerGrace {
			left = max(time.Until(m.nextPoll), time.Millisecond)
		}
	}
	if left <= 0 {
		p.status().Operation = nil
		return nil
	}
	p.wait = min(left, grace/looksPerGrace)
	if p.memory.doubt != nil {
		return p.memory.doubt
	}
	return fault.Waiting.Errorf("a create may still take effect: waiting up to %s for the object to appear", grace)
}

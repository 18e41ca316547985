package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// maxBackOff keeps a resource that always fails to a request or two in this long.
const maxBackOff = 20 * time.Minute

// History is what the process remembers of recent attempts. It decides when to
// try again, so losing it in a restart costs requests, never safety.
type History struct {
	attempts

	// busySince is when the object was first seen busy, and nextRead when to look again.
	busySince, nextRead time.Time
	search              search
	// deleteSent means that the backend has accepted the object's deletion.
	deleteSent bool
}

// attempts are forgotten when what is asked for changes.
type attempts struct {
	failures int
	// failure is that of an operation. It forbids writes until retryAt.
	failure error
	retryAt time.Time
	writes  writeLog
}

// Reset gives the resource a fresh try.
func (h *History) Reset() { h.attempts = attempts{} }

// Succeeded ends the back-off.
func (h *History) Succeeded() { h.failures, h.failure = 0, nil }

// Failure returns the error of the last operation, until a retry has succeeded.
func (h *History) Failure() error { return h.failure }

// BackOff counts a failure and returns how long to stay away.
func (h *History) BackOff(err error) time.Duration {
	if pause := fault.RetryAfter(err); pause > 0 {
		return pause
	}
	h.failures++
	if class := fault.Of(err); class == fault.Invalid || class == fault.Denied {
		return Exponential(time.Second, 3, h.failures)
	}
	return Exponential(200*time.Millisecond, 1.5, h.failures)
}

// Exponential returns the delay before the given attempt, counted from one.
func Exponential(first time.Duration, factor float64, attempt int) time.Duration {
	return time.Duration(min(float64(first)*math.Pow(factor, float64(attempt-1)), float64(maxBackOff)))
}

// holdBack blocks a plan's write while it has to wait, after a failed operation or
// because writing again would only go on with a fight.
func holdBack(in *Input, p Plan, describeFight func() string) Plan {
	h := &p.History
	switch {
	case !p.Proceeds():
	case h.failure != nil && in.Now.Before(h.retryAt):
		p.RetryAt = h.retryAt
		return p.Blocked(h.failure)
	case p.Write != nil && in.Now.Before(h.writes.allowedAt(p.Write.difference)):
		p.RetryAt = h.writes.allowedAt(p.Write.difference)
		return p.Blocked(Refuse(traffic.ReasonContested, "%s", describeFight()))
	}
	return p
}

// contested words a fight over an object that exists.
func contested(p *Plan) string {
	const shown = 5
	paths := p.Write.Changed
	if len(paths) == 0 {
		paths = p.paths()
	}
	switch {
	case p.Observed.CreateFailed:
		return "the backend keeps failing to build the object (" + p.Observed.NotReady + "), so it is tried again only at intervals"
	case len(paths) == 0:
		return "the ownership mark does not stay on the object, so it is written only at intervals"
	}
	writer := "the backend or another writer"
	if p.Observed.Writer != "" {
		writer = p.Observed.Writer
	}
	return fmt.Sprintf("%s does not keep the value written, as %s changes it, so it is repaired only at intervals: change the spec, or list the field in spec.ignoreFields",
		strings.Join(paths[:min(len(paths), shown)], ", "), writer)
}

// What a write adds to the score of a writeLog. Steps towards the spec add nothing.
const (
	scoreNewRepair  = 1
	scoreSameRepair = 4
	scoreNoEffect   = 20
	// scoreLimit is where pauses begin.
	scoreLimit = 40

	rememberedWrites = 8
	// quietPeriod without a write clears the log.
	quietPeriod = time.Minute
)

// A writeLog tells a fight with another writer, or a write that does not stick, from the occasional repair.
type writeLog struct {
	// differences identifies what recent writes set out to change.
	differences []string
	score       int
	// upToDate means that the object was so at some time since the last write.
	upToDate  bool
	lastWrite time.Time
	// pause is how long to hold back after the last write, and pauses counts them.
	pause  time.Duration
	pauses int
}

func (l writeLog) points(difference string) int {
	switch repeated := slices.Contains(l.differences, difference); {
	case repeated && !l.upToDate:
		return scoreNoEffect
	case repeated:
		return scoreSameRepair
	case l.upToDate:
		return scoreNewRepair
	}
	return 0
}

// doesNotStick reports whether a difference has outlasted two writes against it.
func (l writeLog) doesNotStick(difference string) bool {
	return l.points(difference) == scoreNoEffect && l.score >= scoreNoEffect
}

// allowedAt returns when a write against this difference may be sent.
func (l writeLog) allowedAt(difference string) time.Time {
	if l.points(difference) == 0 {
		return time.Time{}
	}
	return l.lastWrite.Add(l.pause)
}

// record returns the log with a write that the backend accepted.
func (l writeLog) record(now time.Time, difference string) writeLog {
	if l.upToDate && now.Sub(l.lastWrite) > quietPeriod+2*l.pause {
		l = writeLog{}
	}
	points := l.points(difference)
	if l.score += points; points > 0 && l.score >= scoreLimit {
		l.pauses++
		l.pause = Exponential(2*time.Second, 3, l.pauses)
	}
	if !slices.Contains(l.differences, difference) {
		l.differences = appendLast(l.differences, difference, rememberedWrites)
	}
	l.upToDate, l.lastWrite = false, now
	return l
}

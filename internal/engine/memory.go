package engine

import (
	"math"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// maxBackOff keeps a resource that always fails to a request or two in this long.
const maxBackOff = 20 * time.Minute

// A memory is what this process knows about a resource between passes. Losing
// it costs requests, never safety. Only wake and ownWrite are used outside its passes.
type memory struct {
	wake func()
	// ownWrite is the metadata that we are writing, whose event need not wake us.
	ownWrite ownWrites
	// topics holds the subscriptions, and whether this pass renewed them.
	topics map[topic]bool
	// gate is where the resource holds or awaits a slot.
	gate *gate

	history
}

// history is forgotten when another resource takes the name.
type history struct {
	uid        types.UID
	generation int64
	// written is the version that our last write produced.
	written string
	// usage is the config that the resource's usage is known to name.
	usage xpv2.ProviderConfigReference
	// sentDelete means that we asked for the object's deletion.
	sentDelete bool
	// doubt is the error of a create that may have taken effect.
	doubt error
	// pendingSince is when the operation or the busy state began, and polls counts reads of it.
	pendingSince time.Time
	polls        int
	nextPoll     time.Time
	// pace is set while the resource only waits for its operation's first poll.
	pace *pace

	// intent sums up all that decides our next write. While it stays the same, so does the back-off.
	intent string
	attempts
}

type attempts struct {
	failures int
	// held is a failure that forbids writing until heldUntil.
	held      error
	heldUntil time.Time
	contest   contest
}

func (m *memory) intend(intent string) {
	if m.intent != intent {
		m.intent, m.attempts = intent, attempts{}
	}
}

// backOff counts a failure and returns how long to stay away.
func (m *memory) backOff(err error) time.Duration {
	if pause := fault.RetryAfter(err); pause > 0 {
		return wait.Jitter(pause, 0.1)
	}
	m.failures++
	if class := fault.Of(err); class == fault.Invalid || class == fault.Denied {
		return wait.Jitter(grow(time.Second, 3, m.failures), 0.1)
	}
	return wait.Jitter(grow(200*time.Millisecond, 1.5, m.failures), 0.1)
}

// grow returns the delay before the given attempt, counted from one.
func grow(first time.Duration, factor float64, attempt int) time.Duration {
	return time.Duration(min(float64(first)*math.Pow(factor, float64(attempt-1)), float64(maxBackOff)))
}

// hold forbids writes for a while. Without it, a failure that comes after the
// write was accepted would be retried at once.
func (m *memory) hold(err error, delay time.Duration) {
	m.held, m.heldUntil = err, time.Now().Add(delay)
}

package chaos

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// What a run counts, besides each kind of step and fault.
const (
	lifecycles        = "lifecycles"
	readyLifecycles   = "lifecycles seen Ready"
	foreignObjects    = "foreign objects left unchanged"
	leaderKills       = "kills of the leader"
	midWriteKills     = "kills of the leader between a remote write and its record"
	leaderFreezes     = "freezes of the leader past its lease"
	heldWrites        = "freezes of the leader with a write held until the thaw"
	judgedWitnesses   = "witnesses watched for a thawed leader's writes"
	judgedCreates     = "creates of several steps checked when first Ready"
	lostStatusReplies = "status writes that took effect and lost their reply"
	refusedStep       = "later steps refused: "
)

// A tally counts what really happened, as opposed to what was planned.
type tally struct {
	lock   sync.Mutex
	counts map[string]int
}

func newTally() *tally { return &tally{counts: map[string]int{}} }

func (t *tally) add(what string, n int) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.counts[what] += n
}

// missing returns what never happened although every round is built to bring it about.
func (t *tally) missing() []string {
	t.lock.Lock()
	defer t.lock.Unlock()
	expected := []string{judgedCreates, lostStatusReplies}
	for _, s := range laterSteps {
		expected = append(expected, refusedStep+s.call)
	}
	if *kills > 0 {
		expected = append(expected, leaderFreezes, judgedWitnesses)
	}
	return slices.DeleteFunc(expected, func(what string) bool { return t.counts[what] > 0 })
}

func (t *tally) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	var text strings.Builder
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(&text, "%6d %s\n", t.counts[what], what)
	}
	return text.String()
}

// progress counts a storm's steps. Kills go by it, so a slow machine does not bunch them at the start.
type progress struct {
	total int
	steps atomic.Int64
}

func (p *progress) await(ctx context.Context, share float64) {
	for float64(p.steps.Load()) < share*float64(p.total) && sleep(ctx, 10*time.Millisecond) {
	}
}

// sleep reports false if the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

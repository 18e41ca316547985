package lease

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
	clocktesting "k8s.io/utils/clock/testing"
)

const (
	safeFor  = 10 * time.Second
	duration = 15 * time.Second
)

var ours = resourcelock.LeaderElectionRecord{HolderIdentity: "us"}

// A fakeLock counts its writes. Each takes as long as latency, and returns err.
type fakeLock struct {
	resourcelock.Interface

	clock   *clocktesting.FakeClock
	latency time.Duration
	err     error
	writes  int
}

func (*fakeLock) Identity() string { return "us" }

func (f *fakeLock) Create(ctx context.Context, lease resourcelock.LeaderElectionRecord) error {
	return f.Update(ctx, lease)
}

func (f *fakeLock) Update(context.Context, resourcelock.LeaderElectionRecord) error {
	f.writes++
	f.clock.Step(f.latency)
	return f.err
}

func newFake() (*Lock, *fakeLock) {
	fake := &fakeLock{clock: clocktesting.NewFakeClock(time.Unix(1000, 0))}
	return newLock(fake, fake.clock, safeFor, duration), fake
}

func TestCheck(t *testing.T) {
	type step = func(*Lock, *fakeLock)
	var (
		take    = func(l *Lock, _ *fakeLock) { _ = l.Create(t.Context(), ours) }
		renew   = func(l *Lock, _ *fakeLock) { _ = l.Update(t.Context(), ours) }
		giveUp  = func(l *Lock, _ *fakeLock) { _ = l.Update(t.Context(), resourcelock.LeaderElectionRecord{}) }
		failing = func(_ *Lock, f *fakeLock) { f.err = errors.New("conflict") }
		slow    = func(_ *Lock, f *fakeLock) { f.latency = safeFor }
		wait    = func(d time.Duration) step { return func(_ *Lock, f *fakeLock) { f.clock.Step(d) } }
	)
	for name, c := range map[string]struct {
		steps []step
		want  error
	}{
		"a standby may not write":              {[]step{wait(time.Hour)}, errNotHeld},
		"nor one that lost the election":       {[]step{failing, take}, errNotHeld},
		"a standby takes over at any time":     {[]step{wait(time.Hour), renew}, nil},
		"a leader writes":                      {[]step{take, wait(safeFor - 1)}, nil},
		"until a renewal is overdue":           {[]step{take, wait(safeFor)}, errNotHeld},
		"a late renewal lets it go on":         {[]step{take, wait(duration - 1), renew}, nil},
		"a failed renewal counts for nothing":  {[]step{take, wait(safeFor - 1), failing, renew, wait(1)}, errNotHeld},
		"a renewal counts from when it's sent": {[]step{slow, take}, errNotHeld},
		"a frozen leader has expired":          {[]step{take, wait(duration)}, ErrExpired},
		"and cannot renew":                     {[]step{take, wait(duration), renew}, ErrExpired},
		"giving up ends writes at once":        {[]step{take, giveUp}, errNotHeld},
	} {
		lock, fake := newFake()
		for _, step := range c.steps {
			step(lock, fake)
		}
		if got := lock.Check(); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAnExpiredLeaderSendsNoRenewalAndStopsItsManager(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lock, fake := newFake()
		if err := lock.Create(t.Context(), ours); err != nil {
			t.Fatal(err)
		}
		fake.clock.Step(duration)
		if err := lock.Update(t.Context(), ours); !errors.Is(err, ErrExpired) || fake.writes != 1 {
			t.Errorf("got %v after %d writes, want ErrExpired after one", err, fake.writes)
		}
		if err := lock.Start(t.Context()); !errors.Is(err, ErrExpired) {
			t.Errorf("Start returned %v", err)
		}
	})
}

func TestShutdownIsNoError(t *testing.T) {
	lock, _ := newFake()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := lock.Start(ctx); err != nil {
		t.Error(err)
	}
}

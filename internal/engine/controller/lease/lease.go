// Package lease lets a leader check, just before each write, that it still leads.
// Leader election alone stops a process only when a renewal fails. One that was
// frozen for a while would go on writing what it had planned before.
package lease

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/client-go/tools/record"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/recorder"
)

var (
	errNotHeld = errors.New("this replica does not hold the leader's lease")
	// ErrExpired means that another replica may have led in the meantime, so that all this one knows is suspect.
	ErrExpired = errors.New("the leader's lease expired before it was renewed")
)

// A Lock is a leader election lock that knows until when it is surely held.
type Lock struct {
	resourcelock.Interface

	clock clock.PassiveClock
	// safeFor is how long after a renewal writes are allowed, and duration when a standby may take over.
	safeFor, duration time.Duration
	expired           chan struct{}
	expire            func()

	mutex sync.Mutex
	// renewed is when the last successful renewal was sent. A standby starts counting no earlier.
	renewed time.Time
}

// Open returns the lock on a Lease. The namespace may be empty in a pod.
func Open(cluster *rest.Config, namespace, name string, renewDeadline, duration time.Duration) (*Lock, error) {
	lock, err := leaderelection.NewResourceLock(rest.CopyConfig(cluster), noEvents{}, leaderelection.Options{
		LeaderElection: true, LeaderElectionNamespace: namespace, LeaderElectionID: name, RenewDeadline: renewDeadline,
	})
	if err != nil {
		return nil, err
	}
	return newLock(lock, clock.RealClock{}, renewDeadline, duration), nil
}

// noEvents is needed because the lock is made before the manager and its recorder.
type noEvents struct{ recorder.Provider }

func (noEvents) GetEventRecorderFor(string) record.EventRecorder { return nil }

// newLock wraps a lock. SafeFor must be shorter than the lease's duration, to leave time for a request to arrive.
func newLock(lock resourcelock.Interface, clock clock.PassiveClock, safeFor, duration time.Duration) *Lock {
	l := &Lock{Interface: lock, clock: clock, safeFor: safeFor, duration: duration, expired: make(chan struct{})}
	l.expire = sync.OnceFunc(func() { close(l.expired) })
	return l
}

// Check returns an error unless the lease is held.
func (l *Lock) Check() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.renewed.IsZero() {
		return errNotHeld
	}
	now := l.clock.Now()
	// The monotonic clock stands still while a machine is suspended, and the wall clock can be set back.
	switch age := max(now.Sub(l.renewed), now.Round(0).Sub(l.renewed)); {
	case age >= l.duration:
		l.expire()
		return ErrExpired
	case age >= l.safeFor:
		return errNotHeld
	}
	return nil
}

// Start returns ErrExpired as soon as that is noticed, which stops the manager that runs it.
func (l *Lock) Start(ctx context.Context) error {
	select {
	case <-l.expired:
		return ErrExpired
	case <-ctx.Done():
		return nil
	}
}

// Create takes a lease that does not exist yet.
func (l *Lock) Create(ctx context.Context, lease resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, lease, l.Interface.Create)
}

// Update takes, renews or gives up the lease.
func (l *Lock) Update(ctx context.Context, lease resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, lease, l.Interface.Update)
}

func (l *Lock) write(ctx context.Context, lease resourcelock.LeaderElectionRecord, send func(context.Context, resourcelock.LeaderElectionRecord) error) error {
	if err := l.Check(); errors.Is(err, ErrExpired) {
		return err
	}
	sent := l.clock.Now()
	if err := send(ctx, lease); err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.renewed = sent; lease.HolderIdentity != l.Identity() {
		l.renewed = time.Time{}
	}
	return nil
}

package chaos

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"golang.org/x/sync/errgroup"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// longestFreeze is how long after the takeover a freeze waits for the witnesses.
const longestFreeze = 10 * time.Second

// witnessKinds favour a watched backend, whose events reach a thawed leader before its own caches are current.
var witnessKinds = []string{"VirtualService", "VirtualService", "VirtualService", "VirtualService", "Route", "HealthCheck", "GlobalDNSProvider", "LoadBalancer"}

// A freeze stops the leader for longer than its lease, as a paused machine would.
//
// The backends cannot tell the replicas apart. So the witnesses are at rest when the leader stops, and the standby
// has finished with them when it goes on: a later write to one was neither under way, nor the standby's.
type freeze struct {
	author

	// witnesses come in pairs: one is edited during the freeze, and one deleted.
	witnesses []*life
	// straggler has an update under way when the leader stops, which lands after the standby's.
	straggler *life
}

// stageFreeze creates the resources of a freeze, before the faults begin.
func (a author) stageFreeze() *freeze {
	f := &freeze{author: a}
	begin := func(kind string) *life {
		l := newLife(fixture.Of(kind), fixture.Ref{Namespace: a.namespaces[kind], Name: fmt.Sprintf("r%dw%dx", a.round, len(f.witnesses))})
		a.create(l, l.fixture.Full)
		return l
	}
	for _, kind := range slices.Repeat(witnessKinds, 2) {
		f.witnesses = append(f.witnesses, begin(kind))
	}
	// A health check has no fingerprint, so nothing stops a stale update.
	f.straggler = begin("HealthCheck")
	ready, err := f.settle(a.t.Context(), *recovery, f.lives())
	harness.Must(a.t, err)
	if len(ready) < len(f.lives()) {
		a.t.Fatalf("with no fault, only %v of %v became Ready", ready, f.lives())
	}
	return f
}

func (f *freeze) lives() []*life { return append(slices.Clone(f.witnesses), f.straggler) }

// settle takes the planned steps at once, and returns the lives that the provider has finished with in time.
func (f *freeze) settle(ctx context.Context, limit time.Duration, lives []*life) ([]*life, error) {
	patience, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var group errgroup.Group
	settled := make([]*life, len(lives))
	for i, l := range lives {
		group.Go(func() error {
			if err := l.playNow(ctx, f.tally); err != nil {
				return err
			}
			outcome := l.status
			if l.deleted {
				outcome = sandbox.Gone
			}
			if resource, err := box.Control.Await(patience, l.empty(), outcome); err == nil {
				settled[i] = l
				if !l.deleted {
					l.wasReady, l.externalName = true, meta.GetExternalName(resource)
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(settled, func(l *life) bool { return l == nil }), err
}

func (f *freeze) play(ctx context.Context) error {
	leader, err := awaitLeader(ctx)
	if err != nil {
		return err
	}
	land, thaw, err := f.stopMidWrite(ctx, leader)
	if err != nil {
		return err
	}
	defer thaw()
	defer land()
	if _, err := awaitLeader(ctx, leader); err != nil {
		return err
	}
	f.tally.add(leaderFreezes, 1)

	for i, l := range f.witnesses {
		if i < len(witnessKinds) {
			f.edit(l, "edit", l.fixture.Changes[0])
		} else {
			l.planDeletion(f.random)
		}
	}
	f.edit(f.straggler, "edit", f.straggler.fixture.Changes[1])
	settled, err := f.settle(ctx, longestFreeze, f.lives())
	if err != nil {
		return err
	}
	settled = slices.DeleteFunc(settled, func(l *life) bool { return l == f.straggler })

	allow, err := f.refuseCreates()
	defer allow()
	if err != nil {
		return err
	}
	land()
	thawed := time.Now()
	thaw()
	if err := awaitDeposed(ctx, leader); err != nil {
		return err
	}
	sleep(ctx, spell) // Its last requests may still be on their way.
	f.judgeSilence(thawed, settled...)
	return nil
}

// stopMidWrite freezes the leader when the straggler's update arrives, if it comes, and holds that request until land.
func (f *freeze) stopMidWrite(ctx context.Context, leader *sandbox.Provider) (land, thaw func(), err error) {
	arrived, released := make(chan struct{}), make(chan struct{})
	land = sync.OnceFunc(func() { close(released) })
	id, err := box.GCP.AddFault(control.Fault{
		Kind: control.Cut, Duration: lasting(time.Minute), Count: 1,
		Match: control.Match{WritesOnly: true, Contains: f.straggler.ref.Name, UserAgent: providerAgent},
		Before: func() {
			close(arrived)
			<-released
		},
	})
	if err != nil {
		return nil, nil, err
	}
	defer box.GCP.RemoveFault(id)
	f.edit(f.straggler, "edit", f.straggler.fixture.Changes[0])
	if err := f.straggler.playNow(ctx, f.tally); err != nil {
		land()
		return nil, nil, err
	}
	select {
	case <-arrived:
		f.tally.add(heldWrites, 1)
	case <-time.After(4 * ambushTime):
	}
	return land, leader.Freeze(), nil
}

// refuseCreates covers the storm's own lives while the old leader wakes. It may rightly send a create that was
// past its check of the lease, and no provider can take that back once the resource is gone.
func (f *freeze) refuseCreates() (allow func(), err error) {
	var removals []func()
	allow = func() {
		for _, remove := range removals {
			remove()
		}
	}
	for _, l := range f.run.lives {
		backend := l.remote().Control()
		id, err := backend.AddFault(control.Fault{Kind: control.Status, Match: control.Match{
			Method: http.MethodPost, WritesOnly: true, Contains: l.ref.Name, UserAgent: providerAgent,
		}})
		if err != nil {
			return allow, err
		}
		removals = append(removals, func() { backend.RemoveFault(id) })
	}
	return allow, nil
}

// awaitDeposed waits until a thawed replica knows that it has lost the lease.
func awaitDeposed(ctx context.Context, replica *sandbox.Provider) error {
	ctx, cancel := context.WithTimeout(ctx, *recovery)
	defer cancel()
	for leads(ctx, replica) && sleep(ctx, 100*time.Millisecond) {
	}
	if ctx.Err() != nil {
		return fmt.Errorf("the thawed replica still takes itself for the leader: see %s", replica.Log)
	}
	return nil
}

// judgeSilence counts refused writes too, since the next might not be.
func (r *run) judgeSilence(since time.Time, witnesses ...*life) {
	for _, l := range witnesses {
		r.tally.add(judgedWitnesses, 1)
		writes := fixture.ProviderWrites(l.remote().Control(), l.ref.Name, l.externalName)
		if i := slices.IndexFunc(writes, func(write control.Request) bool { return write.Time.After(since) }); i >= 0 {
			r.past.add(onlyTheLeaderWrites, l, "%s %s came %s after the thaw", writes[i].Method, writes[i].Path, writes[i].Time.Sub(since).Round(time.Millisecond))
		}
	}
}

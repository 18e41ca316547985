package chaos

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

// ambushTime is how long a kill waits for a write to one backend, and then for a write to any.
const ambushTime = time.Second

var leading = regexp.MustCompile(`(?m)^leader_election_master_status\{.*\} 1$`)

// harass kills the leader, rotates credentials and moves the lease, spread over a storm's steps. f may be nil.
func harass(ctx context.Context, random *rand.Rand, done *progress, w *weather, f *freeze, counts *tally) error {
	rotateAt, handOverAt := random.IntN(max(*kills, 1)), random.IntN(2*max(*kills, 1))
	for i := range *kills {
		done.await(ctx, 0.1+0.6*(float64(i)+random.Float64())/float64(*kills))
		if i == handOverAt {
			if err := handOver(ctx, counts); err != nil {
				return err
			}
		}
		if i == *kills-1 {
			// The provider rightly stays away for minutes after a refusal or a spent quota. A new process does not.
			w.relent()
			if f != nil {
				if err := f.play(ctx); err != nil {
					return fmt.Errorf("cannot freeze the leader: %w", err)
				}
			}
		}
		if err := killLeader(ctx, random.IntN(3) > 0, pick(random, backends()...), counts); err != nil {
			return err
		}
		if _, err := awaitLeader(ctx); err != nil {
			return err
		}
		if i == rotateAt {
			sleep(ctx, time.Duration(random.Int64N(int64(time.Second))))
			if err := rotateCredentials(ctx); err != nil {
				return fmt.Errorf("cannot rotate the credentials: %w", err)
			}
			counts.add("rotations of all credentials", 1)
		}
	}
	return nil
}

// awaitLeader returns the replica that holds the lease. It does not ask frozen ones, which would never answer.
func awaitLeader(ctx context.Context, frozen ...*sandbox.Provider) (*sandbox.Provider, error) {
	ctx, cancel := context.WithTimeout(ctx, *recovery)
	defer cancel()
	for going := true; going; going = sleep(ctx, 200*time.Millisecond) {
		for _, replica := range box.Providers {
			if !slices.Contains(frozen, replica) && leads(ctx, replica) {
				return replica, nil
			}
		}
	}
	return nil, errors.New("no replica became the leader")
}

func leads(ctx context.Context, replica *sandbox.Provider) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, replica.MetricsURL, nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	return err == nil && leading.Match(page)
}

// handOver ends the leader as a rolling update would.
func handOver(ctx context.Context, counts *tally) error {
	leader, err := awaitLeader(ctx)
	if err != nil {
		return err
	}
	_ = leader.Stop() // One that loses its lease at this moment exits with a failure. The checker finds panics.
	counts.add("handovers by SIGTERM", 1)
	return leader.Start(ctx)
}

// killLeader sends SIGKILL. With midWrite it does so after a backend has
// accepted a write and before the reply leaves, if a write comes.
func killLeader(ctx context.Context, midWrite bool, preferred layer, counts *tally) error {
	leader, err := awaitLeader(ctx)
	if err != nil {
		return err
	}
	var once sync.Once
	pid, killed := leader.PID(), make(chan struct{})
	kill := func(tallies ...string) {
		once.Do(func() {
			defer close(killed)
			if leader.PID() != pid {
				return // It lost its lease and has been replaced.
			}
			leader.Kill()
			for _, what := range tallies {
				counts.add(what, 1)
			}
		})
	}
	if midWrite {
		for _, layers := range [][]layer{{preferred}, backends()} {
			for _, at := range layers {
				id, err := at.AddFault(control.Fault{
					Kind: control.LostReply, Match: control.Match{WritesOnly: true, UserAgent: providerAgent},
					After: func() { kill(leaderKills, midWriteKills, midWriteKills+", on "+at.name) },
				})
				if err != nil {
					return err
				}
				defer at.RemoveFault(id)
			}
			select {
			case <-killed:
				return nil
			case <-time.After(ambushTime):
			}
		}
	}
	kill(leaderKills)
	return nil
}

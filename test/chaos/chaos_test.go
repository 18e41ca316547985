package chaos

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// lastCall is how long steps go on waiting for their cues after the last kill.
const lastCall = 3 * time.Second

func TestChaos(t *testing.T) {
	r := newRun(t)
	r.prepare(fixture.All()...)
	defer func() { t.Logf("seed %d:\n%s", *seed, r.tally) }()

	settings := switchSettings()
	first := int((*seed - 1) * uint64(*rounds) % uint64(len(settings)))
	for round := range *rounds + 1 {
		began, random := time.Now(), rand.New(rand.NewPCG(*seed, uint64(round)))
		for _, survivor := range r.lives {
			if !survivor.lasting && !survivor.deleted {
				survivor.planDeletion(random)
			}
		}
		var newcomers []*life
		var f *freeze
		if round < *rounds {
			r.flip(settings[(first+round)%len(settings)])
			a := author{run: r, random: random, round: round}
			newcomers, f = a.lives(*size), a.stageFreeze()
			r.admit(newcomers...)
		}
		stopWatching := r.watchCreates(newcomers)
		r.storm(random, f)
		stormed := time.Now()
		r.mustRecover(stopWatching)
		t.Logf("round %d: storm %.0fs, recovery %.0fs, switches: %s", round, stormed.Sub(began).Seconds(), time.Since(stormed).Seconds(), r.setting)
		r.retire()
	}
	r.end()
	if missing := r.tally.missing(); len(missing) > 0 {
		t.Errorf("the run proves too little, as it had no %q", missing)
	}
}

// A run knows every resource that may exist, and what must become of it.
type run struct {
	t     *testing.T
	tally *tally
	// namespaces holds the namespace of each kind.
	namespaces map[string]string
	lives      []*life
	setting    setting
	past       history
}

func newRun(t *testing.T) *run {
	r := &run{t: t, tally: newTally(), namespaces: map[string]string{}}
	t.Cleanup(func() { r.flip(nil) })
	return r
}

// prepare gives each kind a namespace with the resources that its fixture refers to.
func (r *run) prepare(fixtures ...fixture.Fixture) {
	for _, f := range fixtures {
		namespace := harness.NewNamespace(r.t, box)
		r.namespaces[f.Kind] = namespace.Name
		for _, applied := range namespace.Apply(f.Prerequisites) {
			if strings.HasSuffix(applied.GVK.Group, managedGroup) {
				l := newLife(fixture.Of(applied.GVK.Kind), fixture.Ref(applied.Key))
				l.lasting = true
				r.lives = append(r.lives, l)
			}
		}
	}
	harness.Must(r.t, r.awaitCheck(r.t.Context()))
}

// admit adds lives, and creates the foreign objects that they will meet.
func (r *run) admit(lives ...*life) {
	r.lives = append(r.lives, lives...)
	group, ctx := errgroup.WithContext(r.t.Context())
	for _, l := range r.lives {
		group.Go(func() error { return l.noteForeign(ctx) })
	}
	harness.Must(r.t, group.Wait())
}

// storm plays every planned step while faults fire and the leader is killed. f may be nil.
func (r *run) storm(random *rand.Rand, f *freeze) {
	group, ctx := errgroup.WithContext(r.t.Context())
	patience, hurry := context.WithCancel(ctx)
	defer hurry()
	var done progress
	for _, l := range r.lives {
		done.total += len(l.steps)
	}

	w, err := startWeather(ctx, random.Uint64(), r.tally)
	harness.Must(r.t, err)
	for _, l := range r.lives {
		group.Go(func() error { return l.play(ctx, patience, &done, r.tally) })
	}
	group.Go(func() error {
		defer time.AfterFunc(lastCall, hurry)
		return harass(ctx, random, &done, w, f, r.tally)
	})
	err = group.Wait()
	harness.Must(r.t, w.stop())
	harness.Must(r.t, err)
	if f != nil {
		r.lives = append(r.lives, f.lives()...)
	}
}

// mustRecover leaves the provider alone until every guarantee holds.
func (r *run) mustRecover(stopWatching func()) {
	r.t.Helper()
	began := time.Now()
	err := r.awaitRest(r.t.Context())
	stopWatching()
	if past := r.past.violations(); err == nil && len(past) > 0 {
		err = past
	}
	if err != nil {
		r.t.Fatalf("%.0fs after the faults stopped, with the switches %s:\n%v\n%s", time.Since(began).Seconds(), r.setting, err, r.evidence(err))
	}
}

// retire forgets the lives that are over, and removes the foreign objects that they met.
func (r *run) retire() {
	r.lives = slices.DeleteFunc(r.lives, func(l *life) bool {
		if !l.deleted {
			return false
		}
		if l.foreign != nil && !l.adopts {
			harness.Must(r.t, l.remote().Delete(r.t.Context(), l.ref))
			r.tally.add(foreignObjects, 1)
		}
		if !l.lasting {
			r.tally.add(lifecycles, 1)
			r.tally.add(lifecycles+" on "+l.fixture.Backend, 1)
		}
		if l.wasReady && !l.lasting {
			r.tally.add(readyLifecycles, 1)
		}
		return true
	})
}

// end deletes all that is left at once. The backends must then be empty.
func (r *run) end() {
	for _, l := range r.lives {
		l.deleted = true
		harness.Must(r.t, client.IgnoreNotFound(box.Control.Delete(r.t.Context(), l.empty())))
	}
	harness.Must(r.t, r.awaitCheck(r.t.Context()))
	r.retire()
}

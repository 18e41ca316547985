package chaos

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
)

const (
	providerAgent = "provider-traffic"
	// spell is how long a passing condition lasts. The provider rightly believes
	// a backend that hides an object for longer than the create grace.
	spell = createGrace / 5
)

// A layer is where one server's faults are injected.
type layer struct {
	name string
	*control.Control
}

func backends() []layer {
	return []layer{{"gcp", box.GCP.Control}, {"rancher", box.Rancher.Control}, {"oneandone", box.OneAndOne.Control}, {"target cluster", box.Target.Proxy}}
}

func lasting(d time.Duration) metav1.Duration { return metav1.Duration{Duration: d} }

// steadyFaults may hit any request during a storm.
func steadyFaults(counts *tally) map[layer][]control.Fault {
	writes := control.Match{WritesOnly: true}
	droppedWatch := control.Fault{Kind: control.Cut, Match: control.Match{Contains: "watch=true"}, Duration: lasting(time.Second), Probability: 0.7}
	own := map[string][]control.Fault{
		"gcp": {
			{Kind: control.OperationFails, Probability: 0.08},
			{Kind: control.OperationExpires, Probability: 0.05},
			{Kind: gcp.OperationHangs, Probability: 0.1},
		},
		"oneandone":      {{Kind: control.OperationFails, Probability: 0.08}},
		"target cluster": {droppedWatch, {Kind: control.Status, Status: http.StatusGone, Match: droppedWatch.Match, Probability: 0.3}},
	}
	faults := map[layer][]control.Fault{}
	for _, backend := range backends() {
		faults[backend] = append(slices.Clone(own[backend.name]),
			control.Fault{Kind: control.LostReply, Match: writes, Probability: 0.08},
			control.Fault{Kind: control.Status, Status: http.StatusTooManyRequests, RetryAfter: 1, Probability: 0.003},
			control.Fault{Kind: control.Status, Status: http.StatusInternalServerError, Probability: 0.015},
			control.Fault{Kind: control.Status, Status: http.StatusServiceUnavailable, Probability: 0.015},
			control.Fault{Kind: control.HTML, Status: http.StatusBadGateway, Probability: 0.01},
			control.Fault{Kind: control.HTML, Status: http.StatusNotFound, Probability: 0.015},
			control.Fault{Kind: control.HTML, Status: http.StatusOK, Probability: 0.015},
			control.Fault{Kind: control.Hang, Duration: lasting(time.Second), Probability: 0.01},
		)
	}
	for _, s := range laterSteps {
		faults[s.layer()] = append(faults[s.layer()], s.refusal(http.StatusServiceUnavailable, 0.2))
	}
	// The lease is spared: without it no replica would work at all.
	records := control.Match{WritesOnly: true, Path: "traffic.m.crossplane.io"}
	droppedWatch.Probability = 0.1
	faults[layer{"control plane", box.Control.Proxy}] = []control.Fault{
		droppedWatch,
		// The provider then holds an older status than the API server, and its cache may too.
		{Kind: control.LostReply, Match: control.Match{WritesOnly: true, Path: "/status"}, Probability: 0.1, After: func() { counts.add(lostStatusReplies, 1) }},
		{Kind: control.LostReply, Match: records, Probability: 0.015},
		{Kind: control.Status, Status: http.StatusInternalServerError, Match: records, Probability: 0.015},
	}
	return faults
}

// weather is the misbehaviour of the servers during one storm.
type weather struct {
	tally *tally
	group errgroup.Group
	// end stops everything, and endOutages only the outages.
	end, endOutages context.CancelFunc
	outages         sync.WaitGroup
}

func startWeather(ctx context.Context, seed uint64, counts *tally) (*weather, error) {
	w := &weather{tally: counts}
	ctx, w.end = context.WithCancel(ctx)
	for at, faults := range steadyFaults(counts) {
		for i, fault := range faults {
			fault.Seed = seed + uint64(i)
			remove, err := inject(at, fault, counts)
			if err != nil {
				return nil, errors.Join(err, w.stop())
			}
			w.group.Go(func() error {
				<-ctx.Done()
				remove()
				return nil
			})
		}
	}
	w.group.Go(func() error {
		for going := true; going; box.GCP.FinishOperations() {
			going = sleep(ctx, spell)
		}
		return nil
	})
	w.group.Go(func() error { return w.spoilLists(ctx, rand.New(rand.NewPCG(seed, 1))) })

	harsh, endOutages := context.WithCancel(ctx)
	w.endOutages = endOutages
	w.outages.Add(1)
	w.group.Go(func() error {
		defer w.outages.Done()
		return w.causeOutages(harsh, rand.New(rand.NewPCG(seed, 2)))
	})
	return w, nil
}

func (w *weather) stop() error {
	w.end()
	err := w.group.Wait()
	box.GCP.FinishOperations()
	return err
}

// relent ends the outages and waits for the last to pass.
func (w *weather) relent() {
	w.endOutages()
	w.outages.Wait()
}

// inject adds a fault for the provider's requests. Its removal counts how often it fired.
func inject(at layer, fault control.Fault, counts *tally) (remove func(), err error) {
	fault.UserAgent = providerAgent
	id, err := at.AddFault(fault)
	return func() {
		name := "faults: " + string(fault.Kind)
		if fault.Kind == control.Status {
			name += fmt.Sprint(" ", fault.Status)
		}
		counts.add(name, at.Fired(id))
		counts.add("faults on "+at.name, at.Fired(id))
		for _, s := range laterSteps {
			if strings.HasSuffix(fault.Path, "/"+s.call) {
				counts.add(refusedStep+s.call, at.Fired(id))
			}
		}
		at.RemoveFault(id)
	}, err
}

func (w *weather) forASpell(ctx context.Context, fault control.Fault, layers ...layer) error {
	for _, at := range layers {
		remove, err := inject(at, fault, w.tally)
		if err != nil {
			return err
		}
		defer remove()
	}
	sleep(ctx, spell)
	return nil
}

func (w *weather) spoilLists(ctx context.Context, random *rand.Rand) error {
	listed := slices.DeleteFunc(backends(), func(at layer) bool { return at.Control == box.Target.Proxy })
	for sleep(ctx, spell*time.Duration(2+random.IntN(3))) {
		if err := w.forASpell(ctx, control.Fault{Kind: pick(random, control.StaleList, control.ShortList)}, listed...); err != nil {
			return err
		}
	}
	return nil
}

// causeOutages refuses every request to one backend at a time, and all along forbids some later steps of creates.
func (w *weather) causeOutages(ctx context.Context, random *rand.Rand) error {
	for _, s := range laterSteps {
		forbidden := s.refusal(http.StatusForbidden, 0.3)
		forbidden.Seed = random.Uint64()
		remove, err := inject(s.layer(), forbidden, w.tally)
		if err != nil {
			return err
		}
		defer remove()
	}
	hold := func(name string, set func(on bool) error) error {
		w.tally.add("outages: "+name, 1)
		err := set(true)
		sleep(ctx, spell)
		return errors.Join(err, set(false))
	}
	outages := []func() error{
		func() error {
			return w.forASpell(ctx, control.Fault{Kind: control.Status, Status: pick(random, http.StatusForbidden, http.StatusServiceUnavailable)}, pick(random, backends()...))
		},
		func() error {
			return w.forASpell(ctx, control.Fault{Kind: pick(random, gcp.Forbidden, gcp.APIDisabled, gcp.OrganizationPolicy)}, backends()[0])
		},
		func() error {
			name := pick(random, outageSwitches...)
			return hold("Rancher "+name, func(on bool) error { return box.Rancher.SetSwitch(name, on) })
		},
		func() error {
			return hold("GCP project missing", func(on bool) error {
				box.GCP.SetProjectMissing(sandbox.Project, on)
				return nil
			})
		},
		func() error {
			return hold("1&1 rate limit", func(on bool) error {
				box.OneAndOne.SetRateLimit(map[bool]int{true: 1}[on], time.Second)
				return nil
			})
		},
	}
	for sleep(ctx, spell*time.Duration(1+random.IntN(4))) {
		if err := pick(random, outages...)(); err != nil {
			return err
		}
	}
	return nil
}

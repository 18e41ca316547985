package scenario

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/sim/rancher"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

var eachSwitch = flag.Bool("each-switch", false, "also run the Rancher and 1&1 scenarios with each simulator switch on alone")

func TestRancherUnderSwitches(t *testing.T) {
	switches := box.Rancher.Switches()
	// These two take the API away.
	delete(switches, rancher.SwitchNoAPI)
	delete(switches, rancher.SwitchLocalClusterOff)
	runSwitched(t, box.Rancher.Control, slices.Sorted(maps.Keys(switches)), "GlobalDNS", "GlobalDNSProvider")
}

func TestLoadBalancerUnderSwitches(t *testing.T) {
	// With capped pages, these push the scenarios' balancers off the first.
	for range oneandone.PageCap {
		filler := box.OneAndOne.AddBalancer(oneandone.Balancer{Name: fixture.NewName()})
		t.Cleanup(func() { box.OneAndOne.RemoveBalancer(filler.ID) })
	}
	runSwitched(t, box.OneAndOne.Control, slices.Sorted(maps.Keys(box.OneAndOne.Switches())), "LoadBalancer")
}

// runSwitched repeats the scenarios of TestKinds, which runs with every switch off, with them on.
func runSwitched(t *testing.T, simulator *control.Control, switches []string, kinds ...string) {
	settings := map[string][]string{"all": switches}
	if *eachSwitch {
		for _, name := range switches {
			settings[name] = []string{name}
		}
	}
	for setting, names := range settings {
		t.Run(setting, func(t *testing.T) {
			switchOn(t, simulator, names...)
			for _, kind := range kinds {
				subject, namespace := newSubject(t, kind)
				for name, run := range scenariosOf(subject.Fixture) {
					t.Run(kind+"/"+name, func(t *testing.T) {
						t.Parallel()
						run(t, namespace.For(t).Subject(subject.Fixture))
					})
				}
			}
		})
	}
}

// switchOn moves switches until the test ends.
func switchOn(t *testing.T, simulator *control.Control, names ...string) {
	t.Helper()
	for _, name := range names {
		harness.Must(t, simulator.SetSwitch(name, true))
		t.Cleanup(func() { harness.Must(t, simulator.SetSwitch(name, false)) })
	}
}

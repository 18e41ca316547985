package oneandone

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
)

// underEverySwitch runs a seeded test with no switch on, with each alone, and with all.
func underEverySwitch(t *testing.T, test func(*testing.T, *account, *rand.Rand)) {
	all := slices.Sorted(maps.Keys(newAccount(t).Switches()))
	settings := map[string][]string{"none": nil, "all": all}
	for _, name := range all {
		settings[name] = []string{name}
	}
	for name, switches := range settings {
		t.Run(name, func(t *testing.T) {
			seed := uint64(slices.Index(all, name) + 1)
			test(t, newAccount(t, switches...), rand.New(rand.NewPCG(seed, uint64(len(switches)))))
		})
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomSpec returns a spec that the account can hold. It draws from few ports,
// the placeholder's among them, so that one spec often clashes with the next.
func randomSpec(a *account, random *rand.Rand) parameters {
	spec := parameters{
		Name:                  pick(random, "", "shop & co", "läden/1?"),
		Description:           pick(random, "", "Web shop", "[not a mark] <b>"),
		Method:                pick(random, "", "ROUND_ROBIN", "LEAST_CONNECTIONS"),
		Datacenter:            pick(random, "DE", "de", a.Servers()[0].Datacenter.ID),
		Persistence:           pick(random, nil, new(true), new(false)),
		PersistenceTime:       pick(random, nil, new(int32(30)), new(int32(600))),
		HealthCheckTest:       pick(random, "", "NONE", "ICMP", "TCP", "HTTP"),
		HealthCheckInterval:   pick(random, nil, new(int32(5)), new(int32(300))),
		HealthCheckPath:       pick(random, "", "/healthz"),
		HealthCheckPathParser: pick(random, "", `^ok\b`),
		ServerIPs:             []string{},
	}
	for range pick(random, 1, 1, 2, 5) {
		r := v1alpha1.Rule{
			Protocol:     pick(random, protocolTCP, protocolTCP, protocolUDP),
			PortBalancer: pick[int32](random, 0, 80, 80, 443, placeholderPort),
			SourceIP:     pick(random, "", anyone, "198.51.100.7", "198.51.100.0/24"),
		}
		if r.PortBalancer != 0 {
			r.PortServer = pick[int32](random, 80, 8080)
		}
		clashes := slices.ContainsFunc(convert(spec.Rules, wireRule), wireRule(r).overlaps)
		if a.Switch(sim.RefuseSourceRanges) {
			r.SourceIP = strings.TrimSuffix(r.SourceIP, "/24")
		}
		if !clashes || !a.Switch(sim.UniquePorts) {
			spec.Rules = append(spec.Rules, r)
		}
	}
	if checkBlocks(spec.HealthCheckTest, spec.Rules) || spec.HealthCheckTest == "HTTP" && a.Switch(sim.RefuseHTTPCheck) {
		spec.HealthCheckTest = ""
	}
	for _, server := range a.Servers() {
		if ip := server.IPs[0]; server.Datacenter.CountryCode == "DE" && random.IntN(3) == 0 {
			spec.ServerIPs = append(spec.ServerIPs, pick(random, ip.IP, ip.ID, strings.ToLower(ip.ID)))
		}
	}
	return spec
}

func wantedRules(spec parameters) []string {
	return sortedSet(convert(spec.Rules, func(r v1alpha1.Rule) string {
		return fmt.Sprintln(r.Protocol, r.PortBalancer, r.PortServer, cmp.Or(r.SourceIP, "0.0.0.0"))
	}))
}

func heldRules(b sim.Balancer) []string {
	return slices.Sorted(slices.Values(convert(b.Rules, func(r sim.Rule) string {
		return fmt.Sprintln(r.Protocol, r.PortBalancer, r.PortServer, r.Source)
	})))
}

func TestAnyEditReachesTheBackend(t *testing.T) {
	underEverySwitch(t, func(t *testing.T, a *account, random *rand.Rand) {
		id := a.create(randomSpec(a, random))
		for range 25 {
			spec := randomSpec(a, random)
			history, err := a.converge(id, spec)
			must(t, err)
			b := history[len(history)-1]

			check := func(field string, got, want any) {
				if diff := gocmp.Diff(want, got); diff != "" {
					t.Fatalf("%s of %+v (-want +got):\n%s", field, spec, diff)
				}
			}
			check("name", b.Name, cmp.Or(spec.Name, "shop"))
			check("description", *b.Description, ourMark.AppendTo(spec.Description))
			check("method", b.Method, cmp.Or(spec.Method, "ROUND_ROBIN"))
			check("datacenter", b.Datacenter.CountryCode, "DE")
			check("persistence", b.Persistence, ptr.Deref(spec.Persistence, false))
			check("check", b.HealthCheckTest, cmp.Or(spec.HealthCheckTest, defaultCheck(spec.Rules)))
			check("path", ptr.Deref(b.HealthCheckPath, ""), spec.HealthCheckPath)
			check("parser", ptr.Deref(b.HealthCheckPathParser, ""), spec.HealthCheckPathParser)
			check("rules", heldRules(b), wantedRules(spec))
			if b.Persistence {
				check("persistence time", *b.PersistenceTime, int(ptr.Deref(spec.PersistenceTime, 1200)))
			}
			if b.HealthCheckTest != "NONE" {
				check("interval", b.HealthCheckInterval, int(ptr.Deref(spec.HealthCheckInterval, 15)))
			}
			check("member count", len(b.ServerIPs), len(spec.ServerIPs))
			for _, name := range spec.ServerIPs {
				check(name, slices.ContainsFunc(b.ServerIPs, func(m sim.Member) bool { return m.IP == name || strings.EqualFold(m.ID, name) }), true)
			}
		}
	})
}

func TestNoStepOpensOrClosesMoreThanItMust(t *testing.T) {
	underEverySwitch(t, func(t *testing.T, a *account, random *rand.Rand) {
		id := a.create(randomSpec(a, random))
		for range 25 {
			spec := randomSpec(a, random)
			history, err := a.converge(id, spec)
			must(t, err)
			first, after := history[0], wantedRules(spec)
			before := heldRules(first)

			for _, b := range history {
				held := heldRules(b)
				for _, r := range held {
					if !slices.Contains(before, r) && !slices.Contains(after, r) && !strings.HasSuffix(r, " 192.0.2.1\n") {
						t.Fatalf("from %q to %q, a step opened %q", before, after, r)
					}
				}
				for _, r := range before {
					if slices.Contains(after, r) && !slices.Contains(held, r) {
						t.Fatalf("from %q to %q, a step closed %q", before, after, r)
					}
				}
				if len(b.ServerIPs) == 0 && len(first.ServerIPs) > 0 && len(spec.ServerIPs) > 0 {
					t.Fatalf("from %v to %v, a step left no server", first.ServerIPs, spec.ServerIPs)
				}
			}
		}
	})
}

func TestOtherSpellingsAreNoDriftAndCostNoRequest(t *testing.T) {
	underEverySwitch(t, func(t *testing.T, a *account, random *rand.Rand) {
		for range 5 {
			spec := randomSpec(a, random)
			id := a.create(spec)
			_, err := a.converge(id, spec)
			must(t, err)

			spec.Datacenter = pick(random, "", "dE", strings.ToLower(a.Servers()[0].Datacenter.ID))
			spec.Rules = append(spec.Rules, spec.Rules[0])
			slices.Reverse(spec.Rules)
			for i, r := range spec.Rules {
				spec.Rules[i].SourceIP = cmp.Or(map[string]string{"": "0.0.0.0/0", "198.51.100.7": " 198.51.100.7/32"}[r.SourceIP], r.SourceIP)
			}
			spec.ServerIPs = append(spec.ServerIPs, spec.ServerIPs...)
			slices.Reverse(spec.ServerIPs)

			a.restart()
			live := a.get(id)
			requests := a.Counts()
			r, err := a.plan(spec, live)
			must(t, err)
			if len(r.Changed) > 0 || a.Counts() != requests {
				t.Fatalf("%+v drifts at %v; requests went from %v to %v", spec, r.Changed, requests, a.Counts())
			}
			a.RemoveBalancer(id)
		}
	})
}

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"text/tabwriter"

	"github.com/prometheus/procfs"
)

// A goal is one line of the report. Figures that were not measured are NaN.
type goal struct {
	what string
	// of computes the figure for "provider" or "peer".
	of     func(who string) float64
	atMost float64
}

func (b *bench) goals() []goal {
	m, none := b.samples.median, math.NaN()
	figure := func(name string) func(string) float64 { return func(who string) float64 { return m(who + "/" + name) } }
	over := func(name string, divisor float64) func(string) float64 {
		return func(who string) float64 { return m(who+"/"+name) / divisor }
	}
	floor := m("floor/create/seconds")
	return []goal{
		{"1,000 DestinationRules, apply to all Ready, s", figure("create/seconds"), none},
		{"  × the floor's " + format(floor) + " s", over("create/seconds", floor), 1.5},
		{"  × the peer's", over("create/seconds", m("peer/create/seconds")), 1 / 2.5},
		{"Writes per create", over("create/writes", ruleCount), 3.05},
		{"Reads per create", over("create/reads", ruleCount), 0.2},
		{"CPU for those creates, s", figure("create/cpu-seconds"), none},
		{"  × the floor client's " + format(m("floor/create/cpu-seconds")) + " s", over("create/cpu-seconds", m("floor/create/cpu-seconds")), 2.7},
		{"Peak RSS, 1,000 over 50 namespaces, MiB", figure("namespaces/peak-mib"), 90},
		{"10,000: time, × that of 1,000", over("scale/seconds", m("provider/create/seconds")), 11},
		{"10,000: CPU, × that of 1,000", over("scale/cpu-seconds", m("provider/create/cpu-seconds")), 11},
		{"10,000: peak RSS, MiB", figure("scale/peak-mib"), 250},
		{"35 s at rest: writes", figure("rest/writes"), 0},
		{"35 s at rest: reads", figure("rest/reads"), none},
		{"Restart: writes", figure("restart/writes"), 0},
		{"Restart: reads, lists and watches", figure("restart/reads"), none},
		{"Edit repaired, p99, ms", figure("repair/p99-ms"), 100},
		{"Deletion just after creation repaired, p99, ms", figure("fresh-repair/p99-ms"), 100},
		{"Teardown of 1,000, s", figure("teardown/seconds"), none},
		{"  × the floor's " + format(m("floor/teardown/seconds")) + " s", over("teardown/seconds", m("floor/teardown/seconds")), 1.5},
		{"1,000 GCP rules in 10 projects: requests a minute at rest", figure("gcp-rest/requests-per-minute"), 25},
		{"  drift repaired at worst, s", figure("gcp-repair/seconds"), 35},
		{"1,000 GCP rules with 20 s operations, 10 projects, s", figure("gcp-10/seconds"), none},
		{"  × the floor and one wave of operations", over("gcp-10/seconds", floor+operationWaves(10)), 1.3},
		{"The same in one project, s", figure("gcp-1/seconds"), none},
		{"  × the floor and two waves of operations", over("gcp-1/seconds", floor+operationWaves(1)), 1.3},
		{"100 1&1 balancers at 25 requests a minute: all Ready, s", figure("oneandone/seconds"), none},
		{"  answers of 429", figure("oneandone/refused"), 0},
		{"  requests a minute at rest", figure("oneandone/requests-per-minute"), 3},
	}
}

func (b *bench) report(out io.Writer) error {
	machine := fmt.Sprintf("%d cores", runtime.NumCPU())
	if system, err := procfs.NewDefaultFS(); err == nil {
		if processors, _ := system.CPUInfo(); len(processors) > 0 {
			machine += " of " + processors[0].ModelName
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\nMedians of %d on %s. The peer is provider-kubernetes %s.\n", b.Runs, machine, b.PeerVersion)
	b.printGoals(table)
	b.printTerraform(table)
	b.printKinds(table)
	text, err := json.MarshalIndent(struct {
		Machine     string               `json:"machine"`
		PeerVersion string               `json:"peerVersion"`
		Samples     map[string][]float64 `json:"samples"`
	}{machine, b.PeerVersion, b.samples.values}, "", "  ")
	return errors.Join(err, table.Flush(), os.WriteFile(b.Output, append(text, '\n'), 0o600), b.drawChart())
}

func (b *bench) printGoals(table io.Writer) {
	heading := "\nWork\tProvider\tPeer\tAt most\t\n"
	for _, g := range b.goals() {
		ours, verdict := g.of("provider"), ""
		switch {
		case math.IsNaN(ours):
			continue
		case ours <= g.atMost:
			verdict = "met"
		case ours > g.atMost:
			verdict = "MISSED"
		}
		fmt.Fprintf(table, "%s%s\t%s\t%s\t%s\t%s\n", heading, g.what, format(ours), format(g.of("peer")), format(g.atMost), verdict)
		heading = ""
	}
}

func (b *bench) printTerraform(table io.Writer) {
	m := b.samples.median
	if math.IsNaN(m("terraform/gcp-create/seconds")) {
		return
	}
	fmt.Fprintf(table, "\n%d GCP rules\tProvider, s\tRequests\tTerraform, s\tRequests\n", terraformRules)
	for _, step := range []string{"create", "refresh", "teardown"} {
		fmt.Fprint(table, step)
		for _, who := range []string{"provider", "terraform"} {
			fmt.Fprintf(table, "\t%s\t%s", format(m(who+"/gcp-"+step+"/seconds")), format(m(who+"/gcp-"+step+"/backend-requests")))
		}
		fmt.Fprintln(table)
	}
}

func (b *bench) printKinds(table io.Writer) {
	heading := "\nKind\tCount\tCreate, s\tUpdate, s\tRepair, s\tDelete, s\n"
	for _, w := range workloads() {
		seconds := func(step string) string { return format(b.samples.median(w.name() + "/" + step + "/seconds")) }
		if seconds("create") != format(math.NaN()) {
			fmt.Fprintf(table, "%s%s\t%d\t%s\t%s\t%s\t%s\n", heading, w.label, w.count, seconds("create"), seconds("update"), seconds("repair"), seconds("delete"))
			heading = ""
		}
	}
}

// Command bench measures the provider beside the floor, which is a bare client
// making the unavoidable writes, and beside provider-kubernetes and Terraform.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

type bench struct {
	Experiments []string `arg:"" optional:"" help:"The experiments to run. The default is all but kinds and gcp-one-project."`

	Provider     string   `default:"bin/provider" type:"existingfile" help:"The provider's binary."`
	ProviderArgs []string `help:"Flags for the provider, such as one that opens its profiler."`
	Peer         string   `type:"existingdir" help:"A folder that holds the binary provider-kubernetes and its CRDs in package/crds."`
	PeerVersion  string   `default:"unknown" help:"The peer's version, for the report."`
	Runs         int      `default:"3" help:"How many runs each median is taken from."`
	Kinds        []string `help:"The kinds that the experiment kinds covers. The default is all."`
	Output       string   `default:"bin/bench.json" help:"Where to write every sample."`
	Chart        string   `default:"bin/bench.svg" help:"Where to draw the chart."`

	samples samples
}

// An experiment records figures, in sandboxes of its own.
type experiment struct {
	name string
	run  func(context.Context, *bench) error
	// waits marks one that mostly waits and measures no processor time, so that its runs can overlap.
	waits bool
	// optional marks one that runs only when named.
	optional bool
}

var experiments = []experiment{
	{name: "floor", run: measureFloor},
	{name: "provider", run: lifecycleOf(ourProvider)},
	{name: "peer", run: lifecycleOf(peerProvider)},
	{name: "namespaces", run: measureNamespaces},
	{name: "scale", run: measureScale},
	{name: "gcp-limits", run: gcpLimitsOver(10)},
	{name: "gcp-one-project", run: gcpLimitsOver(1), optional: true},
	{name: "terraform", run: measureTerraform},
	{name: "kinds", run: measureKinds, optional: true},
	{name: "gcp-rest", run: measureGCPAtRest, waits: true},
	{name: "oneandone", run: measureOneAndOne, waits: true},
}

func main() {
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	var commands struct {
		Run   bench       `cmd:"" default:"withargs" help:"Run the experiments."`
		Floor floorClient `cmd:"" name:"floor-client" hidden:""`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	command := kong.Parse(&commands, kong.BindTo(ctx, (*context.Context)(nil)))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}

// Run is called by kong.
func (b *bench) Run(ctx context.Context) error {
	chosen, err := b.choose()
	if err != nil {
		return err
	}
	err = b.measure(ctx, chosen)
	// What was measured before a failure is still worth having.
	if err := b.report(os.Stdout); err != nil {
		return err
	}
	return err
}

func (b *bench) choose() ([]experiment, error) {
	var names []string
	for _, e := range experiments {
		names = append(names, e.name)
	}
	for _, name := range b.Experiments {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no experiment %q: choose from %v", name, names)
		}
	}
	return slices.DeleteFunc(slices.Clone(experiments), func(e experiment) bool {
		return !slices.Contains(b.Experiments, e.name) && (e.optional || len(b.Experiments) > 0)
	}), nil
}

// measure takes turns among the timed experiments, so that a slow spell of the machine hits all alike.
func (b *bench) measure(ctx context.Context, chosen []experiment) error {
	start := func(ctx context.Context, e experiment, run int) error {
		fmt.Fprintf(os.Stderr, "%s, run %d of %d\n", e.name, run+1, b.Runs)
		if err := e.run(ctx, b); err != nil {
			return fmt.Errorf("the experiment %s failed: %w", e.name, err)
		}
		return nil
	}
	for run := range b.Runs {
		for _, e := range chosen {
			if e.waits {
				continue
			}
			if err := start(ctx, e, run); err != nil {
				return err
			}
		}
	}
	overlapping, ctx := errgroup.WithContext(ctx)
	for run := range b.Runs {
		for _, e := range chosen {
			if e.waits {
				overlapping.Go(func() error { return start(ctx, e, run) })
			}
		}
	}
	return overlapping.Wait()
}

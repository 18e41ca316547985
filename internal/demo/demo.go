// Package demo shows the provider at work in a sandbox, and checks each thing
// that it shows.
package demo

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
)

// patience bounds the whole demo.
const patience = 3 * time.Minute

var coreExamples = []string{
	"istio/destinationrule.yaml", "openshift/route.yaml", "gcp/globalforwardingrule.yaml", "rancher/globaldns.yaml", "oneandone/loadbalancer.yaml",
}

type object = unstructured.Unstructured

// A Demo applies the examples to a sandbox in which nothing else is changing.
type Demo struct {
	Sandbox  *sandbox.Sandbox
	Examples fs.FS
	// OperationTime is that of the sandbox's simulators.
	OperationTime time.Duration
	// Out receives the progress, from several goroutines.
	Out io.Writer
}

// Run shows the core kinds and then a whole traffic path. It leaves nothing behind.
func (d Demo) Run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	before, err := d.inventory(ctx)
	if err != nil {
		return err
	}
	for _, act := range []func(context.Context) error{d.showCoreKinds, d.showPath} {
		if err := act(ctx); err != nil {
			return err
		}
		after, err := d.inventory(ctx)
		if err != nil {
			return err
		}
		if left := after.Difference(before); left.Len() > 0 {
			return fmt.Errorf("objects outlived their resources: %v", left.UnsortedList())
		}
		fmt.Fprintln(d.Out, "Nothing is left on any backend.")
	}
	return nil
}

func (d Demo) showCoreKinds(ctx context.Context) error {
	objects, err := d.load(coreExamples...)
	if err != nil {
		return err
	}
	d.announce("Applying an example of each core kind")
	if _, err := d.applyAll(ctx, objects); err != nil {
		return err
	}
	d.announce("Editing two remote objects behind the provider's back")
	if err := d.disturbDestinationRule(ctx, find(objects, "DestinationRule")); err != nil {
		return err
	}
	if err := d.disturbLoadBalancer(ctx, find(objects, "LoadBalancer")); err != nil {
		return err
	}
	d.announce("Deleting the examples")
	return d.deleteAll(ctx, objects)
}

func (d Demo) showPath(ctx context.Context) error {
	files, err := fs.Glob(d.Examples, "path/*.yaml")
	if err != nil {
		return err
	}
	objects, err := d.load(files...)
	if err != nil {
		return err
	}
	rand.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })

	d.announce("Applying examples/path at once, in shuffled order: an HTTPS load balancer, a Route and an Istio canary")
	took, err := d.applyAll(ctx, objects)
	if err != nil {
		return err
	}
	operations, err := longestChain(objects)
	if err != nil {
		return err
	}
	floor := time.Duration(operations) * d.OperationTime
	fmt.Fprintf(d.Out, "The path was Ready in %.2f s. Its longest chain, %d operations of %s, takes %.2f s; the rest is %.2f s.\n",
		took.Seconds(), operations, d.OperationTime, floor.Seconds(), (took - floor).Seconds())

	d.announce("Deleting the path at once")
	return d.deleteAll(ctx, objects)
}

func (d Demo) load(files ...string) ([]*object, error) {
	var objects []*object
	for _, file := range files {
		text, err := fs.ReadFile(d.Examples, file)
		if err != nil {
			return nil, fmt.Errorf("cannot read an example: %w", err)
		}
		decoded, err := sandbox.Decode(text)
		if err != nil {
			return nil, fmt.Errorf("cannot read the example %s: %w", file, err)
		}
		objects = append(objects, decoded...)
	}
	return objects, nil
}

// find returns the first object of a kind, or an empty one.
func find(objects []*object, kind string) *object {
	for _, o := range objects {
		if o.GetKind() == kind {
			return o
		}
	}
	return &object{}
}

func (d Demo) announce(step string) { fmt.Fprintf(d.Out, "\n== %s\n", step) }

func (d Demo) report(since time.Time, state string, resource *object, detail string) {
	fmt.Fprintf(d.Out, "%6.2f s  %-8s  %-42s %s\n", time.Since(since).Seconds(), state, name(resource), detail)
}

func name(o *object) string { return o.GetKind() + "/" + o.GetName() }

package demo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
)

// addressFields are where the kinds that have an address show it, under status.atProvider.
var addressFields = []string{"ipAddress", "address", "ip", "fqdn", "host"}

// applyAll creates the objects at once, and returns how long it was until the
// last was Ready. It updates each managed resource to that state.
func (d Demo) applyAll(ctx context.Context, objects []*object) (time.Duration, error) {
	start := time.Now()
	err := atOnce(ctx, objects, func(ctx context.Context, o *object) error {
		if err := d.Sandbox.Control.Create(ctx, o); err != nil || !isManaged(o) {
			return err
		}
		ready, err := d.Sandbox.Control.Await(ctx, o, sandbox.Ready)
		if err != nil {
			return err
		}
		*o = *ready
		d.report(start, "Ready", o, address(o))
		return nil
	})
	return time.Since(start), err
}

func (d Demo) deleteAll(ctx context.Context, objects []*object) error {
	start := time.Now()
	return atOnce(ctx, objects, func(ctx context.Context, o *object) error {
		if err := d.Sandbox.Control.Delete(ctx, o.DeepCopy()); err != nil {
			return err
		}
		if _, err := d.Sandbox.Control.Await(ctx, o, sandbox.Gone); err != nil {
			return err
		}
		d.report(start, "Deleted", o, "")
		return nil
	})
}

func atOnce(ctx context.Context, objects []*object, do func(context.Context, *object) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, o := range objects {
		group.Go(func() error {
			if err := do(ctx, o); err != nil {
				return fmt.Errorf("%s: %w", name(o), err)
			}
			return nil
		})
	}
	return group.Wait()
}

func isManaged(o *object) bool {
	return strings.HasSuffix(o.GroupVersionKind().Group, ".traffic.m.crossplane.io")
}

func address(resource *object) string {
	for _, field := range addressFields {
		if value, _, _ := unstructured.NestedString(resource.Object, "status", "atProvider", field); value != "" {
			return value
		}
	}
	return ""
}

// longestChain returns the most operations that must run one after another to
// create the resources. It goes by their references and not by what the
// provider sent, so a needless operation counts against the provider.
func longestChain(resources []*object) (int, error) {
	needs, costs := map[string][]traffic.ResolvedReference{}, map[string]int{}
	for _, r := range resources {
		var references []traffic.ResolvedReference
		if err := fieldpath.Pave(r.Object).GetValueInto("status.references", &references); err != nil && !fieldpath.IsNotFound(err) {
			return 0, fmt.Errorf("cannot read the references of %s: %w", name(r), err)
		}
		needs[name(r)], costs[name(r)] = references, operationsToCreate(r)
	}
	var chain func(string) int
	chain = func(resource string) int {
		longest := 0
		for _, needed := range needs[resource] {
			longest = max(longest, chain(needed.Kind+"/"+needed.Name))
		}
		return longest + costs[resource]
	}
	longest := 0
	for resource := range needs {
		longest = max(longest, chain(resource))
	}
	return longest, nil
}

func operationsToCreate(resource *object) int {
	switch {
	case resource.GetKind() == "GlobalNetworkEndpointGroup":
		return 2 // An insert cannot carry the endpoint.
	case strings.HasPrefix(resource.GetAPIVersion(), "gcp."):
		return 1
	default:
		return 0
	}
}

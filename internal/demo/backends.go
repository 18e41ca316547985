package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
)

func (d Demo) disturbDestinationRule(ctx context.Context, resource *object) error {
	want, _, _ := unstructured.NestedString(resource.Object, "spec", "forProvider", "host")
	remote := &object{}
	remote.SetGroupVersionKind(sandbox.Istio.WithKind("DestinationRule"))
	remote.SetNamespace(resource.GetNamespace())
	remote.SetName(resource.GetName())

	start := time.Now()
	if err := d.Sandbox.Target.Patch(ctx, remote, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"host": "elsewhere"}}`))); err != nil {
		return fmt.Errorf("cannot edit %s on the target cluster: %w", name(remote), err)
	}
	d.report(start, "Edited", resource, "host: elsewhere")
	_, err := d.Sandbox.Target.Await(ctx, remote, func(o *object) error {
		if host, _, _ := unstructured.NestedString(o.Object, "spec", "host"); host != want {
			return fmt.Errorf("%s was not repaired: its host is %q", name(remote), host)
		}
		return nil
	})
	if err != nil {
		return err
	}
	d.report(start, "Repaired", resource, "host: "+want+" (seen by a watch)")
	return nil
}

func (d Demo) disturbLoadBalancer(ctx context.Context, resource *object) error {
	const edited = "ROUND_ROBIN"
	account, id := d.Sandbox.OneAndOne, meta.GetExternalName(resource)
	original, _ := account.Balancer(id)

	start := time.Now()
	if original.Method == edited || !account.EditBalancer(id, func(b *oneandone.Balancer) { b.Method = edited }) {
		return fmt.Errorf("cannot change the method of load balancer %q to %s", id, edited)
	}
	d.report(start, "Edited", resource, "method: "+edited)
	err := wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		now, _ := account.Balancer(id)
		return now.Method == original.Method, nil
	})
	if err != nil {
		return fmt.Errorf("%s was not repaired: %w", name(resource), err)
	}
	d.report(start, "Repaired", resource, "method: "+original.Method+" (seen by the next list)")
	return nil
}

// inventory names every object on every backend.
func (d Demo) inventory(ctx context.Context) (sets.Set[string], error) {
	s := d.Sandbox
	all := sets.KeySet(s.GCP.Objects(sandbox.Project))
	for _, entry := range s.Rancher.Entries() {
		all.Insert("GlobalDNS/" + entry.Name)
	}
	for _, provider := range s.Rancher.Providers() {
		all.Insert("GlobalDNSProvider/" + provider.Name)
	}
	for _, balancer := range s.OneAndOne.Balancers() {
		all.Insert("LoadBalancer/" + balancer.ID)
	}
	for _, kind := range sandbox.TargetKinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		if err := s.Target.List(ctx, list); err != nil {
			return nil, fmt.Errorf("cannot list each %s on the target cluster: %w", kind.Kind, err)
		}
		for _, item := range list.Items {
			all.Insert(item.GetNamespace() + "/" + name(&item))
		}
	}
	return all, nil
}

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/measure"
)

// kindsListInterval keeps the wait for a list from hiding the cost of a repair.
const kindsListInterval = 2 * time.Second

// A workload is so many resources of one kind, in their fixture's Minimal state.
type workload struct {
	fixture.Fixture

	label string
	count int
}

// edits change a Minimal resource in place. The two certificate kinds have no field that can be.
var edits = map[string]string{
	"DestinationRule":            `exportTo: ["."]`,
	"VirtualService":             `exportTo: ["."]`,
	"ServiceEntry":               `exportTo: ["."]`,
	"Gateway":                    `metadata: {labels: {tier: web}}`,
	"Route":                      `path: /shop`,
	"GlobalForwardingRule":       `labels: {tier: web}`,
	"GlobalAddress":              `labels: {tier: web}`,
	"TargetHTTPProxy":            `urlMap: sandbox-url-map`,
	"TargetHTTPSProxy":           `urlMap: sandbox-url-map`,
	"TargetTCPProxy":             `backendService: ${namespace}-b`,
	"TargetSSLProxy":             `backendService: ${namespace}-b`,
	"URLMap":                     `description: Edited`,
	"BackendService":             `description: Edited`,
	"HealthCheck":                `description: Edited`,
	"GlobalNetworkEndpointGroup": `endpoint: {fqdn: edited.example.org}`,
	"GlobalDNS":                  `labels: {tier: web}`,
	"GlobalDNSProvider":          `labels: {tier: web}`,
	"LoadBalancer":               `description: Edited`,
}

func workloads() (all []workload) {
	for _, f := range fixture.All() {
		all = append(all, workload{f, f.Kind, 10}, workload{f, f.Kind, 1000})
	}
	repeat := func(count int, item string) string {
		items := make([]string, count)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	service, urlMap := fixture.Of("VirtualService"), fixture.Of("URLMap")
	service.Minimal.ForProvider = "hosts: [till]\nhttp: " + repeat(500, "{name: r#, match: [{uri: {prefix: /p#}}], route: [{destination: {host: s#}}]}")
	urlMap.Minimal.ForProvider += "\nhostRule: [{hosts: [shop.example.com], pathMatcher: all}]\npathMatcher: [{name: all, defaultService: \"${namespace}-a\", pathRule: " +
		repeat(200, `{paths: ["/p#/*"], service: "${namespace}-b"}`) + "}]"
	return append(all, workload{service, "VirtualService of 500 routes", 10}, workload{urlMap, "URLMap of 200 rules", 10})
}

func (w workload) name() string { return fmt.Sprintf("kinds/%s/%d", w.label, w.count) }

func measureKinds(ctx context.Context, b *bench) error {
	return b.inSandbox(ctx, sandbox.Options{OperationTime: quickOperation, ListInterval: kindsListInterval}, func(ctx context.Context, s *sandbox.Sandbox) error {
		for i, w := range workloads() {
			if len(b.Kinds) > 0 && !slices.Contains(b.Kinds, w.Kind) {
				continue
			}
			if err := createNamespaces(ctx, s, i+1); err != nil {
				return err
			}
			if err := b.measureWorkload(ctx, s, w, namespaceName(i)); err != nil {
				return fmt.Errorf("%s: %w", w.name(), err)
			}
		}
		return nil
	})
}

func (b *bench) measureWorkload(ctx context.Context, s *sandbox.Sandbox, w workload, namespace string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := prepare(ctx, s, w.Fixture, namespace); err != nil {
		return err
	}
	l, err := newLoad(ctx, s, generate(w.count, func(i int) manifest {
		return w.Manifest(s, fixture.Ref{Namespace: namespace, Name: fmt.Sprintf("%s-%d-x", namespace, i)}, w.Minimal)
	}))
	if err != nil {
		return err
	}
	if err := b.timed(s, w.name()+"/create", func() error { return l.create(ctx) }); err != nil {
		return err
	}
	if drift := cmp.Or(w.Addition, w.Edit); drift != nil {
		if err := b.timed(s, w.name()+"/repair", func() error { return disturb(ctx, s, w.Fixture, *drift, l) }); err != nil {
			return err
		}
	}
	if edit, editable := edits[w.Kind]; editable {
		if err := b.timed(s, w.name()+"/update", func() error { return l.edit(ctx, fixture.Expand(edit, fixture.Ref{Namespace: namespace}, nil)) }); err != nil {
			return err
		}
	}
	return b.timed(s, w.name()+"/delete", func() error { return l.delete(ctx) })
}

func prepare(ctx context.Context, s *sandbox.Sandbox, f fixture.Fixture, namespace string) error {
	objects, err := sandbox.Decode([]byte(f.Expand(s, fixture.Ref{Namespace: namespace, Name: namespace}, f.Prerequisites)))
	if err != nil {
		return err
	}
	for _, object := range objects {
		object.SetNamespace(namespace)
	}
	if err := s.Control.ApplyObjects(ctx, objects...); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, object := range objects {
		if object.GetKind() == "Secret" {
			continue
		}
		if _, err := s.Control.Await(ctx, object, sandbox.Ready); err != nil {
			return err
		}
	}
	return nil
}

// disturb edits every remote object, and returns when each is repaired and its resource Ready.
func disturb(ctx context.Context, s *sandbox.Sandbox, f fixture.Fixture, drift fixture.Drift, l load) error {
	remote := f.Remote(s)
	refOf := func(m manifest) fixture.Ref { return fixture.Ref{Namespace: m.GetNamespace(), Name: m.GetName()} }
	err := measure.InParallel(ctx, clients, l.manifests, func(ctx context.Context, m manifest) error {
		return remote.Patch(ctx, refOf(m), fixture.Parse(f.Expand(s, refOf(m), drift.Patch)))
	})
	if err != nil {
		return err
	}
	for _, m := range l.manifests {
		err := until(ctx, func() (bool, error) {
			object, err := remote.Get(ctx, refOf(m))
			return object != nil && fixture.Match(object.Fields, f.Expand(s, refOf(m), drift.Pattern())) != nil, err
		})
		if err != nil {
			return err
		}
	}
	return l.await(ctx, (*brief).ready, l.manifests...)
}

// edit patches forProvider of all, and returns when all are Ready again.
func (l load) edit(ctx context.Context, forProvider string) error {
	patch, err := json.Marshal(fixture.Document{"spec": fixture.Document{"forProvider": fixture.Parse(forProvider)}})
	if err != nil {
		return err
	}
	err = measure.InParallel(ctx, clients, l.manifests, func(ctx context.Context, m manifest) error {
		return l.cluster.Patch(ctx, metadataOf(m), client.RawPatch(types.MergePatchType, patch))
	})
	if err != nil {
		return err
	}
	return l.await(ctx, func(b *brief) bool { return b.ready() && b.Generation > 1 }, l.manifests...)
}

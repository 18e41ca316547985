package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/measure"
)

const (
	ruleCount = 1000
	ruleHost  = "reviews.shop.svc.cluster.local"
	// restTime is longer than the provider's list interval.
	restTime = 35 * time.Second
)

var ruleSpec = fixture.Parse(`
host: ` + ruleHost + `
trafficPolicy:
  tls: {mode: ISTIO_MUTUAL}
  loadBalancer: {simple: LEAST_REQUEST}
  connectionPool:
    tcp: {maxConnections: 100, connectTimeout: 30ms, tcpKeepalive: {time: 7200s, interval: 75s}}
    http: {http1MaxPendingRequests: 1024, http2MaxRequests: 1024, maxRequestsPerConnection: 10, maxRetries: 3}
  outlierDetection: {consecutive5xxErrors: 7, interval: 5m, baseEjectionTime: 15m, maxEjectionPercent: 50}
subsets:
- {name: stable, labels: {version: v1}}
- {name: canary, labels: {version: v2}, trafficPolicy: {loadBalancer: {simple: ROUND_ROBIN}}}`)

func newManifest(apiVersion, kind, namespace, name string, spec fixture.Document) manifest {
	return &unstructured.Unstructured{Object: fixture.Document{
		"apiVersion": apiVersion, "kind": kind, "metadata": fixture.Document{"namespace": namespace, "name": name}, "spec": spec,
	}}
}

// targetRule is the Istio object behind a resource.
func targetRule(resource manifest) manifest {
	return newManifest(sandbox.Istio.String(), "DestinationRule", resource.GetNamespace(), resource.GetName(), ruleSpec)
}

func ourRule(namespace, name string) manifest {
	return newManifest("istio.traffic.m.crossplane.io/v1alpha1", "DestinationRule", namespace, name, fixture.Document{"forProvider": ruleSpec})
}

func rules(count, namespaces int, rule func(namespace, name string) manifest) []manifest {
	return generate(count, func(i int) manifest { return rule(namespaceName(i%namespaces), fmt.Sprint("rule-", i)) })
}

// A contender is a provider that can manage DestinationRules.
type contender struct {
	name  string
	rule  func(namespace, name string) manifest
	start func(context.Context, *bench, *sandbox.Sandbox) (process, error)
	// freshRepairs is how often drift just after creation is tried.
	freshRepairs int
}

type process interface {
	PID() int
	Start(ctx context.Context) error
	Stop() error
}

var ourProvider = contender{
	name: "provider", rule: ourRule, freshRepairs: 200,
	start: func(ctx context.Context, _ *bench, s *sandbox.Sandbox) (process, error) { return s.StartProvider(ctx) },
}

// A trial is a contender that has just created its rules.
type trial struct {
	contender
	load

	sandbox *sandbox.Sandbox
	process process
}

// withRules times the creation of rules as the given phase, then goes on with more, if that is not nil.
func (b *bench) withRules(ctx context.Context, c contender, phase string, count, namespaces int, more func(context.Context, trial) error) error {
	if c.name == peerProvider.name && b.Peer == "" {
		return nil
	}
	return b.inSandbox(ctx, sandbox.Options{NoProvider: true}, func(ctx context.Context, s *sandbox.Sandbox) (err error) {
		t := trial{contender: c, sandbox: s}
		if t.process, err = c.start(ctx, b, s); err != nil {
			return err
		}
		defer t.process.Stop() //nolint:errcheck // All is measured by then.
		if err := createNamespaces(ctx, s, namespaces); err != nil {
			return err
		}
		if t.load, err = newLoad(ctx, s, rules(count, namespaces, c.rule)); err != nil {
			return err
		}
		if err := errors.Join(awaitIdle(ctx, t.process.PID()), awaitIdle(ctx, s.Control.PID)); err != nil {
			return err
		}
		if err := b.phase(ctx, s, c.name+"/"+phase, t.process.PID, func() error { return t.create(ctx) }); err != nil || more == nil {
			return err
		}
		return more(ctx, t)
	})
}

func measureNamespaces(ctx context.Context, b *bench) error {
	const namespaces = 50
	if err := b.withRules(ctx, ourProvider, "namespaces", ruleCount, namespaces, nil); err != nil {
		return err
	}
	return b.withRules(ctx, peerProvider, "namespaces", ruleCount, namespaces, nil)
}

func measureScale(ctx context.Context, b *bench) error {
	return b.withRules(ctx, ourProvider, "scale", 10*ruleCount, 1, nil)
}

func lifecycleOf(c contender) func(context.Context, *bench) error {
	return func(ctx context.Context, b *bench) error {
		return b.withRules(ctx, c, "create", ruleCount, 1, b.liveAndDie)
	}
}

func (b *bench) liveAndDie(ctx context.Context, t trial) error {
	phase := func(name string, work func() error) error {
		return b.phase(ctx, t.sandbox, t.name+"/"+name, t.process.PID, work)
	}
	if err := phase("rest", func() error { return sleep(ctx, restTime) }); err != nil {
		return err
	}
	err := phase("restart", func() error {
		if err := t.process.Stop(); err != nil {
			return err
		}
		return t.process.Start(ctx)
	})
	if err != nil {
		return err
	}
	if err := b.measureRepairs(ctx, t); err != nil {
		return err
	}
	return phase("teardown", func() error { return t.delete(ctx) })
}

// measureRepairs disturbs one object at a time, and times each from the reply to that write.
func (b *bench) measureRepairs(ctx context.Context, t trial) error {
	const edits = 200
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	targets, err := track(ctx, t.sandbox.Target, sandbox.Istio.WithKind("DestinationRule"))
	if err != nil {
		return err
	}
	record := func(name string, resources []manifest, disturb func(resource, target manifest) (repaired func(*brief) bool, err error)) error {
		var delays []float64
		for _, resource := range resources {
			repaired, err := disturb(resource, targetRule(resource))
			if err != nil {
				return err
			}
			began := time.Now()
			if err := targets.await(ctx, repaired, resource); err != nil {
				return err
			}
			delays = append(delays, time.Since(began).Seconds()*1000)
		}
		b.samples.add(t.name+"/"+name+"/p50-ms", measure.Percentile(delays, 50))
		b.samples.add(t.name+"/"+name+"/p99-ms", measure.Percentile(delays, 99))
		return nil
	}

	err = record("repair", t.manifests[:edits], func(_, target manifest) (func(*brief) bool, error) {
		err := t.sandbox.Target.Patch(ctx, target, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"host": "elsewhere"}}`)))
		return func(now *brief) bool {
			return now != nil && now.Generation > target.GetGeneration() && now.Spec.Host == ruleHost
		}, err
	})
	if err != nil {
		return err
	}
	fresh := t.load
	fresh.manifests = generate(t.freshRepairs, func(i int) manifest { return t.rule(namespaceName(0), fmt.Sprint("fresh-", i)) })
	err = record("fresh-repair", fresh.manifests, func(resource, target manifest) (func(*brief) bool, error) {
		if err := (load{t.tracker, t.cluster, []manifest{resource}}).create(ctx); err != nil {
			return nil, err
		}
		if err := t.sandbox.Target.Get(ctx, client.ObjectKeyFromObject(target), target); err != nil {
			return nil, err
		}
		return func(now *brief) bool { return now != nil && now.UID != target.GetUID() }, t.sandbox.Target.Delete(ctx, metadataOf(target))
	})
	if err != nil {
		return err
	}
	if err := fresh.delete(ctx); err != nil {
		return err
	}
	return awaitIdle(ctx, t.process.PID())
}

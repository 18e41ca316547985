package main

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

// Google's default limits for a project, and a slow operation.
const (
	gcpRequestsPerMinute = 1500
	gcpOperationsAtOnce  = 500
	gcpOperationTime     = 20 * time.Second

	// quickOperation is the sandbox's usual operation time.
	quickOperation = 200 * time.Millisecond
	stockProxy     = "global/targetHttpProxies/sandbox-proxy"
)

func projectName(i int) string { return fmt.Sprint("project-", i) }

func forwardingRules(count, projects int) []manifest {
	return generate(count, func(i int) manifest {
		return newManifest("gcp.traffic.m.crossplane.io/v1alpha1", "GlobalForwardingRule", namespaceName(0), fmt.Sprint("rule-", i),
			fixture.Document{"forProvider": fixture.Document{"project": projectName(i % projects), "target": stockProxy, "portRange": "80"}})
	})
}

// operationWaves is the least time that the limit on running operations leaves for creating the rules.
func operationWaves(projects int) float64 {
	return math.Ceil(float64(ruleCount)/float64(projects)/gcpOperationsAtOnce) * gcpOperationTime.Seconds()
}

func gcpLimitsOver(projects int) func(context.Context, *bench) error {
	name := fmt.Sprintf("provider/gcp-%d", projects)
	options := sandbox.Options{OperationTime: gcpOperationTime, RateLimit: gcpRequestsPerMinute}
	return func(ctx context.Context, b *bench) error {
		return b.inSandbox(ctx, options, func(ctx context.Context, s *sandbox.Sandbox) error {
			l, err := newLoad(ctx, s, forwardingRules(ruleCount, projects))
			if err != nil {
				return err
			}
			if err := b.phase(ctx, s, name, s.Providers[0].PID, func() error { return l.create(ctx) }); err != nil {
				return err
			}
			b.samples.add(name+"/backend-requests", total(s.GCP.Control))
			b.samples.add(name+"/refused", answered(s.GCP.Control, http.StatusForbidden))
			return nil
		})
	}
}

func measureGCPAtRest(ctx context.Context, b *bench) error {
	const projects = 10
	return b.inSandbox(ctx, sandbox.Options{OperationTime: quickOperation, RateLimit: gcpRequestsPerMinute}, func(ctx context.Context, s *sandbox.Sandbox) error {
		l, err := newLoad(ctx, s, forwardingRules(ruleCount, projects))
		if err != nil {
			return err
		}
		if err := l.create(ctx); err != nil {
			return err
		}
		if err := b.requestsAtRest(ctx, "provider/gcp-rest", s.GCP.Control); err != nil {
			return err
		}
		// The worst moment for drift is just after a list.
		lists := control.Match{Path: projectName(0) + "/"}
		before := len(s.GCP.Requests(lists))
		if err := until(ctx, func() (bool, error) { return len(s.GCP.Requests(lists)) > before, nil }); err != nil {
			return err
		}
		if err := sleep(ctx, quickOperation); err != nil {
			return err
		}
		rule := "projects/" + projectName(0) + "/global/forwardingRules/rule-0"
		if err := s.GCP.Amend(rule, gcp.Object{"target": fmt.Sprint(s.GCP.Object(rule)["target"], "-2")}); err != nil {
			return err
		}
		return b.timed(s, "provider/gcp-repair", func() error {
			return until(ctx, func() (bool, error) {
				return strings.HasSuffix(fmt.Sprint(s.GCP.Object(rule)["target"]), stockProxy), nil
			})
		})
	})
}

func (b *bench) requestsAtRest(ctx context.Context, name string, backend *control.Control) error {
	const minutes = 2
	before := total(backend)
	if err := sleep(ctx, minutes*time.Minute); err != nil {
		return err
	}
	b.samples.add(name+"/requests-per-minute", (total(backend)-before)/minutes)
	return nil
}

func total(backend *control.Control) float64 {
	counts := backend.Counts()
	return float64(counts.Reads + counts.Writes)
}

// answered counts the requests that got a status.
func answered(backend *control.Control, status int) float64 {
	return float64(len(slices.DeleteFunc(backend.Requests(control.Match{}), func(r control.Request) bool { return r.Status != status })))
}

func until(ctx context.Context, done func() (bool, error)) error {
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, patience, true, func(context.Context) (bool, error) { return done() })
}

package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

func measureOneAndOne(ctx context.Context, b *bench) error {
	const name, balancers, requestsPerMinute = "provider/oneandone", 100, 25
	return b.inSandbox(ctx, sandbox.Options{OperationTime: quickOperation, RateLimit: requestsPerMinute}, func(ctx context.Context, s *sandbox.Sandbox) error {
		f := fixture.Of("LoadBalancer")
		l, err := newLoad(ctx, s, generate(balancers, func(i int) manifest {
			return f.Manifest(s, fixture.Ref{Namespace: namespaceName(0), Name: fmt.Sprint("balancer-", i)}, f.Minimal)
		}))
		if err != nil {
			return err
		}
		if err := b.timed(s, name, func() error { return l.create(ctx) }); err != nil {
			return err
		}
		b.samples.add(name+"/backend-requests", total(s.OneAndOne.Control))
		if err := b.requestsAtRest(ctx, name, s.OneAndOne.Control); err != nil {
			return err
		}
		b.samples.add(name+"/refused", answered(s.OneAndOne.Control, http.StatusTooManyRequests))
		return nil
	})
}

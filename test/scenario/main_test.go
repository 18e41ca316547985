// Package scenario tests the provider as a process, through real API servers.
//
// All tests share one sandbox. A test that calls t.Parallel must keep to its own
// namespace and names. One that does not runs alone, so it may also move a
// simulator's switches or kill the provider.
//
// Every value that a test puts in a Secret is a marker: the suite fails if one
// shows anywhere else. See sweep_test.go.
package scenario

import (
	"context"
	"sync"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

var box *sandbox.Sandbox

func TestMain(m *testing.M) { harness.Main(sweptTests{m}, harness.Options(), &box) }

// newSubject returns a resource of a kind, not yet created, in a namespace of
// its own that has the kind's prerequisites.
func newSubject(t *testing.T, kind string) (*harness.Subject, harness.Namespace) {
	t.Helper()
	f, namespace := fixture.Of(kind), harness.NewNamespace(t, box)
	namespace.Prepare(f)
	return namespace.Subject(f), namespace
}

// stopProvider stops the shared provider until the test ends or calls start.
func stopProvider(t *testing.T) (start func()) {
	t.Helper()
	harness.Must(t, box.Providers[0].Stop())
	start = sync.OnceFunc(func() { harness.Must(t, box.Providers[0].Start(context.Background())) })
	t.Cleanup(start)
	return start
}

// startReplica runs another provider until the test ends.
func startReplica(t *testing.T, args ...string) *sandbox.Provider {
	t.Helper()
	p, err := box.StartProvider(t.Context(), args...)
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, p.Stop()) })
	return p
}

package remote

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
)

const interval = 30 * time.Second

type (
	parameters  = istio.DestinationRuleParameters
	observation = istio.DestinationRuleObservation
	// A version is the state of the backend's only object, "web". The empty one means absent.
	version = string
)

// A fakeBackend answers a list with what it held when that began, after its latency.
type fakeBackend struct {
	driver.Client[parameters, observation, version]
	driver.Session

	// events, if set, makes it a backend that is watched.
	events chan version
	lists  atomic.Int32

	lock    sync.Mutex
	holds   version
	err     error
	latency time.Duration
}

func (b *fakeBackend) set(holds version, err error, latency time.Duration) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.holds, b.err, b.latency = holds, err, latency
}

func (*fakeBackend) Endpoint() string       { return "fake" }
func (*fakeBackend) SecretValues() []string { return nil }
func (*fakeBackend) Name(*version) string   { return "web" }

func (*fakeBackend) Describe(object *version) (remote driver.Remote[parameters, observation], _ error) {
	remote.ID = *object
	return remote, nil
}

func (b *fakeBackend) Get(context.Context, driver.Key) (*version, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.holds == "" {
		return nil, nil
	}
	return new(b.holds), nil
}

func (b *fakeBackend) List(ctx context.Context, _ string) (objects []*version, _ string, _ error) {
	b.lists.Add(1)
	b.lock.Lock()
	holds, err, latency := b.holds, b.err, b.latency
	b.lock.Unlock()
	if sleep(ctx, latency); holds != "" {
		objects = append(objects, &holds)
	}
	return objects, "", err
}

func (b *fakeBackend) Capabilities() (can driver.Capabilities[parameters, version]) {
	if b.events != nil {
		can.Watch = func(ctx context.Context, _, _ string, report func(*version, bool)) (string, error) {
			for {
				select {
				case event := <-b.events:
					report(&event, event == "")
				case <-ctx.Done():
					return "", ctx.Err()
				}
			}
		}
	}
	return can
}

// connect must be called within synctest.Test.
func (b *fakeBackend) connect(t *testing.T) (*Connection, *driver.Kind) {
	t.Helper()
	kind := driver.NewKind(&driver.Definition[parameters, observation, version]{
		Traits: driver.Traits{Backend: &driver.Backend{Open: func(context.Context, driver.Settings) (driver.Session, error) { return b, nil }}},
		New:    istio.NewDestinationRule, Client: func(driver.Session) driver.Client[parameters, observation, version] { return b },
	})
	pool := &Pool{Options: Options{Broker: &notify.Broker{}, ListInterval: interval}}
	t.Cleanup(func() { pool.Disconnect("") })
	connection, err := pool.Connect("config", kind.Backend, driver.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	return connection, kind
}

// A resource counts how often it is woken.
type resource struct {
	*notify.Subscriber

	wakes atomic.Int32
}

func newResource(c *Connection) *resource {
	r := &resource{}
	r.Subscriber = c.options.Broker.NewSubscriber(func() { r.wakes.Add(1) })
	return r
}

// woken returns the count since it was last asked.
func (r *resource) woken() int32 { return r.wakes.Swap(0) }

// advance moves synctest's clock, and lets all that is due happen.
func advance(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

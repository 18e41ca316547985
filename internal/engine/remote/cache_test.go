package remote

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

const unknown = "(unknown)"

// A follower is a resource that follows the object through a cache.
type follower struct {
	*resource

	t       *testing.T
	backend *fakeBackend
	cache   *Cache
}

// follow runs a test once the outcome of the first list is in.
func follow(t *testing.T, name string, backend func() *fakeBackend, test func(*testing.T, follower)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			f := follower{t: t, backend: backend()}
			connection, kind := f.backend.connect(t)
			f.resource = newResource(connection)
			f.cache = connection.Cache(kind, "demo", f.Subscriber)
			synctest.Wait()
			f.Subscribe(notify.Object(f.cache, "web"))
			equal(t, 1, f.woken())
			test(t, f)
		})
	})
}

func listed() *fakeBackend  { return &fakeBackend{holds: "old"} }
func watched() *fakeBackend { return &fakeBackend{holds: "old", events: make(chan version)} }

func (f follower) cached() version {
	object, known, _ := f.cache.Lookup("web")
	switch {
	case !known:
		return unknown
	case object == nil:
		return ""
	}
	observed, _ := f.cache.client.Describe(object)
	return observed.ID
}

// write changes the object at the end of a request, in which something else may happen first.
func (f follower) write(to version, known bool, meanwhile func()) {
	f.cache.Track("web", f.Subscriber, func() (*driver.Object, bool) {
		meanwhile()
		f.backend.set(to, nil, 0)
		object, _ := f.cache.client.Get(f.t.Context(), driver.Key{})
		return object, known
	})
}

func TestListsWakeOnlyForAChange(t *testing.T) {
	for name, c := range map[string]struct {
		to    version
		wakes int32
	}{"unchanged": {"old", 0}, "changed": {"new", 1}, "deleted": {"", 1}} {
		follow(t, name, listed, func(t *testing.T, f follower) {
			f.backend.set(c.to, nil, 0)
			advance(2 * interval)
			equal(t, c.to, f.cached())
			equal(t, c.wakes, f.woken())
			equal(t, 3, f.backend.lists.Load())
		})
	}
}

func throttled(pause time.Duration) error {
	return &fault.Error{Class: fault.Throttled, RetryAfter: pause, Err: fault.Throttled.Errorf("slow down")}
}

func TestAThrottledListIsNotCurrent(t *testing.T) {
	follow(t, "the first list", func() *fakeBackend { return &fakeBackend{err: throttled(time.Hour)} }, func(t *testing.T, f follower) {
		equal(t, unknown, f.cached())
	})
	follow(t, "a long pause wakes at once, and is kept", listed, func(t *testing.T, f follower) {
		f.backend.set("old", throttled(time.Hour), 0)
		advance(interval)
		equal(t, unknown, f.cached())
		equal(t, 1, f.woken())

		f.backend.set("old", nil, 0)
		advance(time.Hour - time.Second)
		equal(t, 2, f.backend.lists.Load())
		advance(time.Second)
		equal(t, "old", f.cached())
		equal(t, 1, f.woken())
	})
	follow(t, "short pauses wake once, at the third", listed, func(t *testing.T, f follower) {
		f.backend.set("old", throttled(5*time.Second), 0)
		advance(interval + 5*time.Second)
		equal(t, unknown, f.cached())
		equal(t, 0, f.woken())
		advance(5 * time.Second)
		equal(t, 1, f.woken())
		advance(time.Hour)
		equal(t, 0, f.woken())
	})
}

func TestAWriteOutlastsAListThatBeganBeforeItEnded(t *testing.T) {
	for name, c := range map[string]struct {
		to    version
		known bool
		want  version
	}{"an update": {"new", true, "new"}, "a delete": {"", true, ""}, "a lost reply": {"new", false, unknown}} {
		for order, write := range map[string]func(follower){
			"during the list": func(f follower) { advance(interval); f.write(c.to, c.known, func() {}) },
			"before the list": func(f follower) { f.write(c.to, c.known, func() { advance(interval) }) },
		} {
			follow(t, name+" begun "+order, listed, func(t *testing.T, f follower) {
				f.backend.set("old", nil, time.Second)
				write(f)
				advance(time.Second)
				equal(t, c.want, f.cached())
				advance(interval)
				equal(t, c.to, f.cached())
			})
		}
	}
}

// Nothing tells which of the two is newer, so the cache keeps what came by itself and has the writer look again.
func TestAnAnswerWithinAWriteWakesTheWriterOnlyIfItDiffers(t *testing.T) {
	follow(t, "a whole list", listed, func(t *testing.T, f follower) {
		f.write("new", true, func() { advance(interval) })
		equal(t, 1, f.woken())
		advance(interval)
		equal(t, "new", f.cached())
	})
	follow(t, "a whole list, and the reply is lost", listed, func(t *testing.T, f follower) {
		f.write("new", false, func() { advance(interval) })
		equal(t, unknown, f.cached())
	})
	for event, wakes := range map[version]int32{"new": 0, "newer": 1} {
		follow(t, "an event that says "+event, watched, func(t *testing.T, f follower) {
			f.write("new", true, func() { f.backend.events <- event; synctest.Wait() })
			equal(t, event, f.cached())
			equal(t, wakes, f.woken())
		})
	}
}

func TestAWriteWakesOthersButNotTheWriter(t *testing.T) {
	follow(t, "not even by its own event", watched, func(t *testing.T, f follower) {
		other := newResource(f.cache.connection)
		other.Subscribe(notify.Object(f.cache, "web"))
		f.write("new", true, func() {})
		f.backend.events <- "new"
		synctest.Wait()
		equal(t, []int32{0, 1}, []int32{f.woken(), other.woken()})
	})
}

func TestACacheRunsOnlyWhileItHasSubscribers(t *testing.T) {
	follow(t, "and starts afresh for the next", listed, func(t *testing.T, f follower) {
		f.Close()
		advance(time.Hour)
		equal(t, 1, f.backend.lists.Load())
		equal(t, unknown, f.cached())

		f.cache = f.cache.connection.Cache(f.cache.kind, "demo", f.Subscriber)
		synctest.Wait()
		equal(t, "old", f.cached())
	})
}

package remote

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

func fullSlots(t *testing.T) (*Slots, []*notify.Subscriber) {
	t.Helper()
	s, holders := newSlots(1), []*notify.Subscriber{{}, {}}
	for _, holder := range holders {
		if err := s.Acquire(holder, false); err != nil {
			t.Fatal(err)
		}
	}
	return s, holders
}

func TestSlotsAreHandedOnInOrderWithRepairsFirst(t *testing.T) {
	s, holders := fullSlots(t)
	var woken []string
	waiting := map[string]*notify.Subscriber{}
	for _, name := range []string{"first", "deleted", "second", "repair", "first"} {
		if waiting[name] == nil {
			waiting[name] = &notify.Subscriber{Wake: func() { woken = append(woken, name) }}
		}
		if err := s.Acquire(waiting[name], name == "repair"); !errors.Is(err, ErrQueued) {
			t.Fatalf("%s got %v with every slot taken", name, err)
		}
	}
	s.Release(waiting["deleted"])
	s.Release(holders[0])
	s.Release(waiting["repair"])
	s.Release(waiting["first"])
	if want := []string{"repair", "first", "second"}; !slices.Equal(woken, want) || s.Crowded() {
		t.Errorf("woke %v, want %v and an empty queue", woken, want)
	}
}

func TestSlotsFailAtOnceWhileTheirBackendHangs(t *testing.T) {
	s, _ := fullSlots(t)
	for range timeoutsWhenHung {
		s.report(context.DeadlineExceeded)
	}
	if err := s.Acquire(&notify.Subscriber{}, false); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the timeout", err)
	}
	s.report(nil)
	if err := s.Acquire(&notify.Subscriber{}, false); !errors.Is(err, ErrQueued) {
		t.Errorf("got %v after an answer, want a place in the queue", err)
	}
}

func TestOnlyRetriesAfterAFaultOfTheBackendAreSpaced(t *testing.T) {
	s, now, down := newSlots(0), time.Unix(0, 0), fault.Unavailable.Errorf("down")
	equal(t, retryGap, s.SpaceRetry(down, now).Sub(now))
	equal(t, 2*retryGap, s.SpaceRetry(down, now).Sub(now))
	equal(t, 0, s.SpaceRetry(fault.Invalid.Errorf("wrong"), now).Sub(now))
	for range maxRetryDelay / retryGap {
		s.SpaceRetry(down, now)
	}
	equal(t, maxRetryDelay, s.SpaceRetry(down, now).Sub(now))
}

package remote

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func fullGate(t *testing.T) (*gate, []*memory) {
	t.Helper()
	g, holders := newGate(1), []*memory{{}, {}}
	for _, holder := range holders {
		if err := g.enter(holder, false); err != nil {
			t.Fatal(err)
		}
	}
	return g, holders
}

func TestAGateHandsSlotsOnInOrderWithRepairsFirst(t *testing.T) {
	g, holders := fullGate(t)
	var woken []string
	waiting := map[string]*memory{}
	for _, name := range []string{"first", "deleted", "second", "repair", "first"} {
		if waiting[name] == nil {
			waiting[name] = &memory{wake: func() { woken = append(woken, name) }}
		}
		if err := g.enter(waiting[name], name == "repair"); !errors.Is(err, errParked) {
			t.Fatalf("%s got %v at a full gate", name, err)
		}
	}
	g.leave(waiting["deleted"])
	g.leave(holders[0])
	g.leave(waiting["repair"])
	g.leave(waiting["first"])
	if want := []string{"repair", "first", "second"}; !slices.Equal(woken, want) || g.crowded() {
		t.Errorf("woke %v, want %v and an empty line", woken, want)
	}
}

func TestAGateFailsAtOnceWhileItsBackendHangs(t *testing.T) {
	g, _ := fullGate(t)
	for range timeoutsWhenHung {
		g.report(context.DeadlineExceeded)
	}
	if err := g.enter(&memory{}, false); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the timeout", err)
	}
	g.report(nil)
	if err := g.enter(&memory{}, false); !errors.Is(err, errParked) {
		t.Errorf("got %v after an answer, want a place in line", err)
	}
}

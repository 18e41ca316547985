package managed

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
)

var one, two = adoptionKey{endpoint: "here", id: "1"}, adoptionKey{endpoint: "here", id: "2"}

func TestWhoMayAdopt(t *testing.T) {
	for name, c := range map[string]struct {
		// meanwhile follows the first resource's claim on object one.
		meanwhile func(a *adoptions, first, second *state)
		free      bool
	}{
		"not while another has the claim": {func(*adoptions, *state, *state) {}, false},
		"which it may take again":         {func(a *adoptions, first, _ *state) { equal(t, true, a.take(first, one, plan.Claim{})) }, false},
		"a loser cannot release it":       {func(a *adoptions, _, second *state) { a.take(second, one, plan.Claim{}); a.release(second) }, false},
		"once it is released":             {func(a *adoptions, first, _ *state) { a.release(first) }, true},
		"once the other has moved on":     {func(a *adoptions, first, _ *state) { a.take(first, two, plan.Claim{}) }, true},
	} {
		var a adoptions
		var first, second state
		a.take(&first, one, plan.Claim{})
		c.meanwhile(&a, &first, &second)
		if got := a.take(&second, one, plan.Claim{}); got != c.free {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestOneOfManyAdoptsAtOnce(t *testing.T) {
	var a adoptions
	var winners atomic.Int32
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() {
			if a.take(&state{}, one, plan.Claim{}) {
				winners.Add(1)
			}
		})
	}
	group.Wait()
	equal(t, 1, winners.Load())
}

type sessionAt string

func (s sessionAt) Endpoint() string     { return string(s) }
func (sessionAt) SecretValues() []string { return nil }

func TestAClaimIsSeenOnlyOnItsEndpoint(t *testing.T) {
	var a adoptions
	a.take(&state{}, one, plan.Claim{Mark: "ours"})
	for key, want := range map[adoptionKey]string{one: "ours", two: "", {endpoint: "there", id: "1"}: ""} {
		backend := &driver.Backend{Open: func(context.Context, driver.Settings) (driver.Session, error) { return sessionAt(key.endpoint), nil }}
		connection, err := (&remote.Pool{}).Connect("config", backend, driver.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		claim, claimed := a.on(connection)(key.id)
		equal(t, want, claim.Mark)
		equal(t, want != "", claimed)
	}
}

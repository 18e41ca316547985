package plan

import (
	"strings"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/driver"
)

func succeededBy(name string) option { return func(s *scene) { s.Record.Successor = name } }

func rotate(s *scene) { s.Rotate(new(s.decide())) }

func TestRotateRecordsBothNames(t *testing.T) {
	due, long := all(rotates, newSecret), strings.Repeat("x", 53)
	each(t, map[string]recordCase{
		"the first rotation":          {setup{due}, setup{succeededBy("web-01234567"), retiring("web")}},
		"one before the last is over": {setup{due, succeededBy("web-2"), retiring("web")}, setup{succeededBy("web-01234567"), retiring("web", "web-2")}},
		"a long name is cut":          {setup{due, boundTo(long + "-and-more")}, setup{succeededBy(long + "-01234567"), retiring(long + "-and-more")}},
	}, func(t *testing.T, c recordCase) {
		c.check(t, func(s *scene) Record {
			rotate(s)
			equal(t, true, InRotation(s.Input, s.Record.Successor))
			return s.Record
		})
	})
}

func TestInRotation(t *testing.T) {
	for name, want := range map[string]bool{"web": true, "web-01234567": true, "web-2": false, "web01234567": false, "other-01234567": false} {
		if got := InRotation(given().Input, name); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestNeedsSearch(t *testing.T) {
	each(t, map[string]boolCase{
		"not in the steady state":        {setup{rotates}, false},
		"before a create":                {setup{rotates, absent}, true},
		"before a rotation":              {setup{rotates, newSecret}, true},
		"after a restore":                {setup{rotates, restored}, true},
		"not before the first create":    {setup{rotates, absent, unbound}, false},
		"not for an observer":            {setup{rotates, restored, observeOnly}, false},
		"not for a kind that never does": {setup{absent}, false},
	}, func(t *testing.T, c boolCase) {
		s := c.given.build()
		equal(t, c.want, NeedsSearch(s.Input, new(s.decide())))
	})
}

func TestRecover(t *testing.T) {
	certificate := func(name, mark, secret string) *driver.Observed {
		object := observed(name, name, mark)
		object.SecretDigests = map[string]string{"key": driver.Digest(secret)}
		return object
	}
	type recoverCase struct {
		listed  []*driver.Observed
		changes setup
	}
	recorded, current, outdated := certificate("web", ourMark, "old"), certificate("web-2", ourMark, "new"), certificate("web-3", ourMark, "old")
	each(t, map[string]recoverCase{
		"nothing is missing":                     {[]*driver.Observed{recorded}, nil},
		"another's object is not taken":          {[]*driver.Observed{certificate("web-2", theirMark, "new")}, nil},
		"the one with the spec's secret is used": {[]*driver.Observed{recorded, current}, setup{succeededBy("web-2"), retiring("web")}},
		"an outdated one is retired":             {[]*driver.Observed{outdated}, setup{retiring("web-3")}},
		"both at once":                           {[]*driver.Observed{current, outdated}, setup{succeededBy("web-2"), retiring("web", "web-3")}},
	}, func(t *testing.T, c recoverCase) {
		recordCase{setup{rotates, wantsSecret("new")}, c.changes}.check(t, func(s *scene) Record {
			r, found := Recover(s.Input, c.listed)
			equal(t, c.changes != nil, found)
			return r
		})
	})
}

func TestToRetire(t *testing.T) {
	type retireCase struct {
		given setup
		want  []string
	}
	each(t, map[string]retireCase{
		"all, once the successor is up to date": {nil, []string{"a", "b"}},
		"another first after a failure":         {setup{func(s *scene) { s.History.BackOff(nil) }}, []string{"b", "a"}},
		"none before the successor exists":      {setup{absent}, nil},
		"none if it may not be created":         {setup{absent, noCreate}, nil},
		"none while it differs":                 {setup{drifted}, nil},
		"none while it is busy":                 {setup{busy}, nil},
		"none without Delete":                   {setup{noDelete}, nil},
	}, func(t *testing.T, c retireCase) {
		s := given(retiring("a", "b"), all(c.given...))
		equal(t, c.want, ToRetire(s.Input, new(s.decide())))
	})
}

func TestRetire(t *testing.T) {
	type result struct {
		Outcome  outcome
		Retiring []string
		Final    bool
	}
	type retireCase struct {
		predecessor *driver.Observed
		users       []ResourceID
		want        result
	}
	ours, working := observed("a", "id-0", ourMark), observed("a", "id-0", ourMark)
	working.Busy = true
	both, forgotten := []string{"a", "b"}, result{Outcome: outcome{Action: ActionNothing}, Retiring: []string{"b"}}
	each(t, map[string]retireCase{
		"an unused one is deleted":      {ours, nil, result{outcome{Action: ActionNothing, Write: "delete a"}, both, true}},
		"one in use is kept":            {ours, []ResourceID{idOf("shop", "front")}, result{outcome{Action: ActionNothing, Synced: waiting}, both, false}},
		"a busy one is waited for":      {working, nil, result{outcome{Action: ActionNothing, Wait: time.Second}, both, true}},
		"one that is gone is forgotten": {nil, nil, forgotten},
		"so is another's namesake":      {observed("a", "id-9", theirMark), nil, forgotten},
	}, func(t *testing.T, c retireCase) {
		s := given(rotates, retiring("a", "b"))
		p, final := Retire(s.Input, s.decide(), "a", &Object{Observed: c.predecessor}, c.users)
		equal(t, c.want, result{s.outcomeOf(p), p.Record.Retiring, final})
		equal(t, true, p.Cleanup)
	})
}

func TestAPredecessorInUseHoldsUpNoOther(t *testing.T) {
	s := given(rotates, retiring("a", "b"))
	p, _ := Retire(s.Input, s.decide(), "a", &Object{Observed: observed("a", "id-a", ourMark)}, []ResourceID{idOf("shop", "front")})
	p, _ = Retire(s.Input, p, "b", &Object{Observed: observed("b", "id-b", ourMark)}, nil)
	equal(t, outcome{Action: ActionNothing, Write: "delete b"}, s.outcomeOf(p))
}

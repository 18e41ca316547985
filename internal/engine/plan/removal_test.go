package plan

import (
	"testing"
	"time"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// plan picks the function that package observe would call for the one object.
func (s *scene) plan() Plan {
	if !s.Record.Deleting {
		return s.decide()
	}
	if p, ours := Delete(s.Input, s.object); ours {
		return p
	}
	return Release(s.Input)
}

func TestDeleteAndRelease(t *testing.T) {
	remove, release := outcome{Action: ActionDelete, Write: "delete web"}, outcome{Action: ActionRelease}
	each(t, map[string]planCase{
		"our object is deleted":                   {nil, remove},
		"so is one that is held by its id":        {setup{immutableMark, marked(""), adopted("id-1")}, remove},
		"an absent object lets the resource go":   {setup{absent}, release},
		"an object without our mark is left":      {setup{marked("")}, release},
		"so is one that could be adopted":         {setup{adoptable}, release},
		"so is one that another has adopted":      {setup{immutableMark, heldByOther}, release},
		"so is ours without Delete":               {setup{noDelete}, release},
		"a busy object is waited for":             {setup{busy}, outcome{Action: ActionDelete, Wait: time.Second}},
		"an object that may appear is waited for": {setup{absent, lostCreate}, outcome{Action: ActionDelete, Synced: waiting, Wait: grace / searchesPerGrace}},
		"until the grace has passed":              {setup{absent, lostCreate, after(grace)}, release},
		"and searches have missed it":             {setup{absent, lostCreate, after(grace), assignsNames}, outcome{Action: ActionDelete, Synced: waiting, Wait: grace / searchesPerGrace}},
		"a delete without effect pauses":          {setup{written(3)}, outcome{Action: ActionDelete, Synced: traffic.ReasonContested, Wait: 2 * time.Second}},
		"a failed delete backs off":               {setup{failed(traffic.VerbDelete, fault.Waiting)}, outcome{Action: ActionDelete, Synced: waiting, Wait: 200 * time.Millisecond}},
		"a failed update does not hold it up":     {setup{failed(traffic.VerbUpdate, fault.Invalid)}, remove},
	}, func(t *testing.T, c planCase) {
		s := given(deleted, all(c.given...))
		equal(t, c.want, s.outcomeOf(s.plan()))
	})
}

func TestWhatDeleteRecords(t *testing.T) {
	each(t, map[string]recordCase{
		"the name that a search found":              {setup{deleted, assignsNames, boundTo(""), lostCreate}, setup{boundTo("web"), noOperation}},
		"a predecessor does not end a create":       {setup{deleted, boundTo("next"), retiring("web"), lostCreate}, nil},
		"the key that found the object":             {setup{deleted, knowsKeys("k1"), key("k2")}, setup{knowsKeys("k1", "k2")}},
		"no key while the object is on its way out": {setup{deleted, busy, key("k2")}, nil},
	}, func(t *testing.T, c recordCase) { c.check(t, func(s *scene) Record { return s.plan().Record }) })
}

func TestAwaitDependents(t *testing.T) {
	users := []ResourceID{idOf("shop", "front")}
	p, blocked := AwaitDependents(given(deleted).Input, users)
	equal(t, true, blocked)
	equal(t, waiting, reasonOf(p.Err))
	says(t, p.Err, "in use by Proxy front")

	_, blocked = AwaitDependents(given(deleted).Input, nil)
	equal(t, false, blocked)
	_, blocked = AwaitDependents(given(deleted, unheld).Input, users)
	equal(t, false, blocked)
}

func TestNeedsSearchToRelease(t *testing.T) {
	each(t, map[string]boolCase{
		"a name of our choice":        {nil, false},
		"a successor may be unknown":  {setup{rotates}, true},
		"so may an assigned name":     {setup{assignsNames}, true},
		"unless we deleted it before": {setup{assignsNames, written(1)}, false},
	}, func(t *testing.T, c boolCase) {
		equal(t, c.want, NeedsSearchToRelease(given(deleted, all(c.given...)).Input))
	})
}

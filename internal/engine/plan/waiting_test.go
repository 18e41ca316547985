package plan

import (
	"testing"
	"time"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

func TestWaitingForABusyObject(t *testing.T) {
	busyFor := func(age time.Duration) option { return all(busy, written(1), after(age)) }
	wait := func(d time.Duration) outcome { return outcome{Action: ActionNothing, Wait: d} }
	patient := func(s *scene) { s.Kind.Backend.OverdueAfter = 20 * time.Minute }
	idle := func(s *scene) { s.object.Busy = false }
	each(t, map[string]planCase{
		"nothing is written to it":              {setup{busy, drifted}, outcome{Action: ActionUpdate, Wait: time.Second}},
		"an early look does not move the read":  {setup{busyFor(400 * time.Millisecond)}, wait(600 * time.Millisecond)},
		"reads are spaced by half its age":      {setup{busyFor(20 * time.Second)}, wait(10 * time.Second)},
		"up to a limit":                         {setup{busyFor(5 * time.Minute)}, wait(time.Minute)},
		"it is overdue, and still followed":     {setup{busyFor(6 * time.Minute)}, outcome{Action: ActionNothing, Synced: traffic.ReasonOperationOverdue, Wait: time.Minute}},
		"a backend can allow longer":            {setup{patient, busyFor(6 * time.Minute)}, wait(time.Minute)},
		"the next change starts from the start": {setup{busyFor(6 * time.Minute), idle, written(1), busy}, wait(time.Second)},
	}, checkDecide)
}

func TestWaitingForAnUnknownCreate(t *testing.T) {
	const gap = grace / searchesPerGrace
	create, wait := outcome{Action: ActionCreate, Write: "create web"}, outcome{Action: ActionCreate, Synced: waiting, Wait: gap}
	lost, search := all(assignsNames, absent, lostCreate), all(written(1), after(gap))
	each(t, map[string]planCase{
		"a name of our choice is simply tried again": {setup{absent, lostCreate}, create},
		"an assigned name waits":                     {setup{lost}, wait},
		"for the whole grace":                        {setup{lost, search, search, search}, wait},
		"and no longer":                              {setup{lost, search, search, search, search}, create},
		"time without a search does not count":       {setup{lost, after(time.Hour)}, wait},
		"nor do searches in quick succession":        {setup{lost, after(time.Hour), written(10)}, wait},
	}, checkDecide)
}

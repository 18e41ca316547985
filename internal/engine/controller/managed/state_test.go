package managed

import (
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestWhatRemainsOfASchedule(t *testing.T) {
	now := time.Unix(1000, 0)
	later := at(now.Add(time.Minute))
	for name, c := range map[string]struct {
		schedule schedule
		want     reconcile.Result
		waits    bool
	}{
		"never":                {schedule{}, reconcile.Result{}, true},
		"later":                {later, reconcile.Result{RequeueAfter: time.Minute, Priority: new(0)}, true},
		"a routine poll":       {schedule{notBefore: later.notBefore, routine: true}, reconcile.Result{RequeueAfter: time.Minute, Priority: new(handler.LowPriority)}, true},
		"a time that can move": {schedule{notBefore: func(now time.Time) time.Time { return now.Add(time.Second) }}, reconcile.Result{RequeueAfter: time.Second, Priority: new(0)}, true},
		"now":                  {schedule: at(now)},
		"overdue":              {schedule: at(now.Add(-time.Minute))},
	} {
		t.Run(name, func(t *testing.T) {
			got, waits := c.schedule.remaining(now)
			if equal(t, c.waits, waits); waits {
				equal(t, c.want, got)
			}
		})
	}
}

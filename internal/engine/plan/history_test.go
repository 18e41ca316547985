package plan

import (
	"fmt"
	"testing"
	"time"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

func TestWritesThatAWriteLogAllowsInAnHour(t *testing.T) {
	const attempts = 3600
	for name, tc := range map[string]struct {
		gap        time.Duration
		difference func(attempt int) string
		// sticks means that the object is up to date after each write.
		sticks      bool
		least, most int
	}{
		"a write that never sticks":   {time.Second, func(int) string { return "same" }, false, 3, 15},
		"a writer that keeps undoing": {time.Second, func(int) string { return "same" }, true, 10, 25},
		"a writer with new values":    {time.Second, func(i int) string { return fmt.Sprint(i) }, true, 40, 55},
		"steps towards the spec":      {time.Second, func(i int) string { return fmt.Sprint(i) }, false, attempts, attempts},
		"occasional repairs":          {2 * quietPeriod, func(int) string { return "same" }, true, attempts, attempts},
	} {
		var log writeLog
		now, writes := time.Unix(0, 0), 0
		for i := range attempts {
			if now = now.Add(tc.gap); !now.Before(log.allowedAt(tc.difference(i))) {
				log = log.record(now, tc.difference(i))
				log.upToDate = tc.sticks
				writes++
			}
		}
		if writes < tc.least || writes > tc.most {
			t.Errorf("%s: got %d writes, want %d to %d", name, writes, tc.least, tc.most)
		}
	}
}

func failed(verb traffic.Verb, class fault.Class) option {
	return all(running(verb), func(s *scene) { s.OperationEnded(class.Errorf("refused")) })
}

func TestHoldBack(t *testing.T) {
	const failure = "ReconcileError"
	repair := outcome{Action: ActionUpdate, Write: "update web host"}
	contested := func(action Action, wait time.Duration) outcome {
		return outcome{Action: action, Synced: traffic.ReasonContested, Wait: wait}
	}
	invalid, stale := failed(traffic.VerbUpdate, fault.Invalid), failed(traffic.VerbUpdate, fault.Stale)
	reset := func(s *scene) { s.History.Reset() }
	each(t, map[string]planCase{
		"a write without effect is tried three times": {setup{drifted, written(2)}, repair},
		"then it pauses":                             {setup{drifted, written(3)}, contested(ActionUpdate, 2*time.Second)},
		"and is sent after the pause":                {setup{drifted, written(3), after(2 * time.Second)}, repair},
		"the next pause is longer":                   {setup{drifted, written(3), after(2 * time.Second), written(1)}, contested(ActionUpdate, 6*time.Second)},
		"another difference is not held up":          {setup{drifted, written(3), has("host", "c")}, repair},
		"an edit gets a fresh try":                   {setup{drifted, written(3), reset}, repair},
		"a create that never shows pauses":           {setup{absent, written(3)}, contested(ActionCreate, 2*time.Second)},
		"a failed operation is not repeated at once": {setup{drifted, invalid}, outcome{Action: ActionUpdate, Synced: failure, Wait: time.Second}},
		"it is repeated after the back-off":          {setup{drifted, invalid, after(time.Second)}, repair},
		"it holds up a rotation too":                 {setup{rotates, newSecret, invalid}, outcome{Action: ActionRotate, Synced: failure, Wait: time.Second}},
		"it does not matter once up to date":         {setup{invalid}, outcome{Action: ActionNothing}},
		"one stale operation is repeated at once":    {setup{drifted, stale}, repair},
		"a second is not":                            {setup{drifted, stale, stale}, outcome{Action: ActionUpdate, Synced: waiting, Wait: 300 * time.Millisecond}},
	}, checkDecide)
}

func TestAFightIsExplained(t *testing.T) {
	for text, options := range map[string]setup{
		"host does not keep the value written, as the backend or another writer": {drifted},
		"as helm changes it":               {drifted, func(s *scene) { s.object.Writer = "helm" }},
		"the ownership mark does not stay": {adoptable},
		"keeps being deleted":              {absent},
		"to build the object (FAILED)":     {createFailed},
	} {
		says(t, given(all(options...), written(3)).decide().Err, text)
	}
}

func TestBackOff(t *testing.T) {
	type backOffCase struct {
		err      error
		failures int
		want     time.Duration
	}
	each(t, map[string]backOffCase{
		"a passing fault starts short":   {fault.Unavailable.Errorf("down"), 0, 200 * time.Millisecond},
		"and grows slowly":               {fault.Unavailable.Errorf("down"), 2, 450 * time.Millisecond},
		"a refusal grows fast":           {fault.Invalid.Errorf("wrong"), 2, 9 * time.Second},
		"so does a denial":               {fault.Denied.Errorf("forbidden"), 2, 9 * time.Second},
		"there is a limit":               {fault.Invalid.Errorf("wrong"), 5000, maxBackOff},
		"the backend's own pause counts": {&fault.Error{Class: fault.Throttled, RetryAfter: time.Minute}, 2, time.Minute},
	}, func(t *testing.T, c backOffCase) {
		h := History{attempts: attempts{failures: c.failures}}
		equal(t, c.want, h.BackOff(c.err))
	})
}

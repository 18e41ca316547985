package plan

import (
	"fmt"
	"testing"
	"time"
)

func TestWritesThatAContestAllowsInAnHour(t *testing.T) {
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
		"occasional repairs":          {2 * truce, func(int) string { return "same" }, true, attempts, attempts},
	} {
		var c contest
		now, writes := time.Unix(0, 0), 0
		for i := range attempts {
			if now = now.Add(tc.gap); c.delay(now, tc.difference(i)) == 0 {
				c.record(now, tc.difference(i))
				c.settled = tc.sticks
				writes++
			}
		}
		if writes < tc.least || writes > tc.most {
			t.Errorf("%s: got %d writes, want %d to %d", name, writes, tc.least, tc.most)
		}
	}
}

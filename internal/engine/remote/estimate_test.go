package remote

import (
	"testing"
	"time"
)

// followUntilDone polls as the controller does, and returns how often, and how long after the end it learnt of that.
func followUntilDone(e *Estimate, length time.Duration) (polls int, late time.Duration) {
	for age := time.Duration(0); ; {
		if wait := e.Delay(age); wait > 0 {
			age += wait
			continue
		}
		polls++
		if age >= length {
			e.Finished(age)
			return polls, age - length
		}
		age += e.Pending(age, polls == 1)
	}
}

func TestAnEstimateLearnsHowLongOperationsTake(t *testing.T) {
	const learning, measured = 200, 100
	var e Estimate
	for _, length := range []time.Duration{20 * time.Second, 2 * time.Second, 45 * time.Second} {
		for range learning {
			followUntilDone(&e, length)
		}
		total := 0
		for range measured {
			polls, late := followUntilDone(&e, length)
			if total += polls; late > length/5 {
				t.Fatalf("the end of an operation of %s was seen %s late", length, late)
			}
		}
		if total > measured*13/10 {
			t.Errorf("%d operations of %s took %d polls", measured, length, total)
		}
	}
}

package remote

import (
	"testing"
	"time"
)

// followUntilDone polls as a pass does, and returns how often, and how long after the end it learnt of that.
func followUntilDone(p *pace, length time.Duration) (polls int, late time.Duration) {
	for age := time.Duration(0); ; {
		if wait := p.delay(age); wait > 0 {
			age += wait
			continue
		}
		polls++
		if age >= length {
			p.finished(age)
			return polls, age - length
		}
		age += p.pending(age, polls == 1)
	}
}

func TestAPaceLearnsHowLongOperationsTake(t *testing.T) {
	const learning, measured = 200, 100
	var p pace
	for _, length := range []time.Duration{20 * time.Second, 2 * time.Second, 45 * time.Second} {
		for range learning {
			followUntilDone(&p, length)
		}
		total := 0
		for range measured {
			polls, late := followUntilDone(&p, length)
			if total += polls; late > length/5 {
				t.Fatalf("the end of an operation of %s was seen %s late", length, late)
			}
		}
		if total > measured*13/10 {
			t.Errorf("%d operations of %s took %d polls", measured, length, total)
		}
	}
}

package engine

import (
	"slices"
	"time"
)

// What a write adds to a contest's score. Steps towards the spec add nothing.
const (
	scoreNewRepair  = 1
	scoreSameRepair = 4
	scoreUnstuck    = 20
	scoreLimit      = 40

	rememberedWrites = 8
	// truce is how long after the last write a contest is over.
	truce = time.Minute
)

// A contest tells a fight with another writer, or a write that does not stick,
// from the occasional repair.
type contest struct {
	// seen holds digests of the differences that recent writes set out to remove.
	seen  []string
	score int
	// settled means that the object was up to date at some time since the last write.
	settled   bool
	lastWrite time.Time
	// pause is how long to hold back after the last write, and pauses counts them.
	pause  time.Duration
	pauses int
}

func (c *contest) points(difference string) int {
	switch repeated := slices.Contains(c.seen, difference); {
	case repeated && !c.settled:
		return scoreUnstuck
	case repeated:
		return scoreSameRepair
	case c.settled:
		return scoreNewRepair
	}
	return 0
}

// delay returns how long a write against this difference must wait.
func (c *contest) delay(now time.Time, difference string) time.Duration {
	if c.points(difference) == 0 {
		return 0
	}
	return max(c.lastWrite.Add(c.pause).Sub(now), 0)
}

// record notes a write that the backend accepted.
func (c *contest) record(now time.Time, difference string) {
	if c.settled && now.Sub(c.lastWrite) > truce+2*c.pause {
		*c = contest{}
	}
	points := c.points(difference)
	c.score += points
	if points > 0 && c.score >= scoreLimit {
		c.pauses++
		c.pause = grow(2*time.Second, 3, c.pauses)
	}
	if !slices.Contains(c.seen, difference) {
		c.seen = append(c.seen[max(len(c.seen)+1-rememberedWrites, 0):], difference)
	}
	c.settled, c.lastWrite = false, now
}

package engine

import "testing"

func TestLateEventsOfOurOwnWritesAreKnownOnce(t *testing.T) {
	var writes ownWrites
	for _, metadata := range []*string{new("pending"), new("failed"), new("refused"), nil} {
		writes.Store(metadata)
	}
	if !writes.explain("pending") || !writes.explain("failed") {
		t.Error("our own write passed for someone else's")
	}
	if writes.explain("refused") || writes.explain("pending") {
		t.Error("someone else's write passed for our own")
	}
}

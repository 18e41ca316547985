package engine

import "testing"

func TestLateEventsOfOurOwnWritesAreKnownOnce(t *testing.T) {
	var writes ownWrites
	for _, metadata := range []string{"pending", "failed", "refused"} {
		writes.expect(metadata)
	}
	writes.withdraw()
	if !writes.explain("pending") || !writes.explain("failed") {
		t.Error("our own write passed for someone else's")
	}
	if writes.explain("refused") || writes.explain("pending") {
		t.Error("someone else's write passed for our own")
	}
}

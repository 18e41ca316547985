package engine

import (
	"slices"
	"sync"
)

// ownWrites holds the metadata that we wrote and whose events have yet to come.
// A failed create writes twice. If the first event came late and woke the
// resource, it would fail again at once, and never back off.
type ownWrites struct {
	lock    sync.Mutex
	pending []string
}

// expect notes a write that is about to be sent.
func (w *ownWrites) expect(metadata string) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.pending = append(w.pending, metadata)
}

// withdraw forgets the last write, which failed.
func (w *ownWrites) withdraw() {
	w.lock.Lock()
	defer w.lock.Unlock()
	if len(w.pending) > 0 {
		w.pending = w.pending[:len(w.pending)-1]
	}
}

// explain reports whether an event shows one of the writes. Events come in order.
func (w *ownWrites) explain(metadata string) bool {
	w.lock.Lock()
	defer w.lock.Unlock()
	i := slices.Index(w.pending, metadata)
	if w.pending = w.pending[i+1:]; i < 0 || len(w.pending) == 0 {
		w.pending = nil
	}
	return i >= 0
}

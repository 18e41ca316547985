package parallel

import "sync"

// A Memo computes the value for each key once, however many callers ask at the same
// time. Its zero value is ready for use.
type Memo[K comparable, V any] struct{ results sync.Map }

// Get returns what compute returned for the first caller with this key.
func (m *Memo[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	result, _ := m.results.LoadOrStore(key, sync.OnceValues(compute))
	return result.(func() (V, error))()
}

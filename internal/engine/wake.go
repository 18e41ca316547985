package engine

import "sync"

// A topic is something that resources wait on. Its source is the name of a
// kind, a feed, or one of the types below.
type topic struct {
	source          any
	namespace, name string
}

type (
	// dependentsOf a kind changes when a resource stops referring to one of that kind.
	dependentsOf string
	// holderOf changes when a resource lets go of a remote object.
	holderOf struct{}
)

const secretKind = "Secret"

// A hub wakes the resources that subscribed to a topic. A resource subscribes
// before it reads, so that it misses no change.
type hub struct {
	lock        sync.Mutex
	subscribers map[topic]map[*memory]struct{}
}

func (h *hub) subscribe(m *memory, t topic) {
	_, subscribed := m.topics[t]
	m.topics[t] = true
	if subscribed {
		return
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.subscribers[t] == nil {
		h.subscribers[t] = map[*memory]struct{}{}
	}
	h.subscribers[t][m] = struct{}{}
}

// prune ends the subscriptions that were not renewed since it was last called.
func (h *hub) prune(m *memory) {
	h.lock.Lock()
	defer h.lock.Unlock()
	for t, renewed := range m.topics {
		if renewed {
			m.topics[t] = false
			continue
		}
		delete(m.topics, t)
		delete(h.subscribers[t], m)
		if len(h.subscribers[t]) == 0 {
			delete(h.subscribers, t)
		}
	}
}

// heard reports whether anyone but except subscribes to a topic.
func (h *hub) heard(t topic, except *memory) bool {
	h.lock.Lock()
	defer h.lock.Unlock()
	for m := range h.subscribers[t] {
		if m != except {
			return true
		}
	}
	return false
}

func (h *hub) wake(t topic, except *memory) {
	h.lock.Lock()
	defer h.lock.Unlock()
	for m := range h.subscribers[t] {
		if m != except {
			m.wake()
		}
	}
}

// drop ends all of a resource's subscriptions.
func (h *hub) drop(m *memory) {
	for t := range m.topics {
		m.topics[t] = false
	}
	h.prune(m)
}

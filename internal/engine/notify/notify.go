// Package notify wakes a reconcile when something that its last one read has changed.
package notify

import "sync"

// A Broker knows who is subscribed to each Topic. Its zero value is ready for use.
type Broker struct {
	lock        sync.Mutex
	subscribers map[Topic]map[*Subscriber]struct{}
}

// A Subscriber is one object that a controller reconciles. It subscribes before it
// reads, so that it misses no change. Only Wake may be called outside its
// reconciles. A nil Subscriber subscribes to nothing.
type Subscriber struct {
	// Wake queues a reconcile, and must not block.
	Wake func()

	broker *Broker
	// topics holds the subscriptions, and whether each was renewed since the last Prune.
	topics map[Topic]bool
}

// NewSubscriber returns a subscriber without subscriptions.
func (b *Broker) NewSubscriber(wake func()) *Subscriber {
	return &Subscriber{Wake: wake, broker: b, topics: map[Topic]bool{}}
}

// Subscribe starts or renews a subscription.
func (s *Subscriber) Subscribe(t Topic) {
	if s == nil {
		return
	}
	_, subscribed := s.topics[t]
	if s.topics[t] = true; subscribed {
		return
	}
	b := s.broker
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.subscribers == nil {
		b.subscribers = map[Topic]map[*Subscriber]struct{}{}
	}
	if b.subscribers[t] == nil {
		b.subscribers[t] = map[*Subscriber]struct{}{}
	}
	b.subscribers[t][s] = struct{}{}
}

// Prune ends the subscriptions that were not renewed since it was last called.
func (s *Subscriber) Prune() {
	b := s.broker
	b.lock.Lock()
	defer b.lock.Unlock()
	for t, renewed := range s.topics {
		if renewed {
			s.topics[t] = false
			continue
		}
		delete(s.topics, t)
		delete(b.subscribers[t], s)
		if len(b.subscribers[t]) == 0 {
			delete(b.subscribers, t)
		}
	}
}

// Close ends all subscriptions.
func (s *Subscriber) Close() {
	for t := range s.topics {
		s.topics[t] = false
	}
	s.Prune()
}

// Publish wakes the topic's subscribers.
func (b *Broker) Publish(t Topic) { b.PublishExcept(t, nil) }

// PublishExcept leaves out the subscriber that caused the change.
func (b *Broker) PublishExcept(t Topic, except *Subscriber) {
	b.lock.Lock()
	defer b.lock.Unlock()
	for s := range b.subscribers[t] {
		if s != except {
			s.Wake()
		}
	}
}

// Any returns one of the topic's subscribers other than except, or nil.
func (b *Broker) Any(t Topic, except *Subscriber) *Subscriber {
	b.lock.Lock()
	defer b.lock.Unlock()
	for s := range b.subscribers[t] {
		if s != except {
			return s
		}
	}
	return nil
}

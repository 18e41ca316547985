package notify

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/driver"
)

var topic = IndexKey("index", "shop", "key")

func TestWhoIsWoken(t *testing.T) {
	for name, c := range map[string]struct {
		before func(*Subscriber)
		want   int
	}{
		"a subscriber":              {func(*Subscriber) {}, 1},
		"once, however often":       {func(s *Subscriber) { s.Subscribe(topic) }, 1},
		"after one prune":           {func(s *Subscriber) { s.Prune() }, 1},
		"not after two":             {func(s *Subscriber) { s.Prune(); s.Prune() }, 0},
		"unless it has renewed":     {func(s *Subscriber) { s.Prune(); s.Subscribe(topic); s.Prune() }, 1},
		"not once it is closed":     {func(s *Subscriber) { s.Close() }, 0},
		"until it subscribes again": {func(s *Subscriber) { s.Close(); s.Subscribe(topic) }, 1},
	} {
		var broker Broker
		var got int
		s := broker.NewSubscriber(func() { got++ })
		s.Subscribe(topic)
		c.before(s)
		if broker.Publish(topic); got != c.want || (broker.Any(topic, nil) == s) != (c.want > 0) {
			t.Errorf("%s: woken %d times, want %d", name, got, c.want)
		}
		if s.Close(); len(broker.subscribers)+len(s.topics) > 0 {
			t.Errorf("%s: a closed subscriber leaves %v behind", name, broker.subscribers)
		}
	}
}

func TestTheCauseOfAChangeIsLeftOut(t *testing.T) {
	var broker Broker
	var woken []string
	cause, other := broker.NewSubscriber(func() { woken = append(woken, "cause") }), broker.NewSubscriber(func() { woken = append(woken, "other") })
	(*Subscriber)(nil).Subscribe(topic)
	if cause.Subscribe(topic); broker.Any(topic, cause) != nil {
		t.Error("Any found someone besides the only subscriber")
	}
	other.Subscribe(topic)
	broker.PublishExcept(topic, cause)
	if diff := cmp.Diff([]string{"other"}, woken); diff != "" {
		t.Error(diff)
	}
}

func TestATopicWakesOnlyItsOwnSubscribers(t *testing.T) {
	kind, namesake, cache, otherCache := &driver.Kind{}, &driver.Kind{}, new(int), new(int)
	name := types.NamespacedName{Namespace: "shop", Name: "web"}
	topics := func() []Topic {
		return []Topic{
			Kind(kind), Kind(namesake), Resources(kind, ""), Resources(kind, "shop"), Resource(kind, "shop", "web"), Resource(kind, "bank", "web"), Resource(namesake, "shop", "web"),
			IndexKey("a", "shop", "web"), IndexKey("b", "shop", "web"), Config(name), Config(types.NamespacedName{Name: "web"}), Secret(name),
			Cache(cache), Cache(otherCache), Object(cache, ""), Object(cache, "web"), Object(otherCache, "web"), Location(cache, "web"),
		}
	}
	var broker Broker
	var want, got []int
	for i, topic := range topics() {
		broker.NewSubscriber(func() { got = append(got, i) }).Subscribe(topic)
	}
	for i, topic := range topics() {
		want = append(want, i)
		broker.Publish(topic)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

package driver

import (
	"strings"
	"testing"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
)

type (
	parameters  = istio.DestinationRuleParameters
	observation = istio.DestinationRuleObservation
	wire        struct {
		host    *string
		counter int
	}
)

// A carelessClient expects every object to have a host.
type carelessClient struct {
	Client[parameters, observation, wire]
}

func (carelessClient) Capabilities() (none Capabilities[parameters, wire]) { return none }

func (carelessClient) Describe(object *wire) (Remote[parameters, observation], error) {
	return Remote[parameters, observation]{Info: Info{Host: *object.host}}, nil
}

func careless() *AnyClient {
	return newAnyClient(&Definition[parameters, observation, wire]{}, carelessClient{})
}

func objectOf(host *string, counter int) *Object {
	return &Object{Name: "web", wire: &wire{host: host, counter: counter}}
}

func TestAPanicInDescribeBecomesAnError(t *testing.T) {
	observed, err := careless().Describe(objectOf(nil, 0))
	if err == nil || !strings.Contains(err.Error(), `"web"`) || observed.Name != "web" || !observed.Mark.IsZero() {
		t.Errorf("got %+v and %v, want an object without a mark and an error that names it", observed, err)
	}
}

func TestSame(t *testing.T) {
	for name, c := range map[string]struct {
		a, b *Object
		want bool
	}{
		"both absent":                  {nil, nil, true},
		"one absent":                   {objectOf(new("a"), 0), nil, false},
		"a field that we model":        {objectOf(new("a"), 0), objectOf(new("b"), 0), false},
		"a field that we do not":       {objectOf(new("a"), 0), objectOf(new("a"), 1), true},
		"one makes Describe panic":     {objectOf(new(""), 0), objectOf(nil, 0), false},
		"both do, and they differ":     {objectOf(nil, 0), objectOf(nil, 1), false},
		"both do, and they are equals": {objectOf(nil, 0), objectOf(nil, 0), true},
	} {
		if client := careless(); client.Same(c.a, c.b) != c.want || client.Same(c.b, c.a) != c.want {
			t.Errorf("%s: want %t in both orders", name, c.want)
		}
	}
}

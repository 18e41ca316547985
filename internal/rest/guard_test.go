package rest

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/transport"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type closeCounter struct {
	*strings.Reader
	roundTripper
	closed int
}

func (c *closeCounter) Close() error          { c.closed++; return nil }
func (c *closeCounter) CloseIdleConnections() { c.closed++ }

func TestTheGuardStopsAllButGET(t *testing.T) {
	errSent, errLease := errors.New("sent"), fault.Denied.Errorf("not the leader")
	next := roundTripper(func(*http.Request) (*http.Response, error) { return nil, errSent })
	for method, stopped := range map[string]bool{"": false, "GET": false, "POST": true, "PUT": true, "PATCH": true, "DELETE": true} {
		body := &closeCounter{}
		request := &http.Request{Method: method, Body: body}
		_, err := GuardWrites(next, func() error { return errLease }).RoundTrip(request) //nolint:bodyclose // There is no reply.
		if stopped != errors.Is(err, errLease) || stopped != (fault.Of(err) == fault.Unavailable) || stopped != (body.closed == 1) {
			t.Errorf("%q gave %v and closed the body %d times", method, err, body.closed)
		}
		for _, check := range []func() error{nil, func() error { return nil }} {
			if _, err := GuardWrites(next, check).RoundTrip(request); !errors.Is(err, errSent) { //nolint:bodyclose // There is no reply.
				t.Errorf("%q gave %v with nothing to stop it", method, err)
			}
		}
	}
}

func TestIdleConnectionsCloseThroughTheGuard(t *testing.T) {
	base := &closeCounter{}
	client := http.Client{Transport: GuardWrites(transport.NewUserAgentRoundTripper("agent", base), func() error { return nil })}
	if client.CloseIdleConnections(); base.closed != 1 {
		t.Errorf("they were closed %d times", base.closed)
	}
}

func TestTheGuardComesAfterTheRateLimit(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	var checked time.Time
	// This allows a burst of 120, and then one request in 125 ms.
	network := Network{Account: newAccount().token, RequestsPerMinute: 600, BeforeWrite: func() error { checked = time.Now(); return errors.New("stop") }}
	client, err := network.Client(t.Context(), Pacing{})
	if err != nil {
		t.Fatal(err)
	}
	api, start := API{Client: client, BaseURL: server.URL}, time.Now()
	for range 121 {
		_, _ = api.Send(t.Context(), http.MethodPost, "/", nil)
	}
	if waited := checked.Sub(start); waited < 100*time.Millisecond {
		t.Errorf("the last check came after %s, before the wait", waited)
	}
}

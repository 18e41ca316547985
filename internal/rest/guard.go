package rest

import (
	"cmp"
	"net/http"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// GuardWrites calls check, unless that is nil, before each request that is not a GET.
// Its error stops the request, and is fault.Unavailable since nothing was sent.
func GuardWrites(next http.RoundTripper, check func() error) http.RoundTripper {
	if check == nil {
		return next
	}
	return hookedTransport{next: next, before: func(request *http.Request) error {
		if cmp.Or(request.Method, http.MethodGet) == http.MethodGet {
			return nil
		}
		if err := check(); err != nil {
			return &fault.Error{Class: fault.Unavailable, Err: err}
		}
		return nil
	}}
}

// A hookedTransport sends a request unless before returns an error.
type hookedTransport struct {
	next   http.RoundTripper
	before func(*http.Request) error
}

func (t hookedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.before(request); err != nil {
		// A RoundTripper must close the body even if it sends nothing.
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return t.next.RoundTrip(request)
}

// WrappedRoundTripper lets client-go find the transport beneath.
func (t hookedTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

func (t hookedTransport) CloseIdleConnections() { utilnet.CloseIdleConnectionsFor(t.next) }

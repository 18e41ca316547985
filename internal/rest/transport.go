package rest

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
)

// Pacing describes a backend's rate limit.
type Pacing struct {
	// RequestsPerMinute is the default limit. Zero means none.
	RequestsPerMinute int
	// Scope names the quota that a request counts against, if the backend has several.
	Scope func(*http.Request) string
	// Pause returns how long a reply tells us to stay away, or zero if it is no
	// such reply. The default is RetryAfter. Such a reply becomes a fault.Throttled error.
	Pause func(reply *http.Response, body []byte) time.Duration
}

// RetryAfter reads the pause that a 429 asks for.
func RetryAfter(reply *http.Response, _ []byte) time.Duration {
	if reply.StatusCode != http.StatusTooManyRequests {
		return 0
	}
	seconds, _ := strconv.Atoi(reply.Header.Get("Retry-After"))
	return time.Duration(max(seconds, 1)) * time.Second
}

type pacedTransport struct {
	next    http.RoundTripper
	network Network
	pacing  Pacing
}

func (t *pacedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	key := budgetKey{account: t.network.Account, host: request.URL.Host}
	if t.pacing.Scope != nil {
		key.scope = t.pacing.Scope(request)
	}
	budget := budgetFor(key)
	if err := budget.take(request.Context(), t.pacing.RequestsPerMinute); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(request.Context(), Timeout)
	defer cancel()
	reply, err := t.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, Cause(err)
	}
	body, err := ReadReply(reply)
	if err != nil {
		return nil, err
	}
	pause := t.pacing.Pause
	if pause == nil {
		pause = RetryAfter
	}
	if wait := pause(reply, body); wait > 0 {
		metrics.CountThrottled(t.network.Backend)
		return nil, budget.pause(wait)
	}
	reply.Body = readBody{Reader: bytes.NewReader(body), content: body}
	return reply, nil
}

// Cause classifies an error from sending a request, and words it the same on
// every retry: without the URL's query and without the local port.
func Cause(err error) error {
	if classified, ok := errors.AsType[*fault.Error](err); ok {
		return classified
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return fault.Unavailable.Errorf("cannot reach the backend: cannot resolve %s", dns.Name)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault.Unavailable.Errorf("cannot trust the backend: %w", certificate)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		if op.Op == "dial" {
			return fault.Unavailable.Errorf("cannot reach the backend at %s: %w", op.Addr, op.Err)
		}
		err = op.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.Unknown.Errorf("the backend did not answer in time: %w", context.DeadlineExceeded)
	}
	if sending, ok := errors.AsType[*url.Error](err); ok {
		err = sending.Err
	}
	return fault.Unknown.Errorf("the connection to the backend failed: %w", err)
}

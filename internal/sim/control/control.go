// Package control wraps a simulated backend with what tests need around it:
// request counts, a request log, latency, a rate limit, switches and faults.
// Each is reachable through Go methods and over HTTP under /_sim/.
package control

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// maxBodyBytes is far above the largest object that any backend accepts.
const maxBodyBytes = 16 << 20

// Options describe the backend that a Control wraps.
type Options struct {
	// Token is the credential that the backend accepts at first. The backend
	// checks it itself, against Control.Token.
	Token string

	// Switches names each behaviour that is unverified on the real backend,
	// with its default.
	Switches map[string]bool

	// Faults lists the fault kinds that the backend acts out itself, by asking
	// Control.Fires.
	Faults []FaultKind

	// WriteError writes an error in the backend's own shape. The default is
	// plain text.
	WriteError func(w http.ResponseWriter, r *http.Request, status int, message string)

	// IsRead reports whether a request changes nothing. By default GET and HEAD
	// do. The body has not been consumed and must not be.
	IsRead func(r *http.Request) bool

	// QuotaKey names the bucket that a request is charged to, such as its
	// project. By default there is one.
	QuotaKey func(r *http.Request) string

	// QuotaHeaders adds the backend's rate limit headers to every reply while a
	// limit applies.
	QuotaHeaders func(h http.Header, q Quota)

	// WriteThrottled refuses a request over the rate limit. The default is
	// WriteError with status 429.
	WriteThrottled func(w http.ResponseWriter, r *http.Request, q Quota)
}

// A Control is an http.Handler in front of a backend. Simulators embed it.
type Control struct {
	backend http.Handler
	options Options
	admin   http.Handler
	echoes  atomic.Bool

	mu       sync.Mutex
	token    string
	latency  time.Duration
	switches map[string]bool
	limiter  limiter
	faults   []*activeFault
	lastID   int
	log      requestLog
}

// New wraps a backend.
func New(backend http.Handler, o Options) *Control {
	if o.WriteError == nil {
		o.WriteError = func(w http.ResponseWriter, _ *http.Request, status int, message string) {
			http.Error(w, message, status)
		}
	}
	if o.IsRead == nil {
		o.IsRead = func(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }
	}
	if o.QuotaKey == nil {
		o.QuotaKey = func(*http.Request) string { return "" }
	}
	if o.QuotaHeaders == nil {
		o.QuotaHeaders = func(http.Header, Quota) {}
	}
	if o.WriteThrottled == nil {
		o.WriteThrottled = func(w http.ResponseWriter, r *http.Request, _ Quota) {
			o.WriteError(w, r, http.StatusTooManyRequests, "rate limit exceeded")
		}
	}
	c := &Control{backend: backend, options: o, token: o.Token, switches: maps.Clone(o.Switches)}
	c.admin = c.adminRoutes()
	return c
}

// ServeHTTP answers /_sim/ itself and passes the rest to the backend, unless
// the rate limit or a fault steps in.
func (c *Control) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/_sim/") {
		c.admin.ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		c.options.WriteError(w, r, http.StatusBadRequest, "cannot read the request: "+err.Error())
		return
	}
	r = withBody(r, body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	w = c.record(w, r)
	if c.echoes.Load() {
		echo := &echoWriter{ResponseWriter: w}
		defer echo.finish(r.Header, body)
		w = echo
	}

	if !sleep(r, c.Latency()) {
		return
	}
	if quota, limited := c.charge(r); limited {
		c.options.QuotaHeaders(w.Header(), quota)
		if quota.Exceeded {
			c.options.WriteThrottled(w, r, quota)
			return
		}
	}
	if fault, ok := c.take(r, isTransportFault); ok {
		c.inject(fault, w, r)
		return
	}
	c.backend.ServeHTTP(w, r)
}

// Token returns the credential that the backend accepts.
func (c *Control) Token() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.token
}

// SetToken rotates the credential. The old one stops working at once.
func (c *Control) SetToken(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.token = token
}

// Latency returns the delay that is added to each request.
func (c *Control) Latency() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.latency
}

// SetLatency delays each later request.
func (c *Control) SetLatency(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latency = d
}

// Switch reports whether a switch is on. It panics on an undeclared name,
// which is a mistake in the simulator.
func (c *Control) Switch(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	on, declared := c.switches[name]
	if !declared {
		panic(fmt.Sprintf("switch %q is not declared", name))
	}
	return on
}

// Switches returns the position of every switch.
func (c *Control) Switches() map[string]bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.switches)
}

// SetSwitch moves a declared switch.
func (c *Control) SetSwitch(name string, on bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, declared := c.switches[name]; !declared {
		return fmt.Errorf("cannot set switch %q: this backend has no such switch", name)
	}
	c.switches[name] = on
	return nil
}

// sleep reports false if the client went away first.
func sleep(r *http.Request, d time.Duration) bool {
	if d <= 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-r.Context().Done():
		return false
	}
}

package control

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A FaultKind is a way to misbehave.
type FaultKind string

// Faults that a Control acts out for any backend.
const (
	// Status answers Fault.Status (default 503) in the backend's error shape.
	Status FaultKind = "status"
	// HTML answers Fault.Status (default 502) with a proxy's error page.
	HTML FaultKind = "html"
	// Hang holds the request for Fault.Duration (default: until the client
	// gives up), then drops the connection. The backend never sees it.
	Hang FaultKind = "hang"
	// LostReply lets the request take effect, then drops the connection.
	LostReply FaultKind = "lost-reply"
	// Echo answers Fault.Status (default 400) with an error that quotes the
	// request's headers and body.
	Echo FaultKind = "echo"
	// Redirect answers Fault.Status (default 307) with Fault.Location.
	Redirect FaultKind = "redirect"
	// Cut serves the request but ends it after Fault.Duration, as when a watch
	// is dropped.
	Cut FaultKind = "cut"
)

// Faults that a backend acts out itself, if it lists them in Options.Faults.
// It may list kinds of its own as well.
const (
	StaleList        FaultKind = "stale-list"
	ShortList        FaultKind = "short-list"
	OperationFails   FaultKind = "operation-fails"
	OperationExpires FaultKind = "operation-expires"
)

func isTransportFault(k FaultKind) bool {
	return slices.Contains([]FaultKind{Status, HTML, Hang, LostReply, Echo, Redirect, Cut}, k)
}

// A Fault is a rule for misbehaving on the requests that it matches.
type Fault struct {
	Match

	Kind FaultKind `json:"kind"`
	// Count is how often the fault fires. Zero means until it is removed.
	Count int `json:"count,omitempty"`
	// Skip lets so many matching requests through first.
	Skip int `json:"skip,omitempty"`
	// Probability is the chance, drawn from Seed, that a matching request is
	// hit. Zero means always.
	Probability float64 `json:"probability,omitempty"`
	Seed        uint64  `json:"seed,omitempty"`

	Status  int    `json:"status,omitempty"`
	Message string `json:"message,omitempty"`
	// RetryAfter is that header of a Status fault, in seconds.
	RetryAfter int             `json:"retryAfter,omitempty"`
	Location   string          `json:"location,omitempty"`
	Duration   metav1.Duration `json:"duration,omitzero"`

	// Before, if set, runs each time the fault fires, before it is acted out.
	Before func() `json:"-"`
	// After, if set, runs between the effect of a LostReply and the dropped
	// connection: the moment to kill a client that has not recorded its write.
	// It does not run if the backend refused the request.
	After func() `json:"-"`
}

type activeFault struct {
	Fault

	id     int
	seen   int
	fired  int
	random *rand.Rand
}

// AddFault adds a rule and returns its id. The oldest matching rule wins.
func (c *Control) AddFault(f Fault) (int, error) {
	switch {
	case !isTransportFault(f.Kind) && !slices.Contains(c.options.Faults, f.Kind):
		return 0, fmt.Errorf("cannot add fault: this backend has no fault kind %q", f.Kind)
	case f.Status != 0 && (f.Status < 200 || f.Status > 599):
		return 0, fmt.Errorf("cannot add fault: status %d is not between 200 and 599", f.Status)
	case f.Kind == Redirect && f.Location == "":
		return 0, fmt.Errorf("cannot add fault: kind %q needs a location", f.Kind)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	c.faults = append(c.faults, &activeFault{Fault: f, id: c.lastID, random: rand.New(rand.NewPCG(f.Seed, 0))})
	return c.lastID, nil
}

// Fired returns how often a rule has fired. A spent rule stays until removed.
func (c *Control) Fired(id int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.faults {
		if f.id == id {
			return f.fired
		}
	}
	return 0
}

// RemoveFault removes one rule.
func (c *Control) RemoveFault(id int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.faults = slices.DeleteFunc(c.faults, func(f *activeFault) bool { return f.id == id })
}

// ClearFaults removes every rule.
func (c *Control) ClearFaults() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.faults = nil
}

// Fires reports whether the backend should act out a fault of this kind on the
// request it is serving. Each true answer uses up one of the rule's Count.
func (c *Control) Fires(r *http.Request, kind FaultKind) bool {
	_, fires := c.take(r, func(k FaultKind) bool { return k == kind })
	return fires
}

func (c *Control) take(r *http.Request, wanted func(FaultKind) bool) (Fault, bool) {
	fault, ok := c.draw(c.describe(r), wanted)
	if ok && fault.Before != nil {
		fault.Before()
	}
	return fault, ok
}

func (c *Control) draw(r Request, wanted func(FaultKind) bool) (Fault, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.faults {
		if !wanted(f.Kind) || !f.Matches(r) || (f.Count > 0 && f.fired >= f.Count) {
			continue
		}
		f.seen++
		if f.seen <= f.Skip || (f.Probability > 0 && f.random.Float64() >= f.Probability) {
			continue
		}
		f.fired++
		return f.Fault, true
	}
	return Fault{}, false
}

func (c *Control) inject(f Fault, w http.ResponseWriter, r *http.Request) {
	switch f.Kind {
	case Status:
		if f.RetryAfter > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(f.RetryAfter))
		}
		status := cmp.Or(f.Status, http.StatusServiceUnavailable)
		c.options.WriteError(w, r, status, cmp.Or(f.Message, http.StatusText(status)))
	case HTML:
		status := cmp.Or(f.Status, http.StatusBadGateway)
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, "<html>\r\n<body><h1>%d %s</h1></body>\r\n</html>\r\n", status, http.StatusText(status))
	case Echo:
		message := fmt.Sprintf("cannot process %s %s with headers %v and body %s", r.Method, r.URL, r.Header, c.describe(r).Body)
		c.options.WriteError(w, r, cmp.Or(f.Status, http.StatusBadRequest), message)
	case Redirect:
		http.Redirect(w, r, f.Location, cmp.Or(f.Status, http.StatusTemporaryRedirect))
	case Hang:
		sleep(r, cmp.Or(f.Duration.Duration, time.Hour))
		panic(http.ErrAbortHandler)
	case LostReply:
		reply := httptest.NewRecorder()
		c.backend.ServeHTTP(reply, r)
		if f.After != nil && reply.Code < http.StatusMultipleChoices {
			f.After()
		}
		panic(http.ErrAbortHandler)
	case Cut:
		ctx, cancel := context.WithTimeout(r.Context(), f.Duration.Duration)
		defer cancel()
		c.backend.ServeHTTP(w, r.WithContext(ctx))
	}
}

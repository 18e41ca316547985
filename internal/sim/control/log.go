package control

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The log keeps at least the newest half of these bounds.
const (
	maxLoggedRequests = 100_000
	maxLoggedBytes    = 64 << 20
)

// Counts are the requests that reached a backend, refused ones included.
type Counts struct {
	Reads  int `json:"reads"`
	Writes int `json:"writes"`
}

// A Request is one entry of the log.
type Request struct {
	Time      time.Time `json:"time"`
	Method    string    `json:"method"`
	Path      string    `json:"path"`
	Query     string    `json:"query,omitempty"`
	Body      string    `json:"body,omitempty"`
	UserAgent string    `json:"userAgent,omitempty"`
	Write     bool      `json:"write"`
	// Status is zero until a reply is sent, and stays so if none is.
	Status int `json:"status"`
}

// A Match selects requests. Empty fields match everything.
type Match struct {
	Method string `json:"method,omitempty"`
	// Path is a substring of the path.
	Path string `json:"path,omitempty"`
	// PathSuffix ends the path. A collection's name selects its lists, and no read of one object.
	PathSuffix string `json:"pathSuffix,omitempty"`
	// Contains is a substring of the path, the query or the body. An object's
	// name selects its create request as well as the later ones.
	Contains string `json:"contains,omitempty"`
	// UserAgent is a substring of that header.
	UserAgent  string `json:"userAgent,omitempty"`
	WritesOnly bool   `json:"writesOnly,omitempty"`
}

// Matches reports whether m selects r.
func (m Match) Matches(r Request) bool {
	return (m.Method == "" || m.Method == r.Method) &&
		(!m.WritesOnly || r.Write) &&
		strings.Contains(r.Path, m.Path) &&
		strings.HasSuffix(r.Path, m.PathSuffix) &&
		strings.Contains(r.UserAgent, m.UserAgent) &&
		(strings.Contains(r.Path, m.Contains) || strings.Contains(r.Query, m.Contains) || strings.Contains(r.Body, m.Contains))
}

type requestLog struct {
	counts  Counts
	entries []*Request
	bytes   int
}

func (l *requestLog) add(r *Request) {
	if r.Write {
		l.counts.Writes++
	} else {
		l.counts.Reads++
	}
	l.entries = append(l.entries, r)
	l.bytes += len(r.Body)
	if len(l.entries) > maxLoggedRequests || l.bytes > maxLoggedBytes {
		half := len(l.entries) / 2
		for _, dropped := range l.entries[:half] {
			l.bytes -= len(dropped.Body)
		}
		l.entries = slices.Delete(l.entries, 0, half)
	}
}

// Counts returns the totals since the start.
func (c *Control) Counts() Counts {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.log.counts
}

// Requests returns the logged requests that m selects, oldest first.
func (c *Control) Requests(m Match) []Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	selected := []Request{}
	for _, r := range c.log.entries {
		if m.Matches(*r) {
			selected = append(selected, *r)
		}
	}
	return selected
}

type bodyKey struct{}

// withBody keeps the body at hand for faults that are matched after the
// backend has consumed it.
func withBody(r *http.Request, body []byte) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), bodyKey{}, string(body)))
}

func (c *Control) describe(r *http.Request) Request {
	body, _ := r.Context().Value(bodyKey{}).(string)
	return Request{
		Time:      time.Now(),
		Method:    r.Method,
		Path:      r.URL.Path,
		Query:     r.URL.RawQuery,
		Body:      body,
		UserAgent: r.UserAgent(),
		Write:     !c.options.IsRead(r),
	}
}

// record logs a request on arrival, so that hung ones and watches show too.
func (c *Control) record(w http.ResponseWriter, r *http.Request) http.ResponseWriter {
	entry := c.describe(r)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.log.add(&entry)
	return &statusWriter{ResponseWriter: w, control: c, entry: &entry}
}

type statusWriter struct {
	http.ResponseWriter
	control *Control
	entry   *Request
	started bool
}

func (w *statusWriter) WriteHeader(status int) {
	w.started = true
	w.control.mu.Lock()
	w.entry.Status = status
	w.control.mu.Unlock()
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) Write(p []byte) (int, error) {
	if !w.started {
		w.WriteHeader(http.StatusOK)
	}
	return w.ResponseWriter.Write(p)
}

// Unwrap lets a reverse proxy flush each event of a watch.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

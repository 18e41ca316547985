package control_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

const dropped = "connection dropped"

type backend struct {
	*control.Control

	t      *testing.T
	server *httptest.Server
	served atomic.Int32
}

func newBackend(t *testing.T) *backend {
	b := &backend{t: t}
	b.Control = control.New(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.served.Add(1)
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "got %s, stale %t", body, b.Fires(r, control.StaleList))
	}), control.Options{
		Switches: map[string]bool{"strict": true},
		Faults:   []control.FaultKind{control.StaleList},
		IsRead:   func(r *http.Request) bool { return r.Method == http.MethodGet || r.URL.Path == "/wait" },
		QuotaKey: func(r *http.Request) string { return r.URL.Path },
		WriteError: func(w http.ResponseWriter, _ *http.Request, status int, message string) {
			w.WriteHeader(status)
			fmt.Fprintf(w, "error: %s", message)
		},
	})
	b.server = httptest.NewServer(b)
	b.server.Client().CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	t.Cleanup(b.server.Close)
	return b
}

// expect sends a request and asserts that its status and body contain want.
func (b *backend) expect(method, path, body, want string) {
	b.t.Helper()
	if got := b.send(method, path, body); !strings.Contains(got, want) {
		b.t.Errorf("%s %s gave %q, want %q", method, path, got, want)
	}
}

func (b *backend) send(method, path, body string) string {
	request, err := http.NewRequestWithContext(b.t.Context(), method, b.server.URL+path, strings.NewReader(body))
	if err != nil {
		b.t.Fatal(err)
	}
	response, err := b.server.Client().Do(request)
	if err != nil {
		return dropped
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %s", response.StatusCode, reply)
}

func TestFaultsHitOnlyMatchingRequestsAndRunOut(t *testing.T) {
	for kind, c := range map[string]struct {
		settings, want string
		served         int32
	}{
		"status":     {`, "status": 429`, "429 error: Too Many Requests", 0},
		"html":       {"", "502 <html>", 0},
		"hang":       {`, "duration": "1ms"`, dropped, 0},
		"lost-reply": {"", dropped, 1},
		"echo":       {"", "and body till", 0},
		"redirect":   {`, "location": "/elsewhere"`, "307", 0},
		"stale-list": {"", "stale true", 1},
	} {
		t.Run(kind, func(t *testing.T) {
			b := newBackend(t)
			b.expect("POST", "/_sim/faults", fmt.Sprintf(`{"kind": %q, "method": "POST", "contains": "till", "count": 1%s}`, kind, c.settings), `{"id":1}`)
			b.expect("POST", "/things", "other", "200 got other, stale false")
			b.expect("POST", "/things", "till", c.want)
			b.expect("POST", "/things", "till", "200 got till, stale false")
			if got := b.served.Load() - 2; got != c.served {
				t.Errorf("the faulty request reached the backend %d times, want %d", got, c.served)
			}
		})
	}
}

func TestOneSeedGivesOneSequence(t *testing.T) {
	sequence := func() (statuses string) {
		b := newBackend(t)
		b.expect("POST", "/_sim/faults", `{"kind": "status", "probability": 0.5, "seed": 7}`, "200")
		for range 30 {
			statuses += b.send("GET", "/", "")[:4]
		}
		return statuses
	}
	first := sequence()
	if second := sequence(); first != second || !strings.Contains(first, "200") || !strings.Contains(first, "503") {
		t.Errorf("want two equal mixes of 200 and 503, got\n%s\n%s", first, second)
	}
}

func TestRequestsAreCountedAndLogged(t *testing.T) {
	b := newBackend(t)
	b.expect("PUT", "/_sim/rate-limit", `{"requests": 1, "period": "1h"}`, "200")
	b.expect("POST", "/wait", "", "200")
	b.expect("POST", "/things", "till", "200")
	b.expect("POST", "/things", "till", "429")
	b.expect("GET", "/_sim/requests", "", `{"reads":1,"writes":2}`)

	var statuses []int
	for _, r := range b.Requests(control.Match{Contains: "till"}) {
		statuses = append(statuses, r.Status)
	}
	if diff := cmp.Diff([]int{200, 429}, statuses); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesAreRefused(t *testing.T) {
	b := newBackend(t)
	b.expect("POST", "/_sim/faults", `{"kind": "short-list"}`, `no fault kind "short-list"`)
	b.expect("POST", "/_sim/faults", `{"kind": "status", "cuont": 1}`, `unknown field "cuont"`)
	b.expect("PATCH", "/_sim/switches", `{"strcit": false}`, `switch "strcit"`)
	b.expect("GET", "/_sim/switches", "", `{"strict":true}`)
}

func TestAWatchStreamsThroughAProxyUntilCut(t *testing.T) {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "event")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer upstream.Close()
	address, _ := url.Parse(upstream.URL)
	proxy := control.New(httputil.NewSingleHostReverseProxy(address), control.Options{})
	if _, err := proxy.AddFault(control.Fault{Kind: control.Cut, Duration: metav1.Duration{Duration: time.Second}}); err != nil {
		t.Fatal(err)
	}
	front := httptest.NewServer(proxy)
	defer front.Close()

	response, err := front.Client().Get(front.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	stream := bufio.NewReader(response.Body)
	if line, err := stream.ReadString('\n'); line != "event\n" {
		t.Fatalf("got %q and %v, want the event", line, err)
	}
	if _, err := stream.ReadString('\n'); err == nil {
		t.Error("the watch was not cut")
	}
}

// Package oneandone simulates the load balancers of the 1&1 (IONOS) Cloud
// Panel API. What its documents leave open is a switch.
package oneandone

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

// Options configure a Simulator.
type Options struct {
	// Token is the key that requests must carry in X-TOKEN.
	Token string
	// OperationTime is how long a balancer stays CONFIGURING or REMOVING.
	OperationTime time.Duration
}

// A Simulator is one account, served under /v1.
type Simulator struct {
	*control.Control

	mu            sync.Mutex
	operationTime time.Duration
	datacenters   []Datacenter
	servers       []Server
	balancers     []*balancer
	addressesUsed int
	// listed is the last true listing, which a stale one repeats.
	listed []Balancer
}

// New returns an account with four datacenters, a few servers and no balancer.
func New(o Options) *Simulator {
	s := &Simulator{operationTime: o.OperationTime}
	s.seed()
	s.Control = control.New(s.routes(), control.Options{
		Token:    o.Token,
		Switches: switchDefaults(),
		Faults:   []control.FaultKind{control.StaleList, control.ShortList, control.OperationFails},
		WriteError: func(w http.ResponseWriter, _ *http.Request, status int, message string) {
			writeError(w, &refusal{status: status, message: message})
		},
		QuotaHeaders: s.quotaHeaders,
	})
	return s
}

func (s *Simulator) routes() http.Handler {
	const lb = "/v1/load_balancers/{id}"
	pong := func(*http.Request) ([]string, error) { return []string{"PONG"}, nil }

	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/ping", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, []string{"PONG"})
	})
	mux.Handle("GET /v1/ping_auth", serve(s, pong))
	mux.Handle("GET /v1/datacenters", serve(s, list(s, s.listDatacenters)))
	mux.Handle("GET /v1/datacenters/{id}", serve(s, s.getDatacenter))
	mux.Handle("GET /v1/servers", serve(s, list(s, s.listServers)))
	mux.Handle("GET /v1/servers/{id}/ips", serve(s, s.listIPsOfServer))
	mux.Handle("GET /v1/public_ips", serve(s, list(s, s.listPublicIPs)))
	mux.Handle("GET /v1/load_balancers", serve(s, list(s, s.listBalancers)))
	mux.Handle("POST /v1/load_balancers", serve(s, s.createBalancer))
	mux.Handle("GET "+lb, serve(s, read(s, getBalancer)))
	mux.Handle("PUT "+lb, serve(s, s.write(s.updateSettings)))
	mux.Handle("DELETE "+lb, serve(s, s.deleteBalancer))
	mux.Handle("GET "+lb+"/rules", serve(s, read(s, listRules)))
	mux.Handle("GET "+lb+"/rules/{rule}", serve(s, read(s, getRule)))
	mux.Handle("POST "+lb+"/rules", serve(s, s.write(s.addRules)))
	mux.Handle("DELETE "+lb+"/rules/{rule}", serve(s, s.write(s.deleteRule)))
	mux.Handle("GET "+lb+"/server_ips", serve(s, read(s, listMembers)))
	mux.Handle("GET "+lb+"/server_ips/{ip}", serve(s, read(s, getMember)))
	mux.Handle("POST "+lb+"/server_ips", serve(s, s.write(s.addMembers)))
	mux.Handle("DELETE "+lb+"/server_ips/{ip}", serve(s, s.write(deleteMember)))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { writeError(w, notFound("resource")) })
	return mux
}

// An endpoint runs with the account locked. Its reply must share no memory
// with the account.
type endpoint[T any] func(r *http.Request) (T, error)

func serve[T any](s *Simulator, handle endpoint[T]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if token := r.Header.Get("X-TOKEN"); token == "" || token != s.Token() {
			writeError(w, &refusal{status: http.StatusUnauthorized, message: "The Token you are using is not valid"})
			return
		}
		reply, err := func() (T, error) {
			defer s.lock()()
			return handle(r)
		}()
		switch {
		case err != nil:
			writeError(w, err)
		case r.Method == http.MethodGet:
			writeJSON(w, http.StatusOK, reply)
		default:
			writeJSON(w, http.StatusAccepted, reply)
		}
	}
}

// lock also finishes the operations that are due, so that no timer is needed.
func (s *Simulator) lock() (unlock func()) {
	s.mu.Lock()
	s.finishOperations()
	return s.mu.Unlock
}

func (s *Simulator) quotaHeaders(h http.Header, q control.Quota) {
	h.Set("X-Rate-Limit-Limit", strconv.Itoa(q.Limit))
	h.Set("X-Rate-Limit-Remaining", strconv.Itoa(q.Remaining))
	switch {
	case !q.Exceeded || s.Switch(OmitReset):
	case s.Switch(ResetAsUnixTime):
		h.Set("X-Rate-Limit-Reset", strconv.FormatInt(q.Reset.Unix()+1, 10))
	default:
		h.Set("X-Rate-Limit-Reset", strconv.Itoa(int(math.Ceil(time.Until(q.Reset).Seconds()))))
	}
}

type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func invalid(format string, args ...any) error {
	return &refusal{status: http.StatusBadRequest, message: fmt.Sprintf(format, args...)}
}

func notFound(what string) error {
	return &refusal{status: http.StatusNotFound, message: "The " + what + " was not found"}
}

func writeError(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if r, ok := errors.AsType[*refusal](err); ok {
		status = r.status
	}
	writeJSON(w, status, struct {
		Type    string  `json:"type"`
		Message string  `json:"message"`
		Errors  *string `json:"errors"`
	}{Type: strings.ToUpper(strings.ReplaceAll(http.StatusText(status), " ", "_")), Message: err.Error()})
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // Only a client that has gone can fail this.
}

// decode ignores unknown keys, as the real API appears to.
func decode[T any](r *http.Request) (T, error) {
	var body T
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		return body, invalid("The Content-Type must be application/json")
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return body, invalid("The request body is not valid: %v", err)
	}
	return body, nil
}

func newID() string {
	return fmt.Sprintf("%016X%016X", rand.Uint64(), rand.Uint64())
}

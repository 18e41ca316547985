// Package gcp simulates the global load balancing part of the Compute Engine
// API. It works on JSON documents, and takes its routes and schemas from
// Google's discovery document.
package gcp

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

// BasePath is where the API is served.
const BasePath = "/compute/v1"

// Options configure a Simulator.
type Options struct {
	// Token is the bearer token that the API accepts, besides those it issues.
	Token string
	// OperationTime is how long an operation runs. With zero, the first answer
	// still says RUNNING, but the work is done by then.
	OperationTime time.Duration
}

// A Simulator is an http.Handler that plays Compute Engine for any project.
type Simulator struct {
	*control.Control

	admin    http.Handler
	accounts accounts

	mu            sync.Mutex
	operationTime time.Duration
	quotas        Quotas
	projects      map[string]*project
	// users maps what is held (an object's path, or an ipKey) to the paths of
	// its holders. It spans projects, as links do.
	users    map[string]map[string]struct{}
	serial   uint64
	lastIP   uint32
	watchers []func(Change)
}

// New returns a Simulator with no objects.
func New(o Options) *Simulator {
	s := &Simulator{
		operationTime: o.OperationTime,
		projects:      map[string]*project{},
		users:         map[string]map[string]struct{}{},
	}
	api := http.NewServeMux()
	api.HandleFunc("POST /token", s.exchangeAssertion)
	api.HandleFunc("POST /v1/projects/-/serviceAccounts/{call}", s.generateAccessToken)
	api.HandleFunc("/", s.serveCompute)
	s.Control = control.New(api, control.Options{
		Token:    o.Token,
		Switches: switchDefaults(),
		Faults:   faultKinds,
		IsRead:   isRead,
		QuotaKey: quotaKey,
		WriteError: func(w http.ResponseWriter, _ *http.Request, status int, message string) {
			writeError(w, errorWithStatus(status, message))
		},
		WriteThrottled: func(w http.ResponseWriter, r *http.Request, _ control.Quota) {
			writeError(w, rateLimited(quotaKey(r)))
		},
	})
	s.admin = s.adminRoutes()
	go func() { _, _ = loadDiscovery() }() // Only a head start: the first request reports a failure.
	return s
}

// ServeHTTP serves the API, the credential endpoints and /_sim/.
func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.admin.ServeHTTP(w, r) }

func isRead(r *http.Request) bool {
	path := r.URL.Path
	return r.Method == http.MethodGet || !strings.HasPrefix(path, BasePath) ||
		strings.HasSuffix(path, "/wait") || strings.HasSuffix(path, "/listNetworkEndpoints")
}

// quotaKey charges each project's reads and writes to separate buckets.
func quotaKey(r *http.Request) string {
	project, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, BasePath+"/projects/"), "/")
	if isRead(r) {
		return project + "/global_reads"
	}
	return project + "/global_writes"
}

func (s *Simulator) serveCompute(w http.ResponseWriter, r *http.Request) {
	answer, err := s.answer(r)
	if err != nil {
		writeError(w, err)
		return
	}
	writeJSON(w, http.StatusOK, answer)
}

func (s *Simulator) answer(r *http.Request) (Object, error) {
	user, err := s.authenticate(r)
	if err != nil {
		return nil, err
	}
	api, err := loadDiscovery()
	if err != nil {
		return nil, err
	}
	c, err := api.parse(r, s.Switch(DropInvalidEnums))
	if err != nil {
		return nil, err
	}
	c.user = user
	if err := s.admit(c); err != nil {
		return nil, err
	}
	answer, err := s.dispatch(c)
	if err != nil {
		return nil, err
	}
	return selectFields(answer, c.query.Get("fields"))
}

// admit refuses a call for reasons that have nothing to do with its object.
func (s *Simulator) admit(c *call) error {
	switch {
	case s.Fires(c.request, APIDisabled):
		return apiDisabled(c.project)
	case s.Fires(c.request, Forbidden):
		return forbidden(c)
	case !isRead(c.request) && s.Fires(c.request, OrganizationPolicy):
		return conditionNotMet("Constraint constraints/compute.restrictLoadBalancerCreationForTypes violated for projects/" + c.project + ".")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.project(c.project).missing {
		return notFound("projects/" + c.project)
	}
	return nil
}

func (s *Simulator) dispatch(c *call) (Object, error) {
	switch {
	case c.collection == operations:
		return s.serveOperations(c)
	case c.verb == "list":
		return s.list(c)
	case c.verb == "get" || c.verb == "listNetworkEndpoints":
		return s.read(c)
	default:
		return s.mutate(c)
	}
}

func (s *Simulator) read(c *call) (Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := s.find(c.path())
	switch {
	case o == nil || s.hidden(o):
		return nil, notFound(c.path())
	case c.verb == "listNetworkEndpoints":
		return listEndpoints(o), nil
	default:
		return s.render(o), nil
	}
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // Fails only once the client has gone.
}

// Package rancher simulates the Global DNS part of Rancher's /v3 API. Routing, validation, defaults, merging and
// paging are those of norman, the framework that Rancher itself is built on.
package rancher

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/rancher/norman/api"
	"github.com/rancher/norman/types"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

// Switches for behaviour that may differ between Rancher releases. A client must be right in either position.
const (
	// SwitchRefusedDeleteKeepsSecret spares a provider's secret when its deletion is refused.
	SwitchRefusedDeleteKeepsSecret = "refused-delete-keeps-secret"
	// SwitchSlowRemoval keeps a deleted object, marked as removed, for the operation time.
	SwitchSlowRemoval = "slow-removal"
	// SwitchEmptyValues shows unset fields as [], "" or {} rather than as null or not at all.
	SwitchEmptyValues = "empty-values"
	// SwitchSmallPages caps each page of a list at a few objects.
	SwitchSmallPages = "small-pages"
)

// Switches that take the API away. No client can make progress while one is on.
const (
	// SwitchNoAPI acts as Rancher 2.10 and later, which have no Global DNS.
	SwitchNoAPI = "no-api"
	// SwitchLocalClusterOff acts as a Rancher whose local cluster is switched off.
	SwitchLocalClusterOff = "local-cluster-off"
)

const smallPage = 5

// Options configure a Simulator.
type Options struct {
	// Token is the admin's API token.
	Token string
	// OperationTime is how long Rancher's controllers take: to give a standard user access to a new object and,
	// with SwitchSlowRemoval, to remove a deleted one.
	OperationTime time.Duration
}

// A Simulator is an http.Handler that serves /v3, and its controls under /_sim/.
type Simulator struct {
	*control.Control

	operationTime                         time.Duration
	full, withoutAPI, withoutLocalCluster http.Handler

	mu             sync.Mutex
	users          map[string]*user
	missing        map[string]bool
	entries        *store[Entry]
	providers      *store[Provider]
	refusedDeletes int
}

// New returns a Rancher without entries or providers, in which every well-formed project or app id exists.
func New(o Options) *Simulator {
	s := &Simulator{operationTime: o.OperationTime, users: map[string]*user{}, missing: map[string]bool{}}
	s.entries = &store[Entry]{
		sim: s, resource: "globaldnses.management.cattle.io", records: map[string]record[Entry]{}, decorate: s.decorateEntry,
	}
	s.providers = &store[Provider]{
		sim: s, resource: "globaldnsproviders.management.cattle.io", records: map[string]record[Provider]{},
	}

	s.full = newServer(s.globalDNSSchemas())
	s.withoutAPI = newServer(types.NewSchemas().MustImport(&version, Member{}))
	disabled := s.globalDNSSchemas()
	for _, schema := range disabled.Schemas() {
		schema.CollectionMethods, schema.ResourceMethods = nil, nil
	}
	s.withoutLocalCluster = newServer(disabled)

	s.Control = control.New(http.HandlerFunc(s.serve), control.Options{
		Token: o.Token,
		Switches: map[string]bool{
			SwitchRefusedDeleteKeepsSecret: false,
			SwitchSlowRemoval:              false,
			SwitchEmptyValues:              false,
			SwitchSmallPages:               false,
			SwitchNoAPI:                    false,
			SwitchLocalClusterOff:          false,
		},
		Faults:     []control.FaultKind{control.StaleList, control.ShortList},
		WriteError: writeError,
	})
	return s
}

func newServer(schemas *types.Schemas) http.Handler {
	server := api.NewAPIServer()
	if err := server.AddSchemas(schemas); err != nil {
		panic(err)
	}
	return server
}

func (s *Simulator) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	caller := s.authenticate(r)
	r = r.WithContext(context.WithValue(r.Context(), callerKey{}, caller))
	switch {
	case caller == nil:
		writeError(w, r, http.StatusUnauthorized, "must authenticate")
	case s.Switch(SwitchNoAPI):
		s.withoutAPI.ServeHTTP(w, r)
	case s.Switch(SwitchLocalClusterOff):
		s.withoutLocalCluster.ServeHTTP(w, r)
	default:
		s.full.ServeHTTP(w, r)
	}
}

func writeError(w http.ResponseWriter, _ *http.Request, status int, message string) {
	body := document{"type": "error", "baseType": "error", "status": status, "code": "ServerError", "message": message}
	if status == http.StatusUnauthorized {
		// This one comes from a filter in front of norman and has its own shape.
		body = document{"type": "error", "status": strconv.Itoa(status), "message": message}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only when the client has gone.
}

package gcp

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
)

// Quotas apply to each project. Request rates are set with SetRateLimit.
type Quotas struct {
	// ConcurrentOperations limits the running operations of each call. Zero means 500.
	ConcurrentOperations int `json:"concurrentOperations,omitempty"`
	// Objects limits collections, such as "forwardingRules". An insert beyond
	// the limit is accepted, and its operation fails.
	Objects map[string]int `json:"objects,omitempty"`
}

// A Change is an object's creation, update or removal.
type Change struct {
	// Path has the form projects/P/global/COLLECTION/NAME.
	Path string
	// Object is nil for a removal. It must not be edited.
	Object Object
	// Lookup returns the object at a path or link just after the change, or
	// nil. It works only during the callback.
	Lookup func(path string) Object
}

// OnChange calls watch for every later change, in order. The simulator is
// locked meanwhile, so watch must use Change.Lookup and no other method.
func (s *Simulator) OnChange(watch func(Change)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers = append(s.watchers, watch)
}

func (s *Simulator) announce(path string, doc Object) {
	for _, watch := range s.watchers {
		watch(Change{Path: path, Object: doc, Lookup: s.snapshot})
	}
}

func (s *Simulator) snapshot(path string) Object {
	if o := s.lookup(path); o != nil {
		return runtime.DeepCopyJSON(s.render(o))
	}
	return nil
}

// Object returns a copy of the object at a path or link, or nil.
func (s *Simulator) Object(path string) Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.snapshot(path)
}

// Objects returns copies of a project's objects by path, without the stock
// objects: what is left here after a clean-up has leaked.
func (s *Simulator) Objects(project string) map[string]Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	objects := map[string]Object{}
	for _, c := range s.project(project).collections {
		for _, o := range c.byName {
			if !IsStock(o.path) {
				objects[o.path] = s.snapshot(o.path)
			}
		}
	}
	return objects
}

// Amend merges a patch into an object with no checks and no operation. It is
// for what only Google can change, such as a managed certificate's status.
func (s *Simulator) Amend(path string, patch Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := s.lookup(path)
	if o == nil {
		return fmt.Errorf("cannot amend %s: it does not exist", path)
	}
	doc, err := merge(o.doc, patch)
	if err != nil {
		return err
	}
	carry(doc, o.doc, "name", "id", "address") // Indexes depend on these.
	s.rememberListed(o)
	o.doc = doc
	s.announce(o.path, doc)
	return nil
}

// SetProjectMissing makes every call to a project answer the 404 that names
// the project. Its objects are kept.
func (s *Simulator) SetProjectMissing(project string, missing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.project(project).missing = missing
}

// SetQuotas replaces the quotas.
func (s *Simulator) SetQuotas(q Quotas) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quotas = q
}

// SetOperationTime sets how long later operations run.
func (s *Simulator) SetOperationTime(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.operationTime = d
}

// FinishOperations ends every running operation now.
func (s *Simulator) FinishOperations() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.projects {
		for _, running := range p.operations.running {
			for op := range running {
				s.end(op)
			}
		}
	}
}

// adminRoutes offers the methods above under /_sim/, beside the shared ones.
func (s *Simulator) adminRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", s.Control)
	mux.HandleFunc("GET /_sim/projects/{project}", func(w http.ResponseWriter, r *http.Request) {
		writeJSON(w, http.StatusOK, s.Objects(r.PathValue("project")))
	})
	mux.Handle("PUT /_sim/projects/{project}/missing", withBody(func(r *http.Request, missing bool) error {
		s.SetProjectMissing(r.PathValue("project"), missing)
		return nil
	}))
	mux.Handle("PATCH /_sim/projects/{project}/global/{collection}/{name}", withBody(func(r *http.Request, patch Object) error {
		return s.Amend(objectPath(r.PathValue("project"), r.PathValue("collection"), r.PathValue("name")), patch)
	}))
	mux.Handle("PUT /_sim/quotas", withBody(func(_ *http.Request, q Quotas) error {
		s.SetQuotas(q)
		return nil
	}))
	mux.Handle("PUT /_sim/operation-time", withBody(func(_ *http.Request, duration string) error {
		d, err := time.ParseDuration(duration)
		if err == nil {
			s.SetOperationTime(d)
		}
		return err
	}))
	mux.HandleFunc("POST /_sim/finish-operations", func(http.ResponseWriter, *http.Request) { s.FinishOperations() })
	mux.HandleFunc("POST /_sim/keys/{email}", func(w http.ResponseWriter, r *http.Request) {
		key, err := s.ServiceAccountKey("http://"+r.Host, r.PathValue("email"))
		if err != nil {
			writeError(w, err)
			return
		}
		writeJSON(w, http.StatusOK, json.RawMessage(key))
	})
	return mux
}

func withBody[T any](apply func(*http.Request, T) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body T
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&body)
		if err == nil {
			err = apply(r, body)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}
}

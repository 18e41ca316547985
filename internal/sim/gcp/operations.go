package gcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

const (
	defaultConcurrentOperations = 500
	// operationRetention is the least that Google promises.
	operationRetention = time.Hour
	longestWait        = 2 * time.Minute
)

type operation struct {
	// doc is replaced, never edited.
	doc   Object
	verb  string
	draft *draft
	// failure, if set, ends the operation without its change.
	failure *apiError
	done    chan struct{}
	ended   time.Time
	// bucket is what the operation counts against while it runs.
	bucket, requestID string
}

type operationLog struct {
	names       []string // oldest first, which is also name order
	byName      map[string]*operation
	byRequestID map[string]*operation
	running     map[string]map[*operation]struct{}
}

func newOperationLog() operationLog {
	return operationLog{byName: map[string]*operation{}, byRequestID: map[string]*operation{}, running: map[string]map[*operation]struct{}{}}
}

func (l *operationLog) add(op *operation) {
	for len(l.names) > 0 {
		oldest := l.byName[l.names[0]]
		if oldest != nil && (oldest.ended.IsZero() || time.Since(oldest.ended) < operationRetention) {
			break
		}
		l.forget(l.names[0])
		l.names = l.names[1:]
	}
	name := text(op.doc, "name")
	l.names = append(l.names, name)
	l.byName[name] = op
	if op.requestID != "" {
		l.byRequestID[op.requestID] = op
	}
	if l.running[op.bucket] == nil {
		l.running[op.bucket] = map[*operation]struct{}{}
	}
	l.running[op.bucket][op] = struct{}{}
}

func (l *operationLog) forget(name string) {
	if op := l.byName[name]; op != nil {
		delete(l.byName, name)
		delete(l.byRequestID, op.requestID)
	}
}

// mutate serves every write.
func (s *Simulator) mutate(c *call) (Object, error) {
	op, answer, err := s.begin(c)
	if op == nil {
		return answer, err
	}
	// Faults are drawn only for accepted writes, and without the lock, since
	// their callbacks may use the simulator.
	fails := s.Fires(c.request, control.OperationFails)
	expires := s.Fires(c.request, control.OperationExpires)
	hangs := s.Fires(c.request, OperationHangs)

	s.mu.Lock()
	defer s.mu.Unlock()
	if fails {
		op.failure = refusal(http.StatusServiceUnavailable, "INTERNAL_ERROR", "Internal error. Please try again or contact Google Support.")
	}
	if expires {
		s.project(c.project).operations.forget(text(answer, "name"))
	}
	switch {
	case hangs:
	case c.verb == "setLabels":
		s.end(op)
		return op.doc, nil
	case s.operationTime <= 0:
		s.end(op)
	default:
		time.AfterFunc(s.operationTime, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.end(op)
		})
	}
	return answer, nil
}

// begin starts an operation. For a repeated request it returns only an answer.
func (s *Simulator) begin(c *call) (*operation, Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	log := &s.project(c.project).operations
	op := &operation{verb: c.verb, bucket: c.method.ID, requestID: c.query.Get("requestId"), done: make(chan struct{})}
	if first := log.byRequestID[op.requestID]; first != nil && !s.forgets(first) {
		return nil, first.doc, nil
	}
	if len(log.running[op.bucket]) >= cmp.Or(s.quotas.ConcurrentOperations, defaultConcurrentOperations) {
		return nil, nil, tooManyOperations()
	}
	var err error
	if c.verb == "insert" {
		err = s.beginInsert(c, op)
	} else {
		err = s.beginChange(c, op)
	}
	if err != nil {
		return nil, nil, err
	}
	op.draft.object.running = op
	op.doc = s.describe(c, op.draft)
	log.add(op)
	return op, op.doc, nil
}

func (s *Simulator) forgets(op *operation) bool {
	gone := op.verb == "insert" && s.lookup(op.draft.object.path) != op.draft.object
	return !op.ended.IsZero() && (op.failure != nil || gone) && s.Switch(RequestIDForgets)
}

func (s *Simulator) beginInsert(c *call, op *operation) (err error) {
	c.name = text(c.body, "name")
	if existing := s.lookup(c.path()); existing != nil {
		taken := alreadyExists(c.path())
		if !s.Switch(LateAlreadyExists) {
			return taken
		}
		op.failure = refusal(taken.status, "RESOURCE_ALREADY_EXISTS", "%s", taken.message)
		op.draft = &draft{
			object: &object{project: existing.project, kind: existing.kind, path: existing.path},
			state:  state{doc: Object{"id": s.newID()}},
		}
		return nil
	}
	if op.draft, err = s.draftInsert(c); err != nil {
		return err
	}
	o := op.draft.object
	if limit, limited := s.quotas.Objects[c.collection]; limited && len(o.project.collections[c.collection].names) >= limit {
		op.failure = refusal(http.StatusForbidden, "QUOTA_EXCEEDED", "Quota '%s' exceeded. Limit: %d.0 globally.", strings.ToUpper(o.kind.noun)+"S", limit)
	}
	s.add(o, op.draft.state)
	return nil
}

func (s *Simulator) beginChange(c *call, op *operation) (err error) {
	o := s.find(c.path())
	switch {
	case o == nil || s.hidden(o):
		return notFound(c.path())
	case o.running != nil:
		return notReady(o.path)
	}
	if s.Switch(NeighboursNotReady) {
		for _, path := range s.usersOf(o) {
			if s.lookup(path).running != nil {
				return notReady(path)
			}
		}
	}
	if op.draft, err = s.draftChange(c, o); err != nil {
		return err
	}
	// Until the change lands, neither the old nor the new referents may go.
	s.hold(o, slices.Concat(o.needs, op.draft.needs))
	return nil
}

func (s *Simulator) describe(c *call, d *draft) Object {
	id, now := s.newID(), time.Now()
	name := fmt.Sprintf("operation-%d-%013x-%s-%s", now.UnixMilli(), s.serial, id[:8], id[len(id)-8:])
	doc := Object{
		"kind": "compute#operation", "id": id, "name": name, "selfLink": linkPrefix + objectPath(c.project, operations, name),
		"operationType": operationType(c, d.doc), "targetLink": linkPrefix + d.object.path, "targetId": d.doc["id"],
		"status": "RUNNING", "progress": 0.0, "user": c.user, "insertTime": timestamp(now), "startTime": timestamp(now),
	}
	if requestID := c.query.Get("requestId"); requestID != "" {
		doc["clientOperationId"] = requestID
	}
	return doc
}

// end applies an operation's change, or undoes what it had begun.
func (s *Simulator) end(op *operation) {
	if !op.ended.IsZero() {
		return
	}
	o, failed := op.draft.object, op.failure != nil
	o.running = nil
	switch {
	case s.lookup(o.path) != o: // An insert that lost its name to another object.
	case op.verb == "insert" && failed, op.verb == "delete" && !failed:
		s.remove(o)
	case op.verb == "insert" || failed:
		s.hold(o, o.needs)
	default:
		s.replace(o, op.draft.state)
	}

	op.ended = time.Now()
	op.doc = maps.Clone(op.doc)
	maps.Copy(op.doc, Object{"status": "DONE", "progress": 100.0, "endTime": timestamp(op.ended)})
	if failed {
		op.doc["error"] = Object{"errors": []any{Object{"code": op.failure.reason, "message": op.failure.message}}}
		op.doc["httpErrorStatusCode"] = float64(op.failure.status)
		op.doc["httpErrorMessage"] = strings.ToUpper(http.StatusText(op.failure.status))
	}
	op.draft = &draft{object: o} // The log outlives the request and the states.
	delete(o.project.operations.running[op.bucket], op)
	close(op.done)
}

func (s *Simulator) serveOperations(c *call) (Object, error) {
	if c.verb == "list" {
		return s.listOperations(c)
	}
	expires := s.Fires(c.request, control.OperationExpires)
	s.mu.Lock()
	defer s.mu.Unlock()
	log := &s.project(c.project).operations
	op := log.byName[c.name]
	if expires || c.verb == "delete" {
		log.forget(c.name)
	}
	switch {
	case op == nil || expires:
		return nil, notFound(c.path())
	case c.verb == "delete":
		return Object{}, nil
	case c.verb == "wait" && !s.Switch(WaitReturnsEarly):
		s.wait(c.request.Context(), op)
	}
	return op.doc, nil
}

// wait gives up the lock meanwhile.
func (s *Simulator) wait(ctx context.Context, op *operation) {
	s.mu.Unlock()
	defer s.mu.Lock()
	select {
	case <-op.done:
	case <-ctx.Done():
	case <-time.After(longestWait):
	}
}

package rancher

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/rancher/norman/httperror"
	"github.com/rancher/norman/store/empty"
	"github.com/rancher/norman/types"
	"github.com/rancher/norman/types/convert"
	"github.com/rancher/norman/types/convert/merge"
	"github.com/rancher/norman/types/values"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

// document is an object in the untyped form that norman works on.
type document = map[string]any

type object interface {
	meta() *metav1.ObjectMeta
	members() []Member
}

// A record is an object with the times at which Rancher's controllers catch up with it.
// Its object is replaced on a write, never changed in place.
type record[T object] struct {
	object    T
	grantedAt time.Time
	goneAt    time.Time
}

// A store stands in for the Kubernetes resource behind one collection.
type store[T object] struct {
	empty.Store
	sim        *Simulator
	resource   string
	records    map[string]record[T]
	lastListed map[string]record[T]
	// decorate adds the fields that only this type computes when it is read.
	decorate func(T, document)
}

func idOf(name string) string { return Namespace + ":" + name }

func recode[T any](from any) (T, error) {
	var to T
	raw, err := json.Marshal(from)
	if err != nil {
		return to, err
	}
	return to, json.Unmarshal(raw, &to)
}

// clone copies a stored object, which always survives the trip through JSON.
func clone[T object](from T) T {
	to, err := recode[T](from)
	if err != nil {
		panic(err)
	}
	return to
}

func (r record[T]) gone() bool { return !r.goneAt.IsZero() && !time.Now().Before(r.goneAt) }

func (s *store[T]) lookup(id string) (record[T], bool) {
	r, ok := s.records[id]
	return r, ok && !r.gone()
}

func (s *store[T]) sweep() {
	maps.DeleteFunc(s.records, func(_ string, r record[T]) bool { return r.gone() })
}

// edit changes a stored object and reports whether it exists.
func (s *store[T]) edit(id string, change func(*T)) bool {
	r, ok := s.lookup(id)
	if ok {
		r.object = clone(r.object)
		change(&r.object)
		s.records[id] = r
	}
	return ok
}

func (s *store[T]) visible(to *user, records map[string]record[T]) []T {
	var objects []T
	for _, id := range slices.Sorted(maps.Keys(records)) {
		if r := records[id]; !r.gone() && accessOf(to, r) != noAccess {
			objects = append(objects, r.object)
		}
	}
	return objects
}

// authorize answers as Kubernetes does: it checks the caller's role first, so only an admin ever sees a 404.
func (s *store[T]) authorize(request *types.APIContext, verb, id string, need access) (record[T], error) {
	caller := callerOf(request)
	name := id[strings.Index(id, ":")+1:]
	r, found := s.lookup(id)
	switch {
	case found && accessOf(caller, r) >= need:
		return r, nil
	case caller.admin:
		return r, httperror.NewAPIError(httperror.NotFound, fmt.Sprintf("%s %q not found", s.resource, name))
	}
	return r, forbidden(caller, verb, s.resource, name)
}

func (s *store[T]) render(schema *types.Schema, stored T) (document, error) {
	data, err := recode[document](stored)
	if err != nil {
		return nil, err
	}
	schema.Mapper.FromInternal(data)
	data["creatorId"] = stored.meta().Annotations[creatorAnnotation]
	if s.sim.Switch(SwitchEmptyValues) && data["members"] == nil {
		data["members"] = []any{}
	}
	if s.decorate != nil {
		s.decorate(stored, data)
	}
	return data, nil
}

func (s *store[T]) ByID(request *types.APIContext, schema *types.Schema, id string) (document, error) {
	r, err := s.authorize(request, "get", id, readAccess)
	if err != nil {
		return nil, err
	}
	return s.render(schema, r.object)
}

func (s *store[T]) List(request *types.APIContext, schema *types.Schema, options *types.QueryOptions) ([]document, error) {
	s.sweep()
	if !s.sim.Fires(request.Request, control.StaleList) {
		s.lastListed = maps.Clone(s.records)
	}
	objects := s.visible(callerOf(request), s.lastListed)
	if s.sim.Fires(request.Request, control.ShortList) {
		objects = objects[:len(objects)/2]
	}
	if s.sim.Switch(SwitchSmallPages) {
		options.Pagination.Limit = new(min(*options.Pagination.Limit, smallPage))
	}
	list := make([]document, len(objects))
	for i, stored := range objects {
		var err error
		if list[i], err = s.render(schema, stored); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (s *store[T]) Create(request *types.APIContext, schema *types.Schema, data document) (document, error) {
	name := convert.ToString(data["name"])
	if name == "" {
		name = types.GenerateTypePrefix(schema.ID) + rand.String(5)
	}
	if _, taken := s.lookup(idOf(name)); taken {
		return nil, httperror.NewAPIErrorLong(http.StatusConflict, "AlreadyExists", fmt.Sprintf("%s %q already exists", s.resource, name))
	}
	if err := schema.Mapper.ToInternal(data); err != nil {
		return nil, err
	}
	values.PutValue(data, name, "metadata", "name")
	values.PutValue(data, Namespace, "metadata", "namespace")
	values.PutValue(data, uuid.NewString(), "metadata", "uid")
	values.PutValue(data, metav1.Now(), "metadata", "creationTimestamp")
	values.PutValue(data, "norman", "metadata", "labels", creatorLabel)
	values.PutValue(data, callerOf(request).id, "metadata", "annotations", creatorAnnotation)
	return s.save(schema, record[T]{grantedAt: time.Now().Add(s.sim.operationTime)}, data)
}

func (s *store[T]) Update(request *types.APIContext, schema *types.Schema, data document, id string) (document, error) {
	r, err := s.authorize(request, "update", id, readAccess)
	if err != nil {
		return nil, err
	}
	existing, err := recode[document](r.object)
	if err != nil {
		return nil, err
	}
	if err := schema.Mapper.ToInternal(data); err != nil {
		return nil, err
	}
	return s.save(schema, r, merge.APIUpdateMerge(schema.InternalSchema, request.Schemas, existing, data, request.Option("replace") == "true"))
}

func (s *store[T]) save(schema *types.Schema, r record[T], data document) (document, error) {
	var err error
	if r.object, err = recode[T](data); err != nil {
		return nil, err
	}
	if err := validateMetadata(s.resource, r.object.meta()); err != nil {
		return nil, err
	}
	s.records[idOf(r.object.meta().Name)] = r
	return s.render(schema, r.object)
}

func (s *store[T]) Delete(request *types.APIContext, schema *types.Schema, id string) (document, error) {
	r, err := s.authorize(request, "delete", id, ownerAccess)
	if err != nil {
		return nil, err
	}
	if !s.sim.Switch(SwitchSlowRemoval) {
		delete(s.records, id)
		return nil, nil
	}
	if !r.goneAt.IsZero() {
		return s.render(schema, r.object)
	}
	data, err := recode[document](r.object)
	if err != nil {
		return nil, err
	}
	values.PutValue(data, metav1.Now(), "metadata", "deletionTimestamp")
	r.goneAt = time.Now().Add(s.sim.operationTime)
	return s.save(schema, r, data)
}

// validateEditor runs before the store and fails with plain errors, which norman turns into a 500.
func (s *store[T]) validateEditor(request *types.APIContext, _ *types.Schema, _ document) error {
	if request.ID == "" {
		return nil
	}
	r, err := s.authorize(request, "get", request.ID, readAccess)
	if err != nil {
		return serverError("unable to look up %s: %v", request.ID, err)
	}
	if accessOf(callerOf(request), r) != ownerAccess {
		return serverError("only owners can update %s", request.ID)
	}
	return nil
}

package managed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

const (
	// sizeBudget is for the spec and status.atProvider together. It leaves a third of etcd's limit for the rest.
	sizeBudget = 1 << 20
	// smallObservation always fits, and holds the ids that references need.
	smallObservation = 4 << 10
)

type wholeStatus struct {
	*traffic.ResourceStatus

	AtProvider json.RawMessage `json:"atProvider,omitempty"`
}

type patchOperation struct {
	Op    string          `json:"op"`
	Path  string          `json:"path"`
	Value json.RawMessage `json:"value"`
}

// keepConditions undoes the reconcile's changes to them.
func (s *store) keepConditions() {
	s.resource.CommonStatus().Conditions = slices.Clone(s.status.Conditions)
}

// saveStatus gives up the large parts of atProvider before it gives up the conditions.
func (s *store) saveStatus(ctx context.Context) error {
	status := s.resource.CommonStatus().DeepCopy()
	// A condition that changed and changed back within the reconcile keeps its time.
	status.Conditions = slices.Clone(s.status.Conditions)
	status.SetConditions(s.resource.CommonStatus().Conditions...)
	// A status that only lacks the UID is not worth a write.
	s.status.UID = cmp.Or(s.status.UID, status.UID)
	if reflect.DeepEqual(&s.status, status) && reflect.DeepEqual(s.atProvider, s.kind.AtProvider(s.resource)) {
		return nil
	}

	atProvider, err := encodeObservation(s.kind.AtProvider(s.resource))
	if err != nil {
		return err
	}
	limit := smallObservation
	if len(atProvider) > limit {
		spec, err := s.kind.Spec(s.resource)
		if err != nil {
			return err
		}
		limit = max(limit, sizeBudget-len(document.Render(spec.Fields)))
	}
	err = s.sendStatus(ctx, wholeStatus{ResourceStatus: status.DeepCopy(), AtProvider: atProvider}, limit)
	if isTooLarge(err) && len(atProvider) > smallObservation {
		return s.sendStatus(ctx, wholeStatus{ResourceStatus: status, AtProvider: atProvider}, smallObservation)
	}
	return err
}

// isTooLarge also knows etcd's own refusals, which reach us as internal errors with nothing but their text.
func isTooLarge(err error) bool {
	return err != nil && (apierrors.IsRequestEntityTooLargeError(err) || strings.Contains(err.Error(), "too large") || strings.Contains(err.Error(), "larger than max"))
}

// sendStatus takes no lock: only we write status, and an edit of the spec must
// not make us lose the name of an operation.
func (s *store) sendStatus(ctx context.Context, status wholeStatus, limit int) error {
	if err := status.shrink(limit); err != nil {
		return err
	}
	stored, err := encodeObservation(s.atProvider)
	if err != nil {
		return err
	}
	was, err := json.Marshal(wholeStatus{ResourceStatus: &s.status, AtProvider: stored})
	if err != nil {
		return err
	}
	is, err := json.Marshal(status)
	if err != nil || bytes.Equal(was, is) || (len(status.AtProviderOmits) > 0 && sameJSON(was, is)) {
		return err
	}
	uid, _ := json.Marshal(s.metadata.UID) //nolint:errchkjson // It is a string.
	body, err := json.Marshal([]patchOperation{{Op: "test", Path: "/metadata/uid", Value: uid}, {Op: "add", Path: "/status", Value: is}})
	if err != nil {
		return err
	}
	err = s.patch(&s.metadata, func(reply client.Object) error {
		return s.client.Status().Patch(ctx, reply, client.RawPatch(types.JSONPatchType, body))
	})
	if err == nil {
		s.status, s.atProvider = *status.ResourceStatus, status.AtProvider
	}
	return err
}

// encodeObservation returns nothing for an empty one.
func encodeObservation(atProvider any) (json.RawMessage, error) {
	if encoded, isEncoded := atProvider.(json.RawMessage); isEncoded {
		return encoded, nil
	}
	if reflect.ValueOf(atProvider).Elem().IsZero() {
		return nil, nil
	}
	return json.Marshal(atProvider)
}

// shrink drops the largest fields of atProvider until it is within the limit, and names them.
func (w *wholeStatus) shrink(limit int) (err error) {
	size := len(w.AtProvider)
	if size <= limit {
		return nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(w.AtProvider, &fields); err != nil {
		return err
	}
	largestFirst := slices.SortedFunc(maps.Keys(fields), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(fields[b]), len(fields[a])), cmp.Compare(a, b))
	})
	for _, name := range largestFirst {
		if size > limit {
			size -= len(fields[name])
			delete(fields, name)
			w.AtProviderOmits = append(w.AtProviderOmits, name)
		}
	}
	w.AtProvider, err = json.Marshal(fields)
	return err
}

// sameJSON overlooks the order of fields, which shrink changes.
func sameJSON(a, b []byte) bool {
	var first, second document.Object
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

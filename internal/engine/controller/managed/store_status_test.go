package managed

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

func TestShrink(t *testing.T) {
	const whole = `{"id":"1","b":"0123456789","a":"0123456789","large":"01234567890123456789"}`
	for name, c := range map[string]struct {
		limit int
		want  string
		omits []string
	}{
		"what fits is left as it is": {len(whole), whole, nil},
		"the largest field goes":     {len(whole) - 1, `{"a":"0123456789","b":"0123456789","id":"1"}`, []string{"large"}},
		"then the next, by name":     {45, `{"b":"0123456789","id":"1"}`, []string{"large", "a"}},
		"all, if need be":            {2, `{}`, []string{"large", "a", "b", "id"}},
	} {
		t.Run(name, func(t *testing.T) {
			status := wholeStatus{ResourceStatus: &traffic.ResourceStatus{}, AtProvider: json.RawMessage(whole)}
			equal(t, nil, status.shrink(c.limit))
			equal(t, c.want, string(status.AtProvider))
			equal(t, c.omits, status.AtProviderOmits)
		})
	}
}

// A statusServer keeps the status of one resource, and refuses patches above a size.
type statusServer struct {
	client.SubResourceWriter

	stored  *istio.DestinationRule
	limit   int
	refusal error
	patches int
}

type statusClient struct {
	client.Client

	server *statusServer
}

func (c statusClient) Status() client.SubResourceWriter { return c.server }

func (s *statusServer) Patch(_ context.Context, reply client.Object, patch client.Patch, _ ...client.SubResourcePatchOption) error {
	s.patches++
	body, _ := patch.Data(reply)
	if s.refusal != nil && len(body) > s.limit {
		return s.refusal
	}
	var operations []patchOperation
	if err := json.Unmarshal(body, &operations); err != nil {
		return err
	}
	next := newRule()
	next.Spec, s.stored = s.stored.Spec, next
	return json.Unmarshal(operations[len(operations)-1].Value, &next.Status)
}

// save is a reconcile that finds a Ready object with a host of this length.
func (s *statusServer) save(t *testing.T, length int) error {
	t.Helper()
	working := s.stored.DeepCopy()
	working.SetConditions(xpv2.Available())
	working.Status.AtProvider.Host, working.Status.AtProvider.ExportTo = new(strings.Repeat("x", length)), []string{"shop"}
	working.Status.AtProviderOmits = nil
	(&plan.Record{Bound: true}).Store(working)
	return newStore(statusClient{server: s}, rules, &state{}, s.stored, working).saveStatus(t.Context())
}

func TestConditionsAreStoredAtTheCostOfAtProvider(t *testing.T) {
	const large = 600 << 10
	type result struct {
		Stored  bool
		Omits   []string
		Patches int
	}
	host := []string{"host"}
	for name, c := range map[string]struct {
		spec, observed int
		refusal        error
		want           result
	}{
		"a large object with a small spec": {0, large, nil, result{true, nil, 1}},
		"a copy of a large spec":           {large, large, nil, result{true, host, 1}},
		"a small object with any spec":     {2 * large, 100, nil, result{true, nil, 1}},
		"the API server refuses the size":  {0, large, apierrors.NewRequestEntityTooLargeError("limit"), result{true, host, 2}},
		"etcd does":                        {0, large, apierrors.NewInternalError(errors.New("etcdserver: request is too large")), result{true, host, 2}},
		"etcd's client does":               {0, large, apierrors.NewInternalError(errors.New("trying to send message larger than max")), result{true, host, 2}},
		"another failure drops nothing":    {0, large, apierrors.NewServiceUnavailable("down"), result{false, nil, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			server := &statusServer{stored: newRule(), limit: smallObservation, refusal: c.refusal}
			server.stored.Spec.ForProvider.Host = new(strings.Repeat("x", c.spec))
			err := server.save(t, c.observed)
			status := server.stored.Status
			equal(t, c.want, result{status.GetCondition(xpv2.TypeReady).Reason == xpv2.ReasonAvailable, status.AtProviderOmits, server.patches})
			if equal(t, c.want.Stored, err == nil); err == nil {
				equal(t, []string{"shop"}, status.AtProvider.ExportTo)
				equal(t, c.want.Omits == nil, status.AtProvider.Host != nil)
			}
		})
	}
}

func TestAnUnchangedStatusIsNotSentAgain(t *testing.T) {
	for name, length := range map[string]int{"whole": 100, "shrunk": 600 << 10} {
		t.Run(name, func(t *testing.T) {
			server := &statusServer{stored: newRule()}
			server.stored.Spec.ForProvider.Host = new(strings.Repeat("x", length))
			equal(t, nil, errors.Join(server.save(t, length), server.save(t, length)))
			equal(t, 1, server.patches)
		})
	}
}

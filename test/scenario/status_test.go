package scenario

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestStatusThatSomeoneElseChangedIsPutRight(t *testing.T) {
	forEachAccess(t, func(t *testing.T, _ access, s *harness.Subject, _ harness.Namespace) {
		s.Establish(s.Fixture.Minimal)
		// A reconcile that is still due would put it right by chance.
		s.Settled()
		for _, change := range []string{
			`conditions: [{type: Synced, status: "False", reason: ReconcileError, message: stale, observedGeneration: 1, lastTransitionTime: "2020-01-01T00:00:00Z"}]`,
			"conditions: null",
			"drift: [{path: stale}]",
			"atProvider: null",
		} {
			t.Log("changing", change)
			s.PatchStatus(change)
			s.AwaitReady()
			s.Await(hasObservation)
		}
	})
}

func TestAnErrorWhoseStatusWriteLandsLateDoesNotStay(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "GlobalDNSProvider")
	a := accessTo(t, s.Fixture.Kind)
	a.applyConfig(namespace)
	applyCredential(namespace, "value", a.credential)
	s.Establish(s.Fixture.Minimal, useOwnConfig)

	// The provider loses its connection while the write is on its way.
	report := control.Match{Path: s.Ref.Name + "/status", Contains: "answered 401"}
	lost := harness.Fault(t, box.Control.Proxy, control.Fault{Kind: control.Hang, Duration: metav1.Duration{Duration: time.Millisecond}, Match: report, Count: 1})
	applyCredential(namespace, "value", "token-wrong:"+fixture.NewName())
	awaitFault(t, box.Control.Proxy, lost)
	writes := box.Control.Proxy.Requests(report)
	applyCredential(namespace, "value", a.credential)
	s.AwaitReady()
	s.Settled()

	late := writes[slices.IndexFunc(writes, func(r control.Request) bool { return r.Status == 0 })].Body
	patchType := types.MergePatchType
	if strings.HasPrefix(late, "[") {
		patchType = types.JSONPatchType
	}
	harness.Must(t, box.Control.Status().Patch(t.Context(), s.Get(), client.RawPatch(patchType, []byte(late))))
	s.AwaitReady()
}

func TestConditionsAreStoredWhereAtProviderWouldNotFit(t *testing.T) {
	t.Parallel()
	// Together, the spec and a copy of it pass the limit of etcd.
	routes := make([]any, 4000)
	for i := range routes {
		routes[i] = fixture.Document{
			"match": []any{fixture.Document{"uri": fixture.Document{"prefix": fmt.Sprintf("/%0120d", i)}}},
			"route": []any{fixture.Document{"destination": fixture.Document{"host": "till.shop.svc.cluster.local"}}},
		}
	}
	s, _ := newSubject(t, "VirtualService")
	manifest := s.Fixture.Manifest(box, s.Ref, s.Fixture.Minimal)
	harness.Must(t, unstructured.SetNestedSlice(manifest.Object, routes, "spec", "forProvider", "http"))
	harness.Must(t, box.Control.Create(t.Context(), manifest))
	defer s.Remove()

	harness.Must(t, fixture.Match(s.AwaitReady().Object, "status: {atProviderOmits: [http], atProvider: {hosts: [till], http: null}}"))
	s.Edit(s.Fixture.Minimal.ForProvider)
	s.AwaitMatch("status: {atProviderOmits: null, atProvider: " + s.Fixture.Minimal.ForProvider + "}")
}

func TestAThrottledListHidesNothing(t *testing.T) {
	t.Parallel()
	throttled := sandbox.HasCondition("Synced", metav1.ConditionFalse, "Throttled")
	for kind, collection := range map[string]string{
		"DestinationRule":   "${namespace}/destinationrules",
		"HealthCheck":       "/healthChecks",
		"GlobalDNSProvider": "/globaldnsproviders",
		"LoadBalancer":      "/load_balancers",
	} {
		for _, from := range []string{"the first list", "a later list"} {
			if kind == "DestinationRule" && from == "a later list" {
				continue // A watch follows the first.
			}
			t.Run(kind+"/from "+from, func(t *testing.T) {
				t.Parallel()
				s := subjectWithItsOwnQuota(t, kind)
				fault := control.Fault{Kind: control.Status, Status: http.StatusTooManyRequests, RetryAfter: 1}
				fault.Method, fault.PathSuffix = http.MethodGet, s.Expand(collection)
				if from == "a later list" {
					s.Establish(s.Fixture.Minimal, useOwnConfig)
					s.Settled()
				}
				limit := harness.Fault(t, s.Remote.Control(), fault)
				if from == "the first list" {
					s.Create(s.Fixture.Minimal, useOwnConfig)
				}
				awaitFault(t, s.Remote.Control(), limit)

				resource := s.Await(func(resource *unstructured.Unstructured) error {
					if throttled(resource) == nil {
						return nil
					}
					return sandbox.Ready(resource)
				})
				if throttled(resource) != nil {
					s.Disturb(s.Fixture.Edit.Patch)
					s.AwaitObject(func(object *fixture.Object) error {
						if s.Compare(object, s.Fixture.Edit.Pattern()) == nil && throttled(s.Get()) != nil {
							return errors.New("the drift stays, and the resource does not say Throttled")
						}
						return nil
					})
				}
				s.Remote.Control().RemoveFault(limit)
				awaitRepair(s, *s.Fixture.Edit)
				s.RemoveWithObject()
			})
		}
	}
}

// subjectWithItsOwnQuota is for a test of throttling, which pauses all who share an endpoint and a token.
func subjectWithItsOwnQuota(t *testing.T, kind string) *harness.Subject {
	t.Helper()
	if kind != "DestinationRule" {
		s, _ := privateSubject(t, kind, nil)
		return s
	}
	var open atomic.Bool
	open.Store(true)
	s, namespace := newSubject(t, kind)
	a := accessTo(t, kind)
	a = a.at(forward(t, a.address, &open))
	a.applyConfig(namespace)
	applyCredential(namespace, "value", a.credential)
	return s
}

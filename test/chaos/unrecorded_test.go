package chaos

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// These tests stage coincidences that a random run meets only now and then: each is a write whose outcome goes unrecorded.

func newSubject(t *testing.T, kind string) *harness.Subject {
	t.Helper()
	t.Parallel()
	f, namespace := fixture.Of(kind), harness.NewNamespace(t, box)
	namespace.Prepare(f)
	return namespace.Subject(f)
}

func requests(method string, s *harness.Subject) control.Match {
	return control.Match{Method: method, Contains: s.Ref.Name, UserAgent: providerAgent}
}

// loseReply drops the reply to the subject's next write of a method, and runs meanwhile first.
func loseReply(t *testing.T, s *harness.Subject, method string, meanwhile func()) int {
	t.Helper()
	return harness.Fault(t, s.Remote.Control(), control.Fault{Kind: control.LostReply, Match: requests(method, s), Count: 1, After: meanwhile})
}

func awaitFired(t *testing.T, c *control.Control, id int) {
	t.Helper()
	harness.Eventually(t, func() error {
		if c.Fired(id) == 0 {
			return errors.New("the fault has not fired")
		}
		return nil
	})
}

func TestALabelOfAnUnrecordedCreateCanBeRemoved(t *testing.T) {
	s, blocked := newSubject(t, "ServiceEntry"), make(chan int, 1)
	loseReply(t, s, http.MethodPost, func() {
		blocked <- harness.Fault(t, box.Control.Proxy, control.Fault{Kind: control.Status, Match: control.Match{Path: s.Ref.Name + "/status"}})
	})
	s.Create(s.Fixture.Full)
	s.AwaitRemote("metadata: {labels: {tier: web}}")
	id := <-blocked
	awaitFired(t, box.Control.Proxy, id)
	s.Edit("metadata: {labels: {tier: null}}")
	s.AwaitRemote("metadata: {labels: {team: shop, tier: null}}")
	box.Control.Proxy.RemoveFault(id)
	s.RemoveWithObject()
}

func TestASecretOfAnUnrecordedUpdateCanBeTakenBack(t *testing.T) {
	s := newSubject(t, "GlobalDNSProvider")
	s.Establish(s.Fixture.Minimal)
	reverted := make(chan error, 1)
	lost := loseReply(t, s, http.MethodPut, func() {
		reverted <- s.TryPatch("spec: {forProvider: {route53: {secretKeySecretRef: {key: secret}}}}")
	})
	s.Edit("route53: {secretKeySecretRef: {key: other}}")
	awaitFired(t, box.Rancher.Control, lost)
	harness.Must(t, <-reverted)
	s.AwaitReady()
	s.Holds(s.Fixture.Minimal.Remote)
	s.RemoveWithObject()
}

func TestOneShortListAfterAnOutageDoesNotDoubleABalancer(t *testing.T) {
	s, searches := newSubject(t, "LoadBalancer"), control.Match{Contains: "fields=id"}
	loseReply(t, s, http.MethodPost, func() {
		harness.Fault(t, box.OneAndOne.Control, control.Fault{Kind: control.Hang, Match: searches, Count: 1, Duration: lasting(createGrace)})
		harness.Fault(t, box.OneAndOne.Control, control.Fault{Kind: control.ShortList, Match: searches, Count: 1})
	})
	s.Establish(s.Fixture.Minimal)
	s.RemoveWithObject()
}

func TestAnObjectThatIsStillHiddenIsNotLeftBehind(t *testing.T) {
	t.Parallel()
	for _, name := range []string{gcp.HideUntilInserted, gcp.LateAlreadyExists} {
		harness.Must(t, box.GCP.SetSwitch(name, true))
		t.Cleanup(func() { harness.Must(t, box.GCP.SetSwitch(name, false)) })
	}
	// The resource is deleted during its last insert. After a lost reply that is the second, which fails late.
	for kind, inserts := range map[control.FaultKind]int{control.OperationExpires: 1, control.LostReply: 2} {
		s := harness.NewNamespace(t, box).Subject(fixture.Of("HealthCheck"))
		before := func(method string, nth int, hook func()) {
			harness.Fault(t, box.GCP.Control, control.Fault{
				Kind: control.Cut, Duration: lasting(time.Minute), Match: requests(method, s), Skip: nth - 1, Count: 1, Before: hook,
			})
		}
		before(http.MethodPost, inserts, func() {
			s.Delete()
			before(http.MethodGet, 2, box.GCP.FinishOperations)
		})
		for _, fault := range []control.FaultKind{kind, gcp.OperationHangs} {
			harness.Fault(t, box.GCP.Control, control.Fault{Kind: fault, Match: requests(http.MethodPost, s), Count: 1})
		}
		s.Create(s.Fixture.Minimal)
		s.AwaitGone()
		box.GCP.FinishOperations()
		if s.Object() != nil {
			t.Errorf("after %s, the object outlived its resource", kind)
		}
	}
}

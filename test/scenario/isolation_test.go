package scenario

import (
	"fmt"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// TestHungConnectionsLeaveWorkersForOthers has more requests hang at once than a kind has workers.
func TestHungConnectionsLeaveWorkersForOthers(t *testing.T) {
	const connections, slots = 4, 16
	a := accessTo(t, "HealthCheck")
	healthy, namespace := newSubject(t, a.kind)
	applyCredential(namespace, "value", a.credential)
	release := make(chan struct{})
	hang := harness.Fault(t, box.GCP.Control, control.Fault{Kind: control.Status, Status: 403, Match: control.Match{Path: namespace.Name + "/global/healthChecks/"}, Before: func() { <-release }})
	defer close(release)

	var stuck []*harness.Subject
	for i := range connections {
		namespace.Apply(fmt.Sprintf("{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: ProviderConfig, metadata: {name: own-%d}, spec: {%s}}",
			i, a.sectionWith("source: AccessToken, "+localSecret)))
		for range slots {
			s := namespace.Subject(healthy.Fixture)
			s.Create(s.Fixture.Minimal, fmt.Sprintf(`spec: {providerConfigRef: {kind: ProviderConfig, name: own-%d}, forProvider: {project: "${namespace}"}}`, i), onlyObserve)
			stuck = append(stuck, s)
		}
	}
	harness.Eventually(t, func() error {
		if hanging := box.GCP.Fired(hang); hanging < len(stuck) {
			return fmt.Errorf("%d requests hang", hanging)
		}
		return nil
	})
	// Without spare workers, later requests go out only as earlier ones time out.
	if synced := harness.Condition(stuck[0].Get(), "Synced"); synced.Status != "" {
		t.Errorf("the last request was sent only after the first had ended with %q", synced.Message)
	}
	livesThrough(t, healthy, "{}")
	for _, s := range stuck {
		s.Delete()
	}
}

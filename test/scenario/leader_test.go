package scenario

import (
	"context"
	"regexp"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestOnlyTheLeaderWorksAndAStandbyTakesOver(t *testing.T) {
	harness.Must(t, box.Providers[0].Stop())
	t.Cleanup(func() { harness.Must(t, box.Providers[0].Start(context.Background())) })
	candidate := func() *sandbox.Provider {
		p, err := box.StartProvider(t.Context(), "--leader-election")
		harness.Must(t, err)
		t.Cleanup(func() { harness.Must(t, p.Stop()) })
		return p
	}
	hasWorked := func(p *sandbox.Provider) bool {
		return regexp.MustCompile(`(?m)^controller_runtime_reconcile_total\{.*managed/.*\} [1-9]`).MatchString(harness.Fetch(t, p.MetricsURL))
	}

	leader := candidate()
	s, _ := newSubject(t, "DestinationRule")
	original := s.Establish(s.Fixture.Minimal)
	standby := candidate()
	s.Disturb(s.Fixture.Edit.Patch)
	awaitRepair(s, *s.Fixture.Edit)
	if !hasWorked(leader) || hasWorked(standby) {
		t.Errorf("the leader has worked: %t, and the standby: %t", hasWorked(leader), hasWorked(standby))
	}

	harness.Must(t, leader.Stop())
	s.Disturb(s.Fixture.Edit.Patch)
	isSame(t, original, awaitRepair(s, *s.Fixture.Edit))
	removeBoth(t, s)
}

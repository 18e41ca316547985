package scenario

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestOnlyTheLeaderWorksAndAStandbyTakesOver(t *testing.T) {
	stopProvider(t)
	hasWorked := func(p *sandbox.Provider) bool {
		return regexp.MustCompile(`(?m)^controller_runtime_reconcile_total\{.*managed/.*\} [1-9]`).MatchString(harness.Fetch(t, p.MetricsURL))
	}

	leader := startReplica(t, "--leader-election")
	s, _ := newSubject(t, "DestinationRule")
	original := s.Establish(s.Fixture.Minimal)
	standby := startReplica(t, "--leader-election")
	s.Disturb(s.Fixture.Edit.Patch)
	awaitRepair(s, *s.Fixture.Edit)
	if !hasWorked(leader) || hasWorked(standby) {
		t.Errorf("the leader has worked: %t, and the standby: %t", hasWorked(leader), hasWorked(standby))
	}

	harness.Must(t, leader.Stop())
	s.Disturb(s.Fixture.Edit.Patch)
	isSame(t, original, awaitRepair(s, *s.Fixture.Edit))
	s.RemoveWithObject()
}

func TestALeaderFrozenPastItsLeaseWritesNothingAndExits(t *testing.T) {
	const each = 3
	stopProvider(t)
	election := []string{"--leader-election", "--lease-duration=3s"}
	former := startReplica(t, election...)
	namespace := harness.NewNamespace(t, box)
	changes := map[string]fixture.Change{
		"VirtualService": {Patch: "hosts: [cart]", Remote: "spec: {hosts: [cart]}"},
		"HealthCheck":    {Patch: "timeoutSec: 3", Remote: "timeoutSec: 3"},
		"LoadBalancer":   {Patch: "method: LEAST_CONNECTIONS", Remote: "method: LEAST_CONNECTIONS"},
	}
	var edited, deleted []*harness.Subject
	for kind := range changes {
		for range each {
			edited, deleted = append(edited, namespace.Subject(fixture.Of(kind))), append(deleted, namespace.Subject(fixture.Of(kind)))
		}
	}
	all := slices.Concat(edited, deleted)
	for _, s := range all {
		s.Create(s.Fixture.Minimal)
	}
	var names []string
	for _, s := range all {
		names = append(names, s.Ref.Name, s.Await(sandbox.Ready).GetAnnotations()["crossplane.io/external-name"])
		s.Await(hasStoredItsBinding)
	}
	// A request that is already on its way may land, so let the last ones go.
	edited[0].Reconcile()
	startReplica(t, election...)

	pid := former.PID()
	harness.Must(t, syscall.Kill(pid, syscall.SIGSTOP))
	thaw := sync.OnceFunc(func() { harness.Must(t, syscall.Kill(pid, syscall.SIGCONT)) })
	defer thaw()
	for i, s := range edited {
		s.Edit(changes[s.Fixture.Kind].Patch)
		deleted[i].Delete()
	}
	for i, s := range edited {
		s.AwaitReady()
		deleted[i].AwaitGone()
	}
	// From here on the new leader has nothing to write, so any write is the former's.
	edited[0].Settled()

	thawed := time.Now()
	thaw()
	harness.Eventually(t, func() error {
		if former.PID() == pid {
			return errors.New("the former leader is still running")
		}
		return nil
	})
	harness.Must(t, former.AwaitReady(t.Context()))
	for _, backend := range []*control.Control{box.Control.Proxy, box.Target.Proxy, box.GCP.Control, box.OneAndOne.Control} {
		late := slices.DeleteFunc(fixture.ProviderWrites(backend, names...), func(write control.Request) bool {
			return write.Time.Before(thawed) || strings.Contains(write.Path, "/events")
		})
		if len(late) > 0 {
			t.Errorf("%d writes after the thaw, the first %s %s", len(late), late[0].Method, late[0].Path)
		}
	}
	for i, s := range edited {
		s.Holds(changes[s.Fixture.Kind].Remote)
		if deleted[i].Object() != nil {
			t.Errorf("the object of a deleted %s came back", s.Fixture.Kind)
		}
	}
}

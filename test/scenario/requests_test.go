package scenario

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestACreateWithLabelsCostsThreeWritesAndNoRead(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "DestinationRule")
	s.Establish(s.Fixture.Full)
	harness.Idle()

	got := map[string]int{}
	for cluster, proxy := range map[string]*control.Control{"control": box.Control.Proxy, "target": box.Target.Proxy} {
		for _, r := range proxy.Requests(control.Match{Contains: s.Ref.Name}) {
			_, path, _ := strings.Cut(r.Path, s.Ref.Namespace+"/")
			got[cluster+" "+r.Method+" "+strings.Replace(path, s.Ref.Name, "NAME", 1)]++
		}
	}
	want := map[string]int{
		"control PATCH destinationrules/NAME":        1,
		"target POST destinationrules":               1,
		"control PATCH destinationrules/NAME/status": 1,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

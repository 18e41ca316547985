package plan

import (
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

func TestAListKeepsItsMembersWhileOneIsPending(t *testing.T) {
	type listCase struct {
		given setup
		want  any
	}
	swap := all(certificates([]any{"a1", "b1"}, []any{"a2"}), linked(reference("a", "a1"), reference("b", "b1")))
	each(t, map[string]listCase{
		"nothing is pending":              {setup{swap}, []any{"a2"}},
		"a link is added":                 {setup{pending, certificates([]any{"b"}, []any{"a", "b"})}, []any{"b", "a"}},
		"a link is dropped":               {setup{pending, certificates([]any{"a", "b"}, []any{"a"})}, []any{"a", "b"}},
		"a renewal takes the same place":  {setup{pending, swap, resolved(reference("a", "a2"))}, []any{"a2", "b1"}},
		"another resource displaces none": {setup{pending, swap, resolved(reference("c", "a2"))}, []any{"a1", "b1", "a2"}},
	}, func(t *testing.T, c listCase) {
		equal(t, c.want, c.given.build().decide().Want.Fields["certificates"])
	})
}

func TestAKeptMemberStaysOnRecord(t *testing.T) {
	renewed, kept := reference("a", "a2"), reference("b", "b1")
	s := given(pending, certificates([]any{"a2", "b1"}, []any{"a2"}), linked(reference("a", "a1"), kept, renewed), resolved(renewed))
	p := s.decide()
	equal(t, outcome{Action: ActionNothing, Synced: waiting}, s.outcomeOf(p))
	equal(t, []traffic.ResolvedReference{kept, renewed}, p.Record.References)
}

package plan

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

const seeds = 20000

// randomScene always gives the same scene for a seed, in memory of its own.
func randomScene(seed uint64) *scene {
	random, s := rand.New(rand.NewPCG(seed, 0)), given()
	for _, o := range (setup{
		immutableMark, rotates, conditional, assignsNames,
		allowReplace, allowImport, noCreate, noUpdate, noDelete, adopt("true"), adopt(theirMark), key("k2"), pending, resolved(reference("b", "2")),
		lacksArmor, wants("project", "demo"), wants("labels", fields{"team": "x"}), wantsSecret("new"), ignores("host"), ignores("armor"),
		unheld, unfinished, restored, lostCreate, deleted, adopted("id-0"), adopted("id-1"), retiring("a", "b"), knowsKeys("k1"),
		sentSecret("old"), wrote("labels.tier", "secret:key", "sslPolicy"), linked(reference("a", "1")),
		drifted, portChanged, has("labels", fields{"tier": "y", "zone": "z"}), has("sslPolicy", "modern"), certificates([]any{"2", "1"}, []any{"2"}),
		holdsSecret("old"), marked(""), marked(theirMark), adoptable, heldByOther, busy, createFailed, absent,
	}) {
		if random.IntN(5) == 0 {
			o(s)
		}
	}
	// Room to spare shows an append that writes into the input.
	r := &s.Record
	r.Retiring, r.Credentials, r.WrittenKeys = slices.Grow(r.Retiring, 2), slices.Grow(r.Credentials, 2), slices.Grow(r.WrittenKeys, 2)
	r.References, s.object.Claims = slices.Grow(r.References, 2), slices.Grow(s.object.Claims, 2)
	return s
}

func (s *scene) memory() []any {
	r := s.Record
	return []any{s.Input, s.object, whole(r.Retiring), whole(r.Credentials), whole(r.WrittenKeys), whole(r.References), whole(s.object.Claims)}
}

func whole[T any](list []T) []T { return list[:cap(list)] }

// planAll also retires predecessors, each of which has the mark and the claims of the scene's object.
func (s *scene) planAll() Plan {
	p := s.plan()
	for _, name := range ToRetire(s.Input, &p) {
		var final bool
		if p, final = Retire(s.Input, p, name, s.object, nil); final {
			break
		}
	}
	return p
}

func TestThePlannerNeverModifiesItsInput(t *testing.T) {
	for seed := range uint64(seeds) {
		s := randomScene(seed)
		p := s.planAll()
		_, _ = s.bind()
		_, _ = Recover(s.Input, []*driver.Observed{observed("web-2", "id-2", ourMark)})
		_, _, _ = CheckPending(s.Input, &p), CheckProtections(s.Input, &p), UnrestoredLinks(s.Input, &p)
		_, _ = SafeFromCache(s.Input, &p), s.OnlyIdentifies()

		// A copy that carries the plan out shares its maps and slices with the original.
		next := *s.Input
		if next.Apply(&p); p.Write != nil {
			next.BeforeWrite(p.Write)
			next.WriteAccepted(p.Write, driver.Result[driver.Object]{Operation: "operation-1"})
			next.OperationEnded(nil)
		}
		next.Rotate(&p)

		if want, got := randomScene(seed).memory(), s.memory(); !reflect.DeepEqual(want, got) {
			t.Fatalf("seed %d: -before +after:\n%s", seed, cmp.Diff(want, got, cmp.Exporter(func(reflect.Type) bool { return true })))
		}
	}
}

// eachWrite visits the random scenes that lead to a write, and fails unless every verb is among them.
func eachWrite(t *testing.T, visit func(seed uint64, s *scene, p *Plan)) {
	t.Helper()
	verbs := map[traffic.Verb]bool{}
	for seed := range uint64(seeds) {
		s := randomScene(seed)
		if p := s.planAll(); p.Write != nil {
			verbs[p.Write.Verb] = true
			visit(seed, s, &p)
		}
	}
	equal(t, map[traffic.Verb]bool{traffic.VerbCreate: true, traffic.VerbUpdate: true, traffic.VerbDelete: true}, verbs)
}

func TestThePlannerWritesOnlyToWhatIsOursOrAdoptable(t *testing.T) {
	eachWrite(t, func(seed uint64, s *scene, p *Plan) {
		o, d, w := s.object, s.Desired, p.Write
		if o.Observed == nil {
			equal(t, traffic.VerbCreate, w.Verb)
			return
		}
		ownership, _ := OwnershipOf(s.Input, o)
		// Rule 1 once more, without the planner's help.
		hasMark := o.Mark.String() == ourMark
		permitted := d.AllowImport && (d.Adopt == o.Mark.String() && d.Adopt != "" || d.Adopt == "true" && o.Mark.IsZero())
		byID := s.Kind.ImmutableMark && (s.Record.AdoptedID == o.ID || permitted)
		if ownership == Foreign || o.Busy || w.Verb == traffic.VerbCreate || !hasMark && !byID && (!permitted || !w.SetMark) {
			t.Fatalf("seed %d: %+v for an object marked %q, with ownership %d", seed, s.outcomeOf(*p), o.Mark, ownership)
		}
	})
}

func TestThePlannerWritesOnlyWhatThePolicyPermits(t *testing.T) {
	reported := map[outcome]bool{}
	eachWrite(t, func(seed uint64, s *scene, p *Plan) {
		policy, w := s.Desired.Policy, p.Write
		finishes := policy.Create && s.Record.Unfinished && slices.Equal(w.Changed, []string{"armor"})
		replaces := policy == Policy{Create: true, Update: true, Delete: true} && (s.Desired.AllowReplace || s.object.Observed != nil && s.object.CreateFailed)
		permitted := map[traffic.Verb]bool{
			traffic.VerbCreate: policy.Create,
			traffic.VerbUpdate: policy.Update || finishes,
			traffic.VerbDelete: policy.Delete && (s.Record.Deleting || p.Cleanup || replaces),
		}
		if got := s.outcomeOf(*p); !permitted[w.Verb] && !reported[got] {
			reported[got] = true
			t.Errorf("seed %d: %+v under the policy %+v", seed, got, policy)
		}
	})
}

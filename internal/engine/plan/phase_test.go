package plan

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"slices"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// The events. Each calls the planner as the controller does, and panics if there is no plan to match.

func binds(s *scene) {
	record, err := s.bind()
	if s.Record = record; err != nil {
		panic(err)
	}
	if !s.Record.Bound {
		s.Record.Bound = true // The controller sets this as it stores the binding.
		s.object.Mark = driver.ParseMark(s.Record.Mark)
	}
}

func plans(s *scene) { s.Apply(new(s.plan())) }

func sends(outcome func(*scene, *Write)) option {
	return func(s *scene) {
		p := s.plan()
		s.Apply(&p)
		s.BeforeWrite(p.Write)
		outcome(s, p.Write)
	}
}

func accepted(operation string) option {
	return sends(func(s *scene, w *Write) { s.WriteAccepted(w, driver.Result[driver.Object]{Operation: operation}) })
}

func rejected(class fault.Class) option {
	return sends(func(s *scene, w *Write) { s.WriteFailed(w, class.Errorf("no")) })
}

func operationSucceeds(s *scene) { s.OperationEnded(nil) }

func operationFails(class fault.Class) option {
	return func(s *scene) { s.OperationEnded(class.Errorf("no")) }
}

func appears(s *scene) {
	s.object.Observed, s.object.Have = observed(s.Record.CurrentName(), "id-2", s.Record.Mark), &driver.Parameters{Fields: fields{"host": "a"}}
	s.object.SecretDigests = map[string]string{"key": driver.Digest("new")}
}

func retires(predecessor *driver.Observed, users ...ResourceID) option {
	return func(s *scene) {
		p, _ := Retire(s.Input, s.decide(), s.Record.Retiring[0], &Object{Observed: predecessor}, users)
		if s.Apply(&p); p.Write != nil {
			s.WriteAccepted(p.Write, driver.Result[driver.Object]{Operation: "delete-1"})
		}
	}
}

func recovers(s *scene) {
	s.Record, _ = Recover(s.Input, []*driver.Observed{observed("web-2", "id-2", s.Record.Mark)})
}

// restarts stores the record, lets something happen to the resource, and loads it again.
func restarts(meanwhile func(metav1.Object)) option {
	return func(s *scene) {
		resource := newResource()
		s.Record.Store(resource)
		meanwhile(resource)
		s.Record, s.History = Load(s.Kind, resource, s.Now), History{}
	}
}

type transition struct {
	from  Phase
	event string
	to    Phase
	// given leads to the first phase, and when from there to the second.
	given, when setup
}

func transitions() []transition {
	var (
		async, sync = accepted("operation-1"), accepted("")
		crash       = restarts(func(r metav1.Object) {
			meta.SetExternalCreatePending(r, start)
		})
		deletion    = restarts(func(r metav1.Object) { r.SetDeletionTimestamp(new(metav1.NewTime(start))) })
		search      = all(plans, after(grace/searchesPerGrace))
		taken       = all(appears, marked(theirMark), plans)
		predecessor = observed("web", "id-1", ourMark)

		bound     = all(unheld, absent)
		creating  = all(bound, async)
		unknown   = all(bound, rejected(fault.Unknown))
		finishing = all(bound, lacksArmor, sync, appears, plans)
		operating = all(drifted, async)
		rotating  = all(rotates, newSecret, rotate, absent)
		succeeded = all(rotating, appears, plans)
	)
	return []transition{
		{Unbound, "the binding is stored", Bound, setup{unbound}, setup{binds}},
		{Unbound, "the resource is deleted", Deleting, setup{unbound}, setup{deletion}},

		{Bound, "the name is another's", Bound, setup{bound}, setup{taken}},
		{Bound, "an object is only observed", Bound, setup{unmarked, observeOnly, allowImport}, setup{plans}},
		{Bound, "the binding moves", Bound, setup{bound}, setup{externalName("next"), binds}},
		{Bound, "a create is refused", Bound, setup{bound, lacksArmor}, setup{rejected(fault.Invalid)}},
		{Bound, "a create returns an operation", Creating, setup{bound}, setup{async}},
		{Bound, "a create's reply is lost", CreateUnknown, setup{bound}, setup{rejected(fault.Unknown)}},
		{Bound, "a restart finds a create pending", CreateUnknown, setup{bound}, setup{crash}},
		{Bound, "a create with later steps is sent", Finishing, setup{bound, lacksArmor}, setup{sync}},
		{Bound, "our object is seen", Steady, setup{bound}, setup{sync, appears, plans}},
		{Bound, "an object is adopted by its id", Steady, setup{adoptable, immutableMark}, setup{plans}},
		{Bound, "an adoption returns an operation", Operating, setup{adoptable}, setup{async}},
		{Bound, "a search finds a successor", Rotating, setup{bound, rotates}, setup{recovers}},
		{Bound, "the resource is deleted", Deleting, setup{bound}, setup{deletion}},

		{Creating, "the operation succeeds", CreateUnknown, setup{creating}, setup{operationSucceeds}},
		{Creating, "the operation finds the name taken", CreateUnknown, setup{creating}, setup{operationFails(fault.Exists)}},
		{Creating, "the operation fails", Bound, setup{lacksArmor, creating}, setup{operationFails(fault.Invalid)}},
		{Creating, "the operation fails, and an object was held before", Steady, setup{absent, async}, setup{operationFails(fault.Invalid)}},
		{Creating, "a successor's operation fails", Rotating, setup{rotating, async}, setup{operationFails(fault.Invalid)}},
		{Creating, "a restart finds the create pending", Creating, setup{creating}, setup{crash}},
		{Creating, "the resource is deleted", Deleting, setup{creating}, setup{deletion}},

		{CreateUnknown, "our object is seen", Steady, setup{unknown}, setup{appears, plans}},
		{CreateUnknown, "our object is seen with steps left", Finishing, setup{lacksArmor, unknown}, setup{appears, plans}},
		{CreateUnknown, "the successor is seen", Rotating, setup{rotating, rejected(fault.Unknown)}, setup{appears, plans}},
		{CreateUnknown, "a second create returns an operation", Creating, setup{unknown}, setup{async}},
		{CreateUnknown, "a second create is refused", CreateUnknown, setup{unknown}, setup{rejected(fault.Invalid)}},
		{CreateUnknown, "a search misses within the grace", CreateUnknown, setup{assignsNames, unknown}, setup{search}},
		{CreateUnknown, "searches miss for the whole grace", Bound, setup{assignsNames, unknown}, setup{search, search, search, search, plans}},
		{CreateUnknown, "the name is another's", Bound, setup{unknown}, setup{taken}},
		{CreateUnknown, "the binding moves after the grace", Bound, setup{unknown}, setup{after(grace), externalName("next"), binds}},
		{CreateUnknown, "the resource is deleted", Deleting, setup{unknown}, setup{deletion}},

		{Finishing, "a step returns an operation", Finishing, setup{finishing}, setup{async}},
		{Finishing, "a step is refused", Finishing, setup{finishing}, setup{rejected(fault.Denied)}},
		{Finishing, "a step's operation fails", Finishing, setup{finishing, async}, setup{operationFails(fault.Denied), plans}},
		{Finishing, "every step has landed", Steady, setup{finishing}, setup{has("armor", "strict"), plans}},
		{Finishing, "the backend rewrites an ignored step twice", Steady, setup{finishing, ignores("armor")}, setup{has("armor", "STRICT"), sync, sync, plans}},
		{Finishing, "the object is lost and created again", Creating, setup{finishing}, setup{absent, async}},
		{Finishing, "the reply of that create is lost", CreateUnknown, setup{finishing}, setup{absent, rejected(fault.Unknown)}},
		{Finishing, "another takes the object", Bound, setup{finishing}, setup{taken}},
		{Finishing, "the resource is deleted", Deleting, setup{finishing}, setup{deletion}},

		{Steady, "an update is accepted", Steady, nil, setup{drifted, sync}},
		{Steady, "an update's reply is lost", Steady, nil, setup{drifted, rejected(fault.Unknown)}},
		{Steady, "the object is gone, and may not be created", Steady, nil, setup{absent, noCreate, plans}},
		{Steady, "an update returns an operation", Operating, nil, setup{drifted, async}},
		{Steady, "a replacement's delete returns an operation", Operating, nil, setup{replacing, async}},
		{Steady, "a new create returns an operation", Creating, nil, setup{absent, async}},
		{Steady, "a new create's reply is lost", CreateUnknown, nil, setup{absent, rejected(fault.Unknown)}},
		{Steady, "a new create with later steps is sent", Finishing, nil, setup{absent, lacksArmor, sync}},
		{Steady, "a certificate changes", Rotating, setup{rotates}, setup{newSecret, rotate}},
		{Steady, "a search finds a successor", Rotating, setup{rotates}, setup{recovers}},
		{Steady, "another takes the object", Bound, nil, setup{marked(theirMark), plans}},
		{Steady, "the resource is deleted", Deleting, nil, setup{deletion}},

		{Operating, "the operation succeeds", Steady, setup{operating}, setup{operationSucceeds}},
		{Operating, "the operation fails", Steady, setup{operating}, setup{operationFails(fault.Invalid)}},
		{Operating, "an adoption's operation ends", Bound, setup{adoptable, async}, setup{operationSucceeds}},
		{Operating, "a predecessor's delete ends", Rotating, setup{succeeded, retires(predecessor)}, setup{operationSucceeds}},
		{Operating, "a restart finds a later create pending", CreateUnknown, setup{replacing, async}, setup{crash}},
		{Operating, "the resource is deleted", Deleting, setup{operating}, setup{deletion}},

		{Rotating, "the successor's create returns an operation", Creating, setup{rotating}, setup{async}},
		{Rotating, "the reply of that create is lost", CreateUnknown, setup{rotating}, setup{rejected(fault.Unknown)}},
		{Rotating, "a successor with later steps is sent", Finishing, setup{rotating}, setup{lacksArmor, sync}},
		{Rotating, "a predecessor is in use", Rotating, setup{succeeded}, setup{retires(predecessor, idOf("shop", "front"))}},
		{Rotating, "the certificate changes again", Rotating, setup{succeeded}, setup{wantsSecret("newer"), rotate}},
		{Rotating, "a predecessor's delete returns an operation", Operating, setup{succeeded}, setup{retires(predecessor)}},
		{Rotating, "the last predecessor is gone", Steady, setup{succeeded}, setup{retires(nil)}},
		{Rotating, "the resource is deleted", Deleting, setup{rotating}, setup{deletion}},

		{Deleting, "a delete returns an operation", Deleting, setup{deletion}, setup{async}},
		{Deleting, "the operation ends", Deleting, setup{deletion, async}, setup{operationSucceeds}},
		{Deleting, "no object is left", Deleting, setup{deletion}, setup{absent, plans}},
	}
}

func TestPhaseTransitions(t *testing.T) {
	for _, row := range transitions() {
		t.Run(string(row.from)+": "+row.event, func(t *testing.T) {
			s := row.given.build()
			equal(t, row.from, s.Record.Phase())
			s.apply(row.when...)
			equal(t, row.to, s.Record.Phase())
			if row.to != Deleting {
				restarts(func(metav1.Object) {})(s)
				equal(t, row.to, s.Record.Phase())
			}
		})
	}
}

func TestEveryPhaseHasTransitions(t *testing.T) {
	file, err := parser.ParseFile(gotoken.NewFileSet(), "phase.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var declared, left, entered []Phase
	for node := range ast.Preorder(file) {
		if constant, ok := node.(*ast.ValueSpec); ok {
			declared = append(declared, Phase(constant.Names[0].Name))
		}
	}
	entered = append(entered, Unbound) // Every resource starts there.
	for _, row := range transitions() {
		left, entered = append(left, row.from), append(entered, row.to)
	}
	set := func(phases []Phase) []Phase { return slices.Compact(slices.Sorted(slices.Values(phases))) }
	equal(t, set(declared), set(left))
	equal(t, set(declared), set(entered))
}

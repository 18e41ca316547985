package plan

import (
	"reflect"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

const (
	ourMark   = "shop/web/ours"
	theirMark = "shop/other/theirs"
	token     = "0123456789abcdef"
	freshMark = "shop/web/" + token
	endpoint  = "https://api.example.com"
	grace     = 40 * time.Second
)

var (
	start       = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	sameRecords = cmp.Options{cmp.AllowUnexported(Record{}), cmpopts.EquateEmpty()}
)

type fields = document.Object

// A scene is the planner's whole input.
type scene struct {
	*Input

	object *Object
}

// An option changes a scene, and a setup is several in order.
type (
	option = func(*scene)
	setup  []option
)

// build starts from a resource that may do everything, and holds an object that is up to date.
func (options setup) build() *scene {
	spec := &driver.Parameters{Fields: fields{"host": "a"}}
	s := &scene{
		Input: &Input{
			Kind: &driver.Kind{GroupVersionKind: schema.GroupVersionKind{Kind: "Proxy"}, Traits: driver.Traits{
				Backend: &driver.Backend{Name: "cloud"}, LocationPath: "project", Immutable: []string{"port"},
				SetAfterCreate: []string{"armor"}, Shared: []string{"labels.*", "sslPolicy"}, Protections: []string{"sslPolicy"},
				Links: map[string]driver.Link{"certificates": {Many: true}, "urlMap": {}},
			}},
			Client: fakeClient{},
			Desired: &Desired{
				ID: idOf("shop", "web"), Generation: 1, Created: start.Add(-time.Hour), Policy: Policy{Create: true, Update: true, Delete: true},
				Access: Access{Config: "ClusterProviderConfig default", Endpoint: endpoint, Location: "demo"}, ExternalName: "web", Spec: spec,
			},
			Record: Record{Binding: traffic.Binding{Mark: ourMark, Endpoint: endpoint, Location: "demo", Name: "web"}, Bound: true, HeldID: "id-1"},
			Timing: Timing{CreateGrace: grace, MinBusyRead: time.Second, MaxBusyRead: time.Minute},
			Now:    start, Token: token,
		},
		object: &Object{Observed: observed("web", "id-1", ourMark), Want: spec, Have: &driver.Parameters{Fields: fields{"host": "a"}}},
	}
	s.apply(options...)
	return s
}

func given(options ...option) *scene { return setup(options).build() }

func (s *scene) apply(options ...option) {
	for _, o := range options {
		o(s)
	}
}

func all(options ...option) option { return func(s *scene) { s.apply(options...) } }

type fakeClient struct {
	immutable []string
	err       error
}

func (c fakeClient) Validate(driver.Request[driver.Parameters], *driver.Object) error { return c.err }

func (c fakeClient) ImmutableChanges(_, _ *driver.Parameters) ([]string, error) {
	return c.immutable, c.err
}

func idOf(namespace, name string) ResourceID {
	return ResourceID{GroupKind: schema.GroupKind{Kind: "Proxy"}, Namespace: namespace, Name: name}
}

func observed(name, id, mark string) *driver.Observed {
	return &driver.Observed{Object: &driver.Object{Name: name}, Info: driver.Info{ID: id, Mark: driver.ParseMark(mark)}}
}

// Options for the kind.

func immutableMark(s *scene) { s.Kind.ImmutableMark = true }
func rotates(s *scene)       { s.Kind.Rotates = true }
func conditional(s *scene)   { s.Kind.Backend.ConditionalWrites = true }
func assignsNames(s *scene)  { s.Kind.Backend.AssignsNames = true }

// Options for what is desired.

func allowReplace(s *scene) { s.Desired.AllowReplace = true }
func allowImport(s *scene)  { s.Desired.AllowImport = true }
func observeOnly(s *scene)  { s.Desired.Policy = Policy{} }
func noCreate(s *scene)     { s.Desired.Policy.Create = false }
func noUpdate(s *scene)     { s.Desired.Policy.Update = false }
func noDelete(s *scene)     { s.Desired.Policy.Delete = false }

func adopt(permission string) option { return func(s *scene) { s.Desired.Adopt = permission } }
func key(hash string) option         { return func(s *scene) { s.Desired.Credentials = hash } }
func pending(s *scene)               { s.Desired.Pending = inUse(nil) }

func wants(field string, value any) option {
	return func(s *scene) { s.Desired.Spec.Fields[field] = value }
}

func ignores(field string) option {
	type parameters struct {
		Host  string `json:"host"`
		Armor string `json:"armor"`
	}
	return func(s *scene) {
		pattern, err := document.ParsePattern(field, reflect.TypeFor[parameters]())
		if err != nil {
			panic(err)
		}
		s.Desired.Ignored = append(s.Desired.Ignored, pattern)
	}
}

func wantsSecret(value string) option {
	return func(s *scene) {
		s.Desired.SecretFields, s.Desired.Secrets = []driver.SecretField{{ID: "key", Path: "keyRef"}}, driver.Secrets{"key": value}
	}
}

// Options for the record.

func unbound(s *scene)    { s.Record = Record{} }
func unheld(s *scene)     { s.Record.HeldID = "" }
func unfinished(s *scene) { s.Record.Unfinished = true }
func restored(s *scene)   { s.Record.Restored = true }
func deleted(s *scene)    { s.Record.Deleting = true }
func lostCreate(s *scene) { s.Record.HeldID, s.Record.Operation = "", unknownCreate(s.Now) }

func adopted(id string) option      { return func(s *scene) { s.Record.AdoptedID = id } }
func wrote(keys ...string) option   { return func(s *scene) { s.Record.WrittenKeys = keys } }
func knowsKeys(k ...string) option  { return func(s *scene) { s.Record.Credentials = k } }
func after(d time.Duration) option  { return func(s *scene) { s.Now = s.Now.Add(d) } }
func retiring(old ...string) option { return func(s *scene) { s.Record.Retiring = old } }

func running(verb traffic.Verb) option {
	return func(s *scene) {
		s.Record.Operation = &traffic.Operation{Verb: verb, Name: "operation-1", StartedAt: metav1.NewTime(s.Now)}
	}
}

func sentSecret(value string) option {
	return func(s *scene) {
		s.Record.WrittenKeys, s.Record.SecretStamps = []string{"secret:key"}, map[string]string{"key": s.Record.stamp(value)}
	}
}

// Options for the object.

func absent(s *scene)       { s.object.Observed, s.object.Have = nil, nil }
func busy(s *scene)         { s.object.Busy = true }
func createFailed(s *scene) { s.object.CreateFailed, s.object.NotReady = true, "FAILED" }

func marked(mark string) option { return func(s *scene) { s.object.Mark = driver.ParseMark(mark) } }

func has(field string, value any) option {
	return func(s *scene) { s.object.Have.Fields[field] = value }
}

func holdsSecret(value string) option {
	return func(s *scene) { s.object.SecretDigests = map[string]string{"key": driver.Digest(value)} }
}

// heldByOther adds the claim of a resource that has the object's id on record.
func heldByOther(s *scene) {
	s.object.Claims = append(s.object.Claims, Claim{Resource: idOf("shop", "other"), Created: start, Mark: theirMark, ByID: true, ImmutableMark: s.Kind.ImmutableMark})
}

// Common combinations.
var (
	drifted     = has("host", "b")
	portChanged = all(wants("port", "443"), has("port", "80"))
	unmarked    = all(unheld, marked(""))
	adoptable   = all(unmarked, adopt("true"), allowImport)
	newSecret   = all(wantsSecret("new"), holdsSecret("old"))
	lacksArmor  = wants("armor", "strict")
)

func (s *scene) decide() Plan { return Decide(s.Input, s.object) }

// carryOut plans, and has the backend accept the write, if any, without changing the object.
func (s *scene) carryOut() Plan {
	p := s.plan()
	if s.Apply(&p); p.Write != nil {
		s.BeforeWrite(p.Write)
		s.WriteAccepted(p.Write, driver.Result[driver.Object]{})
	}
	return p
}

func written(times int) option {
	return func(s *scene) {
		for range times {
			s.carryOut()
		}
	}
}

// An outcome is a plan in short.
type outcome struct {
	Action Action
	// Write is the verb, the name, the changed paths, and "+mark" for SetMark.
	Write string
	// Synced is the reason of the error.
	Synced xpv2.ConditionReason
	Wait   time.Duration
}

func (s *scene) outcomeOf(p Plan) outcome {
	o := outcome{Action: p.Action, Synced: reasonOf(p.Err)}
	if w := p.Write; w != nil {
		if o.Write = strings.Join(append([]string{string(w.Verb), w.Name}, w.Changed...), " "); w.SetMark {
			o.Write += " +mark"
		}
	}
	if !p.RetryAt.IsZero() {
		o.Wait = p.RetryAt.Sub(s.Now)
	}
	return o
}

func reasonOf(err error) xpv2.ConditionReason {
	if err == nil {
		return ""
	}
	return Reason(err)
}

const (
	waiting         = traffic.ReasonWaiting
	notOwned        = traffic.ReasonNotOwned
	notAllowed      = traffic.ReasonNotAllowed
	needsReplacing  = traffic.ReasonReplacementRequired
	identityChanged = traffic.ReasonIdentityChanged
)

// each runs a table whose keys say what must hold.
func each[C any](t *testing.T, cases map[string]C, test func(*testing.T, C)) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { test(t, c) })
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, sameRecords); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func says(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %q, want one that says %q", err, text)
	}
}

// A recordCase gives what a step changes in the record, as options. All else must stay.
type recordCase struct{ given, changes setup }

func (c recordCase) check(t *testing.T, step func(*scene) Record) {
	t.Helper()
	want := c.given.build()
	want.apply(c.changes...)
	equal(t, want.Record, step(c.given.build()))
}

func decidedRecord(s *scene) Record { return s.decide().Record }
func holds(id string) option        { return func(s *scene) { s.Record.HeldID = id } }
func noOperation(s *scene)          { s.Record.Operation = nil }
func finished(s *scene)             { s.Record.Unfinished = false }
func noStamps(s *scene)             { s.Record.SecretStamps = nil }

// A boolCase is for a predicate.
type boolCase struct {
	given setup
	want  bool
}

// A planCase is for a function that returns a plan.
type planCase struct {
	given setup
	want  outcome
}

func checkDecide(t *testing.T, c planCase) {
	t.Helper()
	s := c.given.build()
	equal(t, c.want, s.outcomeOf(s.decide()))
}

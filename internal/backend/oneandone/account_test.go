package oneandone

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
)

const testToken = "key"

var ourMark = driver.Mark{Namespace: "team", Name: "shop", Token: "0123456789abcdef"}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func clientOn(transport roundTripper) *client {
	return newClient(&rest.API{
		Client: &http.Client{Transport: transport}, BaseURL: "http://panel.invalid/v1", Header: http.Header{"X-Token": {testToken}}, Classify: classify,
	})
}

// clientOf calls a handler directly, with no socket.
func clientOf(handler http.HandlerFunc) *client {
	return clientOn(func(r *http.Request) (*http.Response, error) {
		w := httptest.NewRecorder()
		received := httptest.NewRequest(r.Method, r.URL.String(), r.Body)
		received.Header = r.Header
		handler(w, received)
		reply := w.Result()
		reply.Request = r
		return reply, nil
	})
}

// An account is a simulator with a client of it.
type account struct {
	*sim.Simulator

	t      *testing.T
	client *client
}

func newAccount(t *testing.T, switches ...string) *account {
	t.Helper()
	a := &account{Simulator: sim.New(sim.Options{Token: testToken, OperationTime: time.Hour}), t: t}
	for _, name := range switches {
		must(t, a.SetSwitch(name, true))
	}
	a.restart()
	return a
}

// restart gives the account a client that has cached nothing.
func (a *account) restart() { a.client = clientOf(a.ServeHTTP) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, class fault.Class, texts ...string) {
	t.Helper()
	if err == nil || fault.Of(err) != class {
		t.Fatalf("got error %v of class %d, want class %d", err, fault.Of(err), class)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("%q lacks %q", err, text)
		}
	}
}

func tcp(balancerPort, serverPort int32) v1alpha1.Rule {
	return v1alpha1.Rule{Protocol: protocolTCP, PortBalancer: balancerPort, PortServer: serverPort}
}

func web() parameters { return parameters{Rules: []v1alpha1.Rule{tcp(80, 80)}} }

// plan settles a spec against live, which is nil before creation.
func (a *account) plan(spec parameters, live *Balancer) (request, error) {
	r := request{Key: driver.Key{Resource: ourMark.Name}, Mark: ourMark, Want: spec.DeepCopy()}
	if live == nil {
		return r, a.client.Normalize(a.t.Context(), r.Key, r.Want, nil, nil)
	}
	remote, err := a.client.Describe(live)
	must(a.t, err)
	r.Have, r.SetMark = &remote.Parameters, remote.Mark != ourMark
	if err := a.client.Normalize(a.t.Context(), r.Key, r.Want, r.Have, nil); err != nil {
		return r, err
	}
	want, err := document.From(r.Want)
	must(a.t, err)
	have, err := document.From(r.Have)
	must(a.t, err)
	for _, change := range document.Diff(want, have) {
		r.Changed = append(r.Changed, change.Path)
	}
	return r, nil
}

func (a *account) get(id string) *Balancer {
	a.t.Helper()
	a.FinishOperations()
	live, err := a.client.Get(a.t.Context(), driver.Key{Name: id})
	must(a.t, err)
	return live
}

func (a *account) create(spec parameters) string {
	a.t.Helper()
	r, err := a.plan(spec, nil)
	must(a.t, err)
	created, err := a.client.Create(a.t.Context(), r)
	must(a.t, err)
	return created.Object.ID
}

// converge updates until no drift is left. It returns what the simulator held
// before the first write and after each.
func (a *account) converge(id string, spec parameters) ([]sim.Balancer, error) {
	a.t.Helper()
	var history []sim.Balancer
	for range 40 {
		live := a.get(id)
		held, _ := a.Balancer(id)
		history = append(history, held)
		r, err := a.plan(spec, live)
		if err != nil || len(r.Changed) == 0 && !r.SetMark {
			return history, err
		}
		if _, err := a.client.Update(a.t.Context(), r, live); err != nil {
			return history, err
		}
	}
	a.t.Fatalf("%+v does not converge on %+v", history[len(history)-1], spec)
	return nil, nil
}

func (a *account) reads(path string) int {
	return len(a.Requests(control.Match{Method: http.MethodGet, Path: path}))
}

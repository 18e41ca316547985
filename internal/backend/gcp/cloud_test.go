package gcp

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

const testToken = "ya29.token"

var (
	testMark     = driver.Mark{Namespace: "team", Name: "shop.v2", Token: "0123456789abcdef"}
	errImmutable = errors.New("an immutable field changed")
)

// A cloud is a simulator with a session on it. It takes the engine's steps
// without an API server, which makes it cheap to try every switch.
type cloud struct {
	*sim.Simulator

	t       *testing.T
	box     *sandbox.Sandbox
	session driver.Session
	secrets map[traffic.SecretKeyReference]string
}

func newCloud(t *testing.T) *cloud {
	t.Helper()
	simulator := sim.New(sim.Options{Token: testToken})
	server := httptest.NewServer(simulator)
	t.Cleanup(server.Close)
	settings := driver.Settings{Secret: testToken}
	settings.Endpoint, settings.Credentials.Source = server.URL, traffic.SourceAccessToken
	settings.Network.RequestsPerMinute = 1e6
	session, err := open(t.Context(), settings)
	must(t, err)
	box := &sandbox.Sandbox{GCP: simulator}
	box.Env.GCP = sandbox.Endpoint{URL: server.URL + sim.BasePath, Token: testToken}
	return &cloud{Simulator: simulator, t: t, box: box, session: session, secrets: map[traffic.SecretKeyReference]string{}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keyOf(name string) driver.Key { return driver.Key{Location: sandbox.Project, Name: name} }

// A kindTester holds what the tests do with a kind, whatever its types.
type kindTester interface {
	converge(c *cloud, name string, spec document.Object) error
	// properties runs the property tests of the mapping.
	properties(t *testing.T)
}

// apply writes until the object means what the spec says.
func (c *cloud) apply(kind, name, spec string) error {
	return testerOf(kind).converge(c, name, fixture.Parse(spec))
}

func converge[P, O any](d *driver.Definition[P, O, Object], c *cloud, name string, spec document.Object) error {
	const enoughSteps = 8
	ctx, client := c.t.Context(), d.Client(c.session)
	var request driver.Request[P]
	for range enoughSteps {
		live, err := client.Get(ctx, keyOf(name))
		if err != nil {
			return err
		}
		if request, err = plan(d, c, keyOf(name), spec, live); err != nil {
			return err
		}
		var result driver.Result[Object]
		switch {
		case live == nil:
			result, err = client.Create(ctx, request)
		case len(request.Changed) == 0 && !request.SetMark:
			return nil
		default:
			result, err = client.Update(ctx, request, live)
		}
		for done := result.Operation == ""; !done && err == nil; {
			done, err = client.Capabilities().Poll(ctx, sandbox.Project, result.Operation)
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("%v still differ", request.Changed)
}

func plan[P, O any](d *driver.Definition[P, O, Object], c *cloud, key driver.Key, spec document.Object, live *Object) (driver.Request[P], error) {
	client := d.Client(c.session)
	request := driver.Request[P]{Key: key, Mark: testMark, Want: new(P), Secrets: driver.Secrets{}}
	must(c.t, document.Into(spec, request.Want))
	stripped := fieldpath.Pave(treeOf(c.t, request.Want))
	must(c.t, stripped.DeleteField("project"))
	if d.Secrets != nil {
		for _, field := range d.Secrets(request.Want) {
			request.Secrets[field.ID] = c.secrets[field.Secret]
			must(c.t, stripped.DeleteField(field.Path))
		}
	}
	request.Want = new(P)
	must(c.t, document.Into(stripped.UnstructuredContent(), request.Want))
	if live == nil {
		return request, client.Normalize(c.t.Context(), key, request.Want, nil, request.Secrets)
	}

	remote, err := client.Describe(live)
	must(c.t, err)
	request.Have, request.SetMark = &remote.Parameters, remote.Mark != testMark && !d.ImmutableMark
	if err := client.Normalize(c.t.Context(), key, request.Want, request.Have, request.Secrets); err != nil {
		return request, err
	}
	request.Changed = differences(c.t, request.Want, request.Have)
	for id, digest := range remote.SecretDigests {
		if value, wanted := request.Secrets[id]; wanted && digest != driver.Digest(value) {
			request.Changed = append(request.Changed, id)
		}
	}
	immutable := d.Immutable
	if byValue := client.Capabilities().ImmutableChanges; byValue != nil {
		immutable = slices.Concat(immutable, byValue(request.Want, request.Have))
	}
	if request.Changed.Has(immutable...) {
		return request, fmt.Errorf("%w: %v", errImmutable, request.Changed)
	}
	return request, nil
}

func treeOf(t *testing.T, value any) document.Object {
	t.Helper()
	tree, err := document.From(value)
	must(t, err)
	return tree
}

func differences(t *testing.T, want, have any) (paths document.Paths) {
	t.Helper()
	for _, change := range document.Diff(treeOf(t, want), treeOf(t, have)) {
		paths = append(paths, change.Path)
	}
	return paths
}

// calls names the writes for an object so far: a method such as PUT, or a call such as setTarget.
func (c *cloud) calls(name string) (calls []string) {
	for _, r := range fixture.ProviderWrites(c.Control, name) {
		_, call, named := strings.Cut(r.Path, "/"+name+"/")
		if !named {
			call = r.Method
		}
		calls = append(calls, call)
	}
	return calls
}

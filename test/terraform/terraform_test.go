package terraform

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
)

const project = "demo-project"

type run struct {
	*Workspace

	t   *testing.T
	sim *gcp.Simulator
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, configFile string) run {
	t.Helper()
	if os.Getenv("SHARED") == "" {
		t.Skip("run by make terraform")
	}
	config, err := os.ReadFile(configFile)
	must(t, err)
	sim := gcp.New(gcp.Options{Token: rand.Text()})
	server := httptest.NewServer(sim)
	t.Cleanup(server.Close)
	w, err := New(t.Context(), Options{Dir: t.TempDir(), Config: string(config), Endpoint: server.URL + gcp.BasePath, Token: sim.Token(), Project: project})
	must(t, err)
	t.Cleanup(w.Close)
	return run{w, t, sim}
}

func (r run) plan(args ...string) string {
	r.t.Helper()
	changes, err := r.Plan(r.t.Context(), args...)
	must(r.t, err)
	return changes
}

func (r run) settle(objects int, args ...string) {
	r.t.Helper()
	must(r.t, r.Apply(r.t.Context(), args...))
	if got := len(r.sim.Objects(project)); got != objects {
		r.t.Errorf("the simulator holds %d objects, want %d", got, objects)
	}
	if changes := r.plan(args...); changes != "" {
		r.t.Errorf("the plan after an apply is not empty:\n%s", changes)
	}
}

func (r run) destroy(args ...string) {
	r.t.Helper()
	must(r.t, r.Destroy(r.t.Context(), args...))
	if left := r.sim.Objects(project); len(left) > 0 {
		r.t.Errorf("left behind: %v", left)
	}
	r.t.Logf("requests: %+v", r.sim.Counts())
}

func TestLoadBalancer(t *testing.T) {
	r := start(t, filepath.Join(os.Getenv("SHARED"), "data", "terraform-state", "main.tf"))
	r.settle(9)

	// An empty plan means something only if Terraform can see a difference.
	must(t, r.sim.Amend("projects/"+project+"/global/healthChecks/web", gcp.Object{"healthyThreshold": 7}))
	if changes := r.plan(); !strings.Contains(changes, "7 -> 2") {
		t.Errorf("the plan misses the drift:\n%s", changes)
	}
	r.destroy()
}

func TestOtherKindsAndUpdates(t *testing.T) {
	r := start(t, "testdata/updates.tf")
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{"example.org"}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(r.Dir, "tls.crt"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	must(t, os.WriteFile(filepath.Join(r.Dir, "tls.key"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))

	const objects = 18 // The endpoint is part of its group.
	r.settle(objects, "-var=step=0")
	r.settle(objects, "-var=step=1")
	for _, call := range []control.Match{
		{Path: "/setTarget"}, {Path: "/setUrlMap"}, {Path: "/setBackendService"}, {Path: "/setProxyHeader"},
		{Path: "/setQuicOverride"}, {Path: "/setSslCertificates"}, {Path: "/detachNetworkEndpoints"},
		{Method: "PUT", Path: "/urlMaps/"}, {Method: "PUT", Path: "/backendServices/"}, {Method: "PUT", Path: "/healthChecks/"},
	} {
		if len(r.sim.Requests(call)) == 0 {
			t.Errorf("the update made no call %s %s", call.Method, call.Path)
		}
	}
	r.destroy("-var=step=1")
}

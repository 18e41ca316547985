package provider

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp"
	"github.com/provider-traffic/provider-traffic/internal/backend/istio"
	"github.com/provider-traffic/provider-traffic/internal/backend/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/backend/rancher"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/kube"
)

func deleteOnce[P, O, W any](t *testing.T, kind *driver.Definition[P, O, W], settings driver.Settings, live *W) error {
	t.Helper()
	session, err := kind.Backend.Open(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	_, err = kind.Client(session).Delete(t.Context(), driver.Key{Location: "shop", Name: "till"}, live)
	return err
}

func TestNoBackendWritesPastBeforeWrite(t *testing.T) {
	var signIns atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/token" {
			t.Errorf("%s %s was sent", r.Method, r.URL)
		}
		signIns.Add(1)
		answer(http.StatusOK, `{"access_token": "token"}`)(w, r)
	}))
	defer server.Close()
	errLease := errors.New("not the leader")
	with := func(secret string) driver.Settings {
		settings := driver.Settings{Secret: secret}
		settings.Endpoint, settings.Network.BeforeWrite = server.URL, func() error { return errLease }
		return settings
	}
	gke := with(kubeconfig(server.URL))
	gke.Identity, gke.IdentitySecret = &traffic.Credentials{}, keyFile(server.URL)
	rule := &kube.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "till"}}

	for backend, err := range map[string]error{
		"kubernetes": deleteOnce(t, istio.DestinationRule, with(kubeconfig(server.URL)), rule),
		"GKE":        deleteOnce(t, istio.DestinationRule, gke, rule),
		"gcp":        deleteOnce(t, gcp.HealthCheck, with(keyFile(server.URL)), nil),
		"rancher":    deleteOnce(t, rancher.GlobalDNS, with("token"), nil),
		"oneandone":  deleteOnce(t, oneandone.LoadBalancer, with("token"), &oneandone.Balancer{ID: "1"}),
	} {
		if !errors.Is(err, errLease) || fault.Of(err) != fault.Unavailable {
			t.Errorf("%s gave %v of class %d", backend, err, fault.Of(err))
		}
	}
	if got := signIns.Load(); got != 2 {
		t.Errorf("%d tokens were fetched, want both before the check", got)
	}
}

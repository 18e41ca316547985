package kube_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"sigs.k8s.io/yaml"

	istioapi "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/istio"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/kube"
)

type (
	rule       = istioapi.DestinationRuleParameters
	ruleClient = driver.Client[rule, istioapi.DestinationRuleObservation, kube.Object]
)

const token = "secret-token"

var till = driver.Key{Location: "shop", Name: "till"}

// serve starts a server for replies that a real API server cannot be made to give, and returns a kubeconfig for it.
func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return kubeconfig(fmt.Sprintf("server: %q, certificate-authority-data: %s", server.URL, base64.StdEncoding.EncodeToString(authority)), "token: "+token)
}

func kubeconfig(cluster, user string) string {
	return fmt.Sprintf("clusters: [{name: c, cluster: {%s}}]\nusers: [{name: u, user: {%s}}]\ncontexts: [{name: only, context: {cluster: c, user: u}}]", cluster, user)
}

func open(t *testing.T, handler http.HandlerFunc) driver.Session {
	t.Helper()
	session, err := kube.Backend.Open(t.Context(), driver.Settings{Secret: serve(t, handler), Restricted: true})
	must(t, err)
	return session
}

func connect(t *testing.T, handler http.HandlerFunc) ruleClient {
	t.Helper()
	return istio.DestinationRule.Client(open(t, handler))
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// echo stores a write as it is.
func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = w.Write(body)
}

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	must(t, yaml.Unmarshal([]byte(text), value))
	return value
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

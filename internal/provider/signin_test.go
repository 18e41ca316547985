package provider

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp"
	"github.com/provider-traffic/provider-traffic/internal/backend/istio"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

var privateKey = sync.OnceValue(func() []byte {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
})

// keyFile is a service account's key that signs in at the server.
func keyFile(server string) string {
	return fmt.Sprintf(`{"type": "service_account", "client_email": "a@example.org", "private_key": %q, "token_uri": "%s/token"}`, privateKey(), server)
}

func kubeconfig(server string) string {
	return fmt.Sprintf("{clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}]}", server)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func listOnce[P, O, W any](t *testing.T, kind *driver.Definition[P, O, W], settings driver.Settings) error {
	t.Helper()
	settings.Network.Account = rand.Text()
	session, err := kind.Backend.Open(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	_, _, err = kind.Client(session).List(t.Context(), "shop")
	return err
}

func TestOnlyARefusalOfGoogleCredentialsIsDenied(t *testing.T) {
	backend := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was sent without a token") }))
	defer backend.Close()
	for name, c := range map[string]struct {
		tokens   http.HandlerFunc
		injected bool
		class    fault.Class
		text     string
	}{
		"a revoked key":       {tokens: answer(400, `{"error": "invalid_grant", "error_description": "hunter2"}`), class: fault.Denied, text: "HTTP 400 invalid_grant"},
		"no permission":       {tokens: answer(403, `{"error": {"status": "PERMISSION_DENIED"}}`), class: fault.Denied, text: "PERMISSION_DENIED"},
		"no such account":     {tokens: answer(404, `{"error": {"status": "NOT_FOUND"}}`), class: fault.Denied, text: "NOT_FOUND"},
		"a proxy's 404":       {tokens: answer(404, "<html>hunter2"), class: fault.Unavailable, text: "404"},
		"an outage":           {tokens: answer(503, `{"error": "internal_failure"}`), class: fault.Unavailable, text: "503"},
		"a request timeout":   {tokens: answer(408, ""), class: fault.Unavailable, text: "408"},
		"a rate limit":        {tokens: answer(429, ""), class: fault.Unavailable, text: "rate limit"},
		"a lost reply":        {tokens: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, class: fault.Unavailable},
		"an unbound identity": {tokens: answer(403, ""), injected: true, class: fault.Denied, text: "403"},
		"no identity yet":     {tokens: answer(200, "{}"), injected: true, class: fault.Unavailable, text: "incomplete token"},
	} {
		t.Run(name, func(t *testing.T) {
			tokens := httptest.NewServer(c.tokens)
			defer tokens.Close()
			t.Setenv("GCE_METADATA_HOST", tokens.Listener.Addr().String())
			t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", "")
			t.Setenv("HOME", t.TempDir())
			t.Setenv("CLOUDSDK_CONFIG", t.TempDir())
			var credentials traffic.Credentials
			if c.injected {
				credentials.Source = traffic.SourceInjectedIdentity
			}
			// No case gets a first token, so the IAM API is never called.
			impersonating := credentials
			impersonating.ImpersonateServiceAccount = &traffic.ServiceAccount{Name: "b@example.org"}
			for section, err := range map[string]error{
				"gcp": listOnce(t, gcp.HealthCheck, driver.Settings{
					Section: driver.Section{Endpoint: backend.URL, Credentials: credentials}, Secret: keyFile(tokens.URL),
				}),
				"gcp, impersonating": listOnce(t, gcp.HealthCheck, driver.Settings{
					Section: driver.Section{Endpoint: backend.URL, Credentials: impersonating}, Secret: keyFile(tokens.URL),
				}),
				"googleIdentity": listOnce(t, istio.DestinationRule, driver.Settings{
					Section: driver.Section{Identity: &credentials}, Secret: kubeconfig(backend.URL), IdentitySecret: keyFile(tokens.URL),
				}),
			} {
				if err == nil || fault.Of(err) != c.class || !strings.Contains(err.Error(), c.text) || strings.Contains(err.Error(), "hunter2") {
					t.Errorf("%s: got class %d, %v; want class %d with %q", section, fault.Of(err), err, c.class, c.text)
				}
			}
		})
	}
}

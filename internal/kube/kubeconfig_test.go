package kube_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/istio"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/kube"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const someServer = "server: https://edge.example.com"

func TestContextIsChosen(t *testing.T) {
	const several = `
clusters: [{name: east, cluster: {server: "https://EAST.example.com:443/"}}, {name: west, cluster: {server: "https://west.example.com:6443/k8s/c-1/"}}]
users: [{name: plain, user: {token: abc}}, {name: laptop, user: {exec: {command: login}}}]
contexts:
- {name: east, context: {cluster: east, user: plain}}
- {name: west, context: {cluster: west, user: plain}}
- {name: laptop, context: {cluster: west, user: laptop}}
- {name: broken, context: {cluster: gone}}
`
	for name, c := range map[string]struct{ text, context, endpoint, refusal string }{
		"the current one":      {text: several + "current-context: east", endpoint: "https://east.example.com"},
		"the config's":         {text: several + "current-context: east", context: "west", endpoint: "https://west.example.com:6443/k8s/c-1"},
		"the only one":         {text: kubeconfig(someServer, ""), endpoint: "https://edge.example.com"},
		"saved on Windows":     {text: "\uFEFF" + strings.ReplaceAll(several, "\n", "\r\n"), context: "east", endpoint: "https://east.example.com"},
		"none of several":      {text: several, refusal: "one of broken, east, laptop, west"},
		"a misspelt one":       {text: several, context: "eats", refusal: `no context "eats"`},
		"one with no cluster":  {text: several, context: "broken", refusal: `cluster "gone"`},
		"a bare token":         {text: token, refusal: "not a kubeconfig"},
		"a broken file":        {text: "users: " + token, refusal: "not a kubeconfig"},
		"a password in a link": {text: kubeconfig("server: https://me:"+token+"@edge.example.com", ""), refusal: "without a user"},
	} {
		t.Run(name, func(t *testing.T) {
			session, err := kube.Backend.Open(t.Context(), driver.Settings{Section: driver.Section{Context: c.context}, Secret: c.text, Restricted: true})
			if c.refusal != "" {
				if fault.Of(err) != fault.Invalid || !strings.Contains(err.Error(), c.refusal) || strings.Contains(err.Error(), token) {
					t.Fatalf("got %v, want a refusal with %q and no secret", err, c.refusal)
				}
				return
			}
			must(t, err)
			if got := session.Endpoint(); got != c.endpoint {
				t.Errorf("got %s, want %s", got, c.endpoint)
			}
		})
	}
}

func TestTenantReachesNothingOfTheProviders(t *testing.T) {
	for field, settings := range map[string]driver.Settings{
		"exec":                  {Secret: kubeconfig(someServer, "exec: {command: login}")},
		"auth-provider":         {Secret: kubeconfig(someServer, "auth-provider: {name: oidc}")},
		"tokenFile":             {Secret: kubeconfig(someServer, "tokenFile: token")},
		"client-certificate":    {Secret: kubeconfig(someServer, "client-certificate: tls.crt")},
		"client-key":            {Secret: kubeconfig(someServer, "client-key: tls.key")},
		"certificate-authority": {Secret: kubeconfig(someServer+", certificate-authority: ca.crt", "")},
		"proxy-url":             {Secret: kubeconfig(someServer+", proxy-url: http://proxy.example.com", "")},
		"provider's identity":   {Section: driver.Section{Credentials: traffic.Credentials{Source: traffic.SourceInjectedIdentity}}},
		"Google identity":       {Secret: kubeconfig(someServer, ""), Section: driver.Section{Identity: &traffic.Credentials{Source: traffic.SourceInjectedIdentity}}},
	} {
		settings.Restricted = true
		if _, err := kube.Backend.Open(t.Context(), settings); fault.Of(err) != fault.Denied || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v, want a refusal that names it", field, err)
		}
	}
}

func TestGuardKeepsATenantOffLoopback(t *testing.T) {
	reached := func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }
	session, err := kube.Backend.Open(t.Context(), driver.Settings{Secret: serve(t, reached), Restricted: true, Network: rest.Network{Guarded: true}})
	must(t, err)
	if _, err := istio.DestinationRule.Client(session).Get(t.Context(), till); fault.Of(err) != fault.Denied {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestEachTokenIsSentAndNeverQuoted(t *testing.T) {
	const other = "other-token"
	file := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(file, []byte(other+"\n"), 0o600))
	text := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer "+other {
			t.Errorf("got the header %q", got)
		}
		answer(http.StatusUnauthorized, `{"kind": "Status", "message": "who is `+other+`?"}`)(w, r)
	})
	withUser := func(user string) string { return strings.Replace(text, "token: "+token, user, 1) }
	for name, settings := range map[string]driver.Settings{
		"with a line end":    {Secret: withUser(`token: "` + other + `\n"`), Restricted: true},
		"an operator's file": {Secret: withUser("tokenFile: " + file)},
		"Google's, in place of a command": {
			Secret: withUser("exec: {command: gke-gcloud-auth-plugin}"), IdentitySecret: other, Restricted: true,
			Section: driver.Section{Identity: &traffic.Credentials{Source: traffic.SourceAccessToken}},
		},
	} {
		session, err := kube.Backend.Open(t.Context(), settings)
		must(t, err)
		_, err = istio.DestinationRule.Client(session).Get(t.Context(), till)
		if fault.Of(err) != fault.Denied || strings.Contains(err.Error(), other) {
			t.Errorf("%s: got %v, want a refusal without the token", name, err)
		}
	}
	if got := open(t, echo).SecretValues(); !slices.Contains(got, token) {
		t.Errorf("the confidential values %q lack the token", got)
	}
}

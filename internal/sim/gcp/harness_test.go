package gcp

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

const (
	testToken   = "token"
	testProject = "demo-project"
	global      = "projects/" + testProject + "/global/"
)

// A harness calls a simulator as a client of one project.
type harness struct {
	*Simulator

	t testing.TB
}

func newHarness(t testing.TB, switches ...string) harness {
	t.Helper()
	h := harness{New(Options{Token: testToken}), t}
	for _, name := range switches {
		if err := h.SetSwitch(name, true); err != nil {
			t.Fatal(err)
		}
	}
	return h
}

// hold keeps later operations running until FinishOperations.
func (h harness) hold() { h.SetOperationTime(time.Hour) }

func (h harness) fault(kind control.FaultKind) {
	h.t.Helper()
	if _, err := h.AddFault(control.Fault{Kind: kind, Count: 1}); err != nil {
		h.t.Fatal(err)
	}
}

// send takes "METHOD path body". A path without a leading slash is under the
// project's global/.
func (h harness) send(token, request string) (status int, answer Object) {
	h.t.Helper()
	method, rest, _ := strings.Cut(request, " ")
	path, body, _ := strings.Cut(rest, " ")
	if !strings.HasPrefix(path, "/") {
		path = BasePath + "/" + global + path
	}
	r := httptest.NewRequestWithContext(h.t.Context(), method, path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil && w.Body.Len() > 0 {
		h.t.Fatalf("%s: %d %s", request, w.Code, w.Body)
	}
	return w.Code, answer
}

// do returns the answer to the last request. All must succeed.
func (h harness) do(requests ...string) (answer Object) {
	h.t.Helper()
	for _, request := range requests {
		var status int
		if status, answer = h.send(testToken, request); status != http.StatusOK {
			h.t.Fatalf("%s: %d %v", request, status, answer)
		}
	}
	return answer
}

// outcome returns "ok", or a refusal's reason and message.
func (h harness) outcome(request string) string {
	h.t.Helper()
	status, answer := h.send(testToken, request)
	if status == http.StatusOK {
		return "ok"
	}
	first := items[Object](child(answer, "error"), "errors")[0]
	return text(first, "reason") + ": " + text(first, "message")
}

func (h harness) refuses(request, want string) {
	h.t.Helper()
	if got := h.outcome(request); got == "ok" || !strings.Contains(got, want) {
		h.t.Errorf("%s\n got %s\nwant a refusal with %s", request, got, want)
	}
}

// holds checks the fields that want names. A null stands for an absent field.
func (h harness) holds(got Object, want string) {
	h.t.Helper()
	var fields Object
	if err := json.Unmarshal([]byte(strings.ReplaceAll(want, "~/", linkPrefix+global)), &fields); err != nil {
		h.t.Fatal(err)
	}
	for key, value := range fields {
		if diff := cmp.Diff(value, got[key]); diff != "" {
			h.t.Errorf("%s of %v (-want +got):\n%s", key, got["name"], diff)
		}
	}
}

func (h harness) poll(operation Object) Object {
	h.t.Helper()
	return h.do("GET operations/" + text(operation, "name"))
}

func (h harness) names(request string) (names []string) {
	h.t.Helper()
	for _, item := range items[Object](h.do(request), "items") {
		names = append(names, text(item, "name"))
	}
	return names
}

// chain builds a load balancer whose parts are all named web.
var chain = []string{
	`POST addresses {"name":"web","address":"203.0.113.7","networkTier":"PREMIUM"}`,
	`POST healthChecks {"name":"web","type":"HTTP","httpHealthCheck":{}}`,
	`POST backendServices {"name":"web","healthChecks":["global/healthChecks/web"]}`,
	`POST urlMaps {"name":"web","defaultService":"projects/demo-project/global/backendServices/web"}`,
	`POST sslCertificates {"name":"web","type":"MANAGED","managed":{"domains":["example.org."]}}`,
	`POST targetHttpProxies {"name":"web","urlMap":"http://localhost/compute/v1/projects/demo-project/global/urlMaps/web"}`,
	`POST targetHttpsProxies {"name":"web","urlMap":"global/urlMaps/web","sslCertificates":["global/sslCertificates/web"]}`,
	`POST targetTcpProxies {"name":"web","service":"global/backendServices/web"}`,
	`POST targetSslProxies {"name":"web","service":"global/backendServices/web","sslCertificates":["global/sslCertificates/web"]}`,
	`POST networkEndpointGroups {"name":"web","networkEndpointType":"INTERNET_FQDN_PORT","defaultPort":443}`,
	`POST forwardingRules {"name":"web","target":"global/targetHttpProxies/web","IPAddress":"web","portRange":"80","labels":{"a":"b"}}`,
}

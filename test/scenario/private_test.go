package scenario

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/sim/rancher"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// privateSubject is newSubject on a REST backend that no other test uses, so a
// parallel test may do anything to it. The resource reaches it by useOwnConfig,
// through front if that is not nil. Third parties reach it directly. The test
// must remove its resources, or they would call on whoever has the port next.
func privateSubject(t *testing.T, kind string, front func(http.Handler) http.Handler) (*harness.Subject, harness.Namespace) {
	t.Helper()
	s, namespace := newSubject(t, kind)
	token, operationTime := "token-private:"+fixture.NewName(), harness.Options().OperationTime
	var private sandbox.Sandbox
	var backend http.Handler
	switch s.Fixture.Backend {
	case "gcp":
		private.GCP = gcp.New(gcp.Options{Token: token, OperationTime: operationTime})
		private.Env.GCP, backend = sandbox.Endpoint{URL: "http://" + serve(t, private.GCP) + gcp.BasePath, Token: token}, private.GCP
	case "rancher":
		private.Rancher = rancher.New(rancher.Options{Token: token, OperationTime: operationTime})
		private.Env.Rancher, backend = sandbox.Endpoint{URL: "http://" + serve(t, private.Rancher) + "/v3", Token: token}, private.Rancher
	default:
		private.OneAndOne = oneandone.New(oneandone.Options{Token: token, OperationTime: operationTime})
		backend = private.OneAndOne
	}
	if front != nil {
		backend = front(backend)
	}
	s.Remote = s.Fixture.Remote(&private)
	accessTo(t, kind).at(serve(t, backend)).applyConfig(namespace)
	applyCredential(namespace, "value", token)
	return s, namespace
}

// serve serves a handler until the test ends, and returns its address.
func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// at returns the access with another address for its backend.
func (a access) at(address string) access {
	a.section, a.credential = strings.ReplaceAll(a.section, a.address, address), strings.ReplaceAll(a.credential, a.address, address)
	a.address = address
	return a
}

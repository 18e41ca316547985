package scenario

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const useOwnConfig = "spec: {providerConfigRef: {kind: ProviderConfig, name: own}}"

// An access is a tenant's own way to one backend.
type access struct {
	// kind has no prerequisite that needs the backend.
	kind string
	// section is that of a config, up to its credentials.
	section string
	// credential is what a Secret of that source holds.
	credential string
	source     string
	token      string
	address    string
}

func accesses(t *testing.T) []access {
	t.Helper()
	kubeconfig, err := clientcmd.RESTConfigFromKubeConfig(box.Target.ProviderKubeconfig)
	harness.Must(t, err)
	hostOf := func(address string) string {
		parsed, err := url.Parse(address)
		harness.Must(t, err)
		return parsed.Host
	}
	rest := func(kind, section, source string, e sandbox.Endpoint) access {
		return access{kind, fmt.Sprintf("%s%q, requestsPerMinute: 600000, ", section, e.URL), e.Token, source, e.Token, hostOf(e.URL)}
	}
	return []access{
		{"DestinationRule", "kubernetes: {", string(box.Target.ProviderKubeconfig), "Secret", kubeconfig.BearerToken, hostOf(kubeconfig.Host)},
		rest("HealthCheck", `gcp: {projectID: "${project}", endpoint: `, "AccessToken", box.Env.GCP),
		rest("GlobalDNSProvider", "rancher: {url: ", "Secret", box.Env.Rancher),
		rest("LoadBalancer", "oneandone: {endpoint: ", "Secret", box.Env.OneAndOne),
	}
}

func accessTo(t *testing.T, kind string) access {
	t.Helper()
	all := accesses(t)
	return all[slices.IndexFunc(all, func(a access) bool { return a.kind == kind })]
}

func (a access) sectionWith(credentials string) string {
	return a.section + "credentials: {" + credentials + "}}"
}

// applyConfig applies the ProviderConfig "own", which reads the Secret "credentials".
func (a access) applyConfig(namespace harness.Namespace) *harness.Resource {
	return namespace.ApplyOne("{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: ProviderConfig, metadata: {name: own}, spec: {" +
		a.sectionWith("source: "+a.source+", "+localSecret) + "}}")
}

func applyCredential(namespace harness.Namespace, key, value string) *harness.Resource {
	encoded := base64.StdEncoding.EncodeToString([]byte(value))
	return namespace.ApplyOne(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: credentials}, data: {%s: %q}}", key, encoded))
}

type accessTest func(*testing.T, access, *harness.Subject, harness.Namespace)

func forEachAccess(t *testing.T, test accessTest) {
	t.Parallel()
	runForEachAccess(t, test)
}

func runForEachAccess(t *testing.T, test accessTest) {
	for _, a := range accesses(t) {
		t.Run(a.kind, func(t *testing.T) {
			t.Parallel()
			s, namespace := newSubject(t, a.kind)
			test(t, a, s, namespace)
		})
	}
}

func TestEachMissingPieceIsNamedUntilMended(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		s.Create(s.Fixture.Minimal, useOwnConfig)
		s.AwaitUnsynced("ProviderConfig", "own")
		a.applyConfig(namespace)
		s.AwaitUnsynced("Secret", "credentials")
		applyCredential(namespace, "misnamed", a.credential)
		s.AwaitUnsynced("credentials", "key", "value")

		// As an editor on Windows saves it.
		applyCredential(namespace, "value", strings.ReplaceAll(a.credential+"\n", "\n", "\r\n"))
		s.AwaitReady()
		s.Holds(s.Fixture.Minimal.Remote)
		s.RemoveWithObject()
	})
}

func TestAWrongTokenIsNeverTakenForAbsence(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		a.applyConfig(namespace)
		applyCredential(namespace, "value", a.credential)
		original := s.Establish(s.Fixture.Minimal, useOwnConfig)

		wrong := "token-wrong:" + fixture.NewName()
		applyCredential(namespace, "value", strings.ReplaceAll(a.credential, a.token, wrong))
		cause := s.AwaitUnsynced().Message
		if !regexp.MustCompile(`(?i)401|unauthori[sz]ed|credentials`).MatchString(cause) {
			t.Errorf("the condition does not name the cause: %s", cause)
		}
		s.Delete()
		s.Settled()
		s.Hides(wrong, a.token)
		isSame(t, original, s.Object())

		applyCredential(namespace, "value", a.credential)
		s.AwaitGone()
		if s.Object() != nil {
			t.Error("the remote object outlived its resource")
		}
	})
}

func TestAnUnreachableBackendRecoversByItself(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		var open atomic.Bool
		detour := forward(t, a.address, &open)
		a.section = strings.ReplaceAll(a.section, a.address, detour)
		a.applyConfig(namespace)
		applyCredential(namespace, "value", strings.ReplaceAll(a.credential, a.address, detour))

		s.Create(s.Fixture.Minimal, useOwnConfig)
		s.AwaitUnsynced(detour)
		open.Store(true)
		s.AwaitReady()
		s.Holds(s.Fixture.Minimal.Remote)
		s.RemoveWithObject()
	})
}

// forward returns an address that drops each connection until open is set, and
// then leads to backend.
func forward(t *testing.T, backend string, open *atomic.Bool) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	relay := func(near net.Conn) {
		defer near.Close()
		if !open.Load() {
			return
		}
		if far, err := net.Dial("tcp", backend); err == nil {
			go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
			_, _ = io.Copy(near, far)
		}
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go relay(near)
		}
	}()
	return listener.Addr().String()
}

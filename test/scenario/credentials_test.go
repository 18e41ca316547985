package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	useClusterConfig = `spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "${namespace}"}}`
	localSecret      = "secretRef: {name: credentials, key: value}"
	clusterSecret    = `secretRef: {namespace: "${namespace}", name: credentials, key: value}`
)

func applyClusterConfig(namespace harness.Namespace, section string) *harness.Resource {
	return namespace.ApplyOne(`{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: ClusterProviderConfig, metadata: {name: "${namespace}"},
		spec: {allowedNamespaces: ["${namespace}"], ` + section + "}}")
}

// withKeyFile gives GCP a service account's key in place of an access token.
func withKeyFile(t *testing.T, a access) access {
	t.Helper()
	if a.source == "AccessToken" {
		key, err := box.GCP.ServiceAccountKey("http://"+a.address, fixture.NewName()+"@demo-project.iam.gserviceaccount.com")
		harness.Must(t, err)
		a.source, a.credential = "Secret", string(key)
	}
	return a
}

func livesThrough(t *testing.T, s *harness.Subject, useConfig string) {
	t.Helper()
	s.Establish(s.Fixture.Minimal, useConfig)
	s.RemoveWithObject()
}

func TestCredentialsFromASecret(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		a = withKeyFile(t, a)
		applyCredential(namespace, "value", a.credential)
		a.applyConfig(namespace)
		livesThrough(t, s, useOwnConfig)
		applyClusterConfig(namespace, a.sectionWith("source: Secret, "+clusterSecret))
		livesThrough(t, namespace.Subject(s.Fixture), useClusterConfig)
	})
}

func TestCredentialsFromAFile(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		file := filepath.Join(t.TempDir(), "credentials")
		applyClusterConfig(namespace, a.sectionWith(fmt.Sprintf("source: Filesystem, fs: {path: %q}", file)))
		s.Create(s.Fixture.Minimal, useClusterConfig)
		s.AwaitUnsynced(file)

		harness.Must(t, os.WriteFile(file, []byte(withKeyFile(t, a).credential+"\n"), 0o600))
		s.AwaitReady()
		s.Holds(s.Fixture.Minimal.Remote)
		s.RemoveWithObject()
	})
}

func TestCredentialsFromTheEnvironment(t *testing.T) {
	for _, a := range accesses(t) {
		t.Setenv("FOR_"+a.kind, withKeyFile(t, a).credential)
	}
	box.Providers[0].Kill()
	harness.Must(t, box.Providers[0].AwaitReady(t.Context()))
	runForEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		applyClusterConfig(namespace, a.sectionWith("source: Environment, env: {name: NEVER_SET}"))
		s.Create(s.Fixture.Minimal, useClusterConfig)
		s.AwaitUnsynced("NEVER_SET")

		applyClusterConfig(namespace, a.sectionWith("source: Environment, env: {name: FOR_"+a.kind+"}"))
		s.AwaitReady()
		s.Holds(s.Fixture.Minimal.Remote)
		s.RemoveWithObject()
	})
}

func TestTheProvidersGoogleIdentity(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "HealthCheck")
	applyClusterConfig(namespace, accessTo(t, "HealthCheck").sectionWith("source: InjectedIdentity"))
	livesThrough(t, s, useClusterConfig)
}

func TestTheProvidersOwnCluster(t *testing.T) {
	t.Parallel()
	crds, err := sandbox.TargetCRDs(t.Context())
	harness.Must(t, err)
	harness.Must(t, box.Control.InstallCRDs(t.Context(), slices.DeleteFunc(crds, func(crd *unstructured.Unstructured) bool {
		return !strings.HasPrefix(crd.GetName(), "gateways.")
	})...))

	s, namespace := newSubject(t, "Gateway")
	applyClusterConfig(namespace, "kubernetes: {credentials: {source: InjectedIdentity}}")
	s.Create(s.Fixture.Minimal, useClusterConfig)
	s.AwaitReady()
	local := namespace.Resource(sandbox.Istio.String(), "Gateway", s.Ref.Name)
	local.AwaitMatch(s.Expand(s.Fixture.Minimal.Remote))
	if s.Object() != nil {
		t.Error("the object is on the target cluster too")
	}
	s.Remove()
	local.AwaitGone()
}

func TestAGoogleIdentityReplacesTheKubeconfigsUser(t *testing.T) {
	t.Parallel()
	a := accessTo(t, "DestinationRule")
	s, namespace := newSubject(t, a.kind)
	applyCredential(namespace, "value", strings.ReplaceAll(a.credential, a.token, "nobody"))
	namespace.Apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: google}, stringData: {token: %q}}", a.token))
	a.section = strings.Replace(a.section, "{", "{googleIdentity: {source: AccessToken, secretRef: {name: google, key: token}}, ", 1)
	a.applyConfig(namespace)
	livesThrough(t, s, useOwnConfig)
}

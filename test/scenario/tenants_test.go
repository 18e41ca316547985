package scenario

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// A bystander is a server of the test's own that nothing may connect to.
type bystander struct{ address string }

func newBystander(t *testing.T) bystander {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			t.Error("the provider connected to a server that it must not reach")
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return bystander{server.Listener.Addr().String()}
}

// confine applies a cluster config that allows the namespace and nothing more.
func confine(a access, namespace harness.Namespace) *harness.Resource {
	applyCredential(namespace, "value", a.credential)
	return applyClusterConfig(namespace, a.sectionWith("source: "+a.source+", "+clusterSecret))
}

func wasNeverAskedAbout(t *testing.T, backend *control.Control, text string) {
	t.Helper()
	for _, request := range backend.Requests(control.Match{Contains: text}) {
		if request.UserAgent != fixture.UserAgent {
			t.Errorf("the provider sent %s %s", request.Method, request.Path)
		}
	}
}

func TestOnlyListedNamespacesUseAClusterConfig(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		applyCredential(namespace, "value", a.credential)
		// It must refuse from its first version, as the provider may see the resource before an edit.
		config := namespace.ApplyOne(`{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: ClusterProviderConfig, metadata: {name: "${namespace}"},
			spec: {allowedNamespaces: ["${namespace}-*", "["], ` + a.sectionWith("source: "+a.source+", "+clusterSecret) + "}}")
		s.Create(s.Fixture.Minimal, useClusterConfig)
		s.AwaitUnsynced("NotAllowed", "allowedNamespaces")
		wasNeverAskedAbout(t, s.Remote.Control(), s.Ref.Name)

		config.Patch(`spec: {allowedNamespaces: ["${namespace}*"]}`)
		s.AwaitReady()
		original := s.Object()

		config.Patch("spec: {allowedNamespaces: [others]}")
		s.AwaitUnsynced("NotAllowed")
		s.Delete()
		s.Await(hasSeenItsGeneration)
		isUntouched(t, original, s.Object())
		confine(a, namespace).Patch(`spec: {allowedNamespaces: ["${namespace}"]}`)
		s.AwaitGone()
	})
}

func TestATenantStaysInItsTargetNamespacesAndProjects(t *testing.T) {
	t.Parallel()
	for kind, c := range map[string]struct{ field, allow, list string }{
		"DestinationRule": {"{metadata: {namespace: %s}}", "spec: {kubernetes: {targetNamespaces: [%s]}}", "targetNamespaces"},
		"HealthCheck":     {"{project: %s}", "spec: {gcp: {allowedProjects: [%s]}}", "allowedProjects"},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, namespace := newSubject(t, kind)
			config := confine(accessTo(t, kind), namespace)
			forbidden := harness.NewNamespace(t, box).Name
			s.Create(s.Fixture.Minimal, useClusterConfig, "spec: {forProvider: "+fmt.Sprintf(c.field, forbidden)+"}")
			s.AwaitUnsynced("NotAllowed", forbidden, c.list)

			honest, forger := namespace.Subject(s.Fixture), namespace.Subject(s.Fixture)
			honest.Establish(s.Fixture.Minimal, useClusterConfig)
			forger.Create(s.Fixture.Minimal, useClusterConfig, forgedBinding(t, honest, forger, func(b *traffic.Binding) { b.Location = forbidden }))
			forger.Await(hasSeenItsGeneration)
			wasNeverAskedAbout(t, s.Remote.Control(), forbidden)
			forger.Remove()

			config.Patch(fmt.Sprintf(c.allow, forbidden))
			s.AwaitReady()
			s.Remove()
			honest.Remove()
		})
	}
}

func TestImportNeedsAllowImport(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		config := confine(a, namespace)
		foreign, pointAtIt := s.CreateForeign()
		observer := namespace.Subject(s.Fixture)
		observer.Create(s.Fixture.Minimal, useClusterConfig, pointAtIt, onlyObserve)
		s.Create(s.Fixture.Minimal, useClusterConfig, pointAtIt, mayAdopt)
		for _, importer := range []*harness.Subject{observer, s} {
			importer.AwaitUnsynced("NotAllowed", "allowImport")
			importer.AwaitMatch("status: {atProvider: null, drift: null}")
		}
		s.Remove()
		isUntouched(t, foreign, s.Object())

		config.Patch("spec: {allowImport: true}")
		observer.Await(hasObservation)
		config.Patch("spec: {allowImport: false}")
		observer.AwaitMatch("status: {atProvider: null, drift: null}")
		observer.Remove()
	})
}

func TestAForgedAdoptionNeedsAllowImport(t *testing.T) {
	t.Parallel()
	// This kind cannot be marked after creation, so a recorded id is its proof of adoption.
	honest, namespace := newSubject(t, "ManagedSSLCertificate")
	confine(accessTo(t, "HealthCheck"), namespace)
	honest.Establish(honest.Fixture.Minimal, useClusterConfig)
	s := namespace.Subject(honest.Fixture)
	foreign, _ := s.CreateForeign()
	s.Create(s.Fixture.Minimal, useClusterConfig, forgedBinding(t, honest, s, func(b *traffic.Binding) { b.Name, b.AdoptedID = foreign.ExternalName, foreign.ID }))
	s.AwaitUnsynced("allowImport")
	s.Remove()
	isUntouched(t, foreign, s.Object())
	honest.Remove()
}

func TestATenantCannotUseAnothersCertificateOrService(t *testing.T) {
	t.Parallel()
	victim := harness.NewNamespace(t, box)
	certificate := gcpApply(victim, "ManagedSSLCertificate", "certificate", "managed: {domains: [shop.example.com]}")
	service := gcpApply(victim, "BackendService", "service", "protocol: HTTP")
	certificate.AwaitReady()
	service.AwaitReady()

	namespace := harness.NewNamespace(t, box)
	confine(accessTo(t, "HealthCheck"), namespace).Patch(`spec: {gcp: {sharedObjects: ["*/sandbox-*"]}}`)
	for _, c := range []struct{ kind, forProvider, field string }{
		{"TargetHTTPSProxy", "{urlMap: sandbox-url-map, sslCertificates: [" + certificate.Key.Name + "]}", "sslCertificates[0]"},
		{"TargetHTTPSProxy", "{urlMap: sandbox-url-map, sslCertificates: [" + certificate.Field("status.atProvider.selfLink") + "]}", "sslCertificates[0]"},
		{"TargetHTTPSProxy", "{urlMap: sandbox-url-map, certificateMap: theirs}", "certificateMap"},
		{"TargetHTTPSProxy", "{urlMap: sandbox-url-map, sslCertificates: [global/sslCertificates/sandbox-x/../" + certificate.Key.Name + "]}", "sslCertificates[0]"},
		{"TargetHTTPSProxy", "{urlMap: sandbox-url-map, sslCertificatesRefs: [{name: " + certificate.Key.Name + "}]}", "sslCertificatesRefs"},
		{"URLMap", "{defaultService: sandbox-backend, defaultRouteAction: {requestMirrorPolicy: {backendService: " + service.Key.Name + "}}}", "requestMirrorPolicy"},
	} {
		intruder := namespace.Subject(fixture.Of(c.kind))
		intruder.Create(fixture.State{ForProvider: c.forProvider}, useClusterConfig)
		intruder.AwaitUnsynced(c.field)
		intruder.Remove()
		gcpWrote(t, intruder.Ref.Name)
	}
}

func TestATenantReadsOnlyItsOwnSecrets(t *testing.T) {
	t.Parallel()
	a, theirs := accessTo(t, "GlobalDNSProvider"), harness.NewNamespace(t, box)
	applyCredential(theirs, "value", a.credential)
	a.applyConfig(theirs)
	s, namespace := newSubject(t, a.kind)
	elsewhere := "{namespace: " + theirs.Name + "}"
	refuses := func(resource *harness.Resource, patch string) {
		t.Helper()
		if err := resource.TryPatch(patch); err == nil || !strings.Contains(err.Error(), "Ref.namespace") {
			t.Errorf("%s gave %v, want an unknown field", patch, err)
		}
	}

	s.Create(s.Fixture.Minimal, useOwnConfig)
	s.AwaitUnsynced("ProviderConfig own is not found")
	refuses(s.Resource, "spec: {providerConfigRef: "+elsewhere+"}")
	refuses(s.Resource, "spec: {forProvider: {route53: {secretKeySecretRef: "+elsewhere+"}}}")
	refuses(a.applyConfig(namespace), "spec: {rancher: {credentials: {secretRef: "+elsewhere+"}}}")
	s.AwaitUnsynced("ProviderConfig own", namespace.Name+"/credentials is not found")
	s.Patch("spec: {providerConfigRef: {kind: ClusterProviderConfig, name: default}, forProvider: {route53: {secretKeySecretRef: {name: credentials, key: value}}}}")
	s.AwaitUnsynced("secretKeySecretRef", namespace.Name+"/credentials is not found")
	wasNeverAskedAbout(t, s.Remote.Control(), s.Ref.Name)
	s.Remove()
}

func TestANamespacedConfigTakesOnlySecrets(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	for _, a := range accesses(t) {
		for _, source := range []string{"InjectedIdentity", "Environment", "Filesystem", "ImpersonateServiceAccount"} {
			_, err := namespace.TryApply("{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: ProviderConfig, metadata: {name: own}, spec: {" +
				a.sectionWith("source: "+source+", "+localSecret) + "}}")
			if !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), "source") {
				t.Errorf("%s for %s gave %v", source, a.kind, err)
			}
		}
	}
}

func TestATenantsCredentialsNameNoFileOrCommand(t *testing.T) {
	t.Parallel()
	kubernetes, google := accessTo(t, "DestinationRule"), accessTo(t, "HealthCheck")
	google.source = "Secret"
	ran, tokenFile := filepath.Join(t.TempDir(), "ran"), filepath.Join(t.TempDir(), "token")
	harness.Must(t, os.WriteFile(tokenFile, []byte(kubernetes.token), 0o600))
	asUser := func(user string) string {
		return strings.Replace(kubernetes.credential, "token: "+kubernetes.token, user, 1)
	}
	external := fmt.Sprintf(`{"type": "external_account", "audience": "shop", "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
		"token_url": "http://%s/token", "credential_source": {"file": %q}}`, newBystander(t).address, tokenFile)

	for _, c := range []struct {
		access
		credential, refusal string
	}{
		{kubernetes, asUser(fmt.Sprintf("exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: touch, args: [%q]}", ran)), "may not use exec"},
		{kubernetes, asUser("tokenFile: " + tokenFile), "may not use tokenFile"},
		{google, external, "takes only a service-account key or an access token"},
	} {
		s, namespace := newSubject(t, c.kind)
		applyCredential(namespace, "value", c.credential)
		c.applyConfig(namespace)
		s.Create(s.Fixture.Minimal, useOwnConfig)
		s.AwaitUnsynced(c.refusal)
		s.Remove()
	}
	if _, err := os.Stat(ran); err == nil {
		t.Error("the kubeconfig's command was run")
	}
}

func TestByDefaultATenantCannotReachLoopback(t *testing.T) {
	harness.Must(t, box.Providers[0].Stop())
	t.Cleanup(func() { harness.Must(t, box.Providers[0].Start(context.Background())) })
	guarded, err := box.StartProvider(t.Context(), "--allow-local-endpoints=false")
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, guarded.Stop()) })

	// A key file names its own token endpoint.
	for _, a := range append(accesses(t), withKeyFile(t, accessTo(t, "HealthCheck"))) {
		t.Run(a.kind, func(t *testing.T) {
			t.Parallel()
			s, namespace := newSubject(t, a.kind)
			local := strings.Replace(newBystander(t).address, "127.0.0.1", "localhost", 1)
			a.section = strings.ReplaceAll(a.section, a.address, local)
			applyCredential(namespace, "value", strings.ReplaceAll(a.credential, a.address, local))
			a.applyConfig(namespace)
			s.Create(s.Fixture.Minimal, useOwnConfig)
			s.AwaitUnsynced("may not reach the local address", "--allow-local-endpoints")
			s.Remove()
			livesThrough(t, namespace.Subject(s.Fixture), "{}")
		})
	}
}

func TestARedirectIsNeverFollowed(t *testing.T) {
	forEachAccess(t, func(t *testing.T, _ access, s *harness.Subject, _ harness.Namespace) {
		redirect := harness.Fault(t, s.Remote.Control(), control.Fault{
			Kind: control.Redirect, Location: "http://" + newBystander(t).address, Match: control.Match{Contains: s.Ref.Name},
		})
		s.Create(s.Fixture.Minimal)
		s.AwaitUnsynced("307")
		s.Remote.Control().RemoveFault(redirect)
		s.AwaitReady()
		s.RemoveWithObject()
	})
}

func TestANameNeverLeadsToAnotherObject(t *testing.T) {
	forEachAccess(t, func(t *testing.T, _ access, victim *harness.Subject, namespace harness.Namespace) {
		foreign, _ := victim.CreateForeign()
		name := foreign.ExternalName
		for _, crafted := range []string{"x/../" + name, name + "/", name + "?x=1", name + "#x", fmt.Sprintf("%%%X%s", name[0], name[1:]), ".."} {
			s := namespace.Subject(victim.Fixture)
			s.Create(s.Fixture.Minimal, annotate("crossplane.io/external-name", crafted), mayAdopt, "spec: {managementPolicies: [Observe, Update, Delete]}")
			s.AwaitUnsynced()
			s.AwaitMatch("status: {atProvider: null}")
			s.Remove()
		}
		isUntouched(t, foreign, victim.Object())
	})
}

package scenario

import (
	"fmt"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// keepsItsObject asserts that a replacement is refused with the texts, and before any write.
func keepsItsObject(t *testing.T, s *harness.Subject, edit string, texts ...string) {
	t.Helper()
	original, before := s.Object(), len(s.Writes(s.Remote.Control()))
	s.Edit(s.Expand(edit))
	s.AwaitUnsynced(texts...)
	s.Reconcile()
	isUntouched(t, original, s.Object())
	if writes := s.Writes(s.Remote.Control()); len(writes) > before {
		t.Errorf("the provider sent %s %s", writes[before].Method, writes[before].Path)
	}
}

func TestNothingIsDeletedForASuccessorThatFailsOurOwnChecks(t *testing.T) {
	t.Parallel()
	chain, _ := fixture.KeyPairValidFrom(time.Now())
	expired, key := fixture.KeyPairValidFrom(time.Now().AddDate(-2, 0, 0))
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: bad}, stringData: {tls.crt: %q, tls.key: %q}}"
	for kind, test := range map[string]struct{ chain, edit, message string }{
		"LoadBalancer": {"", fmt.Sprintf("{datacenter: GB, description: d%0249d}", 0), "description"},
		"Route": {
			chain, `{wildcardPolicy: Subdomain, host: "any.${name}.example.com", tls: {termination: edge, secretRef: {name: bad}}}`,
			"tls.key does not fit tls.certificate",
		},
		"SSLCertificate": {expired, "{description: Another, certificateSecretRef: {name: bad}, privateKeySecretRef: {name: bad}}", "expired"},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, namespace := newSubject(t, kind)
			if test.chain != "" {
				namespace.Apply(fmt.Sprintf(secret, test.chain, key))
			}
			s.Establish(s.Fixture.Minimal, mayReplace)
			keepsItsObject(t, s, test.edit, test.message)
		})
	}
}

func TestNothingIsDeletedForASuccessorWhoseLinkIsNoLongerShared(t *testing.T) {
	t.Parallel()
	for kind, test := range map[string]struct{ access, field, was, now string }{
		"GlobalForwardingRule": {"HealthCheck", "target: %s", gcpPrefix + "targetHttpProxies/sandbox-proxy", gcpPrefix + "targetHttpProxies/sandbox-proxy-2"},
		"LoadBalancer":         {"LoadBalancer", "serverIps: [%s]", "198.51.100.12", "198.51.100.13"},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, namespace := gcpSubject(t, kind)
			a := accessTo(t, test.access)
			applyCredential(namespace, "value", a.credential)
			share := func(object string) {
				applyClusterConfig(namespace, a.section+fmt.Sprintf("sharedObjects: [%s], credentials: {source: %s, %s}}", object, a.source, clusterSecret))
			}
			linkTo := func(object string) string { return "spec: {forProvider: {" + fmt.Sprintf(test.field, object) + "}}" }
			share(test.was)
			s.Establish(s.Fixture.Minimal, useClusterConfig, mayReplace, linkTo(test.was))

			share(test.now)
			// Once this one is Ready, the provider has seen the new list.
			witness := namespace.Subject(s.Fixture)
			witness.Create(s.Fixture.Minimal, useClusterConfig, linkTo(test.now))
			witness.AwaitReady()
			keepsItsObject(t, s, s.Fixture.Immutable.Patch, test.was, "sharedObjects")
		})
	}
}

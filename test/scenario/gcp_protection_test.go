package scenario

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// A protection is a field that a silent spec must not remove.
type protection struct {
	kind, field string
	// foreign is someone else's edit, and present is what the object then matches.
	foreign, present string
	// set and remove are edits of the spec. Absent is what the object matches without the protection.
	set, remove, absent string
	// unrelated edits another field, which has the same name in the spec and in the object.
	unrelated string
}

func protections() []protection {
	policy := func(kind, field, link, unrelated string) protection {
		return protection{
			kind: kind, field: field, foreign: field + ": " + link, present: field + `: "~/theirs$"`,
			set: field + ": ours", remove: field + `: ""`, absent: field + ": null", unrelated: unrelated,
		}
	}
	return []protection{
		{
			kind: "BackendService", field: "iap", unrelated: "timeoutSec: 9",
			foreign: "iap: {enabled: true, oauth2ClientId: theirs, oauth2ClientSecret: their-secret}",
			present: fmt.Sprintf(`iap: {enabled: true, oauth2ClientId: theirs, oauth2ClientSecretSha256: "%x"}`, sha256.Sum256([]byte("their-secret"))),
			set:     "iap: {enabled: true}", remove: "iap: {enabled: false}", absent: "iap: {enabled: false}",
		},
		policy("BackendService", "securityPolicy", "global/securityPolicies/theirs", "timeoutSec: 9"),
		policy("BackendService", "edgeSecurityPolicy", "global/securityPolicies/theirs", "timeoutSec: 9"),
		policy("TargetHTTPSProxy", "sslPolicy", "global/sslPolicies/theirs", "tlsEarlyData: STRICT"),
		policy("TargetHTTPSProxy", "serverTlsPolicy", "//networksecurity.googleapis.com/projects/${project}/locations/global/serverTlsPolicies/theirs", "tlsEarlyData: STRICT"),
		policy("TargetSSLProxy", "sslPolicy", "global/sslPolicies/theirs", "proxyHeader: PROXY_V1"),
	}
}

func TestGCPProtectionsSurviveASilentSpec(t *testing.T) {
	t.Parallel()
	for _, p := range protections() {
		t.Run(p.kind+"/"+p.field, func(t *testing.T) {
			t.Parallel()
			s, _ := newSubject(t, p.kind)
			s.CreateForeign()
			s.Disturb(p.foreign)
			s.Establish(s.Fixture.Minimal, mayAdopt)
			s.Holds(p.present)

			s.Edit(p.unrelated)
			s.AwaitRemote(p.unrelated)
			s.AwaitReady()
			s.Settled()
			s.Holds(p.present)

			s.Edit(p.remove)
			s.AwaitRemote(p.absent)
			s.AwaitReady()

			// While the spec says that there is none, one that appears is drift.
			s.Disturb(p.foreign)
			s.AwaitRemote(p.absent)
			s.AwaitReady()
		})
	}
}

func TestGCPProtectionsThatWeWroteLeaveWithTheSpec(t *testing.T) {
	t.Parallel()
	for _, p := range protections() {
		t.Run(p.kind+"/"+p.field, func(t *testing.T) {
			t.Parallel()
			s, _ := newSubject(t, p.kind)
			s.Establish(s.Fixture.Minimal, "spec: {forProvider: {"+p.set+"}}")
			s.AwaitMatch("status: {writtenKeys: [" + p.field + "]}")

			s.Edit(p.field + ": null")
			s.AwaitRemote(p.absent)
			s.AwaitReady()
			s.AwaitMatch("status: {writtenKeys: null}")

			// The next one is not ours.
			s.Disturb(p.foreign)
			s.Edit(p.unrelated)
			s.AwaitRemote(p.unrelated)
			s.AwaitReady()
			s.Holds(p.present)
		})
	}
}

func TestGCPProtectionsOfOthersHoldUpAReplacement(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "TargetSSLProxy")
	original := s.Establish(s.Fixture.Minimal, mayReplace)
	s.Disturb("sslPolicy: global/sslPolicies/theirs")
	s.AwaitMatch(`status: {atProvider: {sslPolicy: "~/theirs$"}}`)

	s.Edit(s.Expand(s.Fixture.Immutable.Patch))
	s.AwaitUnsynced("ReplacementRequired", "forProvider.sslPolicy")
	isSame(t, original, s.AwaitRemote(`sslPolicy: "~/theirs$"`))

	s.Edit("sslPolicy: theirs")
	s.AwaitRemote(s.Fixture.Immutable.Remote)
	s.AwaitReady()
	s.Holds(`sslPolicy: "~/theirs$"`)
}

func TestGCPProtectionsOfOthersNeedNotBeShared(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "BackendService")
	applyCredential(namespace, "value", box.Env.GCP.Token)
	applyClusterConfig(namespace, accessTo(t, "HealthCheck").sectionWith("source: AccessToken, "+clusterSecret))
	s.Establish(gcpState("{}", "{}"), `spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "${namespace}"}}`)

	s.Disturb("securityPolicy: global/securityPolicies/theirs")
	s.Edit("timeoutSec: 9")
	s.AwaitRemote(`{timeoutSec: 9, securityPolicy: "~/theirs$"}`)
	s.AwaitReady()

	s.Edit("securityPolicy: another")
	s.AwaitUnsynced("securityPolicy", "sharedObjects")
	s.Holds(`securityPolicy: "~/theirs$"`)
}

func TestGCPProtectionsRefuseAnIAPThatDoesNotSayWhetherItIsOn(t *testing.T) {
	t.Parallel()
	_, err := harness.NewNamespace(t, box).TryApply(fixture.GCPManifest("BackendService", "bad", "iap: {}"))
	if err == nil || !strings.Contains(err.Error(), "iap.enabled") {
		t.Errorf("got %v, want a refusal that names iap.enabled", err)
	}
}

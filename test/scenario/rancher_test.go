package scenario

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/rancher"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// rancherWrites asserts which writes the provider sent after the first few, each as its action or method.
func rancherWrites(t *testing.T, s *harness.Subject, skip int, want ...string) {
	t.Helper()
	var got []string
	for _, write := range s.Writes(box.Rancher.Control)[skip:] {
		got = append(got, cmp.Or(strings.TrimPrefix(write.Query, "action="), write.Method))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the provider sent %v, want %v", got, want)
	}
}

// signInToRancher gives a namespace a config with a standard user's token, and a URL without /v3.
func signInToRancher(namespace harness.Namespace) {
	token := "token-" + namespace.Name + ":" + fixture.NewName()
	box.Rancher.AddUser("u-"+namespace.Name, token)
	applyCredential(namespace, "value", token)
	access{source: "Secret", section: fmt.Sprintf("rancher: {url: %q, ", strings.TrimSuffix(box.Env.Rancher.URL, "v3"))}.applyConfig(namespace)
}

func TestRancherEntryMovesBetweenAppAndProjects(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "GlobalDNS")
	s.Establish(s.Fixture.Minimal, `spec: {forProvider: {multiClusterAppId: "cattle-global-data:shop"}}`)

	harness.Fault(t, s.Remote.Control(), control.Fault{Kind: control.Status, Count: 1, Match: control.Match{Method: http.MethodPost, Path: s.Ref.Name}})
	s.Edit(`{multiClusterAppId: null, projectIds: ["c-aaaaa:p-11111"]}`)
	s.AwaitReady()
	s.Holds(`{multiClusterAppId: null, projectIds: ["c-aaaaa:p-11111"]}`)
	rancherWrites(t, s, 1, "PUT", "addProjects", "addProjects")

	s.Edit(`{multiClusterAppId: "cattle-global-data:shop", projectIds: null}`)
	s.AwaitReady()
	s.Holds(`{multiClusterAppId: "cattle-global-data:shop", projectIds: []}`)
	rancherWrites(t, s, 4, "PUT", "removeProjects")
}

func TestRancherProjectSwapSurvivesALostReply(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "GlobalDNS")
	s.Establish(s.Fixture.Minimal, `spec: {forProvider: {projectIds: ["c-aaaaa:p-11111"]}}`)
	harness.Fault(t, s.Remote.Control(), control.Fault{Kind: control.LostReply, Count: 1, Match: control.Match{Method: http.MethodPost, Path: s.Ref.Name}})
	s.Edit(`projectIds: ["c-bbbbb:p-22222"]`)
	s.AwaitReady()
	s.Holds(`projectIds: ["c-bbbbb:p-22222"]`)
	rancherWrites(t, s, 1, "addProjects", "removeProjects")
}

func TestRancherMissingProjectKeepsTheOldOne(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "GlobalDNS")
	original := s.Establish(s.Fixture.Minimal, `spec: {forProvider: {projectIds: ["c-aaaaa:p-11111"]}}`)
	box.Rancher.SetMissing("c-aaaaa:p-"+s.Ref.Name, true)
	s.Edit(s.Expand(`projectIds: ["c-aaaaa:p-${name}"]`))
	s.AwaitUnsynced("p-"+s.Ref.Name, "not found")
	isSame(t, original, s.Holds(`projectIds: ["c-aaaaa:p-11111"]`))
}

func TestRancherProviderInUseIsNotDeleted(t *testing.T) {
	t.Parallel()
	for name, providerID := range map[string]string{"id": "cattle-global-data:${name}", "bare-name": "${name}"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, namespace := newSubject(t, "GlobalDNSProvider")
			s.Establish(s.Fixture.Minimal)
			entry := namespace.Subject(fixture.Of("GlobalDNS"))
			entry.Fixture.Foreign = `{name: "${name}", fqdn: "${name}.example.com", providerId: "` + s.Expand(providerID) + `"}`
			entry.CreateForeign()

			s.Delete()
			s.AwaitUnsynced(entry.Ref.Name)
			s.Holds(s.Fixture.Minimal.Remote)
			rancherWrites(t, s, 1)

			harness.Must(t, entry.Remote.Delete(t.Context(), entry.Ref))
			s.AwaitGone()
			if s.Object() != nil {
				t.Error("the provider outlived its resource")
			}
		})
	}
}

func TestRancherRotatedKeyIsSentOnce(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "GlobalDNSProvider")
	s.Establish(s.Fixture.Minimal)
	namespace.Resource("v1", "Secret", "dns-keys").Patch(`stringData: {secret: "right-${namespace}\r\n"}`)
	s.AwaitRemote(`storedSecret: right-${namespace}`)
	s.AwaitReady()
	s.Settled()
	rancherWrites(t, s, 1, "PUT")
	s.Hides(s.Expand("access-${namespace}"), s.Expand("secret-${namespace}"), s.Expand("right-${namespace}"))
}

func TestRancherKeysStayOutOfAnEchoedError(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "GlobalDNSProvider")
	harness.Fault(t, s.Remote.Control(), control.Fault{Kind: control.Echo, Match: control.Match{WritesOnly: true, Contains: s.Ref.Name}})
	s.Create(s.Fixture.Minimal)
	s.AwaitUnsynced("route53ProviderConfig")
	s.Hides(s.Expand("access-${namespace}"), s.Expand("secret-${namespace}"), box.Env.Rancher.Token)
}

func TestRancherProviderUndoesForeignKeysAndServices(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "GlobalDNSProvider")
	s.Establish(s.Fixture.Minimal)
	s.Disturb(`route53ProviderConfig: {accessKey: "foreign-${name}", secretKey: foreign}`)
	s.AwaitRemote(s.Fixture.Minimal.Remote)
	s.Disturb(`alidnsProviderConfig: {accessKey: "foreign-${name}", secretKey: foreign}`)
	s.AwaitRemote(`alidnsProviderConfig: null`)
	s.Holds(s.Fixture.Minimal.Remote)
	s.Hides(s.Expand("foreign-${name}"))
}

func TestRancherCloudflareProxyStaysOff(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "GlobalDNSProvider")
	s.Establish(fixture.State{
		ForProvider: `cloudflare: {apiEmail: dns@example.com, apiKeySecretRef: {name: dns-keys, key: secret}, proxySetting: false}`,
		Remote:      `cloudflareProviderConfig: {proxySetting: false}`,
	})
	s.Edit(`rootDomain: example.org`)
	s.AwaitReady()
	rancherWrites(t, s, 0, "POST", "PUT")
	for _, write := range s.Writes(s.Remote.Control()) {
		harness.Must(t, fixture.Match(fixture.Parse(write.Body), `cloudflareProviderConfig: {proxySetting: false}`))
	}
}

func TestRancherReadyEntrySaysWhetherItHasEndpoints(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "GlobalDNS")
	s.Establish(s.Fixture.Minimal)
	s.AwaitCondition("Ready", metav1.ConditionTrue, "no endpoints", "rancher.io/globalDNS.hostname")
	s.AwaitMatch(`status: {atProvider: {state: active, endpointCount: 0}}`)

	box.Rancher.EditEntry(s.Ref.Name, func(entry *rancher.Entry) {
		addresses := []string{"192.0.2.2", "192.0.2.1"}
		entry.Status = &rancher.EntryStatus{Endpoints: addresses, ClusterEndpoints: map[string][]string{"c-aaaaa": addresses}}
	})
	s.AwaitMatch(`status: {atProvider: {endpointCount: 2, endpoints: [192.0.2.1, 192.0.2.2], clusterEndpoints: {c-aaaaa: [192.0.2.1, 192.0.2.2]}}}`)
	s.AwaitCondition("Ready", metav1.ConditionTrue, "does not report whether")
}

func TestRancherKeepsWhatOthersAdd(t *testing.T) {
	t.Parallel()
	const theirs = `{labels: {theirs: "1"}, annotations: {theirs: "2"}, members: [{userPrincipalId: "local://u-other", accessType: owner}]}`
	s, _ := newSubject(t, "GlobalDNS")
	s.Establish(s.Fixture.Minimal)
	s.Disturb(theirs)
	s.Edit(`{ttl: 5, labels: {ours: "3"}, annotations: {ours: "4"}}`)
	s.AwaitReady()
	s.Holds(`{ttl: 5, labels: {ours: "3"}, annotations: {ours: "4"}}`)
	s.Holds(theirs)
}

func TestRancherStandardUserLivesThroughEveryStep(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"GlobalDNS", "GlobalDNSProvider"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, namespace := newSubject(t, kind)
			signInToRancher(namespace)
			s.Establish(s.Fixture.Minimal, useOwnConfig)
			s.Holds(`creatorId: u-${namespace}`)
			s.Disturb(s.Fixture.Addition.Patch)
			awaitRepair(s, *s.Fixture.Addition)

			// Rancher's own 403 is a refusal, where the one that follows a deletion is not.
			refusal := harness.Fault(t, s.Remote.Control(), control.Fault{
				Kind: control.Status, Status: http.StatusForbidden, Match: control.Match{Path: s.Ref.Name},
			})
			s.Delete()
			s.AwaitUnsynced("403")
			s.Remote.Control().RemoveFault(refusal)
			s.Patch(`metadata: {annotations: {example.com/nudge: again}}`)
			s.AwaitGone()
			if s.Object() != nil {
				t.Error("the remote object outlived its resource")
			}
		})
	}
}

func TestRancherStandardUserLeavesAHiddenObjectAlone(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "GlobalDNS")
	signInToRancher(namespace)
	foreign, _ := s.CreateForeign()
	s.Create(s.Fixture.Minimal, useOwnConfig)
	s.AwaitUnsynced("may not see")
	s.Remove()
	isUntouched(t, foreign, s.Object())
}

func TestRancherRefusalsNameTheWayForward(t *testing.T) {
	t.Parallel()
	first, namespace := newSubject(t, "GlobalDNS")
	first.Establish(first.Fixture.Minimal)

	second := namespace.Subject(first.Fixture)
	second.Create(second.Fixture.Minimal, first.Expand(`spec: {forProvider: {fqdn: "${name}.example.com"}}`))
	second.AwaitUnsynced("another entry has the fqdn")
	second.Edit(second.Expand(`fqdn: ${name}.example.com`))
	second.AwaitReady()

	for _, name := range []string{"shop.example.com", "../globaldnsproviders?x=%", "cattle-global-data:shop"} {
		s := namespace.Subject(first.Fixture)
		s.Create(s.Fixture.Minimal, fmt.Sprintf(`metadata: {annotations: {crossplane.io/external-name: %q}}`, name))
		s.AwaitUnsynced(name, "crossplane.io/external-name")
		s.Patch(`metadata: {annotations: {crossplane.io/external-name: ` + s.Ref.Name + `}}`)
		s.AwaitReady()
		s.RemoveWithObject()
	}
}

func TestRancherTenantPointsOnlyAtItsOwnOrSharedObjects(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "GlobalDNS")
	theirs, _ := newSubject(t, "GlobalDNSProvider")
	theirs.Establish(theirs.Fixture.Minimal)
	applyCredential(namespace, "value", box.Env.Rancher.Token)
	config := namespace.ApplyOne(fmt.Sprintf(`
apiVersion: traffic.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata: {name: "${namespace}"}
spec:
  allowedNamespaces: ["${namespace}"]
  rancher:
    url: %s
    sharedObjects: ["c-ours:*", "globaldnsproviders/cattle-global-data:shop"]
    credentials: {source: Secret, secretRef: {namespace: "${namespace}", name: credentials, key: value}}`, box.Env.Rancher.URL))
	const confined = `spec: {providerConfigRef: {kind: ClusterProviderConfig, name: "${namespace}"}}`

	for field, value := range map[string]string{
		"providerId": theirs.Ref.Name, "projectIds": `["c-ours:p-1", "c-theirs:p-1"]`, "multiClusterAppId": "shop",
	} {
		intruder := namespace.Subject(s.Fixture)
		intruder.Create(s.Fixture.Minimal, confined, fmt.Sprintf("spec: {forProvider: {%s: %s}}", field, value))
		intruder.AwaitUnsynced(field, "sharedObjects")
		rancherWrites(t, intruder, 0)
		intruder.Remove()
	}

	s.Establish(s.Fixture.Minimal, confined, `spec: {forProvider: {projectIds: ["c-ours:p-1"]}}`)
	s.Edit("providerId: " + theirs.Ref.Name)
	s.AwaitUnsynced("providerId", "sharedObjects")
	config.Patch(theirs.Expand(`spec: {rancher: {sharedObjects: ["c-ours:*", "cattle-global-data:${name}"]}}`))
	s.AwaitRemote(theirs.Expand(`providerId: cattle-global-data:${name}`))
}

func TestRancherWithoutTheAPIIsNotTakenForAbsence(t *testing.T) {
	for name, cause := range map[string]string{rancher.SwitchNoAPI: "2.2 to 2.9", rancher.SwitchLocalClusterOff: "local cluster"} {
		t.Run(name, func(t *testing.T) {
			s, _ := newSubject(t, "GlobalDNSProvider")
			s.Establish(s.Fixture.Minimal)
			switchOn(t, box.Rancher.Control, name)
			s.Delete()
			s.AwaitUnsynced(cause)
			harness.Must(t, box.Rancher.SetSwitch(name, false))
			s.AwaitGone()
			if s.Object() != nil {
				t.Error("the remote object outlived its resource")
			}
		})
	}
}

func TestRancherAdmission(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	const (
		entry = `fqdn: a.example.com, providerId: dns, `
		key   = `{name: keys, key: a}`
		pair  = `accessKeySecretRef: ` + key + `, secretKeySecretRef: ` + key
	)
	for _, c := range []struct{ kind, forProvider, want string }{
		{"GlobalDNS", entry + `projectIds: ["c-a:p-1"], multiClusterAppId: shop`, "either projectIds or multiClusterAppId"},
		{"GlobalDNS", `fqdn: a.example.com`, "set one of providerId"},
		{"GlobalDNS", `providerId: dns`, "fqdn is required"},
		{"GlobalDNS", `providerId: dns, fqdn: Shop.example.com`, "forProvider.fqdn"},
		{"GlobalDNS", `providerId: dns, fqdn: "*.example.com"`, "forProvider.fqdn"},
		{"GlobalDNS", `providerId: dns, fqdn: example.com.`, "forProvider.fqdn"},
		{"GlobalDNS", `fqdn: a.example.com, providerId: "other:dns"`, "forProvider.providerId"},
		{"GlobalDNS", entry + `ttl: 0`, "forProvider.ttl"},
		{"GlobalDNS", entry + `projectIds: [p-1]`, "forProvider.projectIds[0]"},
		{"GlobalDNS", entry + `labels: {cattle.io/creator: me}`, "forProvider.labels"},
		{"GlobalDNS", entry + `annotations: {field.cattle.io/description: x}`, "forProvider.annotations"},
		{"GlobalDNS", entry + `annotations: {traffic.crossplane.io/owner: x}`, "own mark"},
		{"GlobalDNS", entry + `members: [{accessType: owner}]`, "exactly one of userPrincipalId"},
		{"GlobalDNS", entry + `members: [{userPrincipalId: u, accessType: admin}]`, "members[0].accessType"},
		{"GlobalDNSProvider", `route53: {` + pair + `}, alidns: {` + pair + `}`, "only one of"},
		{"GlobalDNSProvider", `route53: {accessKeySecretRef: ` + key + `}`, "route53.secretKeySecretRef"},
		{"GlobalDNSProvider", `route53: {` + pair + `, zoneType: Public}`, "route53.zoneType"},
		{"GlobalDNSProvider", `cloudflare: {apiKeySecretRef: ` + key + `}`, "cloudflare.apiEmail"},
	} {
		_, err := namespace.TryApply(fmt.Sprintf(
			`{apiVersion: rancher.traffic.m.crossplane.io/v1alpha1, kind: %s, metadata: {name: refused}, spec: {forProvider: {%s}}}`, c.kind, c.forProvider))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s {%s}: got %v, want a refusal with %q", c.kind, c.forProvider, err, c.want)
		}
	}
}

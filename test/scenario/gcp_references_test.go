package scenario

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// gcpWholePath holds every kind, each after all that refer to it.
var gcpWholePath = []string{
	fixture.GCPManifest("GlobalForwardingRule", "http", `{portRange: "80", targetRef: {name: "${namespace}-http"}, ipAddressRef: {name: "${namespace}-ip"}}`),
	fixture.GCPManifest("GlobalForwardingRule", "https", `{portRange: "443", targetSelector: {matchLabels: {role: https}}, ipAddressSelector: {matchLabels: {role: ip}}}`),
	fixture.GCPManifest("GlobalForwardingRule", "tcp", `{portRange: "5432", targetRef: {name: "${namespace}-tcp"}}`),
	fixture.GCPManifest("GlobalAddress", "ip", "{}"),
	fixture.GCPManifest("TargetHTTPProxy", "http", `urlMapRef: {name: "${namespace}-map"}`),
	fixture.GCPManifest("TargetHTTPSProxy", "https", `{urlMapSelector: {matchLabels: {role: map}}, sslCertificatesRefs: [{name: "${namespace}-managed"}, {name: "${namespace}-own"}]}`),
	fixture.GCPManifest("TargetTCPProxy", "tcp", `backendServiceRef: {name: "${namespace}-ledger"}`),
	fixture.GCPManifest("TargetSSLProxy", "ssl", `{backendServiceSelector: {matchLabels: {role: ledger}}, sslCertificatesSelector: {matchLabels: {role: own}}}`),
	fixture.GCPManifest("ManagedSSLCertificate", "managed", "managed: {domains: [shop.example.com]}"),
	fixture.GCPManifest("SSLCertificate", "own", gcpKeyPairRefs),
	fixture.GCPManifest("URLMap", "map", `defaultRouteAction: {weightedBackendServices: [{weight: 1, backendServiceRef: {name: "${namespace}-shop"}}]}`),
	fixture.GCPManifest("BackendService", "ledger", `{protocol: TCP, healthChecksRefs: [{name: "${namespace}-probe"}]}`),
	fixture.GCPManifest("BackendService", "shop", `{protocol: HTTPS, backend: [{groupRef: {name: "${namespace}-origin"}}]}`),
	fixture.GCPManifest("HealthCheck", "probe", "tcpHealthCheck: {port: 5432}"),
	fixture.GCPManifest("GlobalNetworkEndpointGroup", "origin", "{networkEndpointType: INTERNET_FQDN_PORT, endpoint: {fqdnRef: {name: till}, port: 443}}"),
	gcpRoute("till", "{to: {name: till}}"),
}

func gcpRoute(name, forProvider string) string {
	return fmt.Sprintf("{apiVersion: openshift.traffic.m.crossplane.io/v1alpha1, kind: Route, metadata: {name: %s}, spec: {forProvider: %s}}", name, forProvider)
}

func TestGCPPathConvergesInAnyOrder(t *testing.T) {
	t.Parallel()
	count := len(gcpWholePath)
	forwards, backwards := make([]int, count), make([]int, count)
	for i := range count {
		forwards[i], backwards[i] = i, count-1-i
	}
	random := rand.New(rand.NewPCG(1, 2))
	for name, order := range map[string]struct{ apply, remove []int }{
		"worst":    {forwards, backwards},
		"shuffled": {random.Perm(count), random.Perm(count)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			namespace := harness.NewNamespace(t, box)
			gcpRenew(namespace)
			resources := make([]*harness.Resource, count)
			for _, i := range order.apply {
				resources[i] = namespace.ApplyOne(gcpWholePath[i])
			}
			for _, resource := range resources {
				resource.AwaitReady()
			}
			resources[count-2].AwaitMatch(`status: {atProvider: {endpoint: {fqdn: "till-${namespace}.apps.example.com"}}}`)

			for _, i := range order.remove {
				resources[i].Delete()
			}
			for _, resource := range resources {
				resource.AwaitGone()
				hasNoWarning(t, resource)
			}
			gcpRefusedNothing(t, namespace.Name)
			if left := gcpPaths(namespace.Name); len(left) > 0 {
				t.Errorf("%v were left behind", left)
			}
		})
	}
}

func TestGCPResourceSaysWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "TargetHTTPProxy")
	s.Create(gcpState(`urlMapRef: {name: "${namespace}-map"}`, ""))
	s.AwaitUnsynced("Waiting", "urlMapRef", namespace.Name+"-map", "exist")

	urlMap := gcpApply(namespace, "URLMap", "map", "defaultServiceSelector: {matchLabels: {role: shop}}")
	urlMap.AwaitUnsynced("Waiting", "defaultServiceSelector", "BackendService")
	s.AwaitUnsynced("Waiting", "URLMap", namespace.Name+"-map", "eady")
	gcpWrote(t, s.Ref.Name)
	gcpWrote(t, urlMap.Key.Name)

	gcpApply(namespace, "BackendService", "shop", "{}")
	s.AwaitReady()
	s.AwaitMatch(`status: {references: [{kind: URLMap, name: "${namespace}-map", value: "` + gcpPrefix + `urlMaps/${namespace}-map"}]}`)
	hasNoWarning(t, s.Resource)
	hasNoWarning(t, urlMap)
}

func TestGCPBadReferencesWriteNothing(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	elsewhere := gcpApply(harness.NewNamespace(t, box), "BackendService", "a", "{}")
	for _, suffix := range []string{"a", "b"} {
		service := gcpApply(namespace, "BackendService", suffix, "{}")
		service.Patch("metadata: {labels: {tier: web}}")
		service.AwaitReady()
	}
	for link, texts := range map[string][]string{
		"backendServiceSelector: {matchLabels: {tier: web}}":             {"backendServiceSelector", namespace.Name + "-a", namespace.Name + "-b"},
		`backendServiceRef: {name: "${namespace}-a", kind: URLMap}`:      {"backendServiceRef", "URLMap", "BackendService"},
		fmt.Sprintf("backendServiceRef: {name: %s}", elsewhere.Key.Name): {"backendServiceRef", elsewhere.Key.Name, "exist"},
	} {
		s := namespace.Subject(fixture.Of("TargetTCPProxy"))
		s.Create(gcpState(link, ""))
		s.AwaitUnsynced(texts...)
		s.Remove()
		gcpWrote(t, s.Ref.Name)
	}
}

func TestGCPSelectorFollowsItsLabel(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "TargetTCPProxy")
	blue, green := gcpApply(namespace, "BackendService", "blue", "{}"), gcpApply(namespace, "BackendService", "green", "{}")
	blue.Patch("metadata: {labels: {live: 'yes'}}")
	s.Establish(gcpState("backendServiceSelector: {matchLabels: {live: 'yes'}}", `service: "~-blue$"`))
	blue.Patch("metadata: {labels: {live: null}}")
	blue.Delete()
	blue.AwaitUnsynced("Waiting", s.Ref.Name)
	green.Patch("metadata: {labels: {live: 'yes'}}")
	s.AwaitRemote(`service: "~-green$"`)
	blue.AwaitGone()
	gcpRefusedNothing(t, namespace.Name)
}

func TestGCPEndpointWaitsForARouteToBeAdmitted(t *testing.T) {
	t.Parallel()
	s, namespace := gcpSubject(t, "GlobalNetworkEndpointGroup")
	host := namespace.Name + ".example.com"
	rival := harness.NewNamespace(t, box).OnTarget().ApplyOne(bareRoute("rival", "{host: "+host+", to: {name: till}}"))
	rival.AwaitMatch(`status: {ingress: [{conditions: [{status: "True"}]}]}`)
	time.Sleep(time.Second) // The older Route keeps a host, and age is kept in seconds.

	route := namespace.ApplyOne(gcpRoute("till", "{host: "+host+", to: {name: till}}"))
	route.AwaitCondition("Ready", "False", "HostAlreadyClaimed")
	s.Create(gcpState("{networkEndpointType: INTERNET_FQDN_PORT, endpoint: {fqdnRef: {name: till}}}", ""))
	s.AwaitUnsynced("Waiting", "Route", "till")
	gcpWrote(t, s.Ref.Name)

	rival.Delete()
	s.AwaitRemote("endpoint: {fqdn: " + host + "}")
	route.Edit("host: new-" + host)
	s.AwaitRemote("endpoint: {fqdn: new-" + host + "}")
}

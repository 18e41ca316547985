package scenario

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/openshift"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	routeWithoutRouter = "spec: {forProvider: {metadata: {labels: {" + openshift.LabelNoRouter + ": manual}}}}"
	edgeRoute          = "{to: {name: till}, tls: {termination: edge}}"
)

func TestRouteAdmission(t *testing.T) {
	t.Parallel()
	route := func(fields string) string { return "{to: {name: till}, " + fields + "}" }
	refusesEach(t, "Route", map[string]string{
		"{}":                                           "forProvider.to is required",
		"{to: {name: till, weight: 257}}":              "to.weight",
		route(`host: ""`):                              "leave host out",
		route("port: {targetPort: 70000}"):             "port.targetPort",
		route("wildcardPolicy: Subdomain"):             "host is required",
		route("tls: {}"):                               "tls.termination",
		route("tls: {termination: egde}"):              "tls.termination",
		route("tls: {termination: edge, key: inline}"): "keySecretRef",
		route("tls: {termination: edge, certificate: -----BEGIN PRIVATE KEY-----}"):                    "must not hold a private key",
		route("tls: {termination: edge, destinationCACertificate: pods}"):                              "reencrypt",
		route("tls: {termination: passthrough}, path: /a"):                                             "path cannot be set",
		route("tls: {termination: passthrough, secretRef: {name: a}}"):                                 "passthrough",
		route("httpHeaders: {actions: {request: [{name: Cookie, action: {type: Delete}}]}}"):           "request[0].name",
		route("httpHeaders: {actions: {request: [{name: A, action: {type: Set, set: {value: 5%}}}]}}"): "actions.request",
	})
}

func TestRouteGeneratedHostIsShownAndIsNoDrift(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "Route")
	s.Establish(s.Fixture.Minimal)
	s.AwaitMatch(s.Expand(`{spec: {forProvider: {host: null, wildcardPolicy: null}}, status: {atProvider: {host: "${name}-${namespace}.apps.example.com"}}}`))
	wroteOnce(t, s)
}

func TestRouteReadinessFollowsTheRouters(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "Route")
	s.Create(fixture.State{ForProvider: "{host: till.example.com, to: {name: till}}"}, routeWithoutRouter)
	s.AwaitCondition("Ready", metav1.ConditionFalse, "no router")
	entry := func(router, status, time string) string {
		return fmt.Sprintf(`{routerName: %s, host: till.example.com, conditions: [{type: UnservableInFutureVersions, status: "True"},
  {type: Admitted, lastTransitionTime: "%s-01-01T00:00:00Z", status: %s}]}`, router, time, status)
	}
	const admitted, claimed = `"True"`, `"False", reason: HostAlreadyClaimed`

	s.Disturb("status: {ingress: [" + entry("public", admitted, "2020") + "]}")
	s.AwaitReady()
	s.Disturb("status: {ingress: [" + entry("public", admitted, "2021") + "]}")
	s.Disturb("status: {ingress: [" + entry("public", admitted, "2021") + ", " + entry("inner", claimed, "2021") + "]}")
	s.AwaitCondition("Ready", metav1.ConditionTrue, "inner", "HostAlreadyClaimed")
	s.Disturb("status: {ingress: [" + entry("public", claimed, "2022") + "]}")
	s.AwaitCondition("Ready", metav1.ConditionFalse, "public", "HostAlreadyClaimed")
	wroteOnce(t, s)

	s.Disturb("status: {ingress: [" + entry("public", admitted, "2023") + "]}")
	s.AwaitReady()
	s.Edit("host: cart.example.com")
	s.AwaitCondition("Ready", metav1.ConditionFalse, "still reports the host till.example.com")
}

func TestRouteMovesFromHostToSubdomainOnlyByReplacement(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "Route")
	original := s.Establish(s.Fixture.Minimal)
	s.Edit(s.Expand(`subdomain: "${name}"`))
	s.AwaitUnsynced("host", "replacePolicy")
	isUntouched(t, original, s.Object())

	s.Patch(mayReplace)
	s.AwaitRemote(`spec: {host: null, subdomain: "${name}"}`)
	s.AwaitMatch(s.Expand(`status: {atProvider: {host: "${name}.apps.example.com"}}`))
	s.AwaitReady()
}

func TestRouteKeepsAndHidesAnInjectedKey(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "Route")
	s.Establish(asWritten(edgeRoute))
	key, bundled := "MARKER-"+fixture.NewName(), "MARKER-"+fixture.NewName()
	injected := fmt.Sprintf(`{metadata: {annotations: {backup: "key=%s"}},
  spec: {tls: {key: %[1]s, certificate: issued, caCertificate: "chain\n-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"}}}`, key, bundled)
	s.Disturb(injected)
	wroteOnce(t, s)
	s.Edit("path: /shop")
	s.AwaitRemote("spec: {path: /shop}")
	s.Holds(injected)

	observer := namespace.Subject(s.Fixture)
	observer.Create(fixture.State{ForProvider: "{}"}, onlyObserve, "metadata: {annotations: {crossplane.io/external-name: "+s.Ref.Name+"}}")
	observer.AwaitMatch("status: {atProvider: {path: /shop}}")
	observer.Hides(key, bundled)
	s.Hides(key, bundled)
}

func TestRouteDropsInjectedValuesThatCannotStay(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]string{
		"passthrough": "{tls: {termination: passthrough, key: null, certificate: null}}",
		"external":    "{tls: {externalCertificate: {name: till}, key: null, certificate: null}}",
		"plain":       "{tls: null}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _ := newSubject(t, "Route")
			s.Establish(asWritten(edgeRoute))
			s.Disturb("spec: {tls: {key: injected-key, certificate: injected-certificate}}")
			s.Edit(edit)
			s.AwaitReady()
			s.Holds("spec: " + edit)
		})
	}
}

func TestRouteKeyRotatesAndNeverShows(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "Route")
	var lines []string
	rotate := func() (pattern string) {
		lines = append(lines, "MARKER-"+fixture.NewName(), "MARKER-"+fixture.NewName())
		key := strings.Join(lines[len(lines)-2:], "\n")
		applyCredential(namespace, "key", key)
		return fmt.Sprintf("spec: {tls: {key: %q}}", key)
	}
	s.Establish(fixture.State{ForProvider: "{to: {name: till}, tls: {termination: edge, keySecretRef: {name: credentials, key: key}}}", Remote: rotate()})
	second := rotate()
	s.AwaitRemote(second)

	s.Disturb("spec: {tls: {key: swapped-by-hand}}")
	s.AwaitRemote(second)
	s.AwaitReady()

	harness.Fault(t, box.Target.Proxy, control.Fault{Kind: control.Echo, Status: 422, Match: control.Match{Path: s.Ref.Name, WritesOnly: true}})
	rotate()
	s.AwaitUnsynced("cannot process")
	s.AwaitEvent("cannot process")
	s.Hides(append(lines, accessTo(t, "DestinationRule").token)...)
}

func TestRouteKeyThatDoesNotFitIsNotWritten(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "Route")
	s.Establish(s.Fixture.Full)
	_, otherKey := fixture.NewKeyPair("other.example.com")
	namespace.Resource("v1", "Secret", "route-tls").Patch(fmt.Sprintf("stringData: {tls.key: %q}", otherKey))
	s.AwaitUnsynced("tls.key does not fit tls.certificate")
	s.Holds(s.Fixture.Full.Remote)
}

func TestRouteFieldThatTheServerDropsIsNamed(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "Route")
	s.Create(fixture.State{ForProvider: "{to: {name: till}, tls: {termination: edge, externalCertificate: {name: till}}, metadata: {labels: {" + openshift.LabelNoExternalCertificate + ": old}}}"})
	s.AwaitUnsynced("tls.externalCertificate")
}

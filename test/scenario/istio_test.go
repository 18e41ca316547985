package scenario

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func asWritten(spec string) fixture.State {
	return fixture.State{ForProvider: spec, Remote: "spec: " + spec}
}

// refusesEach asserts that admission refuses each forProvider with an error that has the text.
func refusesEach(t *testing.T, kind string, cases map[string]string) {
	t.Helper()
	f, namespace := fixture.Of(kind), harness.NewNamespace(t, box)
	for spec, text := range cases {
		manifest := f.Manifest(box, namespace.Subject(f).Ref, fixture.State{ForProvider: spec})
		if err := box.Control.Create(t.Context(), manifest, client.DryRunAll); !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), text) {
			t.Errorf("%s %s gave %v, want a refusal with %q", kind, spec, err, text)
		}
	}
}

func TestIstioAdmission(t *testing.T) {
	t.Parallel()
	policy := func(text string) string { return "{host: a, trafficPolicy: " + text + "}" }
	refusesEach(t, "DestinationRule", map[string]string{
		"{}":                                 "forProvider.host is required",
		policy("{tls: {mode: ISTIO_MUTAL}}"): "trafficPolicy.tls.mode",
		policy("{portLevelSettings: [{port: {number: 65536}}]}"):       "portLevelSettings[0].port.number",
		policy("{outlierDetection: {interval: 1d}}"):                   "outlierDetection.interval",
		policy("{connectionPool: {tcp: {idleTimeout: soon}}}"):         "tcp.idleTimeout",
		policy("{loadBalancer: {simple: RANDOM, consistentHash: {}}}"): "set only one of simple",
		"{host: a, subsets: [{labels: {version: v1}}]}":                "subsets[0].name",
		"{host: a, metadata: {namespace: a/b}}":                        "metadata.namespace",
	})
	refusesEach(t, "VirtualService", map[string]string{
		"{http: [{timeout: 0s}]}":                                   "http[0].timeout",
		"{http: [{match: [{uri: {exact: /, prefix: /}}]}]}":         "match[0].uri",
		"{http: [{route: [{destination: {host: a}, weight: -1}]}]}": "route[0].weight",
		"{http: [{mirrorPercentage: {value: 101}}]}":                "mirrorPercentage.value",
	})
	refusesEach(t, "Gateway", map[string]string{
		"{servers: [{hosts: [a], port: {name: a, protocol: TCP, number: 70000}}]}": "servers[0].port.number",
		"{servers: [{hosts: [a]}]}": "servers[0].port",
	})
	refusesEach(t, "ServiceEntry", map[string]string{
		`{hosts: ["*"]}`: "hosts",
		"{hosts: [a], endpoints: [{address: b}]}":                           "resolution",
		"{hosts: [a], ports: [{name: a, number: 1}, {name: b, number: 1}]}": "only once",
	})
}

func TestIstioObjectLivesInAnotherNamespaceThatCannotChange(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "DestinationRule")
	elsewhere := fixture.NewName()
	s.Create(fixture.State{ForProvider: "{host: till, metadata: {namespace: " + elsewhere + "}}"})
	s.AwaitUnsynced("namespace", elsewhere, "does not exist")
	if err := s.TryPatch("spec: {forProvider: {metadata: null}}"); !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), "metadata.namespace") {
		t.Errorf("moving the object gave %v", err)
	}

	harness.Must(t, box.Target.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: elsewhere}}))
	s.AwaitReady()
	s.Ref.Namespace = elsewhere
	s.Holds("spec: {host: till, metadata: null}")
	s.RemoveWithObject()
}

func TestIstioCreateIsOnePostAndNoRead(t *testing.T) {
	t.Parallel()
	first, namespace := newSubject(t, "DestinationRule")
	first.Establish(first.Fixture.Minimal)
	s := namespace.Subject(first.Fixture)
	s.Establish(s.Fixture.Full)
	harness.Idle()
	if requests := box.Target.Proxy.Requests(control.Match{Contains: s.Ref.Name}); len(requests) != 1 || requests[0].Method != http.MethodPost {
		t.Errorf("got %+v, want one POST", requests)
	}
}

func TestIstioValuesArriveAsWrittenAndOtherSpellingsAreNoDrift(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "DestinationRule")
	s.Establish(asWritten(`{host: till, trafficPolicy: {outlierDetection: {interval: 2m}, tls: {mode: DISABLE},
  loadBalancer: {consistentHash: {useSourceIp: true, ringHash: {minimumRingSize: 4096}}}}}`))
	const respelt = "spec: {trafficPolicy: {outlierDetection: {interval: 120s}}}"
	s.Disturb(respelt)
	s.Settled()
	s.AwaitReady()
	s.Holds(respelt)
}

func TestIstioRemovedKeysGoAndOthersLabelsStay(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "DestinationRule")
	s.Create(fixture.State{ForProvider: `{host: till, exportTo: ["."], trafficPolicy: {tls: {mode: SIMPLE}}, metadata: {labels: {ours: a}}}`})
	s.AwaitReady()
	const theirs = "metadata: {labels: {theirs: b}, annotations: {theirs: c, kubectl.kubernetes.io/last-applied-configuration: d}, finalizers: [example.com/hold]}"
	s.Disturb(theirs)
	s.Edit("{exportTo: null, trafficPolicy: null, metadata: null}")
	s.AwaitRemote("{metadata: {labels: {ours: null}}, spec: {host: till, exportTo: null, trafficPolicy: null}}")
	s.Holds(theirs)

	s.Delete()
	s.AwaitRemote(`metadata: {deletionTimestamp: "~."}`)
	s.Settled()
	s.Disturb("metadata: {finalizers: null}")
	s.AwaitGone()
}

func TestIstioEditsThatDefeatAForcedApplyAreUndone(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "DestinationRule")
	s.Establish(asWritten("{host: till, trafficPolicy: {loadBalancer: {simple: RANDOM}}}"))
	for _, edit := range []string{
		"{host: elsewhere}",
		"{trafficPolicy: {tls: {mode: DISABLE}}}",
		"{trafficPolicy: {loadBalancer: {simple: null, consistentHash: {useSourceIp: true}}}}",
		// Istio's CRD takes these, and ours does not.
		"{trafficPolicy: {connectionPool: {tcp: {idleTimeout: never}}, portLevelSettings: [{port: {number: 4294967295}}]}}",
		"null",
	} {
		s.Disturb("spec: " + edit)
		s.AwaitRemote("spec: {host: till, trafficPolicy: {tls: null, connectionPool: null, portLevelSettings: null, loadBalancer: {simple: RANDOM, consistentHash: null}}}")
		s.AwaitReady()
	}
}

func TestIstioAdoptedObjectLosesFieldsThatItsCreatorSet(t *testing.T) {
	t.Parallel()
	const routeA = "{match: [{uri: {prefix: /a}}], route: [{destination: {host: a}}]}"
	const spec = "{hosts: [till], gateways: [edge], http: [" + routeA + ", {match: [{uri: {prefix: /b}}], route: [{destination: {host: b}}]}]}"
	s, _ := newSubject(t, "VirtualService")
	s.Fixture.Foreign = "spec: " + spec
	foreign, _ := s.CreateForeign()
	isSame(t, foreign, s.Establish(asWritten(spec), mayAdopt))
	s.Holds("metadata: {generation: 1}")

	const smaller = "{gateways: null, http: [" + routeA + "]}"
	s.Edit(smaller)
	isSame(t, foreign, s.AwaitRemote("spec: "+smaller))
}

func TestIstioStatusIsShownAndCausesNoWrite(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "ServiceEntry")
	s.Establish(s.Fixture.Minimal)
	s.Disturb(`status: {observedGeneration: "1", addresses: [{host: pay.example.com, value: 240.240.0.1}], validationMessages: [{level: WARNING, type: {code: IST0134}}]}`)
	s.AwaitMatch("status: {atProvider: {allocatedAddresses: [{value: 240.240.0.1}], validationMessages: [{type: {code: IST0134}}]}}")
	wroteOnce(t, s)
}

func wroteOnce(t *testing.T, s *harness.Subject) {
	t.Helper()
	s.Settled()
	if writes := s.Writes(s.Remote.Control()); len(writes) != 1 {
		t.Errorf("got the writes %+v, want only the create", writes)
	}
}

func TestIstioTargetThatServesOnlyV1beta1(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "DestinationRule")
	harness.Fault(t, box.Target.Proxy, control.Fault{Kind: control.HTML, Status: http.StatusNotFound, Match: control.Match{Path: "/v1/namespaces/" + namespace.Name}})
	useOwnCluster(t, namespace)
	s.Establish(s.Fixture.Minimal, useOwnConfig)
	s.Disturb(s.Fixture.Edit.Patch)
	awaitRepair(s, *s.Fixture.Edit)
	s.RemoveWithObject()
}

// useOwnCluster prepares the namespace for useOwnConfig.
func useOwnCluster(t *testing.T, namespace harness.Namespace) {
	t.Helper()
	a := accessTo(t, "DestinationRule")
	a.applyConfig(namespace)
	applyCredential(namespace, "value", a.credential)
}

func TestIstioDeletionWaitsForItsCredentials(t *testing.T) {
	t.Parallel()
	kept, namespace := newSubject(t, "ServiceEntry")
	deleted, a := namespace.Subject(kept.Fixture), accessTo(t, "DestinationRule")
	// The Secret of a namespaced config would outlive its deletion.
	confine(a, namespace)
	kept.Establish(kept.Fixture.Minimal, useClusterConfig)
	deleted.Establish(deleted.Fixture.Minimal, useClusterConfig)
	namespace.Resource("v1", "Secret", "credentials").Delete()
	for _, s := range []*harness.Subject{kept, deleted} {
		s.AwaitUnsynced("Secret", "credentials")
		s.Delete()
	}

	kept.Patch(withoutDelete)
	kept.AwaitGone()
	kept.Holds(kept.Fixture.Minimal.Remote)

	deleted.AwaitUnsynced("Secret", "credentials")
	deleted.Holds(deleted.Fixture.Minimal.Remote)
	applyCredential(namespace, "value", a.credential)
	deleted.AwaitGone()
	if deleted.Object() != nil {
		t.Error("the object outlived its resource")
	}
}

func TestIstioErrorPageIsNotTakenForAMissingCRD(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "Gateway")
	s.Establish(s.Fixture.Minimal)
	page := harness.Fault(t, box.Target.Proxy, control.Fault{Kind: control.HTML, Status: http.StatusNotFound, Match: control.Match{Path: s.Ref.Name}})
	s.Delete()
	s.AwaitUnsynced("404")
	s.Holds(s.Fixture.Minimal.Remote)
	box.Target.Proxy.RemoveFault(page)
	s.AwaitGone()
	if s.Object() != nil {
		t.Error("the object outlived its resource")
	}
}

// It runs alone, because it takes a CRD away from the target.
func TestIstioClusterWithoutTheCRDCountsAsDeleted(t *testing.T) {
	crds, err := sandbox.TargetCRDs(t.Context())
	harness.Must(t, err)
	crd := crds[slices.IndexFunc(crds, func(crd *unstructured.Unstructured) bool { return strings.HasPrefix(crd.GetName(), "serviceentries.") })]
	s, _ := newSubject(t, "ServiceEntry")
	s.Establish(s.Fixture.Minimal)

	harness.Must(t, box.Target.Delete(t.Context(), crd))
	_, err = box.Target.Await(t.Context(), crd, sandbox.Gone)
	harness.Must(t, err)
	defer func() { harness.Must(t, box.Target.InstallCRDs(t.Context(), crd)) }()
	s.AwaitUnsynced("serviceentries.networking.istio.io", "Istio")
	s.Remove()
}

func TestIstioClusterWithoutTheNamespaceCountsAsDeleted(t *testing.T) {
	t.Parallel()
	if !box.HasControllers() {
		t.Skip("deleting a namespace takes kube-controller-manager")
	}
	s, namespace := newSubject(t, "ServiceEntry")
	s.Establish(s.Fixture.Minimal)
	harness.Must(t, box.Target.Delete(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace.Name}}))
	s.AwaitUnsynced(namespace.Name)
	s.Remove()
}

func TestIstioObjectGoesWithItsResourcesNamespace(t *testing.T) {
	t.Parallel()
	s, namespace := newSubject(t, "DestinationRule")
	s.Establish(s.Fixture.Minimal)
	harness.Must(t, box.Control.Delete(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace.Name}}))

	// The namespace controller would get to it seconds later.
	resource := s.Fixture.Manifest(box, s.Ref, s.Fixture.Minimal)
	harness.Must(t, client.IgnoreNotFound(box.Control.Delete(t.Context(), resource)))
	s.AwaitGone()
	if s.Object() != nil {
		t.Error("the object outlived its resource")
	}
}

func canaryRoute(extra string, stable, canary int) string {
	return fmt.Sprintf("{name: main, %sroute: [{destination: {host: till, subset: stable}, weight: %d}, {destination: {host: till, subset: canary}, weight: %d}]}", extra, stable, canary)
}

const shadowRoute = "{name: shadow, mirror: {host: till, subset: canary}, route: [{destination: {host: till, subset: stable}, weight: 100}]}"

// rollOut edits an object as Argo Rollouts does: by an update of the whole, through v1alpha3.
func rollOut(t *testing.T, s *harness.Subject, patch string) {
	t.Helper()
	harness.Eventually(t, func() error {
		object := &unstructured.Unstructured{Object: fixture.Merge(s.Object().Fields, fixture.Parse(patch))}
		object.SetAPIVersion("networking.istio.io/v1alpha3")
		return box.Target.Update(t.Context(), object, client.FieldOwner("rollouts-controller"))
	})
}

func TestIstioRolloutKeepsItsWeightsWhileEditsLand(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "VirtualService")
	s.Establish(asWritten("{hosts: [till], http: ["+canaryRoute("", 100, 0)+"]}"), `spec: {ignoreFields: ["http[*].route[*].weight"]}`)
	rollOut(t, s, "spec: {http: ["+canaryRoute("", 70, 30)+"]}")
	s.AwaitMatch("status: {atProvider: {http: [" + canaryRoute("", 70, 30) + "]}}")
	wroteOnce(t, s)

	s.Edit("http: [" + canaryRoute("timeout: 4s, ", 100, 0) + "]")
	s.AwaitReady()
	s.Holds("spec: {http: [" + canaryRoute("timeout: 4s, ", 70, 30) + "]}")
}

func TestIstioRolloutKeepsItsMirrorRouteOnceCeded(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "VirtualService")
	original := asWritten("{hosts: [till], http: [" + canaryRoute("", 100, 0) + "]}")
	s.Establish(original)
	mirrored := "spec: {http: [" + shadowRoute + ", " + canaryRoute("", 70, 30) + "]}"

	// The controller puts its route back whenever it goes, until the provider backs off.
	harness.Eventually(t, func() error {
		if s.Compare(s.Object(), mirrored) != nil {
			rollOut(t, s, mirrored)
		}
		if synced := sandbox.Condition(s.Get(), "Synced"); synced.Status != metav1.ConditionFalse || !strings.Contains(synced.Message, "rollouts-controller") {
			return errors.New("the provider has not backed off from rollouts-controller: " + synced.Message)
		}
		return nil
	})
	s.AwaitEvent("rollouts-controller")
	if writes := s.Writes(s.Remote.Control()); len(writes) < 2 {
		t.Errorf("the route was never taken out: %+v", writes)
	}

	s.Patch(`spec: {ignoreFields: ["http[shadow]", "http[*].route[*].weight"]}`)
	s.AwaitReady()
	rollOut(t, s, mirrored)
	s.Edit("http: [" + canaryRoute("timeout: 4s, ", 100, 0) + "]")
	s.AwaitReady()
	s.Settled()
	s.Holds("spec: {http: [" + shadowRoute + ", " + canaryRoute("timeout: 4s, ", 70, 30) + "]}")
}

func TestIstioRolloutKeepsItsSubsetLabels(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "DestinationRule")
	s.Establish(asWritten("{host: till, subsets: [{name: stable, labels: {app: till}}, {name: canary}]}"),
		`spec: {ignoreFields: ["subsets[*].labels.rollouts-pod-template-hash"]}`)
	const managed = "metadata: {annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: till}}\n"
	rollOut(t, s, managed+"spec: {subsets: [{name: stable, labels: {app: till, rollouts-pod-template-hash: old}}, {name: canary, labels: {rollouts-pod-template-hash: new}}]}")
	wroteOnce(t, s)

	s.Edit("subsets: [{name: canary}, {name: stable, labels: {app: cart}}]")
	s.AwaitReady()
	s.Holds(managed + "spec: {subsets: [{name: canary, labels: {rollouts-pod-template-hash: new}}, {name: stable, labels: {app: cart, rollouts-pod-template-hash: old}}]}")
}

package scenario

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/openshift"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestPauseStopsRepairAndDeletion(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "DestinationRule")
	s.Establish(s.Fixture.Minimal)
	s.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`)
	s.AwaitUnsynced("ReconcilePaused")

	s.Disturb(s.Fixture.Edit.Patch)
	s.Delete()
	s.Settled()
	s.Holds(s.Fixture.Edit.Pattern())

	s.Patch("metadata: {annotations: {crossplane.io/paused: null}}")
	s.AwaitGone()
	if s.Object() != nil {
		t.Error("the remote object outlived its resource")
	}
}

func TestConnectionSecrets(t *testing.T) {
	t.Parallel()
	for kind, key := range map[string]string{"Route": "host", "GlobalDNS": "host", "GlobalForwardingRule": "address", "LoadBalancer": "address"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, namespace := newSubject(t, kind)
			object := s.Establish(s.Fixture.Minimal, "spec: {writeConnectionSecretToRef: {name: connection}}")
			secret := namespace.Resource("v1", "Secret", "connection")
			secret.AwaitMatch(fmt.Sprintf(`data: {%s: "~."}`, key))

			value, err := base64.StdEncoding.DecodeString(secret.Field("data." + key))
			harness.Must(t, err)
			if !strings.Contains(fmt.Sprint(object.Fields), string(value)) {
				t.Errorf("the %s %q is not the remote object's: %v", key, value, object.Fields)
			}
			s.Settled()
			secret.AwaitMatch(fmt.Sprintf("metadata: {ownerReferences: [{uid: %q}]}", s.Get().GetUID()))
		})
	}
}

func TestAnIgnorePathThatNamesNoFieldWritesNothing(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "VirtualService")
	s.Create(s.Fixture.Minimal, `spec: {ignoreFields: [hosts, "http[*].route[*].wieght"]}`)
	s.AwaitUnsynced("spec.ignoreFields[1]", "wieght", "names no field", "weight")
	if s.Object() != nil {
		t.Error("the object was created")
	}
	s.Patch("spec: {ignoreFields: null}")
	s.AwaitReady()

	s.Patch("spec: {ignoreFields: [http.route], forProvider: {hosts: [elsewhere]}}")
	s.AwaitUnsynced("spec.ignoreFields[0]", "http[*]")
	wroteOnce(t, s)
	s.RemoveWithObject()
}

func TestAFailureIsAnEvent(t *testing.T) {
	t.Parallel()
	s, _ := newSubject(t, "DestinationRule")
	_, pointAtIt := s.CreateForeign()
	s.Create(s.Fixture.Minimal, pointAtIt)
	s.AwaitEvent("Warning")
	s.AwaitEvent("traffic.crossplane.io/adopt")
}

func TestAHealthyLifeHasNoWarning(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"DestinationRule", "Route", "GlobalForwardingRule", "GlobalDNS", "LoadBalancer"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, _ := newSubject(t, kind)
			s.Establish(s.Fixture.Minimal)
			s.RemoveWithObject()
			hasNoWarning(t, s.Resource)
		})
	}
}

func hasNoWarning(t *testing.T, r *harness.Resource) {
	t.Helper()
	for _, event := range r.Events() {
		if event.Type == "Warning" {
			t.Errorf("%s %s: event %s: %s", r.GVK.Kind, r.Key.Name, event.Reason, event.Message)
		}
	}
}

func TestKubectlShowsTheAddress(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	route := namespace.ApplyOne(`
apiVersion: openshift.traffic.m.crossplane.io/v1alpha1
kind: Route
metadata: {name: till}
spec: {forProvider: {to: {name: till}}}`)
	route.AwaitReady()

	table, err := exec.CommandContext(t.Context(), filepath.Join(box.Binaries, "kubectl"), "--kubeconfig", box.Env.ControlKubeconfig,
		"--cache-dir", t.TempDir(), "get", "traffic", "--namespace", namespace.Name).CombinedOutput()
	harness.Must(t, err)
	for _, want := range []string{"SYNCED", "READY", "HOST", "AGE", "True", "till-" + namespace.Name + "." + openshift.Domain} {
		if !strings.Contains(string(table), want) {
			t.Errorf("kubectl get traffic lacks %q:\n%s", want, table)
		}
	}
}

func TestAKindStartsWhenItsCRDArrives(t *testing.T) {
	const late = "ManagedSSLCertificate"
	crds, err := sandbox.ProviderCRDs()
	harness.Must(t, err)
	crd := crds[slices.IndexFunc(crds, func(crd *unstructured.Unstructured) bool {
		return strings.HasPrefix(crd.GetName(), strings.ToLower(late))
	})]

	harness.Must(t, box.Control.Delete(t.Context(), crd.DeepCopy()))
	harness.Eventually(t, func() error {
		if err := box.Control.Get(t.Context(), client.ObjectKeyFromObject(crd), crd.DeepCopy()); !apierrors.IsNotFound(err) {
			return errors.Join(errors.New("the CRD is not gone"), err)
		}
		return nil
	})
	install := sync.OnceFunc(func() { harness.Must(t, box.Control.InstallCRDs(t.Context(), crd)) })
	defer install()

	provider := box.Providers[0]
	provider.Kill()
	harness.Must(t, provider.AwaitReady(t.Context()))
	pid := provider.PID()
	other, _ := newSubject(t, "DestinationRule")
	other.Establish(other.Fixture.Minimal)

	proxy, namespace := gcpSubject(t, "TargetHTTPSProxy")
	proxy.Create(gcpState(`{urlMap: sandbox-url-map, sslCertificatesRefs: [{kind: `+late+`, name: "${namespace}-late"}]}`, ""))
	proxy.AwaitUnsynced("sslCertificatesRefs", late, "not active")
	gcpWrote(t, proxy.Ref.Name)

	install()
	proxy.AwaitUnsynced(late, "does not exist")
	gcpApply(namespace, late, "late", "managed: {domains: [shop.example.com]}")
	proxy.AwaitReady()
	proxy.RemoveWithObject()
	if provider.PID() != pid {
		t.Error("the provider restarted")
	}
}

func TestARestartWritesNothing(t *testing.T) {
	var subjects []*harness.Subject
	for _, kind := range []string{"DestinationRule", "Route", "HealthCheck", "GlobalDNS", "LoadBalancer"} {
		s, _ := newSubject(t, kind)
		s.Create(s.Fixture.Minimal)
		subjects = append(subjects, s)
	}
	for _, s := range subjects {
		s.AwaitReady()
	}
	subjects[0].Settled()
	writes := func() (all []control.Request) {
		for _, s := range subjects {
			all = slices.Concat(all, s.Writes(s.Remote.Control()), s.Writes(box.Control.Proxy))
		}
		return all
	}
	before := writes()

	box.Providers[0].Kill()
	harness.Must(t, box.Providers[0].AwaitReady(t.Context()))
	witness, _ := newSubject(t, "HealthCheck")
	witness.Establish(witness.Fixture.Minimal)
	witness.Settled()
	if diff := cmp.Diff(before, writes()); diff != "" {
		t.Errorf("the new process wrote:\n%s", diff)
	}
}

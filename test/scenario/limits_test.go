package scenario

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestEveryListInASpecHasALimit(t *testing.T) {
	t.Parallel()
	var check func(path string, schema fixture.Document)
	check = func(path string, schema fixture.Document) {
		if items, isList := schema["items"].(fixture.Document); isList {
			if schema["maxItems"] == nil && !strings.HasSuffix(path, ".spec.managementPolicies") {
				t.Errorf("%s has no maxItems", path)
			}
			check(path+"[*]", items)
		}
		fields, _ := schema["properties"].(fixture.Document)
		for name, field := range fields {
			if name != "status" || strings.Contains(path, ".spec") {
				check(path+"."+name, field.(fixture.Document))
			}
		}
	}
	crds, err := sandbox.ProviderCRDs()
	harness.Must(t, err)
	for _, crd := range crds {
		version := crd.Object["spec"].(fixture.Document)["versions"].([]any)[0].(fixture.Document)
		check(crd.GetName(), version["schema"].(fixture.Document)["openAPIV3Schema"].(fixture.Document))
	}

	_, err = harness.NewNamespace(t, box).TryApply(`{apiVersion: istio.traffic.m.crossplane.io/v1alpha1, kind: DestinationRule, metadata: {name: long},
		spec: {forProvider: {host: till}, ignoreFields: [` + strings.Repeat("host, ", 5000) + "]}}")
	if !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), "spec.ignoreFields: Too many") {
		t.Errorf("a list over its limit gave %v", err)
	}
}

func TestAnEndlessReplyIsRefused(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			chunk := []byte("[" + strings.Repeat("{},", 1<<14))
			for _, err := w.Write(chunk); err == nil; _, err = w.Write(chunk[1:]) {
			}
		}))
		t.Cleanup(server.Close)
		toServer := strings.NewReplacer("https://"+a.address, server.URL, "http://"+a.address, server.URL)
		a.section = toServer.Replace(a.section)
		applyCredential(namespace, "value", toServer.Replace(a.credential))
		a.applyConfig(namespace)
		s.Create(s.Fixture.Minimal, useOwnConfig, onlyObserve, annotate("crossplane.io/external-name", s.Ref.Name))
		s.AwaitUnsynced("over the limit of")
		s.Remove()
	})
}

func TestAMalformedObjectSparesItsNeighbours(t *testing.T) {
	t.Parallel()
	healthy, namespace := gcpSubject(t, "HealthCheck")
	broken := namespace.Subject(healthy.Fixture)
	broken.Establish(broken.Fixture.Minimal)
	healthy.Establish(healthy.Fixture.Minimal)
	harness.Must(t, box.GCP.Amend(gcpPrefix+"healthChecks/"+broken.Ref.Name, fixture.Parse("{timeoutSec: {soon: true}}")))
	broken.AwaitUnsynced("timeoutSec")

	healthy.Disturb(healthy.Fixture.Edit.Patch)
	awaitRepair(healthy, *healthy.Fixture.Edit)
	healthy.RemoveWithObject()
	broken.RemoveWithObject()
}

func TestAKubeconfigWithSeveralContextsSaysWhichThereAre(t *testing.T) {
	t.Parallel()
	a := accessTo(t, "DestinationRule")
	kubeconfig, err := clientcmd.Load([]byte(a.credential))
	harness.Must(t, err)
	right := kubeconfig.CurrentContext
	kubeconfig.Clusters["staging"] = &api.Cluster{Server: "https://" + newBystander(t).address}
	kubeconfig.Contexts["staging"], kubeconfig.CurrentContext = &api.Context{Cluster: "staging", AuthInfo: right}, ""
	text, err := clientcmd.Write(*kubeconfig)
	harness.Must(t, err)

	s, namespace := newSubject(t, a.kind)
	applyCredential(namespace, "value", string(text))
	config := a.applyConfig(namespace)
	s.Create(s.Fixture.Minimal, useOwnConfig)
	s.AwaitUnsynced("credentials of ProviderConfig own", "kubernetes.context", "staging, "+right)
	config.Patch(fmt.Sprintf("spec: {kubernetes: {context: %s}}", right))
	s.AwaitReady()
	s.RemoveWithObject()
}

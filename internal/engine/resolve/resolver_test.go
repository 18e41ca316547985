package resolve

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	gcp "github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

var (
	backend = &driver.Backend{Name: "gcp", Section: func(spec *traffic.ClusterProviderConfigSpec) *driver.Section {
		return &driver.Section{Location: spec.GCP.ProjectID, AllowedLocations: spec.GCP.AllowedProjects}
	}}
	certificates = driver.NewKind(&driver.Definition[gcp.SSLCertificateParameters, gcp.SSLCertificateObservation, any]{
		New: gcp.NewSSLCertificate, LinkValue: func(o *gcp.SSLCertificateObservation) string { return o.Description },
		Traits: driver.Traits{Backend: backend, Link: func(location, name string) string { return location + "/" + name }},
	})
	// A proxy's single link leads to a certificate too, which spares a third kind.
	proxies = driver.NewKind(&driver.Definition[gcp.TargetHTTPSProxyParameters, gcp.TargetHTTPSProxyObservation, any]{
		New: gcp.NewTargetHTTPSProxy,
		Traits: driver.Traits{Backend: backend, LocationPath: "project", Links: map[string]driver.Link{
			"sslCertificates": {Kinds: []schema.GroupVersionKind{gcp.SSLCertificateGroupVersionKind}, Many: true},
			"urlMap":          {Kinds: []schema.GroupVersionKind{gcp.SSLCertificateGroupVersionKind}},
		}},
	})
)

// parse reads a resource from the fields of a YAML object. It is shop/web unless they say otherwise.
func parse(t *testing.T, kind *driver.Kind, fields string) traffic.Managed {
	t.Helper()
	resource := kind.NewResource()
	resource.SetNamespace("shop")
	resource.SetName("web")
	if err := yaml.UnmarshalStrict([]byte("{"+fields+"}"), resource); err != nil {
		t.Fatal(err)
	}
	return resource
}

// newReader has a default config for the project demo, which also allows team-*.
func newReader(t *testing.T, objects ...client.Object) *Reader {
	t.Helper()
	scheme := runtime.NewScheme()
	if err := errors.Join(traffic.AddToScheme(scheme), gcp.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	config := &traffic.ClusterProviderConfig{Spec: traffic.ClusterProviderConfigSpec{
		AllowedNamespaces: []string{"shop"}, GCP: &traffic.GCPConfig{GCPProject: traffic.GCPProject{ProjectID: "demo"}, AllowedProjects: []string{"team-*", "exact"}},
	}}
	config.Name = "default"
	kinds := NewKinds([]*driver.Kind{certificates, proxies})
	kinds.Activate(certificates)
	return &Reader{Client: fake.NewClientBuilder().WithScheme(scheme).WithObjects(append(objects, config)...).Build(), Scheme: scheme, Kinds: kinds}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

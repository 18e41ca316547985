// Package openshift manages OpenShift Routes.
package openshift

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	"github.com/provider-traffic/provider-traffic/apis/openshift/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/kube"
	"github.com/provider-traffic/provider-traffic/internal/pemkey"
)

type (
	parameters  = v1alpha1.RouteParameters
	observation = v1alpha1.RouteObservation
	remote      = driver.Remote[parameters, observation]
)

const (
	annotationHostGenerated = "openshift.io/host.generated"
	defaultWeight           = int32(100)
	policyNone              = "None"
)

// Kinds are the OpenShift kinds.
var Kinds = []*driver.Kind{driver.NewKind(Route)}

// Route defines the kind of that name.
var Route = defineRoute()

func defineRoute() *driver.Definition[parameters, observation, kube.Object] {
	kind := kube.Kind[parameters, observation]{
		Resource:  kube.Resource{Group: "route.openshift.io", Kind: "Route", Plural: "routes", Versions: []string{"v1"}, Product: "OpenShift's Route API"},
		Metadata:  func(p *parameters) **traffic.ObjectMetadata { return &p.Metadata },
		Conceal:   conceal,
		Observe:   observe,
		Normalize: normalize,
		Reveal:    reveal,
		Immutable: immutableChanges,
	}
	route := kind.Define(v1alpha1.NewRoute)
	route.Immutable = []string{"wildcardPolicy"}
	route.ReplaceAdvice = "A new Route is the youngest claim to its host, so another Route for that host would win it."
	route.Shared = append(route.Shared, "tls.certificate", "tls.caCertificate", "tls.destinationCACertificate")
	route.Secrets = secretFields
	route.LinkValue = admittedHost
	route.LinkField = "host"
	route.Import.TerraformTypes = []string{"openshift_route"}
	// Templates from OpenShift 3 say "apiVersion: v1".
	route.Import.Manifests = append(route.Import.Manifests, schema.GroupKind{Kind: "Route"})
	route.Tree = driver.Tree{
		Stage:     driver.StageIngress,
		NameLinks: []driver.NameLink{{Path: "host", Kinds: []schema.GroupVersionKind{istio.VirtualServiceGroupVersionKind}, ByHost: true}},
	}
	return route
}

func normalize(want, have *parameters, secrets driver.Secrets) {
	fillDefaults(want)
	if chain, fromSecret := secrets[chainID]; fromSecret {
		// It is public, so from here on it is the same as an inline one.
		want.TLS.Certificate, _ = pemkey.Split(chain)
	}
	if have == nil {
		return
	}
	fillDefaults(have)
	if want.Host == "" && keepsHost(want, have) {
		want.Host = have.Host
	}
	if !hasActions(want.HTTPHeaders) && !hasActions(have.HTTPHeaders) {
		have.HTTPHeaders = want.HTTPHeaders.DeepCopy()
	}
	if want.TLS == nil || have.TLS == nil {
		return
	}
	if cmp.Or(want.TLS.InsecureEdgeTerminationPolicy, policyNone) == cmp.Or(have.TLS.InsecureEdgeTerminationPolicy, policyNone) {
		have.TLS.InsecureEdgeTerminationPolicy = want.TLS.InsecureEdgeTerminationPolicy
	}
}

func fillDefaults(p *parameters) {
	p.WildcardPolicy = cmp.Or(p.WildcardPolicy, policyNone)
	if p.To != nil {
		fillBackend(p.To)
	}
	for i := range p.AlternateBackends {
		fillBackend(&p.AlternateBackends[i])
	}
}

func fillBackend(backend *v1alpha1.Backend) {
	backend.Kind = cmp.Or(backend.Kind, "Service")
	if backend.Weight == nil {
		backend.Weight = new(defaultWeight)
	}
}

// keepsHost reports whether a spec without a host accepts the live one. With a
// subdomain it does not, as the host would win; but OpenShift before 4.11
// generates a host beside a subdomain, and would do so for a replacement too.
func keepsHost(want, have *parameters) bool {
	return want.Subdomain == "" || want.Subdomain == have.Subdomain && have.Metadata.Annotations[annotationHostGenerated] == "true"
}

func hasActions(headers *v1alpha1.HTTPHeaders) bool {
	return headers != nil && headers.Actions != nil && len(headers.Actions.Request)+len(headers.Actions.Response) > 0
}

// immutableChanges covers the move from a host to a subdomain: OpenShift keeps a host that an update leaves out.
func immutableChanges(want, have *parameters) []string {
	if want.Host == "" && have.Host != "" {
		return []string{"host"}
	}
	return nil
}

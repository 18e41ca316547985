// Package provider lists the kinds that the provider and the plugin serve.
package provider

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	gcpapi "github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	istioapi "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	oneandoneapi "github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
	openshiftapi "github.com/provider-traffic/provider-traffic/apis/openshift/v1alpha1"
	rancherapi "github.com/provider-traffic/provider-traffic/apis/rancher/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp"
	"github.com/provider-traffic/provider-traffic/internal/backend/istio"
	"github.com/provider-traffic/provider-traffic/internal/backend/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/backend/openshift"
	"github.com/provider-traffic/provider-traffic/internal/backend/rancher"
)

// Kinds holds every managed kind.
var Kinds = slices.Concat(istio.Kinds, openshift.Kinds, gcp.Kinds, rancher.Kinds, oneandone.Kinds)

// NewScheme returns a scheme of our kinds and the core ones.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, traffic.AddToScheme,
		istioapi.AddToScheme, openshiftapi.AddToScheme, gcpapi.AddToScheme, rancherapi.AddToScheme, oneandoneapi.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}

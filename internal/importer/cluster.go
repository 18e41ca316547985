package importer

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer/manifest"
)

// FromCluster describes an Istio object or a Route. Its spec is carried over unjudged.
func FromCluster(origin string, upstream *unstructured.Unstructured) (*Object, error) {
	converted, err := manifest.Convert(upstream)
	if err != nil {
		return nil, err
	}
	o := &Object{
		Origin:       origin,
		Kind:         catalog.Of(converted.Resource.GroupVersionKind()),
		ExternalName: upstream.GetName(),
		Location:     upstream.GetNamespace(),
		Parameters:   document.Get[document.Object](converted.Resource.Object, "spec.forProvider"),
		Mark:         upstream.GetAnnotations()[traffic.AnnotationMark],
	}
	if converted.Secret != nil {
		o.Secrets = []string{"tls.key"}
	}
	return o, nil
}

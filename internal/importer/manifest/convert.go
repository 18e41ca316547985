// Package manifest turns plain Istio and OpenShift manifests into this provider's resources.
package manifest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	openshift "github.com/provider-traffic/provider-traffic/apis/openshift/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/kube"
)

// kindOf returns the kind that manages such an object, or nil.
func kindOf(object *unstructured.Unstructured) *catalog.Kind {
	upstream := object.GroupVersionKind().GroupKind()
	for _, kind := range catalog.All() {
		if slices.Contains(kind.Import.Manifests, upstream) {
			return kind
		}
	}
	return nil
}

// ErrUnsupported is returned for an object that none of our kinds manages.
var ErrUnsupported = errors.New("no kind stands for it")

// Converted is what stands for one upstream object.
type Converted struct {
	// Resource has the object's name and namespace.
	Resource *unstructured.Unstructured
	// Secret holds the key that a Route had inline, and is nil otherwise. It belongs in the
	// resource's namespace.
	Secret *unstructured.Unstructured
}

// Supported reports whether one of our kinds manages such an object.
func Supported(object *unstructured.Unstructured) bool { return kindOf(object) != nil }

// Convert returns the resource that keeps an object as it is. The spec is carried over unjudged, so
// that admission reports any mistake in it. The object is not changed.
func Convert(object *unstructured.Unstructured) (Converted, error) {
	kind := kindOf(object)
	if kind == nil {
		return Converted{}, fmt.Errorf("cannot convert %s %s: %w", object.GetAPIVersion(), object.GetKind(), ErrUnsupported)
	}
	if object.GetName() == "" {
		return Converted{}, fmt.Errorf("cannot convert a %s without metadata.name", object.GetKind())
	}
	parameters, err := parametersOf(object)
	if err != nil {
		return Converted{}, fmt.Errorf("cannot convert %s %s: %w", object.GetKind(), object.GetName(), err)
	}

	converted := Converted{Resource: beside(object, kind.GroupVersion().String(), kind.Kind, object.GetName())}
	converted.Resource.Object["spec"] = map[string]any{"forProvider": parameters}
	if kind.Is(openshift.RouteGroupVersionKind) {
		converted.Secret = moveKey(object, parameters)
	}
	return converted, nil
}

// beside returns a new object in the namespace of another.
func beside(other *unstructured.Unstructured, apiVersion, kind, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(apiVersion)
	object.SetKind(kind)
	object.SetName(name)
	object.SetNamespace(other.GetNamespace())
	return object
}

func parametersOf(object *unstructured.Unstructured) (map[string]any, error) {
	content := withoutNulls(object.Object).(map[string]any)
	parameters, ok := content["spec"].(map[string]any)
	if !ok {
		return nil, errors.New("spec is missing or is not an object")
	}

	metadata := map[string]any{}
	for _, field := range []string{"labels", "annotations"} {
		values, _, err := unstructured.NestedMap(content, "metadata", field)
		if err != nil {
			return nil, fmt.Errorf("metadata.%s is not a map", field)
		}
		maps.DeleteFunc(values, func(key string, _ any) bool { return isBookkeeping(key) })
		if len(values) > 0 {
			metadata[field] = values
		}
	}
	if len(metadata) > 0 {
		parameters["metadata"] = metadata
	}
	return parameters, nil
}

// isBookkeeping reports whether a tool, not the object's author, wrote a label or annotation. The
// records of the last apply can also hold a Route's key.
func isBookkeeping(key string) bool {
	return kube.IsApplyRecord(key) || key == "openshift.io/host.generated" || strings.HasPrefix(key, "traffic.crossplane.io/")
}

// withoutNulls copies a value, leaving out the fields that have no value, as an API server would.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(value))
		for name, field := range value {
			if field != nil {
				fields[name] = withoutNulls(field)
			}
		}
		return fields
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withoutNulls(item)
		}
		return items
	}
	return value
}

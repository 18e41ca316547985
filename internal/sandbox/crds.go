package sandbox

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sim/openshift"
	xpkg "github.com/provider-traffic/provider-traffic/package"
)

const (
	istioModule     = "istio.io/api@v1.32.0"
	openShiftModule = "github.com/openshift/api@v0.0.0-20260810132456-8f52beb625b5"

	// CRDWarmUp is how long an API server delays each create of a new kind by
	// two seconds, which would spoil any measurement.
	CRDWarmUp = 5 * time.Second
)

// Istio is the API of the Istio objects on the target cluster.
var Istio = schema.GroupVersion{Group: "networking.istio.io", Version: "v1"}

// TargetKinds are the kinds that the provider manages on the target cluster.
var TargetKinds = []schema.GroupVersionKind{
	Istio.WithKind("DestinationRule"), Istio.WithKind("VirtualService"), Istio.WithKind("Gateway"), Istio.WithKind("ServiceEntry"),
	openshift.Routes.GroupVersion().WithKind("Route"),
}

// ProviderCRDs returns the CRDs of the provider's package.
func ProviderCRDs() ([]*unstructured.Unstructured, error) {
	files, err := fs.Glob(xpkg.CRDs, "crds/*.yaml")
	if err != nil {
		return nil, err
	}
	var crds []*unstructured.Unstructured
	for _, file := range files {
		text, err := xpkg.CRDs.ReadFile(file)
		if err != nil {
			return nil, err
		}
		objects, err := Decode(text)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", file, err)
		}
		crds = append(crds, objects...)
	}
	return crds, nil
}

// TargetCRDs returns Istio's and OpenShift's own CRDs for the kinds we manage.
func TargetCRDs(ctx context.Context) ([]*unstructured.Unstructured, error) {
	istio, err := moduleFile(ctx, istioModule, "kubernetes/customresourcedefinitions.gen.yaml")
	if err != nil {
		return nil, err
	}
	route, err := moduleFile(ctx, openShiftModule, "route/v1/zz_generated.crd-manifests/routes.crd.yaml")
	if err != nil {
		return nil, err
	}
	crds, err := Decode(slices.Concat(istio, []byte("\n---\n"), route))
	return slices.DeleteFunc(crds, func(crd *unstructured.Unstructured) bool {
		kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
		return !slices.ContainsFunc(TargetKinds, func(managed schema.GroupVersionKind) bool { return managed.Kind == kind })
	}), err
}

// Decode returns the objects of a YAML stream.
func Decode(text []byte) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	documents := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		object := &unstructured.Unstructured{}
		if err == nil {
			err = yaml.Unmarshal(document, &object.Object)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot decode document %d: %w", len(objects)+1, err)
		}
		if len(object.Object) > 0 {
			objects = append(objects, object)
		}
	}
}

// InstallCRDs creates the CRDs and waits until their kinds are served.
func (c *Cluster) InstallCRDs(ctx context.Context, crds ...*unstructured.Unstructured) error {
	// Each refusal is reported, since finding the next would take another start.
	failures := make([]error, len(crds))
	var installs sync.WaitGroup
	for i, crd := range crds {
		installs.Go(func() {
			if err := c.installCRD(ctx, crd.DeepCopy()); err != nil {
				failures[i] = fmt.Errorf("cannot install %s: %w", crd.GetName(), err)
			}
		})
	}
	installs.Wait()
	return errors.Join(failures...)
}

func (c *Cluster) installCRD(ctx context.Context, crd *unstructured.Unstructured) error {
	if err := c.Create(ctx, crd); err != nil {
		return err
	}
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	return poll(ctx, func(ctx context.Context) (bool, error) {
		mapping, err := c.RESTMapper().RESTMapping(schema.GroupKind{Group: group, Kind: kind})
		if err == nil {
			// The mapper also remembers a kind whose CRD was deleted.
			list := &metav1.PartialObjectMetadataList{}
			list.SetGroupVersionKind(mapping.GroupVersionKind)
			err = c.List(ctx, list, client.Limit(1))
		}
		return err == nil, nil
	})
}

// ApplyObjects creates or updates objects with a server-side apply, in order.
func (c *Cluster) ApplyObjects(ctx context.Context, objects ...*unstructured.Unstructured) error {
	for _, object := range objects {
		if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("sandbox"), client.ForceOwnership); err != nil {
			return fmt.Errorf("cannot apply %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}

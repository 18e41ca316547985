package kube

import (
	"context"
	"maps"
	"net/http"
	"net/url"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kuberest "k8s.io/client-go/rest"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// strictWrite has the server refuse a field that it would otherwise drop.
var strictWrite = url.Values{"fieldValidation": {metav1.FieldValidationStrict}, "fieldManager": {manager}}

type client[P, O any] struct {
	collection
	kind *Kind[P, O]
}

func (c *client[P, O]) Capabilities() driver.Capabilities[P, Object] {
	return driver.Capabilities[P, Object]{Watch: c.Watch, ImmutableChanges: c.kind.Immutable}
}

// checkName refuses the names that no object can have and that escaping does not keep in one path segment.
func checkName(name string) error {
	if name == "" || len(kuberest.IsValidPathSegmentName(name)) > 0 {
		return fault.Invalid.Errorf("%q is not a Kubernetes name: change crossplane.io/external-name, and give a namespace in forProvider.metadata.namespace", name)
	}
	return nil
}

func (c *client[P, O]) Get(ctx context.Context, key driver.Key) (*Object, error) {
	if err := checkName(key.Name); err != nil && !key.Deleting {
		return nil, err
	} else if err != nil {
		return nil, nil //nolint:nilerr // No object can have this name, so there is none to delete.
	}
	object, err := c.object(ctx, call{method: http.MethodGet, namespace: key.Location, name: key.Name}, key.Name)
	if c.isGone(ctx, err, key.Name, key.Deleting) {
		return nil, nil
	}
	return object, err
}

func (c *client[P, O]) Validate(request driver.Request[P], live *Object) error {
	if err := checkName(request.Name); err != nil || c.kind.Reveal == nil {
		return err
	}
	var modelled P
	if live != nil {
		if err := decodeSpec(live, &modelled); err != nil {
			return err
		}
	}
	_, err := c.spec(request, &modelled)
	return err
}

func (c *client[P, O]) Create(ctx context.Context, request driver.Request[P]) (driver.Result[Object], error) {
	if err := checkName(request.Name); err != nil {
		return driver.Result[Object]{}, err
	}
	spec, err := c.spec(request, new(P))
	if err != nil {
		return driver.Result[Object]{}, err
	}
	metadata := metav1.ObjectMeta{Namespace: request.Location, Name: request.Name}
	return c.write(ctx, call{method: http.MethodPost, namespace: request.Location}, request, metadata, spec)
}

// Update replaces the live version. Server-side apply would leave the fields that others added.
func (c *client[P, O]) Update(ctx context.Context, request driver.Request[P], live *Object) (driver.Result[Object], error) {
	spec, err := c.rebasedSpec(request, live)
	if err != nil {
		return driver.Result[Object]{}, err
	}
	remote, err := c.Describe(live)
	if err != nil {
		return driver.Result[Object]{}, err
	}
	// Annotations that the engine was not shown are not its to remove.
	metadata := live.ObjectMeta
	metadata.Annotations = maps.Clone(live.Annotations)
	for name := range (*c.kind.Metadata(&remote.Parameters)).Annotations {
		delete(metadata.Annotations, name)
	}
	return c.write(ctx, call{method: http.MethodPut, namespace: live.Namespace, name: live.Name}, request, metadata, spec)
}

// spec returns the spec that a request asks for, secrets included.
func (c *client[P, O]) spec(request driver.Request[P], live *P) (*P, error) {
	spec := *request.Want
	*c.kind.Metadata(&spec) = nil
	if c.kind.Reveal == nil {
		return &spec, nil
	}
	return &spec, c.kind.Reveal(&spec, live, request)
}

// rebasedSpec is spec with the live fields that our types do not model.
func (c *client[P, O]) rebasedSpec(request driver.Request[P], live *Object) (document.Object, error) {
	var modelled P
	var whole document.Object
	if err := decodeSpec(live, &modelled); err != nil {
		return nil, err
	}
	if err := decodeSpec(live, &whole); err != nil {
		return nil, err
	}
	spec, err := c.spec(request, &modelled)
	if err != nil {
		return nil, err
	}
	base, err := document.From(&modelled)
	if err != nil {
		return nil, err
	}
	want, err := document.From(spec)
	return document.Rebase(whole, base, want, c.kind.ItemKeys...), err
}

// write sends an object with the request's labels, annotations and mark.
func (c *client[P, O]) write(ctx context.Context, to call, request driver.Request[P], metadata metav1.ObjectMeta, spec any) (driver.Result[Object], error) {
	metav1.SetMetaDataAnnotation(&metadata, traffic.AnnotationMark, request.Mark.String())
	metadata.Labels = nil
	if wanted := *c.kind.Metadata(request.Want); wanted != nil {
		metadata.Labels = wanted.Labels
		maps.Copy(metadata.Annotations, wanted.Annotations)
	}
	to.query = strictWrite
	to.body = func(apiVersion string) any {
		return outgoing{APIVersion: apiVersion, Kind: c.Kind, Metadata: &metadata, Spec: spec}
	}
	object, err := c.object(ctx, to, metadata.Name)
	return driver.Result[Object]{Object: object}, err
}

func (c *client[P, O]) Delete(ctx context.Context, key driver.Key, live *Object) (driver.Result[Object], error) {
	options := metav1.DeleteOptions{
		TypeMeta:      metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		Preconditions: &metav1.Preconditions{UID: &live.UID, ResourceVersion: &live.ResourceVersion},
	}
	var reply wireObject
	err := c.do(ctx, call{method: http.MethodDelete, namespace: live.Namespace, name: live.Name, body: func(string) any { return options }}, &reply)
	switch {
	case err != nil && c.isGone(ctx, err, live.Name, key.Deleting):
		return driver.Result[Object]{Gone: true}, nil
	case err != nil:
		return driver.Result[Object]{}, err
	case reply.Kind == "Status" && string(reply.Status) == `"`+metav1.StatusSuccess+`"`:
		return driver.Result[Object]{Gone: true}, nil
	case reply.Metadata.UID != live.UID:
		return driver.Result[Object]{}, errUnreadable
	case len(reply.Metadata.Finalizers) > 0:
		return driver.Result[Object]{Object: reply.compact()}, nil
	default:
		return driver.Result[Object]{Gone: true}, nil
	}
}

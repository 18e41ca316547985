package harness

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

// A Namespace is one test's own, on both clusters. It is not deleted
// afterwards: that is slow, and the sandbox is thrown away.
type Namespace struct {
	// Name is unique, so it also serves as the stem of remote names.
	Name string

	t       testing.TB
	sandbox *sandbox.Sandbox
	cluster *sandbox.Cluster
}

// NewNamespace creates a namespace, and returns its control-plane side.
func NewNamespace(t testing.TB, s *sandbox.Sandbox) Namespace {
	t.Helper()
	return NamedNamespace(t, s, fixture.NewName())
}

// NamedNamespace is NewNamespace for data that holds the name. The namespace
// may be left from an earlier run of the same test.
func NamedNamespace(t testing.TB, s *sandbox.Sandbox, name string) Namespace {
	t.Helper()
	n := Namespace{Name: name, t: t, sandbox: s, cluster: s.Control}
	for _, cluster := range []*sandbox.Cluster{s.Control, s.Target} {
		Must(t, client.IgnoreAlreadyExists(cluster.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: n.Name}})))
	}
	return n
}

// OnTarget returns the namespace's side on the target cluster.
func (n Namespace) OnTarget() Namespace {
	n.cluster = n.sandbox.Target
	return n
}

// For returns the namespace for use by a subtest.
func (n Namespace) For(t testing.TB) Namespace {
	n.t = t
	return n
}

// Apply creates or updates the objects of a YAML stream, with the replacements
// that package fixture describes. ${name} is the same as ${namespace}.
func (n Namespace) Apply(manifests string) []*Resource {
	n.t.Helper()
	resources, err := n.TryApply(manifests)
	Must(n.t, err)
	return resources
}

// ApplyOne is Apply for a stream whose last object is the one of interest.
func (n Namespace) ApplyOne(manifests string) *Resource {
	n.t.Helper()
	resources := n.Apply(manifests)
	return resources[len(resources)-1]
}

// TryApply is Apply for manifests that may be refused.
func (n Namespace) TryApply(manifests string) ([]*Resource, error) {
	objects, err := sandbox.Decode([]byte(n.expand(manifests)))
	if err != nil {
		return nil, err
	}
	resources := make([]*Resource, len(objects))
	for i, object := range objects {
		if resources[i], err = n.apply(object); err != nil {
			return nil, err
		}
	}
	return resources, nil
}

func (n Namespace) apply(object *unstructured.Unstructured) (*Resource, error) {
	namespaced, err := n.cluster.IsObjectNamespaced(object)
	if err != nil {
		return nil, err
	}
	if namespaced && object.GetNamespace() == "" {
		object.SetNamespace(n.Name)
	}
	resource := &Resource{Key: client.ObjectKeyFromObject(object), GVK: object.GroupVersionKind(), namespace: n, t: n.t}
	return resource, n.cluster.ApplyObjects(n.t.Context(), object)
}

// Resource returns a handle on an object that need not exist yet.
func (n Namespace) Resource(apiVersion, kind, name string) *Resource {
	return &Resource{Key: client.ObjectKey{Namespace: n.Name, Name: name}, GVK: schema.FromAPIVersionAndKind(apiVersion, kind), namespace: n, t: n.t}
}

// Prepare applies a fixture's prerequisites and waits for the managed ones.
func (n Namespace) Prepare(f fixture.Fixture) {
	n.t.Helper()
	for _, r := range n.Apply(f.Expand(n.sandbox, fixture.Ref{Namespace: n.Name, Name: n.Name}, f.Prerequisites)) {
		if strings.HasSuffix(r.GVK.Group, ".traffic.m.crossplane.io") {
			r.AwaitReady()
		}
	}
}

func (n Namespace) expand(text string) string {
	return fixture.Expand(text, fixture.Ref{Namespace: n.Name, Name: n.Name}, nil)
}

package chaos

import (
	"context"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

// A survey is all that the control plane and the backends hold. It is read
// from the API servers and the simulators' stores, never through the provider.
type survey struct {
	// resources are keyed by name, which no two share.
	resources map[string]*unstructured.Unstructured
	// users is how many resources the default config takes to be using it.
	users   int
	objects []remoteObject
}

type remoteObject struct{ collection, name string }

func (o remoteObject) String() string { return o.collection + " " + o.name }

// belongsTo is also true of a certificate's successors and a renamed balancer, whose names gain a suffix.
func (o remoteObject) belongsTo(l *life) bool { return strings.HasPrefix(o.name, l.ref.Name) }

func takeSurvey(ctx context.Context) (s survey, err error) {
	s.resources = map[string]*unstructured.Unstructured{}
	for _, f := range fixture.All() {
		resources, err := list(ctx, box.Control, f.GroupVersionKind())
		if err != nil {
			return s, err
		}
		for _, resource := range resources {
			s.resources[resource.GetName()] = &resource
		}
	}
	config := defaultConfig()
	if err := box.Control.Get(ctx, client.ObjectKeyFromObject(config), config); err != nil {
		return s, err
	}
	users, _, _ := unstructured.NestedInt64(config.Object, "status", "users")
	s.users = int(users)

	for link := range box.GCP.Objects(sandbox.Project) {
		s.objects = append(s.objects, remoteObject{path.Base(path.Dir(link)), path.Base(link)})
	}
	for _, entry := range box.Rancher.Entries() {
		s.objects = append(s.objects, remoteObject{"globalDns", entry.Name})
	}
	for _, provider := range box.Rancher.Providers() {
		s.objects = append(s.objects, remoteObject{"globalDnsProvider", provider.Name})
	}
	for _, balancer := range box.OneAndOne.Balancers() {
		s.objects = append(s.objects, remoteObject{"balancer " + balancer.ID, balancer.Name})
	}
	for _, kind := range sandbox.TargetKinds {
		objects, err := list(ctx, box.Target, kind)
		if err != nil {
			return s, err
		}
		for _, object := range objects {
			s.objects = append(s.objects, remoteObject{kind.Kind, object.GetName()})
		}
	}
	return s, nil
}

func defaultConfig() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: fixture.Parse("{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: ClusterProviderConfig, metadata: {name: default}}")}
}

func list(ctx context.Context, cluster *sandbox.Cluster, kind schema.GroupVersionKind) ([]unstructured.Unstructured, error) {
	all := &unstructured.UnstructuredList{}
	all.SetGroupVersionKind(kind)
	err := cluster.List(ctx, all)
	return all.Items, err
}

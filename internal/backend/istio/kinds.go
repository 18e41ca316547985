// Package istio manages Istio's networking objects.
package istio

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/kube"
)

// Kinds are the Istio kinds.
var Kinds = []*driver.Kind{driver.NewKind(DestinationRule), driver.NewKind(VirtualService), driver.NewKind(Gateway), driver.NewKind(ServiceEntry)}

// DestinationRule defines the kind of that name.
var DestinationRule = define(v1alpha1.NewDestinationRule, "destinationrules",
	driver.Tree{Stage: driver.StageTrafficPolicy, HostsField: "host"},
	func(p *v1alpha1.DestinationRuleParameters) **traffic.ObjectMetadata { return &p.Metadata },
	func(p *v1alpha1.DestinationRuleParameters, s status) v1alpha1.DestinationRuleObservation {
		return v1alpha1.DestinationRuleObservation{DestinationRuleParameters: *p.DeepCopy(), Analysis: s.Analysis}
	},
	"istio_destination_rule")

// VirtualService defines the kind of that name.
var VirtualService = define(v1alpha1.NewVirtualService, "virtualservices",
	driver.Tree{Stage: driver.StageRouting, HostsField: "hosts", NameLinks: []driver.NameLink{
		{Path: "gateways", Kinds: []schema.GroupVersionKind{v1alpha1.GatewayGroupVersionKind}},
		{Path: "destination.host", Kinds: []schema.GroupVersionKind{v1alpha1.ServiceEntryGroupVersionKind, v1alpha1.DestinationRuleGroupVersionKind}, ByHost: true},
		{Path: "delegate", Kinds: []schema.GroupVersionKind{v1alpha1.VirtualServiceGroupVersionKind}},
	}},
	func(p *v1alpha1.VirtualServiceParameters) **traffic.ObjectMetadata { return &p.Metadata },
	func(p *v1alpha1.VirtualServiceParameters, s status) v1alpha1.VirtualServiceObservation {
		return v1alpha1.VirtualServiceObservation{VirtualServiceParameters: *p.DeepCopy(), Analysis: s.Analysis}
	})

// Gateway defines the kind of that name.
var Gateway = define(v1alpha1.NewGateway, "gateways",
	driver.Tree{Stage: driver.StageGateway, Entry: true},
	func(p *v1alpha1.GatewayParameters) **traffic.ObjectMetadata { return &p.Metadata },
	func(p *v1alpha1.GatewayParameters, s status) v1alpha1.GatewayObservation {
		return v1alpha1.GatewayObservation{GatewayParameters: *p.DeepCopy(), Analysis: s.Analysis}
	})

// ServiceEntry defines the kind of that name.
var ServiceEntry = define(v1alpha1.NewServiceEntry, "serviceentries",
	driver.Tree{Stage: driver.StageService, HostsField: "hosts"},
	func(p *v1alpha1.ServiceEntryParameters) **traffic.ObjectMetadata { return &p.Metadata },
	func(p *v1alpha1.ServiceEntryParameters, s status) v1alpha1.ServiceEntryObservation {
		return v1alpha1.ServiceEntryObservation{ServiceEntryParameters: *p.DeepCopy(), Analysis: s.Analysis, AllocatedAddresses: s.Addresses}
	})

// status is what istiod may write. It never says whether proxies have the
// object, so one that exists is ready.
type status struct {
	v1alpha1.Analysis
	Addresses []v1alpha1.AllocatedAddress `json:"addresses"`
}

func define[P, O any](
	newResource func() traffic.ManagedOf[P, O], plural string, tree driver.Tree,
	metadata func(*P) **traffic.ObjectMetadata, observation func(*P, status) O, terraformTypes ...string,
) *driver.Definition[P, O, kube.Object] {
	kind := kube.Kind[P, O]{
		Resource: kube.Resource{
			Group:  "networking.istio.io",
			Kind:   newResource().GetObjectKind().GroupVersionKind().Kind,
			Plural: plural,
			// Istio serves v1 from 1.22.
			Versions: []string{"v1", "v1beta1"},
			Product:  "Istio",
		},
		ItemKeys: []string{"destination", "port", "address"},
		Metadata: metadata,
		Observe: func(object *kube.Object, remote *driver.Remote[P, O]) {
			var s status
			if len(object.Status) > 0 {
				_ = json.Unmarshal(object.Status, &s) // The status is only shown, so what fits is enough.
			}
			remote.Observation = observation(&remote.Parameters, s)
		},
		Normalize: normalizeDurations[P],
	}
	definition := kind.Define(newResource)
	definition.Tree, definition.Import.TerraformTypes = tree, terraformTypes
	return definition
}

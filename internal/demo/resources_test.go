package demo

import (
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
)

func TestLongestChainFollowsReferences(t *testing.T) {
	resources, err := sandbox.Decode([]byte(`
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: BackendService
metadata: {name: shop}
status: {references: [{kind: HealthCheck, name: shop}, {kind: GlobalNetworkEndpointGroup, name: shop}]}
---
{apiVersion: gcp.traffic.m.crossplane.io/v1alpha1, kind: HealthCheck, metadata: {name: shop}}
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalNetworkEndpointGroup
metadata: {name: shop}
status: {references: [{kind: Route, name: shop}]}
---
{apiVersion: openshift.traffic.m.crossplane.io/v1alpha1, kind: Route, metadata: {name: shop}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := longestChain(resources); got != 3 || err != nil {
		t.Errorf("got %d and %v, want 3: the group, its endpoint and the service", got, err)
	}
}

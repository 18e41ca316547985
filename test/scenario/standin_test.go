package scenario

import (
	"fmt"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-traffic/provider-traffic/test/harness"
)

// These tests hold the OpenShift stand-in itself to OpenShift's rules.

func bareRoute(name, spec string) string {
	return fmt.Sprintf("{apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: %s}, spec: %s}", name, spec)
}

func TestStandInDefaultsAndKeepsTheHost(t *testing.T) {
	t.Parallel()
	route := harness.NewNamespace(t, box).OnTarget().ApplyOne(bareRoute("till", `{host: "", to: {kind: "", name: till}, tls: {}}`))
	const generated = `
metadata: {annotations: {openshift.io/host.generated: "true"}}
spec: {host: "till-${namespace}.apps.example.com", wildcardPolicy: None, to: {kind: Service, weight: 100}, tls: {termination: edge}}
status: {ingress: [{host: "till-${namespace}.apps.example.com", conditions: [{type: Admitted, status: "True"}]}]}`
	route.AwaitMatch(generated)
	route.Patch("spec: {host: null, tls: {termination: Edge}}")
	route.AwaitMatch(generated)

	for patch, field := range map[string]string{"spec: {wildcardPolicy: Subdomain}": "spec.wildcardPolicy", `spec: {path: "/a b"}`: "spec.path"} {
		if err := route.TryPatch(patch); !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), field) {
			t.Errorf("%s gave %v, want a 422 that names %s", patch, err, field)
		}
	}
}

func TestStandInGivesAHostToOneNamespace(t *testing.T) {
	t.Parallel()
	const admitted = `status: {ingress: [{conditions: [{status: "True"}]}]}`
	home, away := harness.NewNamespace(t, box).OnTarget(), harness.NewNamespace(t, box).OnTarget()
	spec := func(path string) string {
		return fmt.Sprintf("{host: %s.example.com, path: %s, to: {name: till}}", home.Name, path)
	}
	first := home.ApplyOne(bareRoute("first", spec("/a")))
	first.AwaitMatch(admitted)
	// Age is kept in seconds, and a tie goes by UID.
	time.Sleep(time.Second)
	rival := away.ApplyOne(bareRoute("rival", spec("/b")))
	rival.AwaitMatch(`status: {ingress: [{conditions: [{status: "False", reason: HostAlreadyClaimed}]}]}`)
	sibling := home.ApplyOne(bareRoute("sibling", spec("/c")))
	sibling.AwaitMatch(admitted)

	sibling.Delete()
	first.Delete()
	rival.AwaitMatch(admitted)
}

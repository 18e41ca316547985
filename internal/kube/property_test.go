package kube_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"

	istioapi "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	routeapi "github.com/provider-traffic/provider-traffic/apis/openshift/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/istio"
	"github.com/provider-traffic/provider-traffic/internal/backend/openshift"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/kube"
)

func TestOneWriteTakesAnyObjectToAnySpec(t *testing.T) {
	t.Run("DestinationRule", converges(istio.DestinationRule))
	t.Run("VirtualService", converges(istio.VirtualService))
	t.Run("Gateway", converges(istio.Gateway))
	t.Run("ServiceEntry", converges(istio.ServiceEntry))
	t.Run("Route", converges(openshift.Route))
}

func newFiller() *randfill.Filler {
	return randfill.NewWithSeed(1).NilChance(0.4).NumElements(0, 2).Funcs(
		func(m *traffic.ObjectMetadata, c randfill.Continue) {
			c.Fill(&m.Labels)
			c.Fill(&m.Annotations)
		},
		func(d *istioapi.Duration, c randfill.Continue) { *d = istioapi.Duration(fmt.Sprint(c.Intn(99)+1, "m")) },
		func(p *routeapi.Port, c randfill.Continue) {
			p.TargetPort = intstr.Parse([]string{"80", "http"}[c.Intn(2)])
		},
		func(tls *routeapi.TLS, c randfill.Continue) {
			*tls = []routeapi.TLS{
				{Termination: "passthrough", InsecureEdgeTerminationPolicy: "None"},
				{Termination: "edge", ExternalCertificate: &routeapi.ExternalCertificate{Name: c.String(0)}},
				{Termination: "reencrypt", Certificate: c.String(0), CACertificate: c.String(0), DestinationCACertificate: c.String(0)},
			}[c.Intn(3)]
		})
}

// drift settles want against an object, and returns the normalized object and what differs.
func drift[P, O any](t *testing.T, client driver.Client[P, O, kube.Object], want *P, object *kube.Object) (*P, []document.Change) {
	t.Helper()
	remote, err := client.Describe(object)
	must(t, err)
	must(t, client.Normalize(t.Context(), till, want, &remote.Parameters, nil))
	wanted, err := document.From(want)
	must(t, err)
	had, err := document.From(&remote.Parameters)
	must(t, err)
	return &remote.Parameters, document.Diff(wanted, had)
}

func converges[P, O any](kind *driver.Definition[P, O, kube.Object]) func(*testing.T) {
	return func(t *testing.T) {
		client, filler := kind.Client(open(t, echo)), newFiller()
		for range 100 {
			first, second := new(P), new(P)
			filler.Fill(first)
			filler.Fill(second)
			must(t, client.Normalize(t.Context(), till, first, nil, nil))
			created, err := client.Create(t.Context(), driver.Request[P]{Key: till, Want: first})
			must(t, err)
			if _, changes := drift(t, client, first, created.Object); len(changes) > 0 {
				t.Fatalf("a new object has drift: %v", changes)
			}
			have, _ := drift(t, client, second, created.Object)
			updated, err := client.Update(t.Context(), driver.Request[P]{Key: till, Want: second, Have: have}, created.Object)
			must(t, err)
			if _, changes := drift(t, client, second, updated.Object); len(changes) > 0 {
				t.Fatalf("an updated object has drift: %v", changes)
			}
		}
	}
}

func TestDurationsDriftExactlyWhenTheirLengthDoes(t *testing.T) {
	client, filler := connect(t, echo), newFiller()
	for _, longer := range []time.Duration{0, time.Millisecond} {
		for range 100 {
			want := &rule{}
			filler.Fill(want)
			want.Metadata = nil
			text, err := json.Marshal(want)
			must(t, err)
			spec, durations := string(text), 0
			for minutes := range 100 {
				written := fmt.Sprintf(`:"%dm"`, minutes)
				durations += strings.Count(spec, written)
				spec = strings.ReplaceAll(spec, written, fmt.Sprintf(`:"%.3fs"`, (time.Duration(minutes)*time.Minute+longer).Seconds()))
			}
			if longer == 0 {
				durations = 0
			}
			if _, changes := drift(t, client, want, &kube.Object{Spec: []byte(spec)}); len(changes) != durations {
				t.Fatalf("got the drift %v, want %d changes", changes, durations)
			}
		}
	}
}

func TestRouteIsComparedByMeaning(t *testing.T) {
	client := openshift.Route.Client(open(t, echo))
	for _, c := range []struct {
		want, have string
		paths      []string
	}{
		{"{to: {name: a}}", `{"host": "made", "to": {"kind": "Service", "name": "a", "weight": 100}, "wildcardPolicy": "None"}`, nil},
		{"{to: {name: a}}", `{"to": {"kind": "", "name": "a", "weight": 0}}`, []string{"to.weight"}},
		{"{httpHeaders: {}}", `{"httpHeaders": {"actions": {"request": null, "response": null}}}`, nil},
		{"{tls: {termination: edge}}", `{"tls": {"termination": "edge", "insecureEdgeTerminationPolicy": "None", "key": "hidden"}}`, nil},
		{"{tls: {termination: edge}}", `{"tls": {"termination": "edge", "insecureEdgeTerminationPolicy": "Allow"}}`, []string{"tls.insecureEdgeTerminationPolicy"}},
		{"{port: {targetPort: 80}}", `{"port": {"targetPort": "80"}}`, []string{"port.targetPort"}},
		{"{subdomain: a}", `{"subdomain": "a", "host": "added"}`, []string{"host"}},
	} {
		_, changes := drift(t, client, parse[routeapi.RouteParameters](t, c.want), &kube.Object{Spec: []byte(c.have)})
		if !slices.EqualFunc(changes, c.paths, func(change document.Change, path string) bool { return change.Path == path }) {
			t.Errorf("%s against %s gave %v, want %v", c.want, c.have, changes, c.paths)
		}
	}
}

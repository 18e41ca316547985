package isolation

import (
	"context"
	"encoding/base64"
	"fmt"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
	"github.com/provider-traffic/provider-traffic/test/measure"
)

const (
	crowdSize = 1000
	// clients is how many requests a crowd keeps under way.
	clients = 8
)

// start runs a sandbox whose provider has its default settings.
func start(b *testing.B) *sandbox.Sandbox {
	log.SetLogger(logr.Discard())
	provider, err := harness.Build(b.Context(), "provider")
	harness.Must(b, err)
	box, err := sandbox.Start(b.Context(), sandbox.Options{
		Dir: b.TempDir(), ProviderBinary: provider, ProviderArgs: []string{"--allow-local-endpoints"},
		OperationTime: 50 * time.Millisecond, Proxy: true, NoControllers: true,
	})
	harness.Must(b, err)
	b.Cleanup(box.Stop)
	return box
}

// A crowd is many resources of one kind in a namespace of their own.
type crowd struct {
	harness.Namespace
	fixture.Fixture

	box       *sandbox.Sandbox
	resources []*unstructured.Unstructured
}

func newCrowd(b *testing.B, box *sandbox.Sandbox, kind string) *crowd {
	c := &crowd{Namespace: harness.NewNamespace(b, box), Fixture: fixture.Of(kind), box: box}
	c.Prepare(c.Fixture)
	return c
}

func (c *crowd) setCredential(value string) {
	c.Apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: credentials}, data: {value: %q}}", base64.StdEncoding.EncodeToString([]byte(value))))
}

// connect applies so many configs, each a connection, and returns patches that
// select them. On GCP their project has the namespace's name.
func (c *crowd) connect(count int) (patches []string) {
	const secret = "secretRef: {name: credentials, key: value}"
	section, credential := "kubernetes: {credentials: {source: Secret, "+secret+"}}", string(c.box.Target.ProviderKubeconfig)
	if c.Backend == "gcp" {
		section = fmt.Sprintf("gcp: {projectID: %s, endpoint: %q, requestsPerMinute: 600000, credentials: {source: AccessToken, %s}}", c.Name, c.box.Env.GCP.URL, secret)
		credential = c.box.Env.GCP.Token
	}
	c.setCredential(credential)
	for i := range count {
		c.Apply(fmt.Sprintf("{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: ProviderConfig, metadata: {name: own-%d}, spec: {%s}}", i, section))
		patches = append(patches, fmt.Sprintf("spec: {providerConfigRef: {kind: ProviderConfig, name: own-%d}}", i))
	}
	return patches
}

// create deals the patches out among the resources in turn.
func (c *crowd) create(b *testing.B, count int, patches ...string) {
	for i := range count {
		resource := c.Manifest(c.box, fixture.Ref{Namespace: c.Name, Name: fixture.NewName()}, c.Minimal)
		resource.Object = fixture.Merge(resource.Object, fixture.Parse(patches[i%len(patches)]))
		c.resources = append(c.resources, resource)
	}
	c.each(b, func(ctx context.Context, resource *unstructured.Unstructured) error {
		return c.box.Control.Create(ctx, resource)
	})
}

func (c *crowd) each(b *testing.B, do func(context.Context, *unstructured.Unstructured) error) {
	harness.Must(b, measure.InParallel(b.Context(), clients, c.resources, do))
}

// await waits until every resource passes the check.
func (c *crowd) await(b *testing.B, check sandbox.Check) {
	deadline := time.Now().Add(10 * time.Minute)
	for {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(c.GroupVersionKind())
		harness.Must(b, c.box.Control.List(b.Context(), &list, client.InNamespace(c.Name)))
		var unmet error
		for i := 0; i < len(list.Items) && unmet == nil; i++ {
			unmet = check(&list.Items[i])
		}
		if unmet == nil {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("a %s never got there: %v", c.Kind, unmet)
		}
		time.Sleep(2 * time.Second)
	}
}

// Package upgrade runs the steps of CHANGELOG.md, as they are written there, against a real API server.
package upgrade

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	ourGroup   = "traffic.m.crossplane.io"
	otherGroup = "other.m.crossplane.io"
)

func TestTheOldUsagesAreReleased(t *testing.T) {
	log.SetLogger(logr.Discard())
	box, err := sandbox.Start(t.Context(), sandbox.Options{Dir: t.TempDir(), NoProvider: true, NoCRDs: true, NoTarget: true})
	harness.Must(t, err)
	t.Cleanup(box.Stop)
	cluster, step := box.Control, shellBlock(t, "Release the old ProviderConfigUsages")
	ours, others := usageCRD(t, ourGroup), usageCRD(t, otherGroup)
	release := func(t *testing.T) {
		t.Helper()
		runShell(t, box, step)
		if err := cluster.Get(t.Context(), client.ObjectKeyFromObject(ours), ours.DeepCopy()); err == nil || client.IgnoreNotFound(err) != nil {
			t.Errorf("the CRD is not gone: %v", err)
		}
	}

	t.Run("with no CRD", release)

	t.Run("with no usage", func(t *testing.T) {
		harness.Must(t, cluster.InstallCRDs(t.Context(), ours))
		release(t)
	})

	t.Run("with usages in several namespaces", func(t *testing.T) {
		harness.Must(t, cluster.InstallCRDs(t.Context(), ours, others))
		stuck := namespace("stuck")
		harness.Must(t, cluster.ApplyObjects(t.Context(), namespace("shop"), namespace("blog"), stuck))
		held, foreign := usage(ourGroup, "stuck", "a"), usage(otherGroup, "shop", "a")
		released := usage(ourGroup, "blog", "released")
		released.SetFinalizers(nil)
		usages := []*unstructured.Unstructured{
			held, foreign, released, usage(ourGroup, "shop", "a"), usage(ourGroup, "shop", "b"), usage(ourGroup, "blog", "a"), usage(ourGroup, "default", "a"),
		}
		harness.Must(t, cluster.ApplyObjects(t.Context(), usages...))
		// The namespace controller would delete the usage too, but only after five seconds.
		harness.Must(t, errors.Join(cluster.Delete(t.Context(), stuck), cluster.Delete(t.Context(), held)))
		harness.Must(t, cluster.Get(t.Context(), client.ObjectKeyFromObject(held), held))

		release(t)

		harness.Must(t, cluster.Get(t.Context(), client.ObjectKeyFromObject(foreign), foreign))
		if len(foreign.GetFinalizers()) != 1 || foreign.GetDeletionTimestamp() != nil {
			t.Errorf("another provider's usage was changed: %v", foreign)
		}
		if box.HasControllers() {
			harness.Eventually(t, func() error {
				if err := cluster.Get(t.Context(), client.ObjectKeyFromObject(stuck), stuck); err != nil {
					return client.IgnoreNotFound(err)
				}
				return fmt.Errorf("the namespace is still there: %v", stuck.Object["status"])
			})
		}
	})
}

// shellBlock returns the first block of shell under a heading of the changelog.
func shellBlock(t *testing.T, heading string) string {
	t.Helper()
	changelog, err := os.ReadFile("../../CHANGELOG.md")
	harness.Must(t, err)
	found := regexp.MustCompile("(?s)# " + regexp.QuoteMeta(heading) + "\n.*?```sh\n(.*?)```").FindSubmatch(changelog)
	if found == nil {
		t.Fatalf("CHANGELOG.md has no shell under %q", heading)
	}
	return string(found[1])
}

// runShell also fails on a complaint from a command whose status the script drops, since a user would see it.
func runShell(t *testing.T, box *sandbox.Sandbox, script string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, "sh", "-ec", script)
	cmd.Env = append(os.Environ(), "PATH="+box.Binaries+":"+os.Getenv("PATH"), "KUBECONFIG="+box.Env.ControlKubeconfig, "HOME="+t.TempDir())
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = t.Output(), &complaints, time.Second
	if err := cmd.Run(); err != nil || complaints.Len() > 0 {
		t.Fatalf("the step failed: %v\n%s", err, &complaints)
	}
}

func usageCRD(t *testing.T, group string) *unstructured.Unstructured {
	t.Helper()
	text, err := os.ReadFile("testdata/providerconfigusages.yaml")
	harness.Must(t, err)
	return &unstructured.Unstructured{Object: fixture.Parse(strings.ReplaceAll(string(text), ourGroup, group))}
}

func namespace(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: fixture.Parse("{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}")}
}

func usage(group, namespace, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: fixture.Parse(fmt.Sprintf(`
apiVersion: %s/v1alpha1
kind: ProviderConfigUsage
metadata: {namespace: %s, name: %s, finalizers: [finalizer.providerconfigusage.crossplane.io]}
providerConfigRef: {kind: ClusterProviderConfig, name: default}
resourceRef: {apiVersion: istio.%[1]s/v1alpha1, kind: DestinationRule, name: %[3]s}`, group, namespace, name))}
}

package scenario

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// A backup is a resource as a backup tool keeps it.
type backup struct {
	*harness.Resource
	saved *unstructured.Unstructured
}

func backUp(r *harness.Resource) backup {
	r.AwaitReady()
	return backup{r, r.Await(hasStoredItsBinding)}
}

// lose takes the resource away and leaves its object, as losing a control plane does.
func (b backup) lose() {
	b.Patch(withoutDelete)
	b.Delete()
	b.AwaitGone()
}

// restore creates the resource again, with a new UID.
func (b backup) restore(t *testing.T, withStatus bool) {
	t.Helper()
	restored := &unstructured.Unstructured{
		Object: fixture.Merge(b.saved.Object, fixture.Parse("{status: null, metadata: {uid: null, resourceVersion: null, managedFields: null}}")),
	}
	if !withStatus {
		harness.Must(t, box.Control.Create(t.Context(), restored))
		return
	}
	// Status takes a second request, and the provider must not get in between.
	restored.Object = fixture.Merge(restored.Object, fixture.Parse(annotate("crossplane.io/paused", "true")))
	harness.Must(t, box.Control.Create(t.Context(), restored))
	b.AwaitUnsynced("Paused")
	patch, err := json.Marshal([]fixture.Document{{"op": "add", "path": "/status", "value": b.saved.Object["status"]}})
	harness.Must(t, err)
	harness.Must(t, box.Control.Status().Patch(t.Context(), restored, client.RawPatch(types.JSONPatchType, patch)))
	b.Patch("metadata: {annotations: {crossplane.io/paused: null}}")
	// The conditions that were put back say nothing about the present.
	b.Reconcile()
}

func forEachRestore(t *testing.T, test func(t *testing.T, withStatus bool)) {
	t.Parallel()
	for name, withStatus := range map[string]bool{"without status": false, "with status": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, withStatus)
		})
	}
}

// gcpWritesFromNow returns a check that the provider has sent no new write that mentions the stem.
func gcpWritesFromNow(t *testing.T, stem string) (areNone func()) {
	before := len(fixture.ProviderWrites(box.GCP.Control, stem))
	return func() {
		t.Helper()
		if writes := fixture.ProviderWrites(box.GCP.Control, stem); len(writes) > before {
			t.Fatalf("the provider sent %s %s", writes[before].Method, writes[before].Path)
		}
	}
}

func TestARestoredResourceKeepsLinksToWhatIsNotRestoredYet(t *testing.T) {
	t.Parallel()
	const (
		certificate, check = "managed: {domains: [shop.example.com]}", "tcpHealthCheck: {}"
		optional           = "policy: {resolution: Optional}"
	)
	for name, test := range map[string]struct {
		kind, forProvider string
		// The resource links to referents of one kind. The one named late is the last to be restored.
		referentKind, referent string
		referents              []string
		edit, afterEdit        string
	}{
		"selector": {
			"TargetHTTPSProxy", "{urlMap: sandbox-url-map, sslCertificatesSelector: {matchLabels: {linked: 'yes'}}}",
			"ManagedSSLCertificate", certificate, []string{"early", "late"},
			"quicOverride: ENABLE", `{quicOverride: ENABLE, sslCertificates: ["~-early$"]}`,
		},
		"optional selector": {
			"BackendService", "healthChecksSelector: {matchLabels: {linked: 'yes'}, " + optional + "}",
			"HealthCheck", check, []string{"late"},
			"timeoutSec: 7", "{timeoutSec: 7, healthChecks: null}",
		},
		"optional reference": {
			"BackendService", `healthChecksRefs: [{name: "${namespace}-late", ` + optional + "}]",
			"HealthCheck", check, []string{"late"},
			"timeoutSec: 7", "{timeoutSec: 7, healthChecks: null}",
		},
	} {
		for _, ending := range []string{"restored", "edited"} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				forEachRestore(t, func(t *testing.T, withStatus bool) {
					s, namespace := gcpSubject(t, test.kind)
					var referents []backup
					for _, suffix := range test.referents {
						referent := gcpApply(namespace, test.referentKind, suffix, test.referent)
						referent.Patch("metadata: {labels: {linked: 'yes'}}")
						referents = append(referents, backUp(referent))
					}
					late := referents[len(referents)-1]
					s.Create(gcpState(test.forProvider, ""))
					s.AwaitMatch(fmt.Sprintf("status: {references: [%s{name: %s}]}", strings.Repeat("{}, ", len(referents)-1), late.Key.Name))
					linking := backUp(s.Resource)
					linking.lose()
					for _, referent := range referents {
						referent.lose()
					}

					wroteNothing := gcpWritesFromNow(t, namespace.Name)
					for _, early := range referents[:len(referents)-1] {
						early.restore(t, withStatus)
						early.AwaitReady()
					}
					linking.restore(t, withStatus)
					s.Reconcile()
					wroteNothing()
					s.AwaitUnsynced("Waiting", late.Key.Name)

					if ending == "edited" {
						s.Edit(test.edit)
						s.AwaitReady()
						s.Holds(test.afterEdit)
						return
					}
					late.restore(t, withStatus)
					late.AwaitReady()
					s.AwaitReady()
					wroteNothing()
				})
			})
		}
	}
}

func TestACertificateRestoredFromBeforeARotationFindsItsSuccessor(t *testing.T) {
	forEachRestore(t, func(t *testing.T, withStatus bool) {
		namespace := harness.NewNamespace(t, box)
		gcpRenew(namespace)
		certificate := backUp(gcpApply(namespace, "SSLCertificate", "own", gcpKeyPairRefs))
		chain, _ := gcpRenew(namespace)
		harness.Eventually(t, func() error {
			if found := gcpPaths(namespace.Name); len(found) != 1 || box.GCP.Object(found[0])["certificate"] != chain {
				return fmt.Errorf("the certificates are %v, want only the successor", found)
			}
			return nil
		})
		certificate.AwaitMatch("status: {operation: null, binding: {retiring: null}}")
		successor := gcpPaths(namespace.Name)
		certificate.lose()

		wroteNothing := gcpWritesFromNow(t, namespace.Name)
		certificate.restore(t, withStatus)
		certificate.Reconcile()
		certificate.AwaitReady()
		wroteNothing()
		certificate.AwaitMatch(fmt.Sprintf(`status: {atProvider: {selfLink: "~%s$"}}`, successor[0]))

		certificate.Delete()
		certificate.AwaitGone()
		if left := gcpPaths(namespace.Name); len(left) > 0 {
			t.Errorf("%v were left behind", left)
		}
	})
}

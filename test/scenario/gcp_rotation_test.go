package scenario

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const gcpKeyPairRefs = "{certificateSecretRef: {name: tls, key: tls.crt}, privateKeySecretRef: {name: tls, key: tls.key}}"

func gcpApplyKeyPair(namespace harness.Namespace, chain, key string) {
	namespace.Apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: tls}, stringData: {tls.crt: %q, tls.key: %q}}", chain, key))
}

// gcpRenew does what cert-manager does.
func gcpRenew(namespace harness.Namespace) (chain, key string) {
	chain, key = fixture.KeyPairValidFrom(time.Now().Add(-time.Minute))
	gcpApplyKeyPair(namespace, chain, key)
	return chain, key
}

// A rotation is a certificate on two proxies, which are checked at every change to any object.
type rotation struct {
	t           *testing.T
	namespace   harness.Namespace
	certificate *harness.Resource
	proxies     []*harness.Resource
	proxyPaths  []string
	chain, key  string
}

func newRotation(t *testing.T) *rotation {
	t.Helper()
	namespace := harness.NewNamespace(t, box)
	r := &rotation{t: t, namespace: namespace, proxyPaths: []string{
		gcpPrefix + "targetHttpsProxies/" + namespace.Name + "-front", gcpPrefix + "targetSslProxies/" + namespace.Name + "-front",
	}}
	r.chain, r.key = gcpRenew(namespace)
	r.certificate = gcpApply(namespace, "SSLCertificate", "own", gcpKeyPairRefs)
	r.proxies = []*harness.Resource{
		gcpApply(namespace, "TargetHTTPSProxy", "front", `{urlMap: sandbox-url-map, sslCertificatesRefs: [{name: "${namespace}-own"}]}`),
		gcpApply(namespace, "TargetSSLProxy", "front", "{backendService: sandbox-backend, sslCertificatesSelector: {matchLabels: {role: own}}}"),
	}
	r.awaitCertificates(1)

	var mu sync.Mutex
	var gaps error
	box.GCP.OnChange(func(change gcp.Change) {
		if strings.Contains(change.Path, namespace.Name) {
			_, err := r.served(change.Lookup)
			mu.Lock()
			defer mu.Unlock()
			gaps = errors.Join(gaps, err)
		}
	})
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		harness.Must(t, gaps)
	})
	return r
}

// served returns the chain on each proxy, or an error if one has no valid certificate.
func (r *rotation) served(lookup func(string) gcp.Object) (chains []string, err error) {
	for _, proxy := range r.proxyPaths {
		links, _ := lookup(proxy)["sslCertificates"].([]any)
		if len(links) != 1 {
			return nil, fmt.Errorf("%s has the certificates %v", proxy, links)
		}
		certificate := lookup(links[0].(string))
		if expires, err := time.Parse(time.RFC3339, fmt.Sprint(certificate["expireTime"])); err != nil || expires.Before(time.Now()) {
			return nil, fmt.Errorf("%s has %v, which is missing or expired", proxy, links[0])
		}
		chains = append(chains, certificate["certificate"].(string))
	}
	return chains, nil
}

// awaitCertificates waits until both proxies serve the newest chain, and so many certificates exist.
func (r *rotation) awaitCertificates(count int) {
	r.t.Helper()
	harness.Eventually(r.t, func() error {
		chains, err := r.served(box.GCP.Object)
		if err == nil && (chains[0] != r.chain || chains[1] != r.chain) {
			err = errors.New("a proxy serves another chain")
		}
		if found := gcpPaths("sslCertificates/" + r.namespace.Name); len(found) != count {
			err = errors.Join(err, fmt.Errorf("the certificates are %v, want %d", found, count))
		}
		return err
	})
	for _, resource := range append(r.proxies, r.certificate) {
		resource.AwaitReady()
	}
}

func (r *rotation) renew() { r.chain, r.key = gcpRenew(r.namespace) }

func TestGCPCertificateRotatesWithoutAGap(t *testing.T) {
	t.Parallel()
	r := newRotation(t)
	r.renew()
	r.awaitCertificates(1)
	// A second renewal overtakes the first.
	r.renew()
	r.renew()
	r.awaitCertificates(1)

	r.certificate.Settles(box.GCP.Control)
	gcpRefusedNothing(t, r.namespace.Name)
	for _, resource := range append(r.proxies, r.certificate) {
		hasNoWarning(t, resource)
	}
	r.certificate.Hides(strings.Split(r.key, "\n")[1])
}

func TestGCPRotationSurvivesAKillAtEachStep(t *testing.T) {
	r := newRotation(t)
	name := r.namespace.Name
	for _, step := range []control.Match{
		{Method: http.MethodPost, Path: "/global/sslCertificates", Contains: name},
		{Path: "/setSslCertificates", Contains: name},
		{Method: http.MethodDelete, Contains: name},
	} {
		for _, takesEffect := range []bool{false, true} {
			t.Logf("killing at %+v, taking effect: %t", step, takesEffect)
			kill := gcpKillAt(t, step, takesEffect)
			r.renew()
			gcpAwaitFault(t, kill)
			r.awaitCertificates(1)
		}
	}
}

func TestGCPBadKeyPairLeavesTheOldCertificate(t *testing.T) {
	t.Parallel()
	r := newRotation(t)
	chain, _ := fixture.KeyPairValidFrom(time.Now().Add(-time.Minute))
	gcpApplyKeyPair(r.namespace, chain, r.key)
	r.certificate.AwaitUnsynced("privateKeySecretRef", "does not match")

	gcpApplyKeyPair(r.namespace, r.chain+r.key, r.key)
	r.certificate.AwaitUnsynced("certificateSecretRef", "holds a private key")

	// The first pair as Windows would save it is no renewal.
	gcpApplyKeyPair(r.namespace, strings.ReplaceAll(r.chain, "\n", "\r\n"), strings.ReplaceAll(r.key, "\n", "\r\n"))
	r.certificate.AwaitReady()

	chain, key := fixture.KeyPairValidFrom(time.Now().AddDate(-2, 0, 0))
	gcpApplyKeyPair(r.namespace, chain, key)
	r.certificate.AwaitUnsynced("certificateSecretRef", "expired")
	if writes := r.certificate.Writes(box.GCP.Control); len(writes) != 3 {
		t.Errorf("%d writes name the certificate, want only the three inserts", len(writes))
	}

	r.renew()
	r.awaitCertificates(1)
}

func TestGCPChainWithNotesIsUploadedOnce(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	chain, key := fixture.KeyPairValidFrom(time.Now().Add(-time.Minute))
	gcpApplyKeyPair(namespace, "subject=CN = shop\n"+chain+"# renew in May\n", strings.ReplaceAll(key, "\n", "\r"))
	certificate := gcpApply(namespace, "SSLCertificate", "own", gcpKeyPairRefs)
	certificate.AwaitReady()
	certificate.Settles(box.GCP.Control)
	if writes := certificate.Writes(box.GCP.Control); len(writes) != 1 {
		t.Errorf("%d writes name the certificate, want only the insert", len(writes))
	}
}

func TestGCPOldCertificateStaysWhileAnotherProxyUsesIt(t *testing.T) {
	t.Parallel()
	r := newRotation(t)
	proxies, foreign := fixture.InGCP("targetHttpsProxies")(box), fixture.Ref{Name: fixture.NewName()}
	harness.Must(t, proxies.Create(t.Context(), foreign, fixture.Document{
		"urlMap": "global/urlMaps/sandbox-url-map", "sslCertificates": []any{path.Join(gcpPrefix, "sslCertificates", r.certificate.Key.Name)},
	}))
	r.renew()
	r.awaitCertificates(2)
	harness.Must(t, proxies.Delete(t.Context(), foreign))
	r.awaitCertificates(1)
}

func TestGCPDeleteDuringARotationLeavesNoCertificate(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	gcpRenew(namespace)
	certificate := gcpApply(namespace, "SSLCertificate", "own", gcpKeyPairRefs)
	proxy := gcpApply(namespace, "TargetHTTPSProxy", "front", `{urlMap: sandbox-url-map, sslCertificatesRefs: [{name: "${namespace}-own"}]}`)
	proxy.AwaitReady()
	stuck := harness.Fault(t, box.GCP.Control, control.Fault{Kind: control.Status, Match: control.Match{Path: proxy.Key.Name + "/setSslCertificates"}})
	gcpRenew(namespace)
	gcpAwaitFault(t, stuck)
	certificate.Delete()
	proxy.Delete()
	certificate.AwaitGone()
	if left := gcpPaths(namespace.Name); len(left) > 0 {
		t.Errorf("%v were left behind", left)
	}
}

func TestGCPAnUnreadyCertificateHoldsUpNoRenewalAndDisplacesNone(t *testing.T) {
	t.Parallel()
	for kind, base := range map[string]string{"TargetHTTPSProxy": "urlMap: sandbox-url-map", "TargetSSLProxy": "backendService: sandbox-backend"} {
		for _, by := range []string{"selector", "references"} {
			t.Run(kind+"/"+by, func(t *testing.T) {
				t.Parallel()
				proxy, namespace := gcpSubject(t, kind)
				chain, _ := gcpRenew(namespace)
				gcpApply(namespace, "SSLCertificate", "own", gcpKeyPairRefs)
				gcpApply(namespace, "SSLCertificate", "late", strings.ReplaceAll(gcpKeyPairRefs, "name: tls", "name: late"))
				gcpApply(namespace, "SSLCertificate", "retired", strings.ReplaceAll(gcpKeyPairRefs, "name: tls", "name: retired"))
				const keyPair = "{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {tls.crt: ${tlsCert}, tls.key: ${tlsKey}}}"
				namespace.Apply(fmt.Sprintf(keyPair, "retired"))
				label := func(suffix, value string) {
					namespace.Resource(proxy.GVK.GroupVersion().String(), "SSLCertificate", namespace.Name+"-"+suffix).Patch("metadata: {labels: {served: " + value + "}}")
				}
				const references = `sslCertificatesRefs: [{name: "${namespace}-own"}, {name: "${namespace}-%s"}]`
				link := fmt.Sprintf(references, "retired")
				if by == "selector" {
					label("own", "here")
					label("retired", "here")
					link = "sslCertificatesSelector: {matchLabels: {served: here}}"
				}
				serves := func(chain, other string) {
					t.Helper()
					proxy.AwaitObject(func(object *fixture.Object) error {
						if object == nil {
							return errors.New("the proxy is absent")
						}
						links, _ := object.Fields["sslCertificates"].([]any)
						hasChain := slices.ContainsFunc(links, func(link any) bool { return box.GCP.Object(link.(string))["certificate"] == chain })
						if len(links) != 2 || !hasChain || !strings.Contains(fmt.Sprint(links), namespace.Name+"-"+other) {
							return fmt.Errorf("the proxy has %v, want the newest of own, and %s", links, other)
						}
						return nil
					})
				}
				proxy.Create(gcpState("{"+base+", "+link+"}", ""))
				serves(chain, "retired")

				// The late one is to take the place of the retired one, but has no Secret yet.
				if by == "selector" {
					label("late", "here")
					proxy.AwaitUnsynced("Waiting", namespace.Name+"-late")
					label("retired", "null")
				} else {
					proxy.Edit(fmt.Sprintf(references, "late"))
				}
				proxy.AwaitUnsynced("Waiting", namespace.Name+"-late")
				chain, _ = gcpRenew(namespace)
				serves(chain, "retired")
				proxy.AwaitUnsynced("Waiting", namespace.Name+"-late")

				namespace.Apply(fmt.Sprintf(keyPair, "late"))
				serves(chain, "late")
				proxy.AwaitReady()
			})
		}
	}
}

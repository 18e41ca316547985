package scenario

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-traffic/provider-traffic/internal/redact"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// TestEverySecretFieldIsQuotedAndMasked has a backend quote each request that
// carries a secret. The sweep then looks for the values.
func TestEverySecretFieldIsQuotedAndMasked(t *testing.T) {
	t.Parallel()
	const first, second = "{name: keys, key: first}", "{name: keys, key: second}"
	for name, c := range map[string]struct{ kind, forProvider, edit string }{
		"IAP":             {"BackendService", "iap: {enabled: true, oauth2ClientId: shop, oauth2ClientSecretSecretRef: " + first + "}", "timeoutSec: 9"},
		"AWS v4":          {"BackendService", "securitySettings: {awsV4Authentication: {accessKeyId: shop, originRegion: eu, accessKeySecretRef: " + first + "}}", "timeoutSec: 9"},
		"GCP certificate": {"SSLCertificate", "{certificateSecretRef: {name: keys, key: tls.crt}, privateKeySecretRef: {name: keys, key: tls.key}}", ""},
		"Route 53":        {"GlobalDNSProvider", "route53: {accessKeySecretRef: " + first + ", secretKeySecretRef: " + second + "}", "route53: {secretKeySecretRef: " + first + "}"},
		"AliDNS":          {"GlobalDNSProvider", "alidns: {accessKeySecretRef: " + first + ", secretKeySecretRef: " + second + "}", "alidns: {secretKeySecretRef: " + first + "}"},
		"Cloudflare":      {"GlobalDNSProvider", "cloudflare: {apiEmail: dns@example.com, apiKeySecretRef: " + first + "}", "cloudflare: {apiKeySecretRef: " + second + "}"},
		"Route":           {"Route", "{to: {name: till}, tls: {termination: edge, secretRef: {name: keys}}}", "to: {name: cart}"},
		"1&1 token":       {"LoadBalancer", fixture.Of("LoadBalancer").Minimal.ForProvider, "method: LEAST_CONNECTIONS"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			namespace := harness.NewNamespace(t, box)
			// The ends are what JSON and URLs escape.
			namespace.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {first: %q, second: %q, tls.crt: ${tlsCert}, tls.key: ${tlsKey}}}`,
				fixture.NewName()+fixture.NewName(), fixture.NewName()+"\n"+fixture.NewName()+`<"+/&`))
			s := namespace.Subject(fixture.Of(c.kind))
			refused := func(match string, act func()) {
				id := harness.Fault(t, s.Remote.Control(), control.Fault{Kind: control.Echo, Status: http.StatusUnprocessableEntity, Match: control.Match{WritesOnly: true, Contains: match}})
				act()
				s.AwaitUnsynced("cannot process", redact.Mask)
				s.Remote.Control().RemoveFault(id)
			}

			refused(s.Ref.Name, func() { s.Create(fixture.State{ForProvider: c.forProvider}) })
			s.AwaitReady()
			external := s.Holds("{}").ExternalName
			if c.edit != "" {
				refused(external, func() { s.Edit(c.edit) })
				s.AwaitReady()
			}
			refused(external, s.Delete)
			s.AwaitGone()
		})
	}
}

func TestTheSweepFindsWhatIsShown(t *testing.T) {
	t.Parallel()
	certificate, key := fixture.KeyPair()
	token := fixture.NewName()
	kubeconfig, err := box.Target.Kubeconfig(token)
	harness.Must(t, err)
	secret, err := json.Marshal(map[string]corev1.Secret{"object": {Data: map[string][]byte{"kubeconfig": kubeconfig, "pair": []byte(certificate + key)}}})
	harness.Must(t, err)

	for shown, leaks := range map[string]bool{
		"Bearer " + token: true, base64.StdEncoding.EncodeToString([]byte(token)): true, fmt.Sprintf("%q", key[:len(key)/2]): true,
		fmt.Sprintf("%q", certificate): false, redact.Mask: false,
	} {
		r := recording{lines: map[string][][]byte{secretsPath: {secret}, "log": {{'\n'}}, "metrics": {{'\n'}}}}
		r.add("events", strings.NewReader(shown+"\n"))
		if _, err := r.check(); (err != nil) != leaks {
			t.Errorf("for %.40s the sweep says %v", shown, err)
		}
	}
}

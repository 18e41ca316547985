package gcp

import (
	"crypto/tls"
	"slices"
	"strings"
	"time"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/pemkey"
)

type (
	certificate                = v1alpha1.SSLCertificateParameters
	observedCertificate        = v1alpha1.SSLCertificateObservation
	managedCertificate         = v1alpha1.ManagedSSLCertificateParameters
	observedManagedCertificate = v1alpha1.ManagedSSLCertificateObservation
)

const sslCertificates = "sslCertificates"

// The ids of a certificate's secrets, which are also their names on the wire.
const (
	chainSecret = "certificate"
	keySecret   = "privateKey"
)

// SSLCertificate defines the kind.
var SSLCertificate = define(v1alpha1.NewSSLCertificate, &kind[certificate, observedCertificate]{
	Traits: driver.Traits{
		Collection: sslCertificates,
		Import: driver.Import{
			TerraformTypes:  []string{"google_compute_ssl_certificate"},
			RequiredSecrets: map[string][]string{"": {chainSecret, keySecret}},
		},
		Tree:    driver.Tree{Stage: driver.StageAttachment},
		Rotates: true,
	},
	secrets: func(c *certificate) []driver.SecretField {
		return slices.Concat(
			secretField(chainSecret, "certificateSecretRef", c.CertificateSecretRef),
			secretField(keySecret, "privateKeySecretRef", c.PrivateKeySecretRef),
		)
	},
	check: checkKeyPair,
	describe: func(_ *Object, body document.Object, remote *driver.Remote[certificate, observedCertificate]) error {
		remote.SecretDigests = map[string]string{chainSecret: driver.DigestAsRead(document.Get[string](body, chainSecret))}
		remote.Expires = expiry(body)
		return nil
	},
	complete: func(body, _ document.Object, request driver.Request[certificate]) error {
		body[chainSecret], body[keySecret] = request.Secrets[chainSecret], request.Secrets[keySecret]
		return checkValidNow(request.Secrets)
	},
})

func secretField(id, path string, secret *traffic.SecretKeyReference) []driver.SecretField {
	if secret == nil {
		return nil
	}
	return []driver.SecretField{{ID: id, Path: path, Secret: *secret}}
}

func checkKeyPair(_ *certificate, secrets driver.Secrets) error {
	_, hasChain := secrets[chainSecret]
	if _, hasKey := secrets[keySecret]; !hasChain || !hasKey {
		return nil // The certificate is only observed.
	}
	_, err := keyPair(secrets)
	if err == nil && pemkey.In(secrets[chainSecret]) {
		return fault.Invalid.Errorf("cannot upload the certificate of certificateSecretRef: it holds a private key, which every viewer of the project could read; keep the key under another key of the Secret")
	}
	return err
}

func keyPair(secrets driver.Secrets) (tls.Certificate, error) {
	pair, err := tls.X509KeyPair([]byte(secrets[chainSecret]), []byte(secrets[keySecret]))
	if err != nil {
		err = fault.Invalid.Errorf("cannot use the key of privateKeySecretRef with the certificate of certificateSecretRef: %s", strings.TrimPrefix(err.Error(), "tls: "))
	}
	return pair, err
}

// checkValidNow keeps a rotation from putting a certificate that clients refuse
// in the place of one that works.
func checkValidNow(secrets driver.Secrets) error {
	pair, err := keyPair(secrets)
	switch now := time.Now(); {
	case err != nil:
		return err
	case now.After(pair.Leaf.NotAfter):
		return fault.Invalid.Errorf("cannot upload the certificate of certificateSecretRef: it expired at %s", pair.Leaf.NotAfter.Format(time.RFC3339))
	case now.Before(pair.Leaf.NotBefore):
		return fault.Waiting.Errorf("the certificate of certificateSecretRef is not valid until %s", pair.Leaf.NotBefore.Format(time.RFC3339))
	}
	return nil
}

// expiry is zero for a certificate that has yet to be issued.
func expiry(body document.Object) time.Time {
	expires, _ := time.Parse(time.RFC3339, document.Get[string](body, "expireTime"))
	return expires.UTC()
}

// ManagedSSLCertificate defines the kind.
var ManagedSSLCertificate = define(v1alpha1.NewManagedSSLCertificate, &kind[managedCertificate, observedManagedCertificate]{
	Traits: driver.Traits{
		Collection:    sslCertificates,
		Import:        terraform("google_compute_managed_ssl_certificate"),
		Tree:          driver.Tree{Stage: driver.StageAttachment},
		Immutable:     []string{"managed.domains", "type"},
		ReplaceAdvice: "To keep serving, attach a second certificate, wait until it is ACTIVE, then remove the first.",
	},
	tidy: func(c *managedCertificate) {
		if c.Managed != nil {
			for i, domain := range c.Managed.Domains {
				c.Managed.Domains[i] = hostName(domain)
			}
		}
	},
	align: func(want, have *managedCertificate) {
		// Another order is no reason to issue again, but a new certificate gets the spec's.
		sorted := func(c *managedCertificate) []string { return slices.Sorted(slices.Values(c.Managed.Domains)) }
		if want.Managed != nil && have.Managed != nil && slices.Equal(sorted(want), sorted(have)) {
			have.Managed = want.Managed
		}
	},
	describe: func(_ *Object, body document.Object, remote *driver.Remote[managedCertificate, observedManagedCertificate]) error {
		remote.Expires = expiry(body)
		// It is Ready whatever its status, as it is issued only once a proxy uses it.
		switch status := remote.Observation.Status; status {
		case "ACTIVE":
		case "PROVISIONING_FAILED_PERMANENTLY", "RENEWAL_FAILED":
			remote.Note = "the certificate is " + status + ": mend DNS for its domains, then create a new one"
		default:
			remote.Note = "the certificate is not issued yet: its domains must resolve to a load balancer that uses it"
		}
		return nil
	},
})

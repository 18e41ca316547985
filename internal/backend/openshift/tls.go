package openshift

import (
	"cmp"
	"crypto"
	"crypto/x509"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/provider-traffic/provider-traffic/apis/openshift/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/pemkey"
)

const (
	keyID   = "tls.key"
	chainID = "tls.crt"
)

func secretFields(p *parameters) []driver.SecretField {
	switch tls := p.TLS; {
	case tls != nil && tls.KeySecretRef != nil:
		return []driver.SecretField{{ID: keyID, Path: "tls.keySecretRef", Secret: *tls.KeySecretRef}}
	case tls != nil && tls.SecretRef != nil:
		return []driver.SecretField{
			{ID: keyID, Path: "tls.secretRef", Secret: traffic.SecretKeyReference{Name: tls.SecretRef.Name, Key: corev1.TLSPrivateKeyKey}},
			{ID: chainID, Path: "tls.secretRef", Secret: traffic.SecretKeyReference{Name: tls.SecretRef.Name, Key: corev1.TLSCertKey}},
		}
	}
	return nil
}

// bundles are the PEM fields that are meant to be public, though routers accept a key in them.
func bundles(tls *v1alpha1.TLS) []*string {
	return []*string{&tls.Certificate, &tls.CACertificate, &tls.DestinationCACertificate}
}

func conceal(r *remote) {
	tls := cmp.Or(r.Parameters.TLS, &v1alpha1.TLS{})
	r.SecretDigests = map[string]string{keyID: ""}
	if key := strings.TrimSpace(tls.Key); key != "" {
		r.SecretDigests[keyID] = driver.Digest(tls.Key)
		r.SecretValues = append(r.SecretValues, key)
	}
	tls.Key = ""
	for _, bundle := range bundles(tls) {
		var keys []string
		*bundle, keys = pemkey.Split(*bundle)
		r.SecretValues = append(r.SecretValues, keys...)
	}
	if chain, err := cert.ParseCertsPEM([]byte(tls.Certificate)); err == nil {
		r.Expires = chain[0].NotAfter
	}
}

func reveal(spec, live *parameters, request driver.Request[parameters]) error {
	// A block without a termination holds only what another controller injected into one that is now being removed.
	if spec.TLS == nil || spec.TLS.Termination == "" {
		spec.TLS = nil
		return nil
	}
	tls, liveTLS := *spec.TLS, cmp.Or(live.TLS, &v1alpha1.TLS{})
	spec.TLS = &tls
	tls.KeySecretRef, tls.SecretRef = nil, nil

	liveBundles := bundles(liveTLS)
	for i, bundle := range bundles(&tls) {
		if public, _ := pemkey.Split(*liveBundles[i]); *bundle == public {
			*bundle = *liveBundles[i]
		}
	}
	tls.Key = liveTLS.Key
	if request.Have == nil || request.Changed.Has(keyID) {
		tls.Key = request.Secrets[keyID]
	}
	dropUnusable(&tls, request.Secrets)

	if changed := tls.Key != liveTLS.Key || tls.Certificate != liveTLS.Certificate; changed && isMismatch(tls.Certificate, tls.Key) {
		return fault.Invalid.Errorf("tls.key does not fit tls.certificate, so routers would refuse the Route: give the key that the certificate was issued for")
	}
	return nil
}

// dropUnusable removes injected values that OpenShift refuses beside the rest.
// Admission keeps a spec from setting them itself.
func dropUnusable(tls *v1alpha1.TLS, secrets driver.Secrets) {
	if tls.Termination != "reencrypt" {
		tls.DestinationCACertificate = ""
	}
	if tls.ExternalCertificate != nil {
		tls.Certificate, tls.Key = "", secrets[keyID]
	}
	if tls.Termination == "passthrough" {
		tls.Certificate, tls.Key, tls.CACertificate = "", "", ""
	}
}

// isMismatch leaves text that is not PEM for the routers to judge.
func isMismatch(certificate, key string) bool {
	chain, errChain := cert.ParseCertsPEM([]byte(certificate))
	private, errKey := keyutil.ParsePrivateKeyPEM([]byte(key))
	signer, isSigner := private.(crypto.Signer)
	if errChain != nil || errKey != nil || !isSigner {
		return false
	}
	public, ok := signer.Public().(interface{ Equal(crypto.PublicKey) bool })
	return ok && !slices.ContainsFunc(chain, func(c *x509.Certificate) bool { return public.Equal(c.PublicKey) })
}

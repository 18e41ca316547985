package gcp

import (
	"slices"
	"strings"
)

const maxCertificates = 15

func normalizeHTTPProxy(d *draft) error {
	if !has(d.doc, "urlMap") {
		return required("resource.urlMap")
	}
	if d.call.verb == "patch" && d.on(ProxyPatchIgnores) {
		carry(d.doc, d.old, "description", "httpKeepAliveTimeoutSec", "tlsEarlyData")
	}
	if timeout := number(d.doc, "httpKeepAliveTimeoutSec"); has(d.doc, "httpKeepAliveTimeoutSec") && (timeout < 5 || timeout > 1200) {
		return d.invalid("httpKeepAliveTimeoutSec", "Must be between 5 and 1200.")
	}
	return nil
}

func normalizeHTTPSProxy(d *draft) error {
	if err := normalizeHTTPProxy(d); err != nil {
		return err
	}
	fill(d.doc, Object{"tlsEarlyData": "DISABLED"})
	return normalizeProxyCertificates(d)
}

func normalizeTCPProxy(d *draft) error {
	if !has(d.doc, "service") {
		return required("resource.service")
	}
	fill(d.doc, Object{"proxyHeader": "NONE"})
	return nil
}

func normalizeSSLProxy(d *draft) error {
	if err := normalizeTCPProxy(d); err != nil {
		return err
	}
	return normalizeProxyCertificates(d)
}

func normalizeProxyCertificates(d *draft) error {
	for _, key := range []string{"certificateMap", "serverTlsPolicy", "authorizationPolicy"} {
		if d.doc[key] == "" {
			delete(d.doc, key)
		}
	}
	links, _ := d.doc["sslCertificates"].([]any)
	switch {
	case len(present(d.doc, "sslCertificates", "certificateMap", "serverTlsPolicy")) == 0:
		return d.invalid("sslCertificates", "At least one SSL certificate or a certificate map must be specified.")
	case len(links) > maxCertificates:
		return d.invalid("sslCertificates", "At most 15 SSL certificates may be specified.")
	case d.on(SortCertificates):
		slices.SortFunc(links, func(a, b any) int { return strings.Compare(string(encode(a)), string(encode(b))) })
	}
	return nil
}

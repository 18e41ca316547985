package gcp

import (
	"crypto/tls"
	"net/http"
	"strings"
)

const maxDomains = 100

func normalizeCertificate(d *draft) error {
	fill(d.doc, Object{"type": "SELF_MANAGED"})
	if d.doc["type"] == "MANAGED" {
		return normalizeManagedCertificate(d)
	}
	if has(d.doc, "managed") {
		return d.invalid("type", "A certificate with domains must be of type MANAGED.")
	}
	source := d.doc
	if has(d.doc, "selfManaged") {
		source = child(d.doc, "selfManaged")
	}
	chain := text(source, "certificate")
	pair, err := tls.X509KeyPair([]byte(chain), []byte(text(source, "privateKey")))
	if err != nil {
		return refusal(http.StatusBadRequest, "invalid", "The SSL certificate and key could not be parsed, or do not match.")
	}
	delete(d.doc, "privateKey")
	d.doc["certificate"], d.doc["selfManaged"] = chain, Object{"certificate": chain}
	d.doc["expireTime"] = timestamp(pair.Leaf.NotAfter)
	var names []any
	for _, name := range pair.Leaf.DNSNames {
		names = append(names, name)
	}
	if names != nil {
		d.doc["subjectAlternativeNames"] = names
	}
	return nil
}

// A managed certificate stays PROVISIONING, as it would without DNS records.
// Simulator.Amend moves it on.
func normalizeManagedCertificate(d *draft) error {
	sent := items[string](child(d.doc, "managed"), "domains")
	if len(sent) == 0 || len(sent) > maxDomains {
		return invalid("resource.managed.domains", len(sent), "A managed certificate has between 1 and 100 domains.")
	}
	domains, statuses := []any{}, Object{}
	for _, domain := range sent {
		if strings.Contains(domain, "*") {
			return invalid("resource.managed.domains", domain, "Wildcard domains are not supported.")
		}
		if domain = strings.TrimSuffix(domain, "."); d.on(DottedDomains) {
			domain += "."
		}
		domains, statuses[domain] = append(domains, domain), "PROVISIONING"
	}
	d.doc["managed"] = Object{"domains": domains, "domainStatus": statuses, "status": "PROVISIONING"}
	return nil
}

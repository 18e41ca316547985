package gcp

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

func normalizeBackendBucket(d *draft) error {
	if !has(d.doc, "bucketName") {
		return required("resource.bucketName")
	}
	fill(d.doc, Object{"enableCdn": false})
	return nil
}

func normalizeBackendService(d *draft) error {
	fill(d.doc, Object{
		"description": "", "loadBalancingScheme": external, "protocol": "HTTP", "port": 80.0, "portName": "http", "timeoutSec": 30.0,
		"sessionAffinity": "NONE", "affinityCookieTtlSec": 0.0, "enableCDN": false, "connectionDraining": Object{},
	})
	fill(child(d.doc, "connectionDraining"), Object{"drainingTimeoutSec": 0.0})
	if logging := child(d.doc, "logConfig"); flag(logging, "enable") {
		fill(logging, Object{"sampleRate": 1.0})
	}
	omitDisabledLogConfig(d)
	hashIAPSecret(d)
	delete(d.doc, "params") // Input only.

	if number(d.doc, "timeoutSec") < 1 {
		return d.invalid("timeoutSec", "Must be greater than or equal to 1.")
	}
	if len(items[string](d.doc, "healthChecks")) > 1 {
		return d.invalid("healthChecks", "At most one health check can be specified.")
	}
	if has(d.doc, "consistentHash") && !hashes(d.doc) {
		return d.invalid("consistentHash", "Consistent hash is only supported with the RING_HASH and MAGLEV locality policies.")
	}
	if err := checkMigration(d, "externalManagedMigrationState"); err != nil {
		return err
	}
	if err := normalizeCDN(d); err != nil {
		return err
	}
	for i, backend := range items[Object](d.doc, "backends") {
		if err := normalizeBackend(d, backend, fmt.Sprintf("resource.backends[%d]", i)); err != nil {
			return err
		}
	}
	return nil
}

// hashes reports whether the locality policy is one that hashes. Without a
// policy, session affinity implies MAGLEV.
func hashes(service Object) bool {
	policy := text(service, "localityLbPolicy")
	return policy == "RING_HASH" || policy == "MAGLEV" || has(service, "localityLbPolicies") ||
		policy == "" && service["sessionAffinity"] != "NONE"
}

func hashIAPSecret(d *draft) {
	iap := child(d.doc, "iap")
	if has(iap, "oauth2ClientSecret") {
		iap["oauth2ClientSecretSha256"] = fmt.Sprintf("%x", sha256.Sum256([]byte(text(iap, "oauth2ClientSecret"))))
		delete(iap, "oauth2ClientSecret")
	}
	if iap != nil && text(iap, "oauth2ClientId") == "" && d.on(BlankIAPClientID) {
		iap["oauth2ClientId"] = " "
	}
}

func normalizeCDN(d *draft) error {
	policy := child(d.doc, "cdnPolicy")
	if policy == nil {
		return nil
	}
	fill(policy, Object{"cacheMode": "CACHE_ALL_STATIC"})
	switch policy["cacheMode"] {
	case "USE_ORIGIN_HEADERS":
		for _, key := range []string{"clientTtl", "defaultTtl", "maxTtl"} {
			if number(policy, key) != 0 {
				return invalid("resource.cdnPolicy."+key, policy[key], "A TTL cannot be specified with the USE_ORIGIN_HEADERS cache mode.")
			}
		}
	case "FORCE_CACHE_ALL":
		fill(policy, Object{"clientTtl": 3600.0, "defaultTtl": 3600.0})
	default:
		fill(policy, Object{"clientTtl": 3600.0, "defaultTtl": 3600.0, "maxTtl": 86400.0})
		if number(policy, "defaultTtl") > number(policy, "maxTtl") {
			return invalid("resource.cdnPolicy.defaultTtl", policy["defaultTtl"], "Must not be greater than maxTtl.")
		}
	}
	return nil
}

func normalizeBackend(d *draft, backend Object, field string) error {
	group, sole := text(backend, "group"), len(items[Object](d.doc, "backends")) == 1
	isEndpointGroup := strings.Contains(group, "/"+endpointGroups+"/")
	switch {
	case group == "":
		return required(field + ".group")
	case isEndpointGroup && has(backend, "maxUtilization"):
		return invalid(field+".maxUtilization", backend["maxUtilization"], "A network endpoint group cannot have a maximum utilization.")
	case isEndpointGroup && strings.Contains(group, "/global/"):
		if err := checkInternetBackend(d, backend, field, sole); err != nil {
			return err
		}
	case strings.Contains(group, "/zones/") && !has(d.doc, "healthChecks"):
		return d.invalid("healthChecks", "A backend service with instance groups or zonal network endpoint groups must have a health check.")
	}
	fill(backend, Object{"capacityScaler": 1.0, "balancingMode": "UTILIZATION"})
	if scaler := number(backend, "capacityScaler"); scaler > 1 || scaler < 0.1 && (scaler != 0 || sole) {
		return invalid(field+".capacityScaler", scaler, "Must be between 0.1 and 1, or 0 if there is another backend.")
	}
	return nil
}

// checkInternetBackend lets the defaults pass, since clients send back what they read.
func checkInternetBackend(d *draft, backend Object, field string, sole bool) error {
	switch {
	case !sole:
		return invalid(field+".group", backend["group"], "A backend service with an internet network endpoint group cannot have other backends.")
	case has(d.doc, "healthChecks"):
		return d.invalid("healthChecks", "A backend service with an internet network endpoint group cannot have a health check.")
	case !slices.Contains([]string{"HTTP", "HTTPS", "HTTP2"}, text(d.doc, "protocol")):
		return d.invalid("protocol", "An internet network endpoint group takes HTTP, HTTPS or HTTP2.")
	case has(backend, "balancingMode") && backend["balancingMode"] != "UTILIZATION":
		return invalid(field+".balancingMode", backend["balancingMode"], "An internet network endpoint group has no balancing mode.")
	case has(backend, "capacityScaler") && number(backend, "capacityScaler") != 1:
		return invalid(field+".capacityScaler", backend["capacityScaler"], "An internet network endpoint group has no capacity scaler.")
	}
	return nil
}

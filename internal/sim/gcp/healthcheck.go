package gcp

import (
	"maps"
	"slices"
)

type probe struct {
	field    string
	port     float64
	defaults Object
}

var (
	streamDefaults = Object{"proxyHeader": "NONE"}
	httpDefaults   = Object{"proxyHeader": "NONE", "requestPath": "/"}

	probes = map[string]probe{
		"HTTP":          {"httpHealthCheck", 80, httpDefaults},
		"HTTPS":         {"httpsHealthCheck", 443, httpDefaults},
		"HTTP2":         {"http2HealthCheck", 443, httpDefaults},
		"TCP":           {"tcpHealthCheck", 80, streamDefaults},
		"SSL":           {"sslHealthCheck", 443, streamDefaults},
		"GRPC":          {field: "grpcHealthCheck"},
		"GRPC_WITH_TLS": {field: "grpcTlsHealthCheck"},
	}
)

func normalizeHealthCheck(d *draft) error {
	p, known := probes[text(d.doc, "type")]
	if !known {
		return required("resource.type")
	}
	for other := range maps.Values(probes) {
		if has(d.doc, other.field) != (other.field == p.field) {
			return d.invalid("type", "Exactly one protocol-specific health check must be specified, and it must match the type.")
		}
	}
	block := child(d.doc, p.field)
	servingPort := block["portSpecification"] == "USE_SERVING_PORT"
	namesPort := number(block, "port") != 0 || text(block, "portName") != ""
	if servingPort && namesPort {
		return invalid("resource."+p.field+".portSpecification", "USE_SERVING_PORT", "Neither port nor portName may be specified.")
	}
	if port := number(block, "port"); port < 0 || port > 65535 {
		return invalid("resource."+p.field+".port", port, "Must be between 1 and 65535.")
	}

	effective := maps.Clone(d.doc)
	fill(effective, Object{"checkIntervalSec": 5.0, "timeoutSec": 5.0, "healthyThreshold": 2.0, "unhealthyThreshold": 2.0})
	timings := []string{"checkIntervalSec", "timeoutSec", "healthyThreshold", "unhealthyThreshold"}
	if at := slices.IndexFunc(timings, func(key string) bool { return number(effective, key) < 1 }); at >= 0 {
		return d.invalid(timings[at], "Must be greater than or equal to 1.")
	}
	if number(effective, "timeoutSec") > number(effective, "checkIntervalSec") {
		return d.invalid("timeoutSec", "Timeout sec must be less than or equal to check interval sec.")
	}
	if !d.on(NoHealthCheckDefaults) {
		d.doc = effective
		fill(block, p.defaults)
		if !servingPort && !namesPort && p.port != 0 {
			block["port"] = p.port
		}
	}
	omitDisabledLogConfig(d)
	return nil
}

func omitDisabledLogConfig(d *draft) {
	if !flag(child(d.doc, "logConfig"), "enable") && d.on(OmitDisabledLogConfig) {
		delete(d.doc, "logConfig")
	}
}

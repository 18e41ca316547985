package importer

import (
	"slices"
	"strings"

	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// tidy removes what a backend reports but a spec may not say. None of it is
// drift: the engine's comparison passes over the same fields.
func tidy(o *Object) {
	p := o.Parameters
	switch o.Kind.Kind {
	case "GlobalForwardingRule":
		if p["ipAddress"] != nil || p["ipAddressRef"] != nil || p["ipAddressSelector"] != nil {
			delete(p, "ipVersion")
		}
	case "BackendService":
		tidyService(o)
	case "LoadBalancer":
		if p["persistence"] != true {
			delete(p, "persistenceTime")
		}
		if p["healthCheckTest"] == "NONE" {
			delete(p, "healthCheckInterval")
		}
	case "HealthCheck":
		dropIfOff(p, "logConfig", "enable")
		for _, probe := range p {
			if probe, ok := probe.(document.Object); ok && probe["portSpecification"] == "USE_SERVING_PORT" {
				delete(probe, "port")
				delete(probe, "portName")
			}
		}
	}
	// These fields are left to others when unset. A copy of an empty one would clear what they add later.
	for _, field := range []string{"backend", "serverIps", "members", "securityPolicy", "edgeSecurityPolicy", "sslPolicy", "serverTlsPolicy"} {
		if list, ok := p[field].([]any); ok && len(list) == 0 || p[field] == "" {
			delete(p, field)
		}
	}
}

func tidyService(o *Object) {
	p := o.Parameters
	dropIfOff(p, "logConfig", "enable")
	if dropIfOff(p, "iap", "enabled"); strings.TrimSpace(document.Get[string](p, "iap.oauth2ClientId")) == "" {
		document.Take[string](p, "iap.oauth2ClientId")
		o.Secrets = slices.DeleteFunc(o.Secrets, func(field string) bool { return document.Within(field, "iap") })
	}
	switch policy := document.Get[document.Object](p, "cdnPolicy"); policy["cacheMode"] {
	case "USE_ORIGIN_HEADERS":
		delete(policy, "clientTtl")
		delete(policy, "defaultTtl")
		delete(policy, "maxTtl")
	case "FORCE_CACHE_ALL":
		delete(policy, "maxTtl")
	}
	for _, backend := range document.Items[document.Object](p["backend"]) {
		group, _ := wire.ParseLink(wire.Path(document.Get[string](backend, "group"), o.Location, ""))
		if group.Collection == "networkEndpointGroups" && !strings.HasPrefix(group.Location, "zones/") {
			delete(backend, "balancingMode")
			delete(backend, "capacityScaler")
		}
	}
}

func dropIfOff(parameters document.Object, block, toggle string) {
	if !document.Get[bool](parameters, block+"."+toggle) {
		delete(parameters, block)
	}
}

package gcp

import (
	"cmp"

	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	healthCheck         = v1alpha1.HealthCheckParameters
	observedHealthCheck = v1alpha1.HealthCheckObservation
)

// HealthCheck defines the kind.
var HealthCheck = define(v1alpha1.NewHealthCheck, &kind[healthCheck, observedHealthCheck]{
	Traits: driver.Traits{
		Collection: "healthChecks",
		Import:     terraform("google_compute_health_check"),
		Tree:       driver.Tree{Stage: driver.StageAttachment},
	},
	replaced: true,
	prune:    pruneHealthCheck,
	tidy:     tidyHealthCheck,
	complete: setProbeType,
})

// probeTypes gives the type that goes with each protocol block.
var probeTypes = map[string]string{
	"httpHealthCheck": "HTTP", "httpsHealthCheck": "HTTPS", "http2HealthCheck": "HTTP2",
	"tcpHealthCheck": "TCP", "sslHealthCheck": "SSL", "grpcHealthCheck": "GRPC", "grpcTlsHealthCheck": "GRPC_WITH_TLS",
}

func setProbeType(body, _ document.Object, _ driver.Request[healthCheck]) error {
	for block, probeType := range probeTypes {
		if body[block] != nil {
			body["type"] = probeType
			return nil
		}
	}
	return fault.Invalid.Errorf("cannot probe without a protocol: set one block such as httpHealthCheck or tcpHealthCheck")
}

// probePort returns the port settings of the chosen protocol, or nil, and the protocol's usual port.
func probePort(h *healthCheck) (port *v1alpha1.ProbePort, usual *int32) {
	switch {
	case h.HTTPHealthCheck != nil:
		return &h.HTTPHealthCheck.ProbePort, new(int32(80))
	case h.HTTPSHealthCheck != nil:
		return &h.HTTPSHealthCheck.ProbePort, new(int32(443))
	case h.HTTP2HealthCheck != nil:
		return &h.HTTP2HealthCheck.ProbePort, new(int32(443))
	case h.TCPHealthCheck != nil:
		return &h.TCPHealthCheck.ProbePort, new(int32(80))
	case h.SSLHealthCheck != nil:
		return &h.SSLHealthCheck.ProbePort, new(int32(443))
	case h.GRPCHealthCheck != nil:
		return &h.GRPCHealthCheck.ProbePort, nil
	}
	return nil, nil
}

func pruneHealthCheck(h *healthCheck) {
	if h.LogConfig != nil && !ptr.Deref(h.LogConfig.Enable, false) {
		h.LogConfig = nil
	}
	if port, _ := probePort(h); port != nil {
		dropUnusedPort(port)
	}
	if probe := h.GRPCTLSHealthCheck; probe != nil && ptr.Deref(probe.PortSpecification, "") == "USE_SERVING_PORT" {
		probe.Port = nil
	}
}

// tidyHealthCheck names how the port is chosen, and gives a fixed port its default.
func tidyHealthCheck(h *healthCheck) {
	p, usual := probePort(h)
	if p == nil {
		return
	}
	if p.PortSpecification == nil && p.Port == nil && p.PortName != nil {
		p.PortSpecification = new("USE_NAMED_PORT")
	}
	p.PortSpecification = cmp.Or(p.PortSpecification, new("USE_FIXED_PORT"))
	p.Port = cmp.Or(p.Port, usual)
	dropUnusedPort(p)
}

// dropUnusedPort removes what the way of choosing the port ignores.
func dropUnusedPort(p *v1alpha1.ProbePort) {
	if p.PortSpecification == nil {
		return
	}
	if *p.PortSpecification != "USE_FIXED_PORT" {
		p.Port = nil
	}
	if *p.PortSpecification != "USE_NAMED_PORT" {
		p.PortName = nil
	}
}

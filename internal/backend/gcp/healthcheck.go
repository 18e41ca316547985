package gcp

import (
	"cmp"

	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/engine"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	healthCheck         = v1alpha1.HealthCheckParameters
	observedHealthCheck = v1alpha1.HealthCheckObservation
)

// HealthCheck defines the kind.
var HealthCheck = define(&kind[healthCheck, observedHealthCheck]{
	Definition: engine.Definition[healthCheck, observedHealthCheck, Object]{
		New:        v1alpha1.NewHealthCheck,
		Collection: healthChecks,
	},
	replaced: true,
	tidy:     tidyHealthCheck,
	complete: setProbeType,
})

// probeTypes gives the type that goes with each protocol block.
var probeTypes = map[string]string{
	"httpHealthCheck": "HTTP", "httpsHealthCheck": "HTTPS", "http2HealthCheck": "HTTP2",
	"tcpHealthCheck": "TCP", "sslHealthCheck": "SSL", "grpcHealthCheck": "GRPC", "grpcTlsHealthCheck": "GRPC_WITH_TLS",
}

func setProbeType(body, _ wire.Object, _ engine.Request[healthCheck]) error {
	for block, probeType := range probeTypes {
		if body[block] != nil {
			body["type"] = probeType
			return nil
		}
	}
	return fault.Invalid.Errorf("cannot probe without a protocol: set one block such as httpHealthCheck or tcpHealthCheck")
}

func tidyHealthCheck(h *healthCheck) {
	switch {
	case h.HTTPHealthCheck != nil:
		tidyPort(&h.HTTPHealthCheck.ProbePort, new(int32(80)))
	case h.HTTPSHealthCheck != nil:
		tidyPort(&h.HTTPSHealthCheck.ProbePort, new(int32(443)))
	case h.HTTP2HealthCheck != nil:
		tidyPort(&h.HTTP2HealthCheck.ProbePort, new(int32(443)))
	case h.TCPHealthCheck != nil:
		tidyPort(&h.TCPHealthCheck.ProbePort, new(int32(80)))
	case h.SSLHealthCheck != nil:
		tidyPort(&h.SSLHealthCheck.ProbePort, new(int32(443)))
	case h.GRPCHealthCheck != nil:
		tidyPort(&h.GRPCHealthCheck.ProbePort, nil)
	}
}

// tidyPort names how the port is chosen, and drops what that choice ignores.
func tidyPort(p *v1alpha1.ProbePort, usual *int32) {
	if p.PortSpecification == nil && p.Port == nil && p.PortName != nil {
		p.PortSpecification = new("USE_NAMED_PORT")
	}
	switch specification := ptr.Deref(p.PortSpecification, "USE_FIXED_PORT"); specification {
	case "USE_FIXED_PORT":
		*p = v1alpha1.ProbePort{PortSpecification: &specification, Port: cmp.Or(p.Port, usual)}
	case "USE_NAMED_PORT":
		p.Port = nil
	default:
		p.Port, p.PortName = nil, nil
	}
}

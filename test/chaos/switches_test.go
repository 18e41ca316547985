package chaos

import (
	"maps"
	"slices"
	"strings"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/sim/openshift"
	"github.com/provider-traffic/provider-traffic/internal/sim/rancher"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// A setting names, by backend, the switches that are on.
type setting map[string][]string

// outageSwitches let no client make progress, so they serve as faults.
var outageSwitches = []string{rancher.SwitchNoAPI, rancher.SwitchLocalClusterOff}

// hiddenFields are those that a switch makes the backend store differently from the fixtures' patterns.
var hiddenFields = map[string][]string{
	gcp.BlankIAPClientID:    {"BackendService.iap.oauth2ClientId"},
	gcp.EndpointPortOmitted: {"GlobalNetworkEndpointGroup.endpoint.port"},
	gcp.NoRuleDefaults:      {"GlobalForwardingRule.IPProtocol", "GlobalForwardingRule.loadBalancingScheme"},
	gcp.NoHealthCheckDefaults: {
		"HealthCheck.timeoutSec", "HealthCheck.checkIntervalSec", "HealthCheck.httpHealthCheck.port", "HealthCheck.httpHealthCheck.requestPath",
		"HealthCheck.httpsHealthCheck", "HealthCheck.http2HealthCheck.portSpecification", "HealthCheck.sslHealthCheck.port",
	},
	oneandone.ResetIdleDurations: {"LoadBalancer.persistence_time", "LoadBalancer.health_check_interval"},
}

// defeatedEdits are those that no client can make while a switch is on.
var defeatedEdits = map[string][]string{
	gcp.ProxyPatchIgnores: {"TargetHTTPProxy.httpKeepAliveTimeoutSec", "TargetHTTPSProxy.httpKeepAliveTimeoutSec", "TargetHTTPSProxy.tlsEarlyData", "TargetHTTPSProxy.quicOverride"},
	gcp.SetLabelsMerges:   {"GlobalAddress.labels", "GlobalAddress.labels.tier", "GlobalForwardingRule.labels", "GlobalForwardingRule.labels.tier"},
}

func simulators() map[string]*control.Control {
	return map[string]*control.Control{"gcp": box.GCP.Control, "rancher": box.Rancher.Control, "oneandone": box.OneAndOne.Control}
}

// switchSettings returns all switches together, none, and then each alone on its backend.
func switchSettings() []setting {
	all := setting{"openshift": {openshift.LabelNoRouter, openshift.LabelNoExternalCertificate}}
	most := 0
	for backend, simulator := range simulators() {
		all[backend] = slices.DeleteFunc(slices.Sorted(maps.Keys(simulator.Switches())), func(name string) bool { return slices.Contains(outageSwitches, name) })
		most = max(most, len(all[backend]))
	}
	settings := []setting{all, {}}
	for i := range most {
		alone := setting{}
		for backend, names := range all {
			alone[backend] = []string{names[i%len(names)]}
		}
		settings = append(settings, alone)
	}
	return settings
}

func (r *run) flip(s setting) {
	r.setting = s
	for backend, simulator := range simulators() {
		for name := range simulator.Switches() {
			harness.Must(r.t, simulator.SetSwitch(name, slices.Contains(s[backend], name)))
		}
	}
}

// fields returns what a table lists for a kind under the switches that are on.
func (s setting) fields(table map[string][]string, kind string) (fields []string) {
	for _, name := range slices.Concat(s["gcp"], s["oneandone"]) {
		for _, entry := range table[name] {
			if field, ok := strings.CutPrefix(entry, kind+"."); ok {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func (s setting) String() string {
	switch len(s["gcp"]) {
	case 0:
		return "none"
	case 1:
		return strings.Join(slices.Concat(s["gcp"], s["oneandone"], s["rancher"], s["openshift"]), ", ")
	}
	return "all"
}

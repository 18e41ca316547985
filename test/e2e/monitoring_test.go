//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

var (
	metricName = regexp.MustCompile(`\b(?:traffic|upjet|crossplane|controller_runtime|workqueue|go)_[a-z_]+`)
	grouping   = regexp.MustCompile(`\bby \(([^)]*)\)`)
)

// testMonitoring brings about each state that an alert watches for, since most series are absent otherwise.
func testMonitoring(t *testing.T, p *platform) {
	namespace := harness.NewNamespace(t, p.Sandbox)
	resources := namespace.Apply(`
apiVersion: v1
kind: Secret
metadata: {name: tls}
stringData: {tls.crt: ${tlsCert}, tls.key: ${tlsKey}}
---
apiVersion: ` + platformAPI + `
kind: WebEndpoint
metadata: {name: shop}
spec: {host: shop.example.com, service: {name: shop, port: 80}, tlsSecretName: tls}
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalAddress
metadata: {name: stuck}
spec: {forProvider: {}}
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: URLMap
metadata: {name: never-ready}
spec: {forProvider: {defaultServiceRef: {name: missing}}}
---` + destinationRule)
	secret, endpoint, address, neverReady, rule := resources[0], resources[1], resources[2], resources[3], resources[4]
	awaitHealthy(endpoint)
	address.AwaitReady()
	rule.AwaitReady()

	route := p.remote(t, namespace, routeAPI, "Route")
	route.Patch("spec: {to: {name: other}}")
	route.AwaitMatch("spec: {to: {name: shop}, tls: {certificate: ~BEGIN CERTIFICATE}}")
	rule.Patch("spec: {managementPolicies: [Observe, Delete], forProvider: {host: planned}}")
	throttling := harness.Fault(t, p.GCP.Control, control.Fault{
		Match: control.Match{Method: http.MethodDelete}, Kind: control.Status, Status: http.StatusTooManyRequests, RetryAfter: 1,
	})
	address.Delete()

	queries := strings.Split(read(t, "cluster/monitoring/alerts.yaml")+read(t, "cluster/monitoring/dashboard.json"), "\n")
	harness.Eventually(t, func() error {
		metrics := scrape(t)
		var missing []error
		for _, query := range queries {
			if !strings.Contains(query, "expr") {
				continue
			}
			for _, name := range metricName.FindAllString(query, -1) {
				series := regexp.MustCompile(`(?m)^` + name + `[{ ].*`).FindString(metrics)
				if series == "" {
					missing = append(missing, fmt.Errorf("there is no metric %s", name))
				}
				for _, by := range grouping.FindAllStringSubmatch(query, -1) {
					for label := range strings.SplitSeq(by[1], ", ") {
						if !strings.Contains(series, label+`="`) {
							missing = append(missing, fmt.Errorf("%s has no label %s", name, label))
						}
					}
				}
			}
		}
		return errors.Join(missing...)
	})

	p.GCP.RemoveFault(throttling)
	for _, resource := range []*harness.Resource{endpoint, neverReady, rule, secret} {
		resource.Delete()
	}
	neverReady.AwaitGone()
	p.awaitNothingLeft(t, namespace.Name)
}

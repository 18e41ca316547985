package paths

import (
	"cmp"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// followHosts connects Routes and Istio's kinds, which know each other only by host and name.
func followHosts(vertices []*vertex) {
	services, policies := hostIndex{}, hostIndex{}
	named := map[key]*vertex{}
	for _, v := range vertices {
		named[key{v.Kind, v.location + "/" + cmp.Or(meta.GetExternalName(v.resource), v.Name)}] = v
		switch v.Kind {
		case "VirtualService":
			services.add(v, v.texts("hosts"))
		case "DestinationRule", "ServiceEntry":
			policies.add(v, append(v.texts("host"), v.texts("hosts")...))
		}
	}
	for _, v := range vertices {
		switch v.Kind {
		case "Route":
			for _, host := range v.texts("host") {
				services.lead(v, host)
			}
		case "VirtualService":
			for _, gateway := range v.texts("gateways") {
				if !strings.Contains(gateway, "/") {
					gateway = v.location + "/" + gateway
				}
				if from := named[key{"Gateway", gateway}]; from != nil {
					from.leadsTo(v)
				}
			}
			v.kind.Parameters.Walk(v.fields, func(_ *catalog.Shape, object document.Object) {
				if host := document.Get[string](object, "destination.host"); host != "" {
					policies.lead(v, host)
				}
				if delegate := document.Get[document.Object](object, "delegate"); delegate != nil {
					namespace := cmp.Or(document.Get[string](delegate, "namespace"), v.location)
					if to := named[key{v.Kind, namespace + "/" + document.Get[string](delegate, "name")}]; to != nil {
						v.leadsTo(to)
					}
				}
			})
		}
	}
}

func (v *vertex) texts(field string) []string { return document.Items[string](v.fields[field]) }

// A hostIndex holds resources by the hosts, perhaps with a wildcard, that they apply to.
type hostIndex map[string][]*vertex

func (x hostIndex) add(v *vertex, hosts []string) {
	for _, host := range hosts {
		host = qualify(host, v.location)
		x[host] = append(x[host], v)
	}
}

// lead connects a resource to those with the most specific match for a host, as Istio chooses.
func (x hostIndex) lead(from *vertex, host string) {
	host = qualify(host, from.location)
	for len(x[host]) == 0 && host != "*" {
		_, parent, _ := strings.Cut(strings.TrimPrefix(host, "*."), ".")
		host = strings.TrimSuffix("*."+parent, ".")
	}
	for _, to := range x[host] {
		from.leadsTo(to)
	}
}

// qualify spells out a Service's short name, which is relative to the namespace of the object that uses it.
func qualify(host, namespace string) string {
	if host != "*" && !strings.Contains(host, ".") {
		host += "." + namespace + ".svc.cluster.local"
	}
	return strings.ToLower(host)
}

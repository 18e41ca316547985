package gcp

import (
	"maps"
	"slices"
)

const (
	fqdnEndpoints = "INTERNET_FQDN_PORT"
	ipEndpoints   = "INTERNET_IP_PORT"
	endpointField = "resource.networkEndpoints[0]"
)

func normalizeEndpointGroup(d *draft) error {
	if kind := d.doc["networkEndpointType"]; kind != fqdnEndpoints && kind != ipEndpoints {
		return d.invalid("networkEndpointType", "A global network endpoint group is of type "+fqdnEndpoints+" or "+ipEndpoints+".")
	}
	d.doc["size"] = 0.0
	return checkPort(d.doc, "resource", "defaultPort")
}

func checkPort(o Object, field, key string) error {
	if port := number(o, key); has(o, key) && (port < 1 || port > 65535) {
		return invalid(field+"."+key, port, "Must be between 1 and 65535.")
	}
	return nil
}

func (d *draft) changeEndpoints() error {
	prune(d.call.body)
	sent := items[Object](d.call.body, "networkEndpoints")
	if len(sent) == 0 {
		return required("resource.networkEndpoints")
	}
	d.endpoints = slices.Clone(d.endpoints)
	for _, endpoint := range sent {
		if err := checkEndpoint(d.doc, endpoint); err != nil {
			return err
		}
		at := slices.IndexFunc(d.endpoints, func(held Object) bool { return maps.Equal(d.identify(held), d.identify(endpoint)) })
		switch attach := d.call.verb == "attachNetworkEndpoints"; {
		case attach && len(d.endpoints) > 0:
			return invalid(endpointField, string(encode(endpoint)), "A global network endpoint group can hold only one endpoint.")
		case attach:
			if !d.on(EndpointPortOmitted) {
				maps.Copy(endpoint, d.identify(endpoint))
			}
			d.endpoints = append(d.endpoints, endpoint)
		case at < 0:
			return invalid(endpointField, string(encode(endpoint)), "The endpoint is not in the network endpoint group.")
		default:
			d.endpoints = slices.Delete(d.endpoints, at, at+1)
		}
	}
	d.doc["size"] = float64(len(d.endpoints))
	return nil
}

// identify returns the fields that tell endpoints apart.
func (d *draft) identify(endpoint Object) Object {
	identity := Object{}
	carry(identity, endpoint, "fqdn", "ipAddress", "ipv6Address", "port")
	if has(d.doc, "defaultPort") {
		fill(identity, Object{"port": d.doc["defaultPort"]})
	}
	return identity
}

func checkEndpoint(group, endpoint Object) error {
	hosts := present(endpoint, "fqdn", "ipAddress", "ipv6Address", "instance")
	if len(hosts) != 1 || text(endpoint, hosts[0]) == "" || (hosts[0] == "fqdn") != (group["networkEndpointType"] == fqdnEndpoints) {
		return invalid(endpointField, string(encode(endpoint)), "An endpoint has an FQDN or an IP address, whichever its group's type calls for.")
	}
	if ip, ok := parseIP(text(endpoint, hosts[0])); hosts[0] != "fqdn" && (!ok || ip.IsPrivate() || !ip.IsGlobalUnicast()) {
		return invalid(endpointField+"."+hosts[0], endpoint[hosts[0]], "Must be a public IP address.")
	}
	return checkPort(endpoint, endpointField, "port")
}

func listEndpoints(group *object) Object {
	answer := Object{"kind": "compute#networkEndpointGroupsListNetworkEndpoints"}
	var list []any
	for _, endpoint := range group.endpoints {
		list = append(list, Object{"networkEndpoint": endpoint})
	}
	if list != nil {
		answer["items"] = list
	}
	return answer
}

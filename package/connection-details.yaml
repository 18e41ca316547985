# The keys that each kind writes to its connection Secret. A CRD has no place
# for them, so make xpkg ships these kinds with the keys added.
globaladdresses.gcp.traffic.m.crossplane.io:
  - {name: address, description: The reserved IP address.}
globalforwardingrules.gcp.traffic.m.crossplane.io:
  - {name: address, description: The IP address at which the rule takes traffic.}
loadbalancers.oneandone.traffic.m.crossplane.io:
  - {name: address, description: The public IP address of the balancer.}
globaldnses.rancher.traffic.m.crossplane.io:
  - {name: host, description: The published DNS name.}
routes.openshift.traffic.m.crossplane.io:
  - {name: host, description: The host name that the Route serves.}
  - {name: address, description: The DNS name of the router that admitted it.}

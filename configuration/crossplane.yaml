apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-webendpoint
  annotations:
    friendly-name.meta.crossplane.io: WebEndpoint
    meta.crossplane.io/source: github.com/provider-traffic/provider-traffic
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Publishes a service under a host name, with a load balancer, a canary and DNS as options.
spec:
  crossplane:
    version: ">=v2.0.0-0"
  dependsOn:
    # make xpkg sets this package and version from REGISTRY and VERSION.
    - apiVersion: pkg.crossplane.io/v1
      kind: Provider
      package: ghcr.io/provider-traffic/provider-traffic
      version: ">=v0.0.0-0"
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: xpkg.crossplane.io/crossplane-contrib/function-go-templating
      version: ">=v0.13.3"

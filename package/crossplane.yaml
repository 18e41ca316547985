apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-traffic
  annotations:
    friendly-name.meta.crossplane.io: Traffic
    meta.crossplane.io/source: github.com/provider-traffic/provider-traffic
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Manages the path of a request, from DNS and load balancer to cluster ingress and mesh policy.
    meta.crossplane.io/readme: |
      Namespaced managed resources for Rancher Global DNS, Google Cloud's global
      load balancers, 1&1 (IONOS) load balancers, OpenShift Routes and Istio.
      The provider marks each object that it creates, and changes no other.
spec:
  capabilities: [safe-start]
  crossplane:
    version: ">=v2.0.0-0"

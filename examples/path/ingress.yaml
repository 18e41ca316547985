# The way into the mesh. The Service storefront-gateway belongs to an Istio
# gateway Deployment in this namespace.
apiVersion: openshift.traffic.m.crossplane.io/v1alpha1
kind: Route
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    host: storefront.apps.example.com
    to: {name: storefront-gateway}
    port: {targetPort: http}
    tls: {termination: edge}
---
apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: Gateway
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    selector: {istio: storefront-gateway}
    servers:
      - port: {number: 80, name: http, protocol: HTTP}
        hosts: [storefront.apps.example.com]

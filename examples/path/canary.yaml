# One request in ten goes to the canary.
apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: VirtualService
metadata:
  name: storefront
  namespace: default
spec:
  # To let Argo Rollouts move the weights:
  # ignoreFields: ["http[*].route[*].weight"]
  forProvider:
    hosts: [storefront.apps.example.com]
    gateways: [storefront]
    http:
      - name: primary
        route:
          - destination: {host: storefront, subset: stable}
            weight: 90
          - destination: {host: storefront, subset: canary}
            weight: 10
---
apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: DestinationRule
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    host: storefront
    subsets:
      - name: stable
        labels: {version: v1}
      - name: canary
        labels: {version: v2}

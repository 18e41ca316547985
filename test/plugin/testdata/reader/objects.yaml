apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata: {name: reviews}
spec:
  forProvider:
    manifest:
      apiVersion: networking.istio.io/v1
      kind: DestinationRule
      metadata: {name: reviews, namespace: web}
      spec:
        host: reviews
        subsets: [{name: stable, labels: {version: v1}}]

apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: DestinationRule
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    host: till
    trafficPolicy:
      loadBalancer:
        simple: LEAST_REQUEST
      outlierDetection:
        consecutive5xxErrors: 5
        interval: 30s
        baseEjectionTime: 2m
      tls:
        mode: ISTIO_MUTUAL
    subsets:
      - name: stable
        labels: {version: v1}
      - name: canary
        labels: {version: v2}

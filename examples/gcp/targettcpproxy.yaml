# The BackendService is in backendservice.yaml.
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetTCPProxy
metadata:
  name: ledger
  namespace: default
spec:
  forProvider:
    backendServiceRef: {name: ledger}
    proxyHeader: PROXY_V1

apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: HealthCheck
metadata:
  name: ledger
  namespace: default
spec:
  forProvider:
    checkIntervalSec: 10
    tcpHealthCheck: {port: 5432}

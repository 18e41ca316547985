apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalAddress
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    ipVersion: IPV4
    labels: {team: web}
  writeConnectionSecretToRef:
    name: till-address

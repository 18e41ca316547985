apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: ServiceEntry
metadata:
  name: payments
  namespace: default
spec:
  forProvider:
    hosts: [pay.example.com]
    location: MESH_EXTERNAL
    resolution: DNS
    ports:
      - {number: 443, name: tls, protocol: TLS}
    exportTo: ["."]

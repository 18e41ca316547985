# Google issues it once the domains resolve to a load balancer that uses it.
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: ManagedSSLCertificate
metadata:
  name: till-managed
  namespace: default
spec:
  forProvider:
    managed:
      domains: [till.example.com]

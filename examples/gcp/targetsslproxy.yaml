apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetSSLProxy
metadata:
  name: ledger
  namespace: default
spec:
  forProvider:
    backendServiceRef: {name: ledger}
    # Through a reference, the proxy follows each renewal of the certificate.
    sslCertificatesRefs:
      - {kind: SSLCertificate, name: ledger}

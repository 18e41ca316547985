apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetHTTPSProxy
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    urlMapRef: {name: till}
    # The first serves clients that name no matching host.
    sslCertificatesRefs:
      - {kind: ManagedSSLCertificate, name: till-managed}
    quicOverride: ENABLE

apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: BackendService
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    protocol: HTTPS
    backend:
      - groupRef: {name: till}
    enableCdn: true
    cdnPolicy: {cacheMode: USE_ORIGIN_HEADERS}
    logConfig: {enable: true, sampleRate: 0.1}
    # To make users sign in:
    # iap:
    #   enabled: true
    #   oauth2ClientId: 1234.apps.googleusercontent.com
    #   oauth2ClientSecretSecretRef: {name: till-oauth, key: secret}
---
# With backend unset, another controller may attach the groups.
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: BackendService
metadata:
  name: ledger
  namespace: default
spec:
  forProvider:
    protocol: TCP
    healthChecksRefs:
      - name: ledger
    connectionDrainingTimeoutSec: 60

apiVersion: v1
kind: Secret
metadata:
  name: cloudflare-api-key
  namespace: default
stringData:
  apiKey: replace-with-your-api-key
---
apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
kind: GlobalDNSProvider
metadata:
  name: cloudflare
  namespace: default
spec:
  forProvider:
    rootDomain: example.org
    cloudflare:
      apiEmail: dns@example.org
      apiKeySecretRef: {name: cloudflare-api-key, key: apiKey}
      proxySetting: false

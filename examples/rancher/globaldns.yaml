apiVersion: v1
kind: Secret
metadata:
  name: route53-keys
  namespace: default
stringData:
  accessKey: replace-with-your-access-key
  secretKey: replace-with-your-secret-key
---
apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
kind: GlobalDNSProvider
metadata:
  name: route53
  namespace: default
spec:
  forProvider:
    rootDomain: example.com
    route53:
      accessKeySecretRef: {name: route53-keys, key: accessKey}
      secretKeySecretRef: {name: route53-keys, key: secretKey}
---
# Ingresses in these projects join the name with the annotation
# rancher.io/globalDNS.hostname: shop.example.com
apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
kind: GlobalDNS
metadata:
  name: shop
  namespace: default
spec:
  forProvider:
    fqdn: shop.example.com
    ttl: 60
    providerIdRef: {name: route53}
    projectIds: ["c-east1:p-shop1", "c-west1:p-shop2"]

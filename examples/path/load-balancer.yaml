# A global HTTPS load balancer for www.example.com, in front of the Route in
# ingress.yaml. Apply the whole directory at once: references set the order.
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalForwardingRule
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    loadBalancingScheme: EXTERNAL_MANAGED
    portRange: "443"
    ipAddressRef: {name: storefront}
    targetRef: {kind: TargetHTTPSProxy, name: storefront}
---
# Point www.example.com at this address. Google issues the certificate once you have.
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalAddress
metadata:
  name: storefront
  namespace: default
spec:
  forProvider: {}
  writeConnectionSecretToRef:
    name: storefront-address
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetHTTPSProxy
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    urlMapRef: {name: storefront}
    sslCertificatesRefs:
      - {kind: ManagedSSLCertificate, name: storefront}
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: ManagedSSLCertificate
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    managed:
      domains: [www.example.com]
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: URLMap
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    defaultServiceRef: {name: storefront}
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: BackendService
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    loadBalancingScheme: EXTERNAL_MANAGED
    protocol: HTTPS
    # OpenShift's router picks the Route by this header.
    customRequestHeaders: ["Host: storefront.apps.example.com"]
    backend:
      - groupRef: {name: storefront}
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalNetworkEndpointGroup
metadata:
  name: storefront
  namespace: default
spec:
  forProvider:
    networkEndpointType: INTERNET_FQDN_PORT
    endpoint:
      # The Route's host, once a router has admitted it.
      fqdnRef: {name: storefront}
      port: 443

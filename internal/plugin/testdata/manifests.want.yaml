apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: DestinationRule
metadata:
  annotations:
    crossplane.io/external-name: reviews
    traffic.crossplane.io/adopt: "true"
  name: reviews
  namespace: books
spec:
  forProvider:
    host: reviews
    metadata:
      labels:
        app: reviews
    trafficPolicy:
      outlierDetection:
        consecutive5xxErrors: 0
---
apiVersion: openshift.traffic.m.crossplane.io/v1alpha1
kind: Route
metadata:
  annotations:
    crossplane.io/external-name: books
    traffic.crossplane.io/adopt: "true"
  name: books-route
  namespace: books
spec:
  forProvider:
    tls:
      certificate: public
      keySecretRef:
        key: tls.key
        name: books-route-route
      termination: edge
    to:
      name: books
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: edge
---
apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: ServiceEntry
metadata:
  annotations:
    crossplane.io/external-name: payments
  name: payments
  namespace: books
spec:
  forProvider:
    hosts:
    - pay.example.com
  managementPolicies:
  - Observe
  providerConfigRef:
    kind: ProviderConfig
    name: default
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: HealthCheck
metadata:
  annotations:
    crossplane.io/external-name: books-probe
    traffic.crossplane.io/adopt: "true"
  labels:
    site: books
  name: probe
  namespace: books
spec:
  forProvider:
    project: books-prod
    tcpHealthCheck:
      port: 5432
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: BackendService
metadata:
  annotations:
    crossplane.io/external-name: books
    traffic.crossplane.io/adopt: "true"
  name: books
  namespace: books
spec:
  forProvider:
    connectionDrainingTimeoutSec: 0
    healthChecksRefs:
    - name: probe
    iap:
      enabled: true
      oauth2ClientId: client-1
      oauth2ClientSecretSecretRef:
        key: secret
        name: iap
    project: books-prod
    securityPolicy: projects/books-prod/global/securityPolicies/strict
    timeoutSec: 10
  ignoreFields:
  - timeoutSec
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalForwardingRule
metadata:
  annotations:
    crossplane.io/external-name: books
    traffic.crossplane.io/adopt: "true"
  name: books
  namespace: books
spec:
  forProvider:
    portRange: "443"
    targetRef:
      kind: TargetSSLProxy
      name: books
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalNetworkEndpointGroup
metadata:
  annotations:
    crossplane.io/external-name: edge
    traffic.crossplane.io/adopt: "true"
  name: edge
  namespace: books
spec:
  forProvider:
    endpoint:
      ipAddress: 203.0.113.7
      port: 443
    networkEndpointType: INTERNET_IP_PORT

apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata: {name: reviews, namespace: books, labels: {app: reviews}}
spec:
  host: reviews
  trafficPolicy:
    outlierDetection: {consecutive5xxErrors: 0}
---
apiVersion: v1
kind: Service
metadata: {name: reviews}
---
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata: {name: books-route}
spec:
  deletionPolicy: Orphan
  providerConfigRef: {name: edge}
  references:
    - patchesFrom: {name: other, fieldPath: spec.host}
  forProvider:
    manifest:
      apiVersion: route.openshift.io/v1
      kind: Route
      metadata: {name: books, namespace: books}
      spec:
        to: {name: books}
        tls: {termination: edge, certificate: public, key: hunter2}
---
apiVersion: kubernetes.m.crossplane.io/v1alpha1
kind: Object
metadata: {name: payments, namespace: books}
spec:
  managementPolicies: [Observe]
  providerConfigRef: {kind: ProviderConfig, name: default}
  forProvider:
    manifest:
      apiVersion: networking.istio.io/v1
      kind: ServiceEntry
      spec: {hosts: [pay.example.com]}
---
apiVersion: compute.gcp.upbound.io/v1beta1
kind: HealthCheck
metadata:
  name: probe
  labels: {site: books, crossplane.io/composite: books-x7k2p}
  annotations: {crossplane.io/external-name: books-probe}
spec:
  forProvider:
    tcpHealthCheck: [{port: 5432}]
status:
  atProvider: {project: books-prod}
---
apiVersion: compute.gcp.upbound.io/v1beta2
kind: BackendService
metadata: {name: books}
spec:
  initProvider: {timeoutSec: 10}
  forProvider:
    project: books-prod
    connectionDrainingTimeoutSec: 0
    healthChecks: [projects/books-prod/global/healthChecks/books-probe]
    healthChecksSelector: {matchLabels: {site: books}}
    securityPolicy: projects/books-prod/global/securityPolicies/strict
    securityPolicyRef: {name: strict}
    iap:
      oauth2ClientId: client-1
      oauth2ClientSecretSecretRef: {namespace: crossplane-system, name: iap, key: secret}
---
apiVersion: compute.gcp.m.upbound.io/v1beta1
kind: GlobalForwardingRule
metadata: {name: books, namespace: books}
spec:
  forProvider:
    portRange: "443"
    targetRef: {name: books, namespace: books}
---
apiVersion: compute.gcp.upbound.io/v1beta1
kind: GlobalNetworkEndpointGroup
metadata: {name: edge}
spec:
  forProvider: {networkEndpointType: INTERNET_IP_PORT}
---
apiVersion: compute.gcp.upbound.io/v1beta1
kind: GlobalNetworkEndpoint
metadata: {name: edge}
spec:
  forProvider:
    globalNetworkEndpointGroupRef: {name: edge}
    ipAddress: 203.0.113.7
    port: 443

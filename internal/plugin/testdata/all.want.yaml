apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalAddress
metadata:
  annotations:
    crossplane.io/external-name: shop
    traffic.crossplane.io/adopt: "true"
  name: shop
  namespace: shop
spec:
  forProvider:
    address: 203.0.113.10
    labels:
      env: prod
    project: shop-prod
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalForwardingRule
metadata:
  annotations:
    crossplane.io/external-name: shop-https
    traffic.crossplane.io/adopt: "true"
  name: shop-https
  namespace: shop
spec:
  forProvider:
    ipAddressRef:
      name: shop
    ipProtocol: TCP
    labels:
      "on": "true"
    loadBalancingScheme: EXTERNAL_MANAGED
    portRange: 443-443
    project: shop-prod
    targetRef:
      kind: TargetHTTPSProxy
      name: shop
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalForwardingRule
metadata:
  annotations:
    crossplane.io/external-name: shop-http
    traffic.crossplane.io/adopt: "true"
  name: shop-http
  namespace: shop
spec:
  forProvider:
    ipAddress: 203.0.113.99
    portRange: 80-80
    project: shop-prod
    target: projects/shop-prod/global/targetHttpProxies/shop
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetHTTPSProxy
metadata:
  annotations:
    crossplane.io/external-name: shop
    traffic.crossplane.io/adopt: "true"
  name: shop
  namespace: shop
spec:
  forProvider:
    project: shop-prod
    quicOverride: NONE
    sslCertificatesRefs:
    - kind: SSLCertificate
      name: shop-20260101000000000000000001
    - kind: ManagedSSLCertificate
      name: shop
    urlMapRef:
      name: shop
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: SSLCertificate
metadata:
  annotations:
    crossplane.io/external-name: shop-20260101000000000000000001
    traffic.crossplane.io/adopt: "true"
  name: shop-20260101000000000000000001
  namespace: shop
spec:
  forProvider:
    certificateSecretRef:
      key: tls.crt
      name: shop-20260101000000000000000001-sslcertificate
    privateKeySecretRef:
      key: tls.key
      name: shop-20260101000000000000000001-sslcertificate
    project: shop-prod
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: ManagedSSLCertificate
metadata:
  annotations:
    crossplane.io/external-name: shop
    traffic.crossplane.io/adopt: "true"
  name: shop
  namespace: shop
spec:
  forProvider:
    managed:
      domains:
      - shop.example.com
    project: shop-prod
    type: MANAGED
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: URLMap
metadata:
  annotations:
    crossplane.io/external-name: shop
    traffic.crossplane.io/adopt: "true"
  name: shop
  namespace: shop
spec:
  forProvider:
    defaultServiceRef:
      name: shop
    hostRule:
    - hosts:
      - shop.example.com
      pathMatcher: main
    pathMatcher:
    - defaultService: projects/shop-prod/global/backendBuckets/static
      name: main
      routeRules:
      - headerAction:
          requestHeadersToAdd:
          - headerName: x-site
            headerValue: shop
            replace: false
        matchRules:
        - prefixMatch: /
        priority: 0
        routeAction:
          timeout:
            seconds: "30"
          weightedBackendServices:
          - backendServiceRef:
              name: shop
            weight: 100
          - backendServiceRef:
              name: drained
            weight: 0
    project: shop-prod
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: BackendService
metadata:
  annotations:
    crossplane.io/external-name: shop
    traffic.crossplane.io/adopt: "true"
  name: shop
  namespace: shop
spec:
  forProvider:
    backend:
    - groupRef:
        name: edge
    connectionDrainingTimeoutSec: 0
    iap:
      enabled: true
      oauth2ClientId: client-1
      oauth2ClientSecretSecretRef:
        key: oauth2ClientSecret
        name: shop-backendservice
    project: shop-prod
    timeoutSec: 30
  ignoreFields:
  - customRequestHeaders
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: BackendService
metadata:
  annotations:
    crossplane.io/external-name: drained
    traffic.crossplane.io/adopt: "true"
  name: drained
  namespace: shop
spec:
  forProvider:
    backend:
    - balancingMode: UTILIZATION
      capacityScaler: 0
      group: projects/shop-prod/zones/europe-west1-b/instanceGroups/web
      maxUtilization: 0.8
    cdnPolicy:
      cacheKeyPolicy:
        includeHost: true
        includeProtocol: false
        includeQueryString: false
      cacheMode: USE_ORIGIN_HEADERS
      serveWhileStale: 0
    connectionDrainingTimeoutSec: 300
    enableCdn: true
    healthChecksRefs:
    - name: old
    project: shop-prod
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: HealthCheck
metadata:
  annotations:
    crossplane.io/external-name: old
    traffic.crossplane.io/adopt: "true"
  name: old
  namespace: shop
spec:
  forProvider:
    checkIntervalSec: 10
    project: shop-prod
    tcpHealthCheck:
      port: 5432
      proxyHeader: NONE
    timeoutSec: 5
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalNetworkEndpointGroup
metadata:
  annotations:
    crossplane.io/external-name: edge
    traffic.crossplane.io/adopt: "true"
  name: edge
  namespace: shop
spec:
  forProvider:
    defaultPort: 443
    endpoint:
      fqdnRef:
        name: shop-x7k2p
      port: 443
    networkEndpointType: INTERNET_FQDN_PORT
    project: shop-prod
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetTCPProxy
metadata:
  annotations:
    crossplane.io/external-name: db
    traffic.crossplane.io/adopt: "true"
  name: db
  namespace: shop
spec:
  forProvider:
    backendServiceRef:
      name: drained
    project: shop-prod
    proxyHeader: NONE
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetSSLProxy
metadata:
  annotations:
    crossplane.io/external-name: db
    traffic.crossplane.io/adopt: "true"
  name: db
  namespace: shop
spec:
  forProvider:
    backendServiceRef:
      name: drained
    project: shop-prod
    sslCertificates:
    - projects/shop-prod/global/sslCertificates/shop
    - projects/shop-prod/global/sslCertificates/wildcard
---
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetHTTPProxy
metadata:
  annotations:
    crossplane.io/external-name: redirect
  name: redirect
  namespace: shop
spec:
  forProvider:
    description: Redirects
    project: shop-prod
    urlMapRef:
      name: shop
---
apiVersion: openshift.traffic.m.crossplane.io/v1alpha1
kind: Route
metadata:
  annotations:
    crossplane.io/external-name: shop-x7k2p
    traffic.crossplane.io/adopt: "true"
  name: shop-x7k2p
  namespace: shop
spec:
  forProvider:
    host: shop.apps.example.com
    metadata:
      labels:
        app: shop
    port:
      targetPort: 8080
    tls:
      certificate: |
        -----BEGIN CERTIFICATE-----
        public
        -----END CERTIFICATE-----
      insecureEdgeTerminationPolicy: Redirect
      keySecretRef:
        key: tls.key
        name: shop-x7k2p-route
      termination: edge
    to:
      kind: Service
      name: shop
    wildcardPolicy: None
  ignoreFields:
  - to.weight
---
apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: DestinationRule
metadata:
  annotations:
    crossplane.io/external-name: shop
    traffic.crossplane.io/adopt: "true"
  name: shop
  namespace: shop
spec:
  forProvider:
    host: shop
    metadata:
      namespace: mesh
    subsets:
    - labels:
        version: v1
      name: v1
    trafficPolicy:
      connectionPool:
        http:
          h2UpgradePolicy: UPGRADE
        tcp:
          maxConnections: 100
      loadBalancer:
        simple: LEAST_CONN
      tls:
        mode: SIMPLE
        subjectAltNames:
        - shop.example.com
---
apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: VirtualService
metadata:
  annotations:
    crossplane.io/external-name: shop
    traffic.crossplane.io/adopt: "true"
  name: shop
  namespace: shop
spec:
  forProvider:
    hosts:
    - shop
    http:
    - retries:
        attempts: 0
      route:
      - destination:
          host: shop
          port:
            number: 8080
        weight: 0
    metadata:
      namespace: mesh
---
apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
kind: GlobalDNSProvider
metadata:
  annotations:
    crossplane.io/external-name: aws
    traffic.crossplane.io/adopt: "true"
  name: aws
  namespace: shop
spec:
  forProvider:
    rootDomain: example.com
    route53:
      accessKeySecretRef:
        key: accessKey
        name: aws-globaldnsprovider
      credentialsPath: /.aws
      region: us-west-2
      secretKeySecretRef:
        key: secretKey
        name: aws-globaldnsprovider
      zoneType: public
---
apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
kind: GlobalDNSProvider
metadata:
  annotations:
    crossplane.io/external-name: cf
    traffic.crossplane.io/adopt: "true"
  name: cf
  namespace: shop
spec:
  forProvider:
    cloudflare:
      apiEmail: dns@example.org
      apiKeySecretRef:
        key: apiKey
        name: cf-globaldnsprovider
      proxySetting: false
    rootDomain: example.org
---
apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
kind: GlobalDNS
metadata:
  annotations:
    crossplane.io/external-name: gd-b4x9z
    traffic.crossplane.io/adopt: "true"
  name: gd-b4x9z
  namespace: shop
spec:
  forProvider:
    fqdn: shop.example.com
    labels:
      team: shop
    projectIds:
    - c-east1:p-shop1
    providerIdRef:
      name: aws
    ttl: 300
---
apiVersion: oneandone.traffic.m.crossplane.io/v1alpha1
kind: LoadBalancer
metadata:
  annotations:
    crossplane.io/external-name: 0123456789ABCDEF0123456789ABCDEF
    traffic.crossplane.io/adopt: "true"
  name: shop-lb
  namespace: shop
spec:
  forProvider:
    datacenter: DE
    healthCheckInterval: 15
    healthCheckTest: TCP
    method: ROUND_ROBIN
    name: Shop LB
    rules:
    - portBalancer: 80
      portServer: 8080
      protocol: TCP
      sourceIp: 0.0.0.0

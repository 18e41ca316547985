apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: URLMap
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    defaultServiceRef: {name: till}
    hostRule:
      - hosts: [till.example.com]
        pathMatcher: till
    pathMatcher:
      - name: till
        defaultServiceRef: {name: till}
        routeRules:
          - priority: 1
            matchRules:
              - prefixMatch: /checkout/
            urlRedirect: {prefixRedirect: /pay/, httpsRedirect: true}
          - priority: 2
            matchRules:
              - prefixMatch: /api/
            routeAction:
              urlRewrite: {pathPrefixRewrite: /}
              weightedBackendServices:
                - backendServiceRef: {name: till}
                  weight: 100
    # Google refuses a map that fails a test.
    test:
      - host: till.example.com
        path: /
        serviceRef: {name: till}

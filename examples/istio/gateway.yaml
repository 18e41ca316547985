apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: Gateway
metadata:
  name: edge
  namespace: default
spec:
  forProvider:
    selector: {istio: ingressgateway}
    servers:
      - port: {number: 80, name: http, protocol: HTTP}
        hosts: [till.example.com]
        tls: {httpsRedirect: true}
      - port: {number: 443, name: https, protocol: HTTPS}
        hosts: [till.example.com]
        # The credential is a Secret beside the gateway pods, in the target cluster.
        tls: {mode: SIMPLE, credentialName: till-tls}

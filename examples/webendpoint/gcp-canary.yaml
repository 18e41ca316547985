# A global load balancer, a Route, and a tenth of the requests for v2.
apiVersion: platform.traffic.crossplane.io/v1alpha1
kind: WebEndpoint
metadata:
  name: shop
spec:
  host: shop.example.com
  service: {name: shop, port: 8080}
  balancer:
    gcp: {}
  mesh:
    gateway: {service: istio-ingressgateway, namespace: istio-system}
    version: v1
    canary: {version: v2, weight: 10}

apiVersion: oneandone.traffic.m.crossplane.io/v1alpha1
kind: LoadBalancer
metadata:
  name: shop
  namespace: default
spec:
  forProvider:
    description: Web shop
    datacenter: DE
    method: LEAST_CONNECTIONS
    persistence: true
    persistenceTime: 600
    healthCheckTest: TCP
    healthCheckInterval: 15
    rules:
      - {protocol: TCP, portBalancer: 80, portServer: 8080}
      - {protocol: TCP, portBalancer: 443, portServer: 8443}
    # Public addresses of your servers. The sandbox has these two.
    serverIps: [192.0.2.10, 192.0.2.11]
  writeConnectionSecretToRef:
    name: shop-balancer

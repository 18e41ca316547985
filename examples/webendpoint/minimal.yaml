# A Route with TLS, and nothing in front of it.
apiVersion: platform.traffic.crossplane.io/v1alpha1
kind: WebEndpoint
metadata:
  name: docs
spec:
  host: docs.example.com
  service: {name: docs, port: 8080}

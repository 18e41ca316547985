# The same API as a claim: a 1&1 balancer, and a name that leads past it to the clusters.
apiVersion: platform.traffic.crossplane.io/v1alpha1
kind: WebEndpointClaim
metadata:
  name: blog
spec:
  host: blog.example.com
  service: {name: blog, port: 8080}
  balancer:
    oneandone:
      datacenter: DE
      serverIps: [192.0.2.10, 192.0.2.11]
  dns:
    fqdn: origin.blog.example.com
    providerId: route53
    projectIds: ["c-edge1:p-blog1"]
  writeConnectionSecretToRef:
    name: blog-endpoint

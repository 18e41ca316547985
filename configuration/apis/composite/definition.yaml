apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: webendpoints.platform.traffic.crossplane.io
spec:
  group: platform.traffic.crossplane.io
  scope: Namespaced
  names:
    kind: WebEndpoint
    plural: webendpoints
  defaultCompositionRef:
    name: webendpoint
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      additionalPrinterColumns:
        - {name: URL, type: string, jsonPath: .status.url}
        - {name: ADDRESS, type: string, jsonPath: .status.address}
        - {name: STATE, type: string, jsonPath: ".status.conditions[?(@.type=='ResourcesHealthy')].reason"}
        - {name: MESSAGE, type: string, priority: 1, jsonPath: ".status.conditions[?(@.type=='ResourcesHealthy')].message"}
      # The schema is as strict as those of the composed kinds. Crossplane reports
      # a composed resource that fails admission only in an event of the composite.
      schema:
        openAPIV3Schema:
          description: A WebEndpoint publishes a service over HTTPS under a host name.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [host, service]
              x-kubernetes-validations:
                - rule: "!has(oldSelf.balancer) || has(self.balancer) && has(self.balancer.gcp) == has(oldSelf.balancer.gcp)"
                  fieldPath: .balancer
                  message: "cannot be removed or moved to another cloud, as that gives up the address: create a new endpoint"
                - rule: >-
                    has(self.mesh) && has(self.mesh.gateway.__namespace__)
                    ? has(oldSelf.mesh) && has(oldSelf.mesh.gateway.__namespace__) && self.mesh.gateway.__namespace__ == oldSelf.mesh.gateway.__namespace__
                    : !has(oldSelf.mesh) || !has(oldSelf.mesh.gateway.__namespace__)
                  fieldPath: .mesh.gateway.namespace
                  message: "cannot be set, changed or removed, as the Route lives there: create a new endpoint"
                - rule: "!has(self.dns) || !has(self.balancer) || has(self.dns.fqdn) && self.dns.fqdn != self.host"
                  fieldPath: .dns.fqdn
                  message: "must be set to a name other than host: Rancher points it at the clusters, past the balancer"
              properties:
                host:
                  description: The public host name. It cannot be changed.
                  type: string
                  maxLength: 253
                  pattern: &dnsName '^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\.)+[a-z]([-a-z0-9]{0,61}[a-z0-9])?$'
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: "cannot be changed, as the certificate is issued for it: create a new endpoint"
                service:
                  description: The Service to publish, in the namespace of the same name on the target cluster.
                  type: object
                  required: [name, port]
                  properties:
                    name:
                      description: The name of the Service.
                      type: string
                      maxLength: 63
                      pattern: &dnsLabel '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    port:
                      description: The port that serves plain HTTP. With mesh it is the Service's port, and otherwise that of its pods.
                      type: integer
                      minimum: 1
                      maximum: 65535
                tlsSecretName:
                  description: A kubernetes.io/tls Secret in this namespace for the router to present. Without it the router presents its own certificate.
                  type: string
                  maxLength: 253
                  pattern: '^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$'
                balancer:
                  description: A load balancer in front of the cluster's routers. It can be added later, but not removed or moved.
                  type: object
                  x-kubernetes-validations:
                    - rule: has(self.gcp) != has(self.oneandone)
                      message: set exactly one of gcp and oneandone
                  properties:
                    gcp:
                      description: A global HTTPS load balancer with a reserved address and a certificate that Google manages.
                      type: object
                      properties:
                        origin:
                          description: The public DNS name of the routers. The default is the name of the router that admits the Route.
                          type: string
                          maxLength: 253
                          pattern: *dnsName
                        cdn:
                          description: Whether Cloud CDN caches the responses that allow it.
                          type: boolean
                          default: false
                    oneandone:
                      description: A 1&1 (IONOS) balancer that forwards ports 80 and 443.
                      type: object
                      required: [datacenter, serverIps]
                      properties:
                        datacenter:
                          description: The country code of the datacenter, such as DE. It cannot be changed.
                          type: string
                          maxLength: 64
                          pattern: '^[A-Za-z0-9]+$'
                          x-kubernetes-validations:
                            - rule: self == oldSelf
                              message: "cannot be changed, as a balancer cannot move: create a new endpoint"
                        serverIps:
                          description: The public addresses of the servers that run the routers.
                          type: array
                          minItems: 1
                          maxItems: 256
                          x-kubernetes-list-type: set
                          items:
                            type: string
                            maxLength: 45
                            x-kubernetes-validations:
                              - rule: isIP(self)
                                message: must be an IP address
                mesh:
                  description: Sends requests through an Istio ingress gateway, which can split them between two versions.
                  type: object
                  required: [gateway, version]
                  x-kubernetes-validations:
                    - rule: "!has(self.canary) || self.canary.version != self.version"
                      fieldPath: .canary.version
                      message: "must differ from mesh.version: to promote the canary, set mesh.version and remove canary"
                  properties:
                    gateway:
                      description: An ingress gateway that is running already.
                      type: object
                      required: [service]
                      properties:
                        service:
                          description: The name of its Service, which must have the port 80 named http2.
                          type: string
                          maxLength: 63
                          pattern: *dnsLabel
                        namespace:
                          description: Its namespace, if it is not the endpoint's. The provider config must list it in targetNamespaces. It cannot be changed.
                          type: string
                          maxLength: 63
                          pattern: *dnsLabel
                        selector:
                          description: The labels of its pods.
                          type: object
                          minProperties: 1
                          maxProperties: 16
                          additionalProperties: &labelValue
                            type: string
                            maxLength: 63
                            pattern: '^[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?$'
                          default: {istio: ingressgateway}
                    version:
                      description: The version label of the pods that get the requests.
                      <<: *labelValue
                    canary:
                      description: A second version that gets a share of the requests.
                      type: object
                      required: [version, weight]
                      properties:
                        version:
                          description: The version label of its pods.
                          <<: *labelValue
                        weight:
                          description: Its share of the requests, in per cent.
                          type: integer
                          minimum: 0
                          maximum: 100
                dns:
                  description: A Rancher Global DNS entry. Rancher points it at the Ingresses of the projects that ask for the name.
                  type: object
                  required: [providerId, projectIds]
                  properties:
                    fqdn:
                      description: The name to publish. The default is host.
                      type: string
                      maxLength: 253
                      pattern: *dnsName
                    providerId:
                      description: The name of the Global DNS provider in Rancher.
                      type: string
                      maxLength: 272
                      pattern: '^(cattle-global-data:)?[a-z0-9]([-.a-z0-9]*[a-z0-9])?$'
                    projectIds:
                      description: The projects, each as <cluster id>:<project id>.
                      type: array
                      minItems: 1
                      maxItems: 2000
                      x-kubernetes-list-type: set
                      items:
                        type: string
                        maxLength: 127
                        pattern: '^[a-z0-9][-a-z0-9]*:[a-z0-9][-a-z0-9]*$'
                    ttl:
                      description: Seconds for which resolvers may cache the record.
                      type: integer
                      minimum: 1
                      maximum: 86400
                      default: 300
                providerConfigRef:
                  description: The provider config of every composed resource. It cannot be changed.
                  type: object
                  required: [name]
                  default: {kind: ClusterProviderConfig, name: default}
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: "cannot be changed, as it says where the objects are: create a new endpoint"
                  properties:
                    kind:
                      description: ClusterProviderConfig, or ProviderConfig for one in this namespace.
                      type: string
                      enum: [ClusterProviderConfig, ProviderConfig]
                      default: ClusterProviderConfig
                    name:
                      description: The name of the config.
                      type: string
                      minLength: 1
                      maxLength: 253
            status:
              type: object
              properties:
                url:
                  description: Where clients reach the service.
                  type: string
                address:
                  description: What the DNS record of host must point at. It is the balancer's IP address, or without a balancer the router's name.
                  type: string
                certificate:
                  description: The state of the certificate that Google manages. It turns ACTIVE some time after host resolves to the address.
                  type: string

# One resource of each kind, at rest.
# Captured from the provider. Never edit it to suit a later version: see format_test.go.
- resource:
    apiVersion: istio.traffic.m.crossplane.io/v1alpha1
    kind: DestinationRule
    metadata: {annotations: {crossplane.io/external-name: format1-subsets, traffic.crossplane.io/binding: '{"mark":"format1/format1-subsets/260922b3c5967ab1","endpoint":"https://${target}","location":"format1","name":"format1-subsets"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["metadata.annotations[example.com/note]","metadata.labels.team","metadata.labels.tier"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-subsets, namespace: format1}
    spec: {forProvider: {exportTo: [.], host: till, metadata: {annotations: {example.com/note: first}, labels: {team: shop, tier: web}}, subsets: [{labels: {version: v1}, name: stable}, {labels: {version: v2}, name: canary, trafficPolicy: {proxyProtocol: {version: V1}}}], trafficPolicy: {connectionPool: {http: {useClientProtocol: false}, tcp: {idleTimeout: 0s, maxConnections: 0}}, loadBalancer: {simple: RANDOM, warmup: {duration: 1m, minimumPercent: 2.5}}, outlierDetection: {consecutive5xxErrors: 4294967295, interval: 2m}, portLevelSettings: [{port: {number: 8443}, tls: {mode: SIMPLE, sni: ''}}], tls: {mode: DISABLE}}, workloadSelector: {matchLabels: {app: web}}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {exportTo: [.], host: till, metadata: {annotations: {example.com/note: first}, labels: {team: shop, tier: web}, namespace: format1}, subsets: [{labels: {version: v1}, name: stable}, {labels: {version: v2}, name: canary, trafficPolicy: {proxyProtocol: {version: V1}}}], trafficPolicy: {connectionPool: {http: {useClientProtocol: false}, tcp: {idleTimeout: 0s, maxConnections: 0}}, loadBalancer: {simple: RANDOM, warmup: {duration: 1m, minimumPercent: 2.5}}, outlierDetection: {consecutive5xxErrors: 4294967295, interval: 2m}, portLevelSettings: [{port: {number: 8443}, tls: {mode: SIMPLE, sni: ''}}], tls: {mode: DISABLE}}, workloadSelector: {matchLabels: {app: web}}}
      binding: {endpoint: 'https://${target}', location: format1, mark: format1/format1-subsets/260922b3c5967ab1, name: format1-subsets}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-subsets metadata.uid}'
      writtenKeys: ['metadata.annotations[example.com/note]', metadata.labels.team, metadata.labels.tier]
  objects:
  - name: format1-subsets
    body: {metadata: {annotations: {example.com/note: first, traffic.crossplane.io/owner: format1/format1-subsets/260922b3c5967ab1}, labels: {team: shop, tier: web}}, spec: {exportTo: [.], host: till, subsets: [{labels: {version: v1}, name: stable}, {labels: {version: v2}, name: canary, trafficPolicy: {proxyProtocol: {version: V1}}}], trafficPolicy: {connectionPool: {http: {useClientProtocol: false}, tcp: {idleTimeout: 0s, maxConnections: 0}}, loadBalancer: {simple: RANDOM, warmup: {duration: 1m, minimumPercent: 2.5}}, outlierDetection: {consecutive5xxErrors: 4294967295, interval: 2m}, portLevelSettings: [{port: {number: 8443}, tls: {mode: SIMPLE, sni: ''}}], tls: {mode: DISABLE}}, workloadSelector: {matchLabels: {app: web}}}}
- resource:
    apiVersion: istio.traffic.m.crossplane.io/v1alpha1
    kind: Gateway
    metadata: {annotations: {crossplane.io/external-name: format1-gateway, traffic.crossplane.io/binding: '{"mark":"format1/format1-gateway/55d50a4837446dc7","endpoint":"https://${target}","location":"format1","name":"format1-gateway"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["metadata.annotations[example.com/note]","metadata.labels.team","metadata.labels.tier"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-gateway, namespace: format1}
    spec: {forProvider: {metadata: {annotations: {example.com/note: first}, labels: {team: shop, tier: web}}, selector: {istio: ingress}, servers: [{hosts: ['*'], port: {name: http, number: 80, protocol: HTTP}, tls: {httpsRedirect: false}}, {bind: 0.0.0.0, hosts: [shop/till.example.com], name: secure, port: {name: tls, number: 443, protocol: TLS}, tls: {mode: PASSTHROUGH}}]}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {metadata: {annotations: {example.com/note: first}, labels: {team: shop, tier: web}, namespace: format1}, selector: {istio: ingress}, servers: [{hosts: ['*'], port: {name: http, number: 80, protocol: HTTP}, tls: {httpsRedirect: false}}, {bind: 0.0.0.0, hosts: [shop/till.example.com], name: secure, port: {name: tls, number: 443, protocol: TLS}, tls: {mode: PASSTHROUGH}}]}
      binding: {endpoint: 'https://${target}', location: format1, mark: format1/format1-gateway/55d50a4837446dc7, name: format1-gateway}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-gateway metadata.uid}'
      writtenKeys: ['metadata.annotations[example.com/note]', metadata.labels.team, metadata.labels.tier]
  objects:
  - name: format1-gateway
    body: {metadata: {annotations: {example.com/note: first, traffic.crossplane.io/owner: format1/format1-gateway/55d50a4837446dc7}, labels: {team: shop, tier: web}}, spec: {selector: {istio: ingress}, servers: [{hosts: ['*'], port: {name: http, number: 80, protocol: HTTP}, tls: {httpsRedirect: false}}, {bind: 0.0.0.0, hosts: [shop/till.example.com], name: secure, port: {name: tls, number: 443, protocol: TLS}, tls: {mode: PASSTHROUGH}}]}}
- resource:
    apiVersion: istio.traffic.m.crossplane.io/v1alpha1
    kind: VirtualService
    metadata: {annotations: {crossplane.io/external-name: format1-routes, traffic.crossplane.io/binding: '{"mark":"format1/format1-routes/cdbaa481b33a329e","endpoint":"https://${target}","location":"format1","name":"format1-routes"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-routes, namespace: format1}
    spec: {forProvider: {gateways: [mesh, format1-gateway], hosts: [till], http: [{name: main, route: [{destination: {host: till, subset: stable}, weight: 100}, {destination: {host: till, subset: canary}, weight: 0}], timeout: 1h30m}]}, ignoreFields: ['http[*].route[*].weight'], managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {gateways: [mesh, format1-gateway], hosts: [till], http: [{name: main, route: [{destination: {host: till, subset: stable}, weight: 100}, {destination: {host: till, subset: canary}, weight: 0}], timeout: 1h30m}], metadata: {namespace: format1}}
      binding: {endpoint: 'https://${target}', location: format1, mark: format1/format1-routes/cdbaa481b33a329e, name: format1-routes}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-routes metadata.uid}'
  objects:
  - name: format1-routes
    body: {metadata: {annotations: {traffic.crossplane.io/owner: format1/format1-routes/cdbaa481b33a329e}}, spec: {gateways: [mesh, format1-gateway], hosts: [till], http: [{name: main, route: [{destination: {host: till, subset: stable}, weight: 100}, {destination: {host: till, subset: canary}, weight: 0}], timeout: 1h30m}]}}
- resource:
    apiVersion: istio.traffic.m.crossplane.io/v1alpha1
    kind: ServiceEntry
    metadata: {annotations: {crossplane.io/external-name: format1-entry, traffic.crossplane.io/binding: '{"mark":"format1/format1-entry/beaea78537daa21a","endpoint":"https://${target}","location":"format1","name":"format1-entry"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-entry, namespace: format1}
    spec: {forProvider: {hosts: [pay.example.com], ports: [{name: tls, number: 443, protocol: TLS}], resolution: DNS}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {hosts: [pay.example.com], metadata: {namespace: format1}, ports: [{name: tls, number: 443, protocol: TLS}], resolution: DNS}
      binding: {endpoint: 'https://${target}', location: format1, mark: format1/format1-entry/beaea78537daa21a, name: format1-entry}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-entry metadata.uid}'
  objects:
  - name: format1-entry
    body: {metadata: {annotations: {traffic.crossplane.io/owner: format1/format1-entry/beaea78537daa21a}}, spec: {hosts: [pay.example.com], ports: [{name: tls, number: 443, protocol: TLS}], resolution: DNS}}
- resource:
    apiVersion: openshift.traffic.m.crossplane.io/v1alpha1
    kind: Route
    metadata: {annotations: {crossplane.io/external-name: format1-route, traffic.crossplane.io/binding: '{"mark":"format1/format1-route/3527bdf1dcde5686","endpoint":"https://${target}","location":"format1","name":"format1-route"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["metadata.labels.team","secret:tls.crt","secret:tls.key","tls.certificate"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-route, namespace: format1}
    spec: {forProvider: {metadata: {labels: {team: shop}}, tls: {secretRef: {name: tls}, termination: edge}, to: {name: till}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {host: format1-route-format1.apps.example.com, ingress: [{conditions: [{status: 'True', type: Admitted}], host: format1-route-format1.apps.example.com, routerCanonicalHostname: router-default.apps.example.com, routerName: default, wildcardPolicy: None}], metadata: {annotations: {openshift.io/host.generated: 'true'}, labels: {team: shop}, namespace: format1}, tls: {termination: edge}, to: {kind: Service, name: till, weight: 100}, wildcardPolicy: None}
      binding: {endpoint: 'https://${target}', location: format1, mark: format1/format1-route/3527bdf1dcde5686, name: format1-route}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-route metadata.uid}'
      secretStamps: {tls.crt: '${oldCertStamp}'}
      writtenKeys: [metadata.labels.team, 'secret:tls.crt', 'secret:tls.key', tls.certificate]
  objects:
  - name: format1-route
    body: {metadata: {annotations: {openshift.io/host.generated: 'true', traffic.crossplane.io/owner: format1/format1-route/3527bdf1dcde5686}, labels: {team: shop}}, spec: {host: format1-route-format1.apps.example.com, tls: {certificate: '${oldCert}', key: '${oldKey}', termination: edge}, to: {kind: Service, name: till, weight: 100}, wildcardPolicy: None}}
- resource:
    apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
    kind: GlobalDNSProvider
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-route53, traffic.crossplane.io/binding: '{"mark":"format1/format1-route53/164d738aa1cb09e1","endpoint":"http://${rancher}/v3","name":"format1-route53"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["secret:route53.accessKey","secret:route53.secretKey"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-route53, namespace: format1}
    spec: {forProvider: {rootDomain: example.com, route53: {accessKeySecretRef: {key: access, name: keys}, secretKeySecretRef: {key: secret, name: keys}}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {created: '${format1-route53 created}', creatorId: user-admin, id: 'cattle-global-data:format1-route53', rootDomain: example.com, route53: {credentialsPath: /.aws, region: us-east-1, zoneType: public}, service: route53, uuid: '${format1-route53 uuid}'}
      binding: {endpoint: 'http://${rancher}/v3', mark: format1/format1-route53/164d738aa1cb09e1, name: format1-route53}
      conditions: [{lastTransitionTime: '${now}', message: the provider is stored; Rancher does not check its keys, observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-route53 uuid}'
      secretStamps: {route53.secretKey: 3e8936d06b370b881554c32cc523777f}
      writtenKeys: ['secret:route53.accessKey', 'secret:route53.secretKey']
  objects:
  - name: format1-route53
    body: {annotations: {field.cattle.io/creatorId: user-admin, traffic.crossplane.io/owner: format1/format1-route53/164d738aa1cb09e1}, labels: {cattle.io/creator: norman}, members: [], name: format1-route53, rootDomain: example.com, route53ProviderConfig: {accessKey: stored-access-key, additionalOptions: {}, credentialsPath: /.aws, region: us-east-1, secretKey: stored-secret-key, type: /v3/schemas/route53ProviderConfig, zoneType: public}, type: globalDnsProvider}
- resource:
    apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
    kind: GlobalDNS
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-dns, traffic.crossplane.io/binding: '{"mark":"format1/format1-dns/070f324de7f48d78","endpoint":"http://${rancher}/v3","name":"format1-dns"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["labels.team"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-dns, namespace: format1}
    spec: {forProvider: {fqdn: format1.example.com, labels: {team: shop}, members: [{accessType: owner, userPrincipalId: 'local://u-aaaaa'}], projectIds: ['c-aaaaa:p-11111'], providerIdRef: {name: format1-route53}, ttl: 60}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {created: '${format1-dns created}', creatorId: user-admin, endpointCount: 0, fqdn: format1.example.com, id: 'cattle-global-data:format1-dns', labels: {team: shop}, members: [{accessType: owner, userPrincipalId: 'local://u-aaaaa'}], projectIds: ['c-aaaaa:p-11111'], providerId: 'cattle-global-data:format1-route53', state: active, ttl: 60, uuid: '${format1-dns uuid}'}
      binding: {endpoint: 'http://${rancher}/v3', mark: format1/format1-dns/070f324de7f48d78, name: format1-dns}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', message: 'the entry is stored but has no endpoints, so no record is published: annotate an ingress of its target with rancher.io/globalDNS.hostname=format1.example.com', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-dns uuid}'
      references: [{kind: GlobalDNSProvider, name: format1-route53, value: 'cattle-global-data:format1-route53'}]
      writtenKeys: [labels.team]
  objects:
  - name: format1-dns
    body: {annotations: {field.cattle.io/creatorId: user-admin, traffic.crossplane.io/owner: format1/format1-dns/070f324de7f48d78}, fqdn: format1.example.com, labels: {cattle.io/creator: norman, team: shop}, members: [{accessType: owner, type: /v3/schemas/member, userPrincipalId: 'local://u-aaaaa'}], name: format1-dns, projectIds: ['c-aaaaa:p-11111'], providerId: 'cattle-global-data:format1-route53', transitioning: 'no', transitioningMessage: '', ttl: 60, type: globalDns}
- resource:
    apiVersion: oneandone.traffic.m.crossplane.io/v1alpha1
    kind: LoadBalancer
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: '${format1-balancer id}', traffic.crossplane.io/binding: '{"mark":"format1/format1-balancer/4374083c3f1114d6","endpoint":"http://${oneandone}/v1","name":"${format1-balancer id}"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-balancer, namespace: format1}
    spec: {forProvider: {datacenter: de, description: Web shop, persistence: true, rules: [{portBalancer: 80, portServer: 8080, protocol: TCP}], serverIps: [192.0.2.10]}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {address: '${format1-balancer ip}', creationDate: '${format1-balancer creation_date}', datacenter: DE, datacenterId: '${format1-balancer datacenter.id}', description: Web shop, healthCheckInterval: 15, healthCheckTest: TCP, id: '${format1-balancer id}', method: ROUND_ROBIN, name: format1-balancer, persistence: true, persistenceTime: 1200, rules: [{portBalancer: 80, portServer: 8080, protocol: TCP, sourceIp: 0.0.0.0}], serverIps: [{address: 192.0.2.10, id: '${format1-balancer server_ips[0].id}', serverName: de-1}], state: ACTIVE}
      binding: {endpoint: 'http://${oneandone}/v1', mark: format1/format1-balancer/4374083c3f1114d6, name: '${format1-balancer id}'}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-balancer id}'
  objects:
  - name: format1-balancer
    body: {datacenter: {country_code: DE, location: Germany}, description: 'Web shop [provider-traffic:format1/format1-balancer/4374083c3f1114d6]', health_check_interval: 15, health_check_test: TCP, method: ROUND_ROBIN, name: format1-balancer, persistence: true, persistence_time: 1200, rules: [{port_balancer: 80, port_server: 8080, protocol: TCP, source: 0.0.0.0}], server_ips: [{ip: 192.0.2.10, server_name: de-1}]}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: HealthCheck
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-check, traffic.crossplane.io/binding: '{"mark":"format1/format1-check/36b169d89f602307","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-check"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-check, namespace: format1}
    spec: {forProvider: {description: The shop, tcpHealthCheck: {port: 5432}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {checkIntervalSec: 5, creationTimestamp: '${format1-check creationTimestamp}', description: The shop, generatedId: '${format1-check id}', healthyThreshold: 2, id: projects/demo-project/global/healthChecks/format1-check, logConfig: {enable: false}, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/healthChecks/format1-check', tcpHealthCheck: {port: 5432, portSpecification: USE_FIXED_PORT, proxyHeader: NONE}, timeoutSec: 5, type: TCP, unhealthyThreshold: 2}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-check/36b169d89f602307, name: format1-check}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-check id}'
  objects:
  - name: format1-check
    body: {checkIntervalSec: 5, description: 'The shop [provider-traffic:format1/format1-check/36b169d89f602307]', healthyThreshold: 2, logConfig: {enable: false}, name: format1-check, tcpHealthCheck: {port: 5432, portSpecification: USE_FIXED_PORT, proxyHeader: NONE}, timeoutSec: 5, type: TCP, unhealthyThreshold: 2}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: GlobalNetworkEndpointGroup
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-origin, traffic.crossplane.io/binding: '{"mark":"format1/format1-origin/40b2e4be25b9ac0f","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-origin"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-origin, namespace: format1}
    spec: {forProvider: {endpoint: {fqdnRef: {name: format1-route}, port: 443}, networkEndpointType: INTERNET_FQDN_PORT}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-origin creationTimestamp}', endpoint: {fqdn: format1-route-format1.apps.example.com, port: 443}, generatedId: '${format1-origin id}', id: projects/demo-project/global/networkEndpointGroups/format1-origin, networkEndpointType: INTERNET_FQDN_PORT, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/networkEndpointGroups/format1-origin'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-origin/40b2e4be25b9ac0f, name: format1-origin}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-origin id}'
      references: [{kind: Route, name: format1-route, value: format1-route-format1.apps.example.com}]
  objects:
  - name: format1-origin
    body: {description: '[provider-traffic:format1/format1-origin/40b2e4be25b9ac0f]', endpoint: {fqdn: format1-route-format1.apps.example.com, port: 443}, name: format1-origin, networkEndpointType: INTERNET_FQDN_PORT}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: BackendService
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-shop, traffic.crossplane.io/binding: '{"mark":"format1/format1-shop/e0cfe930786c6914","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-shop"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["secret:iap.oauth2ClientSecret"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-shop, namespace: format1}
    spec: {forProvider: {backend: [{groupRef: {name: format1-origin}}], edgeSecurityPolicy: edge, iap: {enabled: true, oauth2ClientId: shop, oauth2ClientSecretSecretRef: {key: iap, name: keys}}, protocol: HTTPS, securityPolicy: armor}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {affinityCookieTtlSec: 0, backend: [{balancingMode: UTILIZATION, capacityScaler: 1, group: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/networkEndpointGroups/format1-origin'}], connectionDrainingTimeoutSec: 300, creationTimestamp: '${format1-shop creationTimestamp}', edgeSecurityPolicy: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/securityPolicies/edge', enableCdn: false, generatedId: '${format1-shop id}', iap: {enabled: true, oauth2ClientId: shop}, id: projects/demo-project/global/backendServices/format1-shop, loadBalancingScheme: EXTERNAL, logConfig: {enable: false}, portName: http, protocol: HTTPS, securityPolicy: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/securityPolicies/armor', selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-shop', sessionAffinity: NONE, timeoutSec: 30}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-shop/e0cfe930786c6914, name: format1-shop}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-shop id}'
      references: [{kind: GlobalNetworkEndpointGroup, name: format1-origin, value: projects/demo-project/global/networkEndpointGroups/format1-origin}]
      writtenKeys: ['secret:iap.oauth2ClientSecret']
  objects:
  - name: format1-shop
    body: {affinityCookieTtlSec: 0, backends: [{balancingMode: UTILIZATION, capacityScaler: 1, group: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/networkEndpointGroups/format1-origin'}], connectionDraining: {drainingTimeoutSec: 300}, description: '[provider-traffic:format1/format1-shop/e0cfe930786c6914]', edgeSecurityPolicy: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/securityPolicies/edge', enableCDN: false, iap: {enabled: true, oauth2ClientId: shop, oauth2ClientSecret: stored-oauth-secret}, loadBalancingScheme: EXTERNAL, logConfig: {enable: false}, name: format1-shop, port: 80, portName: http, protocol: HTTPS, securityPolicy: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/securityPolicies/armor', sessionAffinity: NONE, timeoutSec: 30}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: BackendService
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-ledger, traffic.crossplane.io/binding: '{"mark":"format1/format1-ledger/92978886a4b0f36f","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-ledger"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-ledger, namespace: format1}
    spec: {forProvider: {healthChecksRefs: [{name: format1-check}], protocol: TCP}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {affinityCookieTtlSec: 0, connectionDrainingTimeoutSec: 300, creationTimestamp: '${format1-ledger creationTimestamp}', enableCdn: false, generatedId: '${format1-ledger id}', healthChecks: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/healthChecks/format1-check'], id: projects/demo-project/global/backendServices/format1-ledger, loadBalancingScheme: EXTERNAL, logConfig: {enable: false}, portName: http, protocol: TCP, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-ledger', sessionAffinity: NONE, timeoutSec: 30}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-ledger/92978886a4b0f36f, name: format1-ledger}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-ledger id}'
      references: [{kind: HealthCheck, name: format1-check, value: projects/demo-project/global/healthChecks/format1-check}]
  objects:
  - name: format1-ledger
    body: {affinityCookieTtlSec: 0, connectionDraining: {drainingTimeoutSec: 300}, description: '[provider-traffic:format1/format1-ledger/92978886a4b0f36f]', enableCDN: false, healthChecks: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/healthChecks/format1-check'], loadBalancingScheme: EXTERNAL, logConfig: {enable: false}, name: format1-ledger, port: 80, portName: http, protocol: TCP, sessionAffinity: NONE, timeoutSec: 30}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: URLMap
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-map, traffic.crossplane.io/binding: '{"mark":"format1/format1-map/d3d27f5cd86d4ac2","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-map"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-map, namespace: format1}
    spec: {forProvider: {defaultServiceRef: {name: format1-shop}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-map creationTimestamp}', defaultService: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-shop', generatedId: '${format1-map id}', id: projects/demo-project/global/urlMaps/format1-map, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/format1-map'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-map/d3d27f5cd86d4ac2, name: format1-map}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-map id}'
      references: [{kind: BackendService, name: format1-shop, value: projects/demo-project/global/backendServices/format1-shop}]
  objects:
  - name: format1-map
    body: {defaultService: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-shop', description: '[provider-traffic:format1/format1-map/d3d27f5cd86d4ac2]', name: format1-map}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: SSLCertificate
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-own, traffic.crossplane.io/binding: '{"mark":"format1/format1-own/2dae37b9a7f6026a","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-own"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["secret:certificate","secret:privateKey"]}'}, finalizers: [finalizer.managedresource.crossplane.io], labels: {role: own}, name: format1-own, namespace: format1}
    spec: {forProvider: {certificateSecretRef: {key: tls.crt, name: tls}, privateKeySecretRef: {key: tls.key, name: tls}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-own creationTimestamp}', expireTime: '${format1-own expireTime}', generatedId: '${format1-own id}', id: projects/demo-project/global/sslCertificates/format1-own, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-own', subjectAlternativeNames: [shop.example.com]}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-own/2dae37b9a7f6026a, name: format1-own}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-own id}'
      writtenKeys: ['secret:certificate', 'secret:privateKey']
  objects:
  - name: format1-own
    body: {certificate: '${oldCert}', description: '[provider-traffic:format1/format1-own/2dae37b9a7f6026a]', name: format1-own, privateKey: '${oldKey}', type: SELF_MANAGED}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: ManagedSSLCertificate
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-managed, traffic.crossplane.io/binding: '{"mark":"format1/format1-managed/33a2d81e0d886826","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-managed"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-managed, namespace: format1}
    spec: {forProvider: {managed: {domains: [shop.example.com]}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-managed creationTimestamp}', domainStatus: {shop.example.com: PROVISIONING}, generatedId: '${format1-managed id}', id: projects/demo-project/global/sslCertificates/format1-managed, managed: {domains: [shop.example.com]}, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-managed', status: PROVISIONING, type: MANAGED}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-managed/33a2d81e0d886826, name: format1-managed}
      conditions: [{lastTransitionTime: '${now}', message: 'the certificate is not issued yet: its domains must resolve to a load balancer that uses it', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-managed id}'
  objects:
  - name: format1-managed
    body: {description: '[provider-traffic:format1/format1-managed/33a2d81e0d886826]', managed: {domains: [shop.example.com]}, name: format1-managed, type: MANAGED}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: TargetHTTPProxy
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-plain, traffic.crossplane.io/binding: '{"mark":"format1/format1-plain/636bc632c3daa377","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-plain"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-plain, namespace: format1}
    spec: {forProvider: {urlMapRef: {name: format1-map}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-plain creationTimestamp}', generatedId: '${format1-plain id}', id: projects/demo-project/global/targetHttpProxies/format1-plain, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetHttpProxies/format1-plain', urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/format1-map'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-plain/636bc632c3daa377, name: format1-plain}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-plain id}'
      references: [{kind: URLMap, name: format1-map, value: projects/demo-project/global/urlMaps/format1-map}]
  objects:
  - name: format1-plain
    body: {description: '[provider-traffic:format1/format1-plain/636bc632c3daa377]', name: format1-plain, urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/format1-map'}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: TargetHTTPSProxy
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-https, traffic.crossplane.io/binding: '{"mark":"format1/format1-https/7aa890b9ca4100d4","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-https"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-https, namespace: format1}
    spec: {forProvider: {serverTlsPolicy: mutual, sslCertificatesRefs: [{name: format1-managed}, {name: format1-own}], sslPolicy: modern, urlMapRef: {name: format1-map}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-https creationTimestamp}', generatedId: '${format1-https id}', id: projects/demo-project/global/targetHttpsProxies/format1-https, quicOverride: NONE, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetHttpsProxies/format1-https', serverTlsPolicy: //networksecurity.googleapis.com/projects/demo-project/locations/global/serverTlsPolicies/mutual, sslCertificates: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-managed', 'https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-own'], sslPolicy: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/sslPolicies/modern', tlsEarlyData: DISABLED, urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/format1-map'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-https/7aa890b9ca4100d4, name: format1-https}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-https id}'
      references: [{kind: ManagedSSLCertificate, name: format1-managed, value: projects/demo-project/global/sslCertificates/format1-managed}, {kind: SSLCertificate, name: format1-own, value: projects/demo-project/global/sslCertificates/format1-own}, {kind: URLMap, name: format1-map, value: projects/demo-project/global/urlMaps/format1-map}]
  objects:
  - name: format1-https
    body: {description: '[provider-traffic:format1/format1-https/7aa890b9ca4100d4]', name: format1-https, quicOverride: NONE, serverTlsPolicy: //networksecurity.googleapis.com/projects/demo-project/locations/global/serverTlsPolicies/mutual, sslCertificates: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-managed', 'https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-own'], sslPolicy: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/sslPolicies/modern', tlsEarlyData: DISABLED, urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/format1-map'}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: TargetTCPProxy
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-tcp, traffic.crossplane.io/binding: '{"mark":"format1/format1-tcp/22df5f65ea2b5dae","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-tcp"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-tcp, namespace: format1}
    spec: {forProvider: {backendService: format1-ledger}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {backendService: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-ledger', creationTimestamp: '${format1-tcp creationTimestamp}', generatedId: '${format1-tcp id}', id: projects/demo-project/global/targetTcpProxies/format1-tcp, proxyHeader: NONE, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetTcpProxies/format1-tcp'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-tcp/22df5f65ea2b5dae, name: format1-tcp}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-tcp id}'
  objects:
  - name: format1-tcp
    body: {description: '[provider-traffic:format1/format1-tcp/22df5f65ea2b5dae]', name: format1-tcp, proxyHeader: NONE, service: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-ledger'}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: TargetSSLProxy
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-ssl, traffic.crossplane.io/binding: '{"mark":"format1/format1-ssl/81222e823fc834c9","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-ssl"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-ssl, namespace: format1}
    spec: {forProvider: {backendServiceRef: {name: format1-ledger}, sslCertificatesSelector: {matchLabels: {role: own}}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {backendService: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-ledger', creationTimestamp: '${format1-ssl creationTimestamp}', generatedId: '${format1-ssl id}', id: projects/demo-project/global/targetSslProxies/format1-ssl, proxyHeader: NONE, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetSslProxies/format1-ssl', sslCertificates: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-own']}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-ssl/81222e823fc834c9, name: format1-ssl}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-ssl id}'
      references: [{kind: BackendService, name: format1-ledger, value: projects/demo-project/global/backendServices/format1-ledger}, {kind: SSLCertificate, name: format1-own, value: projects/demo-project/global/sslCertificates/format1-own}]
  objects:
  - name: format1-ssl
    body: {description: '[provider-traffic:format1/format1-ssl/81222e823fc834c9]', name: format1-ssl, proxyHeader: NONE, service: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-ledger', sslCertificates: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-own']}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: GlobalAddress
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-address, traffic.crossplane.io/binding: '{"mark":"format1/format1-address/c15067d203c20f8d","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-address"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["labels.team"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-address, namespace: format1}
    spec: {forProvider: {labels: {team: web}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {address: '${format1-address address}', addressType: EXTERNAL, creationTimestamp: '${format1-address creationTimestamp}', generatedId: '${format1-address id}', id: projects/demo-project/global/addresses/format1-address, labels: {team: web}, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/addresses/format1-address', status: IN_USE, users: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/forwardingRules/format1-rule']}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-address/c15067d203c20f8d, name: format1-address}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-address id}'
      writtenKeys: [labels.team]
  objects:
  - name: format1-address
    body: {addressType: EXTERNAL, description: '[provider-traffic:format1/format1-address/c15067d203c20f8d]', labels: {team: web}, name: format1-address, networkTier: PREMIUM}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: GlobalForwardingRule
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-rule, traffic.crossplane.io/binding: '{"mark":"format1/format1-rule/7937a584974c8858","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-rule"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["labels.team"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-rule, namespace: format1}
    spec: {forProvider: {ipAddressRef: {name: format1-address}, labels: {team: web}, portRange: '443', targetRef: {name: format1-https}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-rule creationTimestamp}', generatedId: '${format1-rule id}', id: projects/demo-project/global/forwardingRules/format1-rule, ipAddress: '${format1-address address}', ipProtocol: TCP, labels: {team: web}, loadBalancingScheme: EXTERNAL, networkTier: PREMIUM, portRange: 443-443, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/forwardingRules/format1-rule', target: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetHttpsProxies/format1-https'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-rule/7937a584974c8858, name: format1-rule}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-rule id}'
      references: [{kind: GlobalAddress, name: format1-address, value: projects/demo-project/global/addresses/format1-address}, {kind: TargetHTTPSProxy, name: format1-https, value: projects/demo-project/global/targetHttpsProxies/format1-https}]
      writtenKeys: [labels.team]
  objects:
  - name: format1-rule
    body: {IPAddress: '${format1-address address}', IPProtocol: TCP, description: '[provider-traffic:format1/format1-rule/7937a584974c8858]', labels: {team: web}, loadBalancingScheme: EXTERNAL, name: format1-rule, networkTier: PREMIUM, portRange: 443-443, target: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetHttpsProxies/format1-https'}

# Creates that were cut short: before the request arrived, before its reply, and during its operation.
# Captured from the provider. Never edit it to suit a later version: see format_test.go.
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: HealthCheck
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-name: format1-unsent, traffic.crossplane.io/binding: '{"mark":"format1/format1-unsent/306009a1027168e7","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-unsent"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-unsent, namespace: format1}
    spec: {forProvider: {tcpHealthCheck: {port: 5432}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: HealthCheck
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-name: format1-sent-check, traffic.crossplane.io/binding: '{"mark":"format1/format1-sent-check/24b20df154eac5f5","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-sent-check"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-sent-check, namespace: format1}
    spec: {forProvider: {tcpHealthCheck: {port: 5432}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
  objects:
  - name: format1-sent-check
    body: {checkIntervalSec: 5, description: '[provider-traffic:format1/format1-sent-check/24b20df154eac5f5]', healthyThreshold: 2, logConfig: {enable: false}, name: format1-sent-check, tcpHealthCheck: {port: 5432, portSpecification: USE_FIXED_PORT, proxyHeader: NONE}, timeoutSec: 5, type: TCP, unhealthyThreshold: 2}
- resource:
    apiVersion: istio.traffic.m.crossplane.io/v1alpha1
    kind: ServiceEntry
    metadata: {annotations: {crossplane.io/external-name: format1-sent-entry, traffic.crossplane.io/binding: '{"mark":"format1/format1-sent-entry/dd406898ace7127e","endpoint":"https://${target}","location":"format1","name":"format1-sent-entry"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["metadata.labels.team"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-sent-entry, namespace: format1}
    spec: {forProvider: {hosts: [bank.example.com], metadata: {labels: {team: shop}}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
  objects:
  - name: format1-sent-entry
    body: {metadata: {annotations: {traffic.crossplane.io/owner: format1/format1-sent-entry/dd406898ace7127e}, labels: {team: shop}}, spec: {hosts: [bank.example.com]}}
- resource:
    apiVersion: oneandone.traffic.m.crossplane.io/v1alpha1
    kind: LoadBalancer
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', traffic.crossplane.io/binding: '{"mark":"format1/format1-sent-balancer/a768880608ba6b93","endpoint":"http://${oneandone}/v1"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-sent-balancer, namespace: format1}
    spec: {forProvider: {rules: [{portBalancer: 80, portServer: 8080, protocol: TCP}]}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
  objects:
  - name: format1-sent-balancer
    body: {datacenter: {country_code: US, location: United States of America}, description: '[provider-traffic:format1/format1-sent-balancer/a768880608ba6b93]', health_check_interval: 15, health_check_test: TCP, method: ROUND_ROBIN, name: format1-sent-balancer, persistence: false, rules: [{port_balancer: 80, port_server: 8080, protocol: TCP, source: 0.0.0.0}], server_ips: []}
- resource:
    apiVersion: rancher.traffic.m.crossplane.io/v1alpha1
    kind: GlobalDNS
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-name: format1-sent-dns, traffic.crossplane.io/binding: '{"mark":"format1/format1-sent-dns/3d4eea33ab502302","endpoint":"http://${rancher}/v3","name":"format1-sent-dns"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-sent-dns, namespace: format1}
    spec: {forProvider: {fqdn: sent.format1.example.com, providerId: 'cattle-global-data:format1-route53'}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
  objects:
  - name: format1-sent-dns
    body: {annotations: {field.cattle.io/creatorId: user-admin, traffic.crossplane.io/owner: format1/format1-sent-dns/3d4eea33ab502302}, fqdn: sent.format1.example.com, labels: {cattle.io/creator: norman}, members: [], name: format1-sent-dns, providerId: 'cattle-global-data:format1-route53', transitioning: 'no', transitioningMessage: '', ttl: 300, type: globalDns}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: GlobalAddress
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-operating, traffic.crossplane.io/binding: '{"mark":"format1/format1-operating/d9b299514b4028b6","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-operating"}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["labels.team"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-operating, namespace: format1}
    spec: {forProvider: {labels: {team: web}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-operating/d9b299514b4028b6, name: format1-operating}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Creating, status: 'False', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      operation: {name: '${operation}', startedAt: '${now}', verb: create}
      unfinished: true
      writtenKeys: [labels.team]
  objects:
  - name: format1-operating
    body: {addressType: EXTERNAL, description: '[provider-traffic:format1/format1-operating/d9b299514b4028b6]', name: format1-operating, networkTier: PREMIUM}

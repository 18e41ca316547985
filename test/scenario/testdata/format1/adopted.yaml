# Objects that were adopted, by each kind of mark and by id alone.
# Captured from the provider. Never edit it to suit a later version: see format_test.go.
- resource:
    apiVersion: istio.traffic.m.crossplane.io/v1alpha1
    kind: ServiceEntry
    metadata: {annotations: {crossplane.io/external-name: format1-by-annotation, traffic.crossplane.io/adopt: 'true', traffic.crossplane.io/binding: '{"mark":"format1/format1-by-annotation/7f4e3257480a1dfe","endpoint":"https://${target}","location":"format1","name":"format1-by-annotation","adoptedId":"${format1-by-annotation metadata.uid}"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-by-annotation, namespace: format1}
    spec: {forProvider: {hosts: [pay.example.com]}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {hosts: [pay.example.com], metadata: {namespace: format1}}
      binding: {adoptedId: '${format1-by-annotation metadata.uid}', endpoint: 'https://${target}', location: format1, mark: format1/format1-by-annotation/7f4e3257480a1dfe, name: format1-by-annotation}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-by-annotation metadata.uid}'
  objects:
  - name: format1-by-annotation
    body: {metadata: {annotations: {traffic.crossplane.io/owner: format1/format1-by-annotation/7f4e3257480a1dfe}}, spec: {hosts: [pay.example.com]}}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: HealthCheck
    metadata: {annotations: {crossplane.io/external-name: format1-by-description, traffic.crossplane.io/adopt: 'true', traffic.crossplane.io/binding: '{"mark":"format1/format1-by-description/2c5b0ac02fc04acc","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-by-description","adoptedId":"${format1-by-description id}"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-by-description, namespace: format1}
    spec: {forProvider: {tcpHealthCheck: {port: 5432}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {checkIntervalSec: 5, creationTimestamp: '${format1-by-description creationTimestamp}', generatedId: '${format1-by-description id}', healthyThreshold: 2, id: projects/demo-project/global/healthChecks/format1-by-description, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/healthChecks/format1-by-description', tcpHealthCheck: {port: 5432, proxyHeader: NONE}, timeoutSec: 5, type: TCP, unhealthyThreshold: 2}
      binding: {adoptedId: '${format1-by-description id}', endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-by-description/2c5b0ac02fc04acc, name: format1-by-description}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-by-description id}'
  objects:
  - name: format1-by-description
    body: {checkIntervalSec: 5, description: '[provider-traffic:format1/format1-by-description/2c5b0ac02fc04acc]', healthyThreshold: 2, name: format1-by-description, tcpHealthCheck: {port: 5432, proxyHeader: NONE}, timeoutSec: 5, type: TCP, unhealthyThreshold: 2}
- resource:
    apiVersion: oneandone.traffic.m.crossplane.io/v1alpha1
    kind: LoadBalancer
    metadata: {annotations: {crossplane.io/external-name: '${format1-by-balancer-description id}', traffic.crossplane.io/adopt: 'true', traffic.crossplane.io/binding: '{"mark":"format1/format1-by-balancer-description/e72d0b0fb2ffe639","endpoint":"http://${oneandone}/v1","name":"${format1-by-balancer-description id}","adoptedId":"${format1-by-balancer-description id}"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-by-balancer-description, namespace: format1}
    spec: {forProvider: {rules: [{portBalancer: 80, portServer: 8080, protocol: TCP}]}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {address: '${format1-by-balancer-description ip}', creationDate: '${format1-by-balancer-description creation_date}', datacenter: US, datacenterId: '${format1-by-balancer-description datacenter.id}', healthCheckInterval: 15, healthCheckTest: TCP, id: '${format1-by-balancer-description id}', method: ROUND_ROBIN, name: format1-by-balancer-description, persistence: false, rules: [{portBalancer: 80, portServer: 8080, protocol: TCP, sourceIp: 0.0.0.0}], state: ACTIVE}
      binding: {adoptedId: '${format1-by-balancer-description id}', endpoint: 'http://${oneandone}/v1', mark: format1/format1-by-balancer-description/e72d0b0fb2ffe639, name: '${format1-by-balancer-description id}'}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-by-balancer-description id}'
  objects:
  - name: format1-by-balancer-description
    body: {datacenter: {country_code: US, location: United States of America}, description: '[provider-traffic:format1/format1-by-balancer-description/e72d0b0fb2ffe639]', health_check_interval: 15, health_check_test: TCP, method: ROUND_ROBIN, name: format1-by-balancer-description, persistence: false, rules: [{port_balancer: 80, port_server: 8080, protocol: TCP, source: 0.0.0.0}], server_ips: []}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: GlobalAddress
    metadata: {annotations: {crossplane.io/external-name: format1-by-label, traffic.crossplane.io/adopt: 'true', traffic.crossplane.io/binding: '{"mark":"format1/format1-by-label/408b45d28b47081f","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-by-label","adoptedId":"${format1-by-label id}"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-by-label, namespace: format1}
    spec: {forProvider: {labels: {team: web}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {address: '${format1-by-label address}', addressType: EXTERNAL, creationTimestamp: '${format1-by-label creationTimestamp}', generatedId: '${format1-by-label id}', id: projects/demo-project/global/addresses/format1-by-label, labels: {team: web}, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/addresses/format1-by-label', status: RESERVED}
      binding: {adoptedId: '${format1-by-label id}', endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-by-label/408b45d28b47081f, name: format1-by-label}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-by-label id}'
      writtenKeys: [labels.team]
  objects:
  - name: format1-by-label
    body: {addressType: EXTERNAL, description: '', labels: {team: web, traffic-owner-name: format1-by-label, traffic-owner-namespace: format1, traffic-owner-token: 408b45d28b47081f}, name: format1-by-label, networkTier: PREMIUM}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: TargetHTTPProxy
    metadata: {annotations: {crossplane.io/external-name: format1-by-id, traffic.crossplane.io/adopt: 'true', traffic.crossplane.io/binding: '{"mark":"format1/format1-by-id/60a89aa247a1d798","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-by-id","adoptedId":"${format1-by-id id}"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-by-id, namespace: format1}
    spec: {forProvider: {urlMap: sandbox-url-map}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-by-id creationTimestamp}', generatedId: '${format1-by-id id}', id: projects/demo-project/global/targetHttpProxies/format1-by-id, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetHttpProxies/format1-by-id', urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/sandbox-url-map'}
      binding: {adoptedId: '${format1-by-id id}', endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-by-id/60a89aa247a1d798, name: format1-by-id}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-by-id id}'
  objects:
  - name: format1-by-id
    body: {name: format1-by-id, urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/sandbox-url-map'}

# Objects that exist, whose create lacks its last call.
# Captured from the provider. Never edit it to suit a later version: see format_test.go.
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: BackendService
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-no-policy, traffic.crossplane.io/binding: '{"mark":"format1/format1-no-policy/a5675a70c5b97246","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-no-policy"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-no-policy, namespace: format1}
    spec: {forProvider: {securityPolicy: armor}, managementPolicies: [Observe, Create, Delete], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {affinityCookieTtlSec: 0, connectionDrainingTimeoutSec: 300, creationTimestamp: '${format1-no-policy creationTimestamp}', enableCdn: false, generatedId: '${format1-no-policy id}', id: projects/demo-project/global/backendServices/format1-no-policy, loadBalancingScheme: EXTERNAL, logConfig: {enable: false}, portName: http, protocol: HTTP, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/backendServices/format1-no-policy', sessionAffinity: NONE, timeoutSec: 30}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-no-policy/a5675a70c5b97246, name: format1-no-policy}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', message: 'update failed: Compute Engine answered 503: Service Unavailable (sent with Bearer [redacted]: {"securityPolicy":"https://www.googleapis.com/compute/v1/projects/demo-project/global/securityPolicies/armor"}) (at http://${gcp}/compute/v1)', observedGeneration: 1, reason: ReconcileError, status: 'False', type: Synced}]
      drift: [{desired: projects/demo-project/global/securityPolicies/armor, path: securityPolicy}]
      heldId: '${format1-no-policy id}'
      unfinished: true
  objects:
  - name: format1-no-policy
    body: {affinityCookieTtlSec: 0, connectionDraining: {drainingTimeoutSec: 300}, description: '[provider-traffic:format1/format1-no-policy/a5675a70c5b97246]', enableCDN: false, loadBalancingScheme: EXTERNAL, logConfig: {enable: false}, name: format1-no-policy, port: 80, portName: http, protocol: HTTP, sessionAffinity: NONE, timeoutSec: 30}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: GlobalNetworkEndpointGroup
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-no-endpoint, traffic.crossplane.io/binding: '{"mark":"format1/format1-no-endpoint/7d32b2b89c43cf71","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-no-endpoint"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-no-endpoint, namespace: format1}
    spec: {forProvider: {endpoint: {fqdn: origin.example.org}, networkEndpointType: INTERNET_FQDN_PORT}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-no-endpoint creationTimestamp}', generatedId: '${format1-no-endpoint id}', id: projects/demo-project/global/networkEndpointGroups/format1-no-endpoint, networkEndpointType: INTERNET_FQDN_PORT, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/networkEndpointGroups/format1-no-endpoint'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-no-endpoint/7d32b2b89c43cf71, name: format1-no-endpoint}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', message: 'update failed: Compute Engine answered 503: Service Unavailable (sent with Bearer [redacted]: {"networkEndpoints":[{"fqdn":"origin.example.org"}]}) (at http://${gcp}/compute/v1)', observedGeneration: 1, reason: ReconcileError, status: 'False', type: Synced}]
      drift: [{desired: '{"fqdn":"origin.example.org"}', path: endpoint}]
      heldId: '${format1-no-endpoint id}'
      unfinished: true
  objects:
  - name: format1-no-endpoint
    body: {description: '[provider-traffic:format1/format1-no-endpoint/7d32b2b89c43cf71]', name: format1-no-endpoint, networkEndpointType: INTERNET_FQDN_PORT}
- resource:
    apiVersion: oneandone.traffic.m.crossplane.io/v1alpha1
    kind: LoadBalancer
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: '${format1-no-servers id}', traffic.crossplane.io/binding: '{"mark":"format1/format1-no-servers/aceebd834f7a6186","endpoint":"http://${oneandone}/v1","name":"${format1-no-servers id}"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-no-servers, namespace: format1}
    spec: {forProvider: {rules: [{portBalancer: 80, portServer: 8080, protocol: TCP}], serverIps: [198.51.100.10]}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {address: '${format1-no-servers ip}', creationDate: '${format1-no-servers creation_date}', datacenter: US, datacenterId: '${format1-no-servers datacenter.id}', healthCheckInterval: 15, healthCheckTest: TCP, id: '${format1-no-servers id}', method: ROUND_ROBIN, name: format1-no-servers, persistence: false, rules: [{portBalancer: 80, portServer: 8080, protocol: TCP, sourceIp: 0.0.0.0}], state: ACTIVE}
      binding: {endpoint: 'http://${oneandone}/v1', mark: format1/format1-no-servers/aceebd834f7a6186, name: '${format1-no-servers id}'}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', message: 'update failed: cannot attach serverIps: 1&1 answered 503 SERVICE_UNAVAILABLE: Service Unavailable (sent with [redacted]: {"server_ips":["74339E46C20A00ABE07775CCB6CD0300"]}

        ) (at http://${oneandone}/v1)', observedGeneration: 1, reason: ReconcileError, status: 'False', type: Synced}]
      drift: [{desired: '["198.51.100.10"]', observed: '[]', path: serverIps}]
      heldId: '${format1-no-servers id}'
      unfinished: true
  objects:
  - name: format1-no-servers
    body: {datacenter: {country_code: US, location: United States of America}, description: '[provider-traffic:format1/format1-no-servers/aceebd834f7a6186]', health_check_interval: 15, health_check_test: TCP, method: ROUND_ROBIN, name: format1-no-servers, persistence: false, rules: [{port_balancer: 80, port_server: 8080, protocol: TCP, source: 0.0.0.0}], server_ips: []}

# Rotations: one whose successor is only on record, and one whose proxy has yet to move.
# Captured from the provider. Never edit it to suit a later version: see format_test.go.
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: SSLCertificate
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-name: format1-recorded-certificate, traffic.crossplane.io/binding: '{"mark":"format1/format1-recorded-certificate/302aab31593b6d74","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-recorded-certificate","successor":"format1-recorded-certificate-6ad65897","retiring":["format1-recorded-certificate"]}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["secret:certificate","secret:privateKey"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-recorded-certificate, namespace: format1}
    spec: {forProvider: {certificateSecretRef: {key: tls.crt, name: renewed}, privateKeySecretRef: {key: tls.key, name: renewed}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-recorded-certificate creationTimestamp}', expireTime: '${format1-recorded-certificate expireTime}', generatedId: '${format1-recorded-certificate id}', id: projects/demo-project/global/sslCertificates/format1-recorded-certificate, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-recorded-certificate', subjectAlternativeNames: [shop.example.com]}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-recorded-certificate/302aab31593b6d74, name: format1-recorded-certificate, retiring: [format1-recorded-certificate], successor: format1-recorded-certificate-6ad65897}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      drift: [{desired: (the Secret's value), observed: (another secret value), path: certificate}]
      heldId: '${format1-recorded-certificate id}'
      writtenKeys: ['secret:certificate', 'secret:privateKey']
  objects:
  - name: format1-recorded-certificate
    body: {certificate: '${oldCert}', description: '[provider-traffic:format1/format1-recorded-certificate/302aab31593b6d74]', name: format1-recorded-certificate, privateKey: '${oldKey}', type: SELF_MANAGED}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: TargetHTTPSProxy
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-recorded-proxy, traffic.crossplane.io/binding: '{"mark":"format1/format1-recorded-proxy/64d3e072e44aab67","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-recorded-proxy"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-recorded-proxy, namespace: format1}
    spec: {forProvider: {sslCertificatesRefs: [{name: format1-recorded-certificate}], urlMap: sandbox-url-map}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-recorded-proxy creationTimestamp}', generatedId: '${format1-recorded-proxy id}', id: projects/demo-project/global/targetHttpsProxies/format1-recorded-proxy, quicOverride: NONE, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetHttpsProxies/format1-recorded-proxy', sslCertificates: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-recorded-certificate'], tlsEarlyData: DISABLED, urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/sandbox-url-map'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-recorded-proxy/64d3e072e44aab67, name: format1-recorded-proxy}
      conditions: [{lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      heldId: '${format1-recorded-proxy id}'
      references: [{kind: SSLCertificate, name: format1-recorded-certificate, value: projects/demo-project/global/sslCertificates/format1-recorded-certificate}]
  objects:
  - name: format1-recorded-proxy
    body: {description: '[provider-traffic:format1/format1-recorded-proxy/64d3e072e44aab67]', name: format1-recorded-proxy, quicOverride: NONE, sslCertificates: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-recorded-certificate'], tlsEarlyData: DISABLED, urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/sandbox-url-map'}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: SSLCertificate
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-uploaded-certificate, traffic.crossplane.io/binding: '{"mark":"format1/format1-uploaded-certificate/4261dbf41a9b866c","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-uploaded-certificate","successor":"format1-uploaded-certificate-10345307","retiring":["format1-uploaded-certificate"]}', traffic.crossplane.io/first-keys: '{"uid":"${uid}","keys":["secret:certificate","secret:privateKey"]}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-uploaded-certificate, namespace: format1}
    spec: {forProvider: {certificateSecretRef: {key: tls.crt, name: renewed}, privateKeySecretRef: {key: tls.key, name: renewed}}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-uploaded-certificate-10345307 creationTimestamp}', expireTime: '${format1-uploaded-certificate-10345307 expireTime}', generatedId: '${format1-uploaded-certificate-10345307 id}', id: projects/demo-project/global/sslCertificates/format1-uploaded-certificate-10345307, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-uploaded-certificate-10345307', subjectAlternativeNames: [shop.example.com]}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-uploaded-certificate/4261dbf41a9b866c, name: format1-uploaded-certificate, retiring: [format1-uploaded-certificate], successor: format1-uploaded-certificate-10345307}
      conditions: [{lastTransitionTime: '${now}', message: 'its predecessor "format1-uploaded-certificate" is kept, as it is in use by TargetHTTPSProxy format1-uploaded-proxy', observedGeneration: 1, reason: Available, status: 'True', type: Ready}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: ReconcileSuccess, status: 'True', type: Synced}]
      heldId: '${format1-uploaded-certificate-10345307 id}'
      writtenKeys: ['secret:certificate', 'secret:privateKey']
  objects:
  - name: format1-uploaded-certificate
    body: {certificate: '${oldCert}', description: '[provider-traffic:format1/format1-uploaded-certificate/4261dbf41a9b866c]', name: format1-uploaded-certificate, privateKey: '${oldKey}', type: SELF_MANAGED}
  - name: format1-uploaded-certificate-10345307
    body: {certificate: '${newCert}', description: '[provider-traffic:format1/format1-uploaded-certificate/4261dbf41a9b866c]', name: format1-uploaded-certificate-10345307, privateKey: '${newKey}', type: SELF_MANAGED}
- resource:
    apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
    kind: TargetHTTPSProxy
    metadata: {annotations: {crossplane.io/external-create-pending: '${now}', crossplane.io/external-create-succeeded: '${now}', crossplane.io/external-name: format1-uploaded-proxy, traffic.crossplane.io/binding: '{"mark":"format1/format1-uploaded-proxy/b12dfb61c3484ec4","endpoint":"http://${gcp}/compute/v1","location":"demo-project","name":"format1-uploaded-proxy"}'}, finalizers: [finalizer.managedresource.crossplane.io], name: format1-uploaded-proxy, namespace: format1}
    spec: {forProvider: {sslCertificatesRefs: [{name: format1-uploaded-certificate}], urlMap: sandbox-url-map}, managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}}
    status:
      atProvider: {creationTimestamp: '${format1-uploaded-proxy creationTimestamp}', generatedId: '${format1-uploaded-proxy id}', id: projects/demo-project/global/targetHttpsProxies/format1-uploaded-proxy, quicOverride: NONE, selfLink: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/targetHttpsProxies/format1-uploaded-proxy', sslCertificates: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-uploaded-certificate'], tlsEarlyData: DISABLED, urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/sandbox-url-map'}
      binding: {endpoint: 'http://${gcp}/compute/v1', location: demo-project, mark: format1/format1-uploaded-proxy/b12dfb61c3484ec4, name: format1-uploaded-proxy}
      conditions: [{lastTransitionTime: '${now}', message: 'update failed: Compute Engine answered 503: Service Unavailable (sent with Bearer [redacted]: {"sslCertificates":["https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-uploaded-certificate-10345307"]}) (at http://${gcp}/compute/v1)', observedGeneration: 1, reason: ReconcileError, status: 'False', type: Synced}, {lastTransitionTime: '${now}', observedGeneration: 1, reason: Available, status: 'True', type: Ready}]
      drift: [{desired: projects/demo-project/global/sslCertificates/format1-uploaded-certificate-10345307, observed: projects/demo-project/global/sslCertificates/format1-uploaded-certificate, path: 'sslCertificates[0]'}]
      heldId: '${format1-uploaded-proxy id}'
      references: [{kind: SSLCertificate, name: format1-uploaded-certificate, value: projects/demo-project/global/sslCertificates/format1-uploaded-certificate}, {kind: SSLCertificate, name: format1-uploaded-certificate, value: projects/demo-project/global/sslCertificates/format1-uploaded-certificate-10345307}]
  objects:
  - name: format1-uploaded-proxy
    body: {description: '[provider-traffic:format1/format1-uploaded-proxy/b12dfb61c3484ec4]', name: format1-uploaded-proxy, quicOverride: NONE, sslCertificates: ['https://www.googleapis.com/compute/v1/projects/demo-project/global/sslCertificates/format1-uploaded-certificate'], tlsEarlyData: DISABLED, urlMap: 'https://www.googleapis.com/compute/v1/projects/demo-project/global/urlMaps/sandbox-url-map'}

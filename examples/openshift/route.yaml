apiVersion: openshift.traffic.m.crossplane.io/v1alpha1
kind: Route
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    # With no host, OpenShift generates one. It shows in status.atProvider.host.
    to: {name: till}
    port: {targetPort: http}
    tls:
      termination: edge
      insecureEdgeTerminationPolicy: Redirect
      # To present a certificate of your own, name a kubernetes.io/tls Secret in this namespace:
      # secretRef: {name: till-tls}
  writeConnectionSecretToRef:
    name: till-route

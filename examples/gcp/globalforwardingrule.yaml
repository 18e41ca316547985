apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalForwardingRule
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    portRange: "80"
    # This proxy exists in the sandbox. To use a resource in its place:
    # targetRef: {kind: TargetHTTPSProxy, name: till}
    target: global/targetHttpProxies/sandbox-proxy
    # With no ipAddress, Google assigns one that lasts as long as the rule. To keep one:
    # ipAddressRef: {name: till}
    labels: {team: web}
  writeConnectionSecretToRef:
    name: till-rule

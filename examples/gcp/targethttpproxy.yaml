apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: TargetHTTPProxy
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    urlMapRef: {name: till}

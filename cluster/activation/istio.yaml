apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: traffic-istio
spec:
  activate: ["*.istio.traffic.m.crossplane.io"]

apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: traffic-gcp
spec:
  activate: ["*.gcp.traffic.m.crossplane.io"]

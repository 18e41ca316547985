apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: traffic-rancher
spec:
  activate: ["*.rancher.traffic.m.crossplane.io"]

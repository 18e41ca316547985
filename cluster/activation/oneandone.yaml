apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: traffic-oneandone
spec:
  activate: ["*.oneandone.traffic.m.crossplane.io"]

apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: traffic-openshift
spec:
  activate: ["*.openshift.traffic.m.crossplane.io"]

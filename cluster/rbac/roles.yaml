# What the provider needs on a cluster that holds Istio objects or Routes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-traffic-istio
rules:
  - apiGroups: [networking.istio.io]
    resources: [destinationrules, gateways, serviceentries, virtualservices]
    verbs: [get, list, watch, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-traffic-openshift
rules:
  - apiGroups: [route.openshift.io]
    resources: [routes]
    verbs: [get, list, watch, create, update, delete]
  # Create permits a host or a certificate, and update a change of host.
  - apiGroups: [route.openshift.io]
    resources: [routes/custom-host]
    verbs: [create, update]

# During an upgrade Crossplane takes the old pod's permissions away at once. With
# these it can still release its lease, so the new pod need not wait for it to expire.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  namespace: crossplane-system
  name: provider-traffic-lease
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [crossplane-leader-election-provider-traffic]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  namespace: crossplane-system
  name: provider-traffic-lease
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: provider-traffic-lease}
subjects:
  - {kind: ServiceAccount, namespace: crossplane-system, name: provider-traffic}

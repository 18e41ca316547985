# With roles.yaml, lets the provider manage the cluster that it runs in (source: InjectedIdentity).
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-traffic-local-istio
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-traffic-istio}
subjects:
  - {kind: ServiceAccount, namespace: crossplane-system, name: provider-traffic}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-traffic-local-openshift
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-traffic-openshift}
subjects:
  - {kind: ServiceAccount, namespace: crossplane-system, name: provider-traffic}

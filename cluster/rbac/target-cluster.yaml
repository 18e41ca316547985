# With roles.yaml, makes an identity on another cluster for the provider's kubeconfig.
apiVersion: v1
kind: Namespace
metadata:
  name: provider-traffic
---
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: provider-traffic
  name: provider-traffic
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  namespace: provider-traffic
  name: provider-traffic-token
  annotations:
    kubernetes.io/service-account.name: provider-traffic
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-traffic-remote-istio
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-traffic-istio}
subjects:
  - {kind: ServiceAccount, namespace: provider-traffic, name: provider-traffic}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-traffic-remote-openshift
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-traffic-openshift}
subjects:
  - {kind: ServiceAccount, namespace: provider-traffic, name: provider-traffic}

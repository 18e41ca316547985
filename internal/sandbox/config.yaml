apiVersion: v1
kind: Namespace
metadata: {name: "${namespace}"}
---
apiVersion: v1
kind: Secret
metadata: {namespace: "${namespace}", name: target}
data: {kubeconfig: "${kubeconfig}"}
---
apiVersion: v1
kind: Secret
metadata: {namespace: "${namespace}", name: gcp}
stringData: {token: "${gcpToken}"}
---
apiVersion: v1
kind: Secret
metadata: {namespace: "${namespace}", name: rancher}
stringData: {token: "${rancherToken}"}
---
apiVersion: v1
kind: Secret
metadata: {namespace: "${namespace}", name: oneandone}
stringData: {token: "${oneandoneToken}"}
---
apiVersion: traffic.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata: {name: default}
spec:
  allowedNamespaces: ["*"]
  allowImport: true
  kubernetes:
    targetNamespaces: ["*"]
    credentials:
      source: Secret
      secretRef: {namespace: "${namespace}", name: target, key: kubeconfig}
  gcp:
    endpoint: ${gcpURL}
    projectID: ${project}
    allowedProjects: ["*"]
    sharedObjects: ["*"]
    requestsPerMinute: ${requestsPerMinute}
    credentials:
      source: AccessToken
      secretRef: {namespace: "${namespace}", name: gcp, key: token}
  rancher:
    url: ${rancherURL}
    sharedObjects: ["*"]
    requestsPerMinute: ${requestsPerMinute}
    credentials:
      source: Secret
      secretRef: {namespace: "${namespace}", name: rancher, key: token}
  oneandone:
    endpoint: ${oneandoneURL}
    sharedObjects: ["*"]
    requestsPerMinute: ${requestsPerMinute}
    credentials:
      source: Secret
      secretRef: {namespace: "${namespace}", name: oneandone, key: token}

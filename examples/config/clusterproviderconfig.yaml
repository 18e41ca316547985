# The platform team's credentials, lent to tenants. Each section is optional.
# A resource selects this with providerConfigRef: {kind: ClusterProviderConfig, name: platform};
# one that has no providerConfigRef uses the ClusterProviderConfig named "default".
apiVersion: traffic.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: platform
spec:
  allowedNamespaces: ["team-*"]
  # Set this to let tenants observe and adopt objects that exist already.
  allowImport: false
  kubernetes:
    credentials:
      source: Secret
      secretRef: {namespace: crossplane-system, name: edge-cluster, key: kubeconfig}
    # Allowed besides a resource's own namespace.
    targetNamespaces: [istio-system]
  gcp:
    projectID: demo-project
    credentials:
      source: InjectedIdentity
    # Any tenant may point at these.
    sharedObjects: ["projects/demo-project/global/sslCertificates/wildcard-*"]
  rancher:
    url: https://rancher.example.com
    credentials:
      source: Secret
      secretRef: {namespace: crossplane-system, name: rancher-api, key: token}
    sharedObjects: ["c-east1:p-*"]
  oneandone:
    credentials:
      source: Secret
      secretRef: {namespace: crossplane-system, name: ionos-api, key: token}
    sharedObjects: ["192.0.2.*"]

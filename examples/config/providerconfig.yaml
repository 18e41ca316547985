# A tenant's own credentials, from Secrets in its namespace. Each section is optional.
# A resource selects this with providerConfigRef: {kind: ProviderConfig, name: team}.
apiVersion: traffic.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: team
  namespace: default
spec:
  kubernetes:
    # The kubeconfig must hold everything inline: no files and no commands.
    credentials:
      source: Secret
      secretRef: {name: edge-cluster, key: kubeconfig}
  gcp:
    projectID: team-project
    credentials:
      source: Secret
      secretRef: {name: gcp-service-account, key: key.json}
  rancher:
    url: https://rancher.example.com
    credentials:
      source: Secret
      secretRef: {name: rancher-api, key: token}
  oneandone:
    credentials:
      source: Secret
      secretRef: {name: ionos-api, key: token}

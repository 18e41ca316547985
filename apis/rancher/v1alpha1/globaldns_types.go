package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// GlobalDNSParameters describe a DNS name and the workloads behind it.
// +traffic:kind=A GlobalDNS publishes one DNS name for the ingresses of Rancher projects or of a multi-cluster app.
// +traffic:required=fqdn
// +traffic:column=FQDN:string:.status.atProvider.fqdn
// +traffic:column=ENDPOINTS:integer:.status.atProvider.endpointCount
// +kubebuilder:validation:XValidation:rule="!has(self.multiClusterAppId) || !has(self.projectIds) || size(self.projectIds) == 0",message="set either projectIds or multiClusterAppId, not both"
// +kubebuilder:validation:XValidation:rule="!has(self.fqdn) || has(self.providerId) || has(self.providerIdRef) || has(self.providerIdSelector)",message="set one of providerId, providerIdRef and providerIdSelector"
type GlobalDNSParameters struct {
	// FQDN is the name to publish, in lower case, without a wildcard or a final dot.
	// An ingress joins it with the annotation rancher.io/globalDNS.hostname.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')",message="must be a DNS name in lower case, without a wildcard or a final dot"
	FQDN string `json:"fqdn,omitempty"`

	// TTL is how long resolvers may cache the record, in seconds. The default is 300.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	TTL *int64 `json:"ttl,omitempty"`

	// ProviderID is the Global DNS provider that publishes the record: cattle-global-data:<name>, or the name alone.
	// +optional
	// +kubebuilder:validation:MaxLength=272
	// +kubebuilder:validation:Pattern=`^(cattle-global-data:)?[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	ProviderID string `json:"providerId,omitempty"`

	// ProviderIDRef takes providerId from the GlobalDNSProvider of this name.
	// +optional
	ProviderIDRef *traffic.Reference `json:"providerIdRef,omitempty"`

	// ProviderIDSelector takes providerId from the one GlobalDNSProvider that it matches.
	// +optional
	ProviderIDSelector *traffic.Selector `json:"providerIdSelector,omitempty"`

	// ProjectIDs are the projects whose ingresses may serve the name, each as <cluster id>:<project id>, in any order.
	// It cannot be combined with multiClusterAppId.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=2000
	// +kubebuilder:validation:items:MaxLength=127
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9][-a-z0-9]*:[a-z0-9][-a-z0-9]*$`
	ProjectIDs []string `json:"projectIds,omitempty"`

	// MultiClusterAppID is the multi-cluster app whose ingresses may serve the name: cattle-global-data:<name>, or
	// the name alone. It cannot be combined with projectIds.
	// +optional
	// +kubebuilder:validation:MaxLength=272
	// +kubebuilder:validation:Pattern=`^(cattle-global-data:)?[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	MultiClusterAppID string `json:"multiClusterAppId,omitempty"`

	Metadata `json:",inline"`
}

// GlobalDNSObservation is an entry as Rancher holds it.
type GlobalDNSObservation struct {
	Record `json:",inline"`

	// FQDN is the published name.
	FQDN string `json:"fqdn,omitempty"`

	// TTL is how long resolvers may cache the record, in seconds.
	TTL *int64 `json:"ttl,omitempty"`

	// ProviderID is the Global DNS provider that publishes the record.
	ProviderID string `json:"providerId,omitempty"`

	// ProjectIDs are the projects whose ingresses may serve the name.
	ProjectIDs []string `json:"projectIds,omitempty"`

	// MultiClusterAppID is the multi-cluster app whose ingresses may serve the name.
	MultiClusterAppID string `json:"multiClusterAppId,omitempty"`

	Metadata `json:",inline"`

	// State is active once Rancher has stored the entry. It does not prove that the name resolves.
	State string `json:"state,omitempty"`

	// Endpoints are the addresses of the ingresses that serve the name.
	Endpoints []string `json:"endpoints,omitempty"`

	// EndpointCount is the number of endpoints. While it is 0, Rancher has no record to publish.
	EndpointCount *int64 `json:"endpointCount,omitempty"`

	// ClusterEndpoints are the endpoints by cluster id.
	ClusterEndpoints map[string][]string `json:"clusterEndpoints,omitempty"`
}

package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LocalCredentials come from a Secret in the config's own namespace.
type LocalCredentials struct {
	// Source is Secret, or AccessToken for a Google access token.
	// +kubebuilder:validation:Enum=Secret;AccessToken
	Source CredentialsSource `json:"source"`
	// SecretRef names the Secret and its key.
	SecretRef SecretKeyReference `json:"secretRef"`
}

// LocalKubernetesConfig reaches the cluster that holds Istio objects and Routes.
type LocalKubernetesConfig struct {
	// Credentials hold a kubeconfig with everything inline: no files, commands or proxy.
	// +kubebuilder:validation:XValidation:rule="self.source == 'Secret'",message="source must be Secret"
	Credentials LocalCredentials `json:"credentials"`
	// Context of the kubeconfig to use. The default is its current context.
	// +optional
	Context string `json:"context,omitempty"`
	// GoogleIdentity signs in to a GKE cluster in place of the kubeconfig's user.
	// +optional
	GoogleIdentity *LocalCredentials `json:"googleIdentity,omitempty"`
}

// LocalGCPConfig reaches Compute Engine.
type LocalGCPConfig struct {
	GCPProject `json:",inline"`
	Transport  `json:",inline"`
	// Credentials hold a service-account key or an access token.
	Credentials LocalCredentials `json:"credentials"`
}

// LocalRancherConfig reaches a Rancher server.
type LocalRancherConfig struct {
	Transport `json:",inline"`
	// URL of the server, with or without /v3.
	URL URL `json:"url"`
	// Credentials hold an API token.
	// +kubebuilder:validation:XValidation:rule="self.source == 'Secret'",message="source must be Secret"
	Credentials LocalCredentials `json:"credentials"`
}

// LocalOneAndOneConfig reaches the 1&1/IONOS Cloud Panel API.
type LocalOneAndOneConfig struct {
	Transport `json:",inline"`
	// Endpoint of the API. The default is https://cloudpanel-api.ionos.com/v1.
	// +optional
	Endpoint URL `json:"endpoint,omitempty"`
	// Credentials hold an API key.
	// +kubebuilder:validation:XValidation:rule="self.source == 'Secret'",message="source must be Secret"
	Credentials LocalCredentials `json:"credentials"`
}

// ProviderConfigSpec holds a section for each backend in use.
type ProviderConfigSpec struct {
	// Kubernetes serves the Istio and OpenShift kinds.
	// +optional
	Kubernetes *LocalKubernetesConfig `json:"kubernetes,omitempty"`
	// GCP serves the GCP kinds.
	// +optional
	GCP *LocalGCPConfig `json:"gcp,omitempty"`
	// Rancher serves the Rancher kinds.
	// +optional
	Rancher *LocalRancherConfig `json:"rancher,omitempty"`
	// OneAndOne serves the 1&1 kinds.
	// +optional
	OneAndOne *LocalOneAndOneConfig `json:"oneandone,omitempty"`
}

// A ProviderConfig gives one namespace access to backends with that namespace's own credentials.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,traffic}
// +kubebuilder:printcolumn:name="USERS",type=integer,JSONPath=".status.users"
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ProviderConfigSpec        `json:"spec"`
	Status xpv2.ProviderConfigStatus `json:"status,omitempty"`
}

// ProviderConfigList is a list of ProviderConfigs.
// +kubebuilder:object:root=true
type ProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ProviderConfig `json:"items"`
}

// CommonStatus returns the status, which is the same for both kinds of config.
func (c *ProviderConfig) CommonStatus() *xpv2.ProviderConfigStatus { return &c.Status }

// ClusterSpec returns the cluster config that grants the same: the Secrets of
// the config's namespace, and no allow-lists, as the credentials are the tenant's own.
func (c *ProviderConfig) ClusterSpec() ClusterProviderConfigSpec {
	all := []string{"*"}
	shared := Sharing{SharedObjects: all}
	credentials := func(l LocalCredentials) Credentials {
		secret := xpv2.SecretReference{Namespace: c.Namespace, Name: l.SecretRef.Name}
		return Credentials{Source: l.Source, CommonCredentialSelectors: xpv2.CommonCredentialSelectors{
			SecretRef: &xpv2.SecretKeySelector{SecretReference: secret, Key: l.SecretRef.Key},
		}}
	}
	spec := ClusterProviderConfigSpec{AllowedNamespaces: []string{c.Namespace}, AllowImport: true}
	if s := c.Spec.Kubernetes; s != nil {
		spec.Kubernetes = &KubernetesConfig{Credentials: credentials(s.Credentials), Context: s.Context, TargetNamespaces: all}
		if s.GoogleIdentity != nil {
			spec.Kubernetes.GoogleIdentity = new(credentials(*s.GoogleIdentity))
		}
	}
	if s := c.Spec.GCP; s != nil {
		spec.GCP = &GCPConfig{GCPProject: s.GCPProject, Transport: s.Transport, Sharing: shared, Credentials: credentials(s.Credentials), AllowedProjects: all}
	}
	if s := c.Spec.Rancher; s != nil {
		spec.Rancher = &RancherConfig{URL: s.URL, Transport: s.Transport, Sharing: shared, Credentials: credentials(s.Credentials)}
	}
	if s := c.Spec.OneAndOne; s != nil {
		spec.OneAndOne = &OneAndOneConfig{Endpoint: s.Endpoint, Transport: s.Transport, Sharing: shared, Credentials: credentials(s.Credentials)}
	}
	return spec
}

package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// CredentialsSource says where credentials come from.
type CredentialsSource string

// The credential sources.
const (
	SourceSecret                    CredentialsSource = "Secret"
	SourceEnvironment               CredentialsSource = "Environment"
	SourceFilesystem                CredentialsSource = "Filesystem"
	SourceInjectedIdentity          CredentialsSource = "InjectedIdentity"
	SourceAccessToken               CredentialsSource = "AccessToken"
	SourceImpersonateServiceAccount CredentialsSource = "ImpersonateServiceAccount"
)

// Credentials say how to authenticate to a backend.
// +kubebuilder:validation:XValidation:rule="!(self.source in ['Secret','AccessToken']) || has(self.secretRef)",message="this source needs secretRef"
// +kubebuilder:validation:XValidation:rule="self.source != 'Environment' || has(self.env)",message="this source needs env"
// +kubebuilder:validation:XValidation:rule="self.source != 'Filesystem' || has(self.fs)",message="this source needs fs"
// +kubebuilder:validation:XValidation:rule="self.source != 'ImpersonateServiceAccount' || has(self.impersonateServiceAccount)",message="this source needs impersonateServiceAccount"
type Credentials struct {
	// Source of the credentials. InjectedIdentity applies to Kubernetes and Google,
	// AccessToken and ImpersonateServiceAccount to Google.
	// +kubebuilder:validation:Enum=Secret;Environment;Filesystem;InjectedIdentity;AccessToken;ImpersonateServiceAccount
	Source CredentialsSource `json:"source"`

	xpv2.CommonCredentialSelectors `json:",inline"`

	// ImpersonateServiceAccount is the Google service account that the provider's identity acts as.
	// +optional
	ImpersonateServiceAccount *ServiceAccount `json:"impersonateServiceAccount,omitempty"`
}

// A ServiceAccount is a Google service account.
type ServiceAccount struct {
	// Name is the account's email address.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9._-]+@[A-Za-z0-9.-]+$`
	Name string `json:"name"`
}

// Transport tunes the connection to a REST backend.
type Transport struct {
	// RequestsPerMinute caps the requests sent. The default is 1500 for each
	// GCP project, 25 for a 1&1 token, and no cap for Rancher.
	// +optional
	// +kubebuilder:validation:Minimum=2
	RequestsPerMinute int32 `json:"requestsPerMinute,omitempty"`
	// CABundle holds PEM certificates to trust in place of the public roots.
	// +optional
	// +kubebuilder:validation:MaxLength=524288
	CABundle string `json:"caBundle,omitempty"`
}

// URL is an HTTP or HTTPS address with no user, query or fragment.
// +kubebuilder:validation:MaxLength=2048
// +kubebuilder:validation:Pattern=`^https?://[^/?#@\s]+(/[^?#\s]*)?$`
type URL string

// Sharing lists the objects that every tenant may point at.
type Sharing struct {
	// SharedObjects are globs for objects that a resource may point at although
	// its namespace does not own them. * matches any text.
	// +optional
	// +kubebuilder:validation:MaxItems=1024
	SharedObjects []string `json:"sharedObjects,omitempty"`
}

// KubernetesConfig reaches the cluster that holds Istio objects and Routes.
type KubernetesConfig struct {
	// Credentials hold a kubeconfig, or select the provider's own cluster with InjectedIdentity.
	// +kubebuilder:validation:XValidation:rule="self.source in ['Secret','Environment','Filesystem','InjectedIdentity']",message="source must be Secret, Environment, Filesystem or InjectedIdentity"
	Credentials Credentials `json:"credentials"`
	// Context of the kubeconfig to use. The default is its current context.
	// +optional
	Context string `json:"context,omitempty"`
	// GoogleIdentity signs in to a GKE cluster in place of the kubeconfig's user.
	// +optional
	GoogleIdentity *Credentials `json:"googleIdentity,omitempty"`
	// TargetNamespaces are globs for the namespaces allowed besides a resource's own.
	// +optional
	// +kubebuilder:validation:MaxItems=1024
	TargetNamespaces []string `json:"targetNamespaces,omitempty"`
}

// GCPProject says which Compute Engine API and project to use.
type GCPProject struct {
	// ProjectID is the project of resources that name none.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[a-z0-9][-a-z0-9.:]*$`
	ProjectID string `json:"projectID"`
	// Endpoint of the API. The default is https://compute.googleapis.com/compute/v1.
	// +optional
	Endpoint URL `json:"endpoint,omitempty"`
}

// GCPConfig reaches Compute Engine.
type GCPConfig struct {
	GCPProject `json:",inline"`
	Transport  `json:",inline"`
	Sharing    `json:",inline"`
	// Credentials hold Google credentials as JSON or an access token, or select the provider's identity.
	Credentials Credentials `json:"credentials"`
	// AllowedProjects are globs for the projects allowed besides projectID.
	// +optional
	// +kubebuilder:validation:MaxItems=1024
	AllowedProjects []string `json:"allowedProjects,omitempty"`
}

// RancherConfig reaches a Rancher server.
type RancherConfig struct {
	Transport `json:",inline"`
	Sharing   `json:",inline"`
	// URL of the server, with or without /v3.
	URL URL `json:"url"`
	// Credentials hold an API token.
	// +kubebuilder:validation:XValidation:rule="self.source in ['Secret','Environment','Filesystem']",message="source must be Secret, Environment or Filesystem"
	Credentials Credentials `json:"credentials"`
}

// OneAndOneConfig reaches the 1&1/IONOS Cloud Panel API.
type OneAndOneConfig struct {
	Transport `json:",inline"`
	Sharing   `json:",inline"`
	// Endpoint of the API. The default is https://cloudpanel-api.ionos.com/v1.
	// +optional
	Endpoint URL `json:"endpoint,omitempty"`
	// Credentials hold an API key.
	// +kubebuilder:validation:XValidation:rule="self.source in ['Secret','Environment','Filesystem']",message="source must be Secret, Environment or Filesystem"
	Credentials Credentials `json:"credentials"`
}

// ClusterProviderConfigSpec holds a section for each backend in use, and says who may use them.
type ClusterProviderConfigSpec struct {
	// AllowedNamespaces are globs for the namespaces whose resources may use this config. "*" allows all.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=1024
	AllowedNamespaces []string `json:"allowedNamespaces"`
	// AllowImport lets resources observe and adopt objects that they did not create.
	// +optional
	AllowImport bool `json:"allowImport,omitempty"`
	// Kubernetes serves the Istio and OpenShift kinds.
	// +optional
	Kubernetes *KubernetesConfig `json:"kubernetes,omitempty"`
	// GCP serves the GCP kinds.
	// +optional
	GCP *GCPConfig `json:"gcp,omitempty"`
	// Rancher serves the Rancher kinds.
	// +optional
	Rancher *RancherConfig `json:"rancher,omitempty"`
	// OneAndOne serves the 1&1 kinds.
	// +optional
	OneAndOne *OneAndOneConfig `json:"oneandone,omitempty"`
}

// A ClusterProviderConfig gives the namespaces that it lists confined access to backends.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories={crossplane,traffic}
// +kubebuilder:printcolumn:name="USERS",type=integer,JSONPath=".status.users"
// +kubebuilder:printcolumn:name="NAMESPACES",type=string,JSONPath=".spec.allowedNamespaces"
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type ClusterProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ClusterProviderConfigSpec `json:"spec"`
	Status xpv2.ProviderConfigStatus `json:"status,omitempty"`
}

// ClusterProviderConfigList is a list of ClusterProviderConfigs.
// +kubebuilder:object:root=true
type ClusterProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClusterProviderConfig `json:"items"`
}

// CommonStatus returns the status, which is the same for both kinds of config.
func (c *ClusterProviderConfig) CommonStatus() *xpv2.ProviderConfigStatus { return &c.Status }

// ClusterSpec returns the spec.
func (c *ClusterProviderConfig) ClusterSpec() ClusterProviderConfigSpec { return c.Spec }

// Config is a provider config of either kind.
// +kubebuilder:object:generate=false
type Config interface {
	metav1.Object
	runtime.Object
	ClusterSpec() ClusterProviderConfigSpec
	CommonStatus() *xpv2.ProviderConfigStatus
}

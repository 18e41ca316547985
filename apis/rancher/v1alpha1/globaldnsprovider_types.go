package v1alpha1

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// GlobalDNSProviderParameters describe an account at one DNS service.
// +traffic:kind=A GlobalDNSProvider is the Route 53, Cloudflare or AliDNS account through which Rancher publishes GlobalDNS entries.
// +traffic:column=SERVICE:string:.status.atProvider.service
// +traffic:column=ROOT-DOMAIN:string:.status.atProvider.rootDomain
// +kubebuilder:validation:XValidation:rule="[has(self.route53), has(self.cloudflare), has(self.alidns)].filter(set, set).size() <= 1",message="set only one of route53, cloudflare and alidns"
type GlobalDNSProviderParameters struct {
	// RootDomain limits the provider to the names under one domain.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	RootDomain string `json:"rootDomain,omitempty"`

	// Route53 publishes records in Amazon Route 53. Set exactly one of route53, cloudflare and alidns.
	// +optional
	Route53 *Route53 `json:"route53,omitempty"`

	// Cloudflare publishes records in Cloudflare. Set exactly one of route53, cloudflare and alidns.
	// +optional
	Cloudflare *Cloudflare `json:"cloudflare,omitempty"`

	// AliDNS publishes records in Alibaba Cloud DNS. Set exactly one of route53, cloudflare and alidns.
	// +optional
	AliDNS *AliDNS `json:"alidns,omitempty"`

	Metadata `json:",inline"`
}

// Route53 is an account at Amazon Route 53.
type Route53 struct {
	AccessKeys      `json:",inline"`
	Route53Settings `json:",inline"`
}

// Cloudflare is an account at Cloudflare.
type Cloudflare struct {
	// APIKeySecretRef holds the account's global API key.
	// +required
	APIKeySecretRef *traffic.SecretKeyReference `json:"apiKeySecretRef,omitempty"`

	CloudflareSettings `json:",inline"`
}

// AliDNS is an account at Alibaba Cloud DNS.
type AliDNS struct {
	AccessKeys `json:",inline"`
	Options    `json:",inline"`
}

// AccessKeys are a key pair, read from Secrets in the resource's namespace.
type AccessKeys struct {
	// AccessKeySecretRef holds the id of the access key.
	// +required
	AccessKeySecretRef *traffic.SecretKeyReference `json:"accessKeySecretRef,omitempty"`

	// SecretKeySecretRef holds the secret of the access key.
	// +required
	SecretKeySecretRef *traffic.SecretKeyReference `json:"secretKeySecretRef,omitempty"`
}

// Route53Settings are the settings for Route 53 that are not secret.
type Route53Settings struct {
	// Region is the AWS region to call. The default is us-east-1.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Region string `json:"region,omitempty"`

	// ZoneType is the kind of hosted zone to write to. The default is public.
	// +optional
	// +kubebuilder:validation:Enum=public;private
	ZoneType string `json:"zoneType,omitempty"`

	// RoleARN is an IAM role to assume, such as one in the account that holds the zone.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	RoleARN string `json:"roleArn,omitempty"`

	// CredentialsPath is where Rancher mounts the keys in its external-dns container. The default is /.aws.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	CredentialsPath string `json:"credentialsPath,omitempty"`

	Options `json:",inline"`
}

// CloudflareSettings are the settings for Cloudflare that are not secret.
type CloudflareSettings struct {
	// APIEmail is the address of the account that the API key belongs to.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=320
	APIEmail string `json:"apiEmail"`

	// ProxySetting sends traffic through Cloudflare's proxy rather than straight to the endpoints. The default is true.
	// +optional
	ProxySetting *bool `json:"proxySetting,omitempty"`

	Options `json:",inline"`
}

// Options are the settings that every DNS service has.
type Options struct {
	// AdditionalOptions are extra values for Rancher's external-dns chart. They show in status, so put no secret here.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	AdditionalOptions map[string]string `json:"additionalOptions,omitempty"`
}

// GlobalDNSProviderObservation is a provider as Rancher holds it, without its keys.
type GlobalDNSProviderObservation struct {
	Record `json:",inline"`

	// Service is the DNS service in use: route53, cloudflare or alidns.
	Service string `json:"service,omitempty"`

	// RootDomain is the domain that the provider is limited to.
	RootDomain string `json:"rootDomain,omitempty"`

	// Route53 holds the settings for Amazon Route 53.
	Route53 *Route53Settings `json:"route53,omitempty"`

	// Cloudflare holds the settings for Cloudflare.
	Cloudflare *CloudflareSettings `json:"cloudflare,omitempty"`

	// AliDNS holds the settings for Alibaba Cloud DNS.
	AliDNS *Options `json:"alidns,omitempty"`

	Metadata `json:",inline"`
}

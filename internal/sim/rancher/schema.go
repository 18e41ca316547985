package rancher

import (
	"github.com/rancher/norman/types"
	"github.com/rancher/norman/types/factory"
	"github.com/rancher/norman/types/mapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Namespace holds every Global DNS object. An object's id is Namespace, a colon and its name.
const Namespace = "cattle-global-data"

const (
	creatorAnnotation = "field.cattle.io/creatorId"
	creatorLabel      = "cattle.io/creator"
)

var version = types.APIVersion{Group: "management.cattle.io", Version: "v3", Path: "/v3"}

// An Entry is a Global DNS entry as Rancher stores it. Norman derives the wire form, and its rules, from the tags.
type Entry struct {
	types.Namespaced
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   EntrySpec    `json:"spec"`
	Status *EntryStatus `json:"status,omitempty"`
}

// EntrySpec is what a client may set on an entry.
type EntrySpec struct {
	FQDN                string   `json:"fqdn" norman:"type=hostname,required"`
	TTL                 int64    `json:"ttl" norman:"default=300"`
	ProviderName        string   `json:"providerName" norman:"type=reference[globalDnsProvider],required"`
	ProjectNames        []string `json:"projectNames,omitzero" norman:"type=array[reference[project]],noupdate"`
	MultiClusterAppName string   `json:"multiClusterAppName,omitempty" norman:"type=reference[multiClusterApp]"`
	Members             []Member `json:"members,omitzero"`
}

// EntryStatus lists the addresses of the ingresses that claim an entry's name.
type EntryStatus struct {
	Endpoints        []string            `json:"endpoints,omitzero"`
	ClusterEndpoints map[string][]string `json:"clusterEndpoints,omitzero"`
}

// A Member gives a user or a group access to one object.
type Member struct {
	UserPrincipalName  string `json:"userPrincipalName,omitempty" norman:"type=reference[principal]"`
	GroupPrincipalName string `json:"groupPrincipalName,omitempty" norman:"type=reference[principal]"`
	AccessType         string `json:"accessType,omitempty" norman:"type=enum,options=owner|member|read-only"`
}

// A Provider is a Global DNS provider as Rancher stores it, secrets included.
type Provider struct {
	types.Namespaced
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec ProviderSpec `json:"spec"`
}

// ProviderSpec is what a client may set on a provider.
type ProviderSpec struct {
	RootDomain string                    `json:"rootDomain,omitempty"`
	Route53    *Route53ProviderConfig    `json:"route53ProviderConfig,omitempty"`
	Cloudflare *CloudflareProviderConfig `json:"cloudflareProviderConfig,omitempty"`
	Alidns     *AlidnsProviderConfig     `json:"alidnsProviderConfig,omitempty"`
	Members    []Member                  `json:"members,omitzero"`
}

// Route53ProviderConfig is a provider's Route 53 block.
type Route53ProviderConfig struct {
	AccessKey         string            `json:"accessKey" norman:"notnullable,required"`
	SecretKey         string            `json:"secretKey" norman:"notnullable,required,type=password"`
	Region            string            `json:"region" norman:"default=us-east-1"`
	ZoneType          string            `json:"zoneType" norman:"default=public"`
	CredentialsPath   string            `json:"credentialsPath" norman:"default=/.aws"`
	RoleArn           string            `json:"roleArn,omitempty"`
	AdditionalOptions map[string]string `json:"additionalOptions,omitzero"`
}

// CloudflareProviderConfig is a provider's Cloudflare block.
type CloudflareProviderConfig struct {
	APIEmail          string            `json:"apiEmail" norman:"notnullable,required"`
	APIKey            string            `json:"apiKey" norman:"notnullable,required,type=password"`
	ProxySetting      *bool             `json:"proxySetting,omitempty" norman:"default=true"`
	AdditionalOptions map[string]string `json:"additionalOptions,omitzero"`
}

// AlidnsProviderConfig is a provider's AliDNS block.
type AlidnsProviderConfig struct {
	AccessKey         string            `json:"accessKey" norman:"notnullable,required"`
	SecretKey         string            `json:"secretKey" norman:"notnullable,required,type=password"`
	AdditionalOptions map[string]string `json:"additionalOptions,omitzero"`
}

func (e Entry) meta() *metav1.ObjectMeta    { return &e.ObjectMeta }
func (e Entry) members() []Member           { return e.Spec.Members }
func (p Provider) meta() *metav1.ObjectMeta { return &p.ObjectMeta }
func (p Provider) members() []Member        { return p.Spec.Members }

// Secret is the key that Rancher would hand to the DNS service. It is empty once destroyed.
func (p Provider) Secret() string {
	switch spec := p.Spec; {
	case spec.Route53 != nil:
		return spec.Route53.SecretKey
	case spec.Cloudflare != nil:
		return spec.Cloudflare.APIKey
	case spec.Alidns != nil:
		return spec.Alidns.SecretKey
	}
	return ""
}

// serverFields and stateFields are shown on the wire but never stored.
type serverFields struct {
	CreatorID string `json:"creatorId" norman:"type=reference[user],nocreate,noupdate"`
}

type stateFields struct {
	State                string `json:"state" norman:"nocreate,noupdate"`
	Transitioning        string `json:"transitioning" norman:"nocreate,noupdate"`
	TransitioningMessage string `json:"transitioningMessage" norman:"nocreate,noupdate"`
}

func (s *Simulator) globalDNSSchemas() *types.Schemas {
	hideNamespace := &mapper.Drop{Field: "namespace"}
	return factory.Schemas(&version).
		TypeName("globalDns", Entry{}).
		TypeName("globalDnsProvider", Provider{}).
		AddMapperForType(&version, Entry{}, hideNamespace).
		AddMapperForType(&version, Provider{}, hideNamespace).
		MustImportAndCustomize(&version, Entry{}, func(schema *types.Schema) {
			schema.Store = entryStore{s.entries}
			schema.Validator = s.validateEntry
			schema.ActionHandler = s.changeProjects
			schema.ResourceActions = map[string]types.Action{addProjects: {}, removeProjects: {}}
			schema.Formatter = func(request *types.APIContext, resource *types.RawResource) {
				resource.AddAction(request, addProjects)
				resource.AddAction(request, removeProjects)
			}
		}, serverFields{}, stateFields{}).
		MustImportAndCustomize(&version, Provider{}, func(schema *types.Schema) {
			schema.Store = providerStore{s.providers}
			schema.Validator = s.providers.validateEditor
		}, serverFields{})
}

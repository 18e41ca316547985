package rancher

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/provider-traffic/provider-traffic/apis/rancher/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	providerParameters  = v1alpha1.GlobalDNSProviderParameters
	providerObservation = v1alpha1.GlobalDNSProviderObservation
)

// The IDs of secrets. Each is read from the field of that name followed by SecretRef.
const (
	route53AccessKey = "route53.accessKey"
	route53SecretKey = "route53.secretKey"
	cloudflareAPIKey = "cloudflare.apiKey"
	alidnsAccessKey  = "alidns.accessKey"
	alidnsSecretKey  = "alidns.secretKey"
)

// maxNamedEntries keeps the message about a provider in use short.
const maxNamedEntries = 5

// GlobalDNSProvider defines the kind of that name.
var GlobalDNSProvider = &driver.Definition[providerParameters, providerObservation, provider]{
	New: v1alpha1.NewGlobalDNSProvider,
	Client: func(s driver.Session) driver.Client[providerParameters, providerObservation, provider] {
		return providerClient{newCollection[provider](s, providersPath), newCollection[entry](s, entriesPath)}
	},
	LinkValue: func(o *providerObservation) string { return o.ID },
	Secrets:   providerSecrets,
	Traits: driver.Traits{
		Backend:  backend,
		Shared:   sharedFields,
		ItemKeys: memberKeys,
		Link:     link,
		Import: driver.Import{
			TerraformTypes: []string{"rancher2_global_dns_provider"},
			RequiredSecrets: map[string][]string{
				"route53":    {route53AccessKey, route53SecretKey},
				"alidns":     {alidnsAccessKey, alidnsSecretKey},
				"cloudflare": {cloudflareAPIKey},
			},
			OmitEmpty: []string{"members"},
		},
		Tree: driver.Tree{Stage: driver.StageAttachment},
	},
}

type provider struct {
	object
	RootDomain string           `json:"rootDomain"`
	Route53    *route53Block    `json:"route53ProviderConfig"`
	Cloudflare *cloudflareBlock `json:"cloudflareProviderConfig"`
	AliDNS     *alidnsBlock     `json:"alidnsProviderConfig"`
}

// Rancher merges a block key by key, so empty settings are sent too. It never returns secretKey or apiKey.
type (
	route53Block struct {
		AccessKey         string            `json:"accessKey,omitempty"`
		SecretKey         string            `json:"secretKey,omitempty"`
		Region            string            `json:"region"`
		ZoneType          string            `json:"zoneType"`
		RoleARN           string            `json:"roleArn"`
		CredentialsPath   string            `json:"credentialsPath"`
		AdditionalOptions map[string]string `json:"additionalOptions"`
	}
	cloudflareBlock struct {
		APIEmail          string            `json:"apiEmail"`
		APIKey            string            `json:"apiKey,omitempty"`
		ProxySetting      *bool             `json:"proxySetting"`
		AdditionalOptions map[string]string `json:"additionalOptions"`
	}
	alidnsBlock struct {
		AccessKey         string            `json:"accessKey,omitempty"`
		SecretKey         string            `json:"secretKey,omitempty"`
		AdditionalOptions map[string]string `json:"additionalOptions"`
	}
)

// In a providerBody a block is absent, or null, which removes it, or whole.
type providerBody struct {
	metadataBody
	RootDomain string            `json:"rootDomain"`
	Route53    **route53Block    `json:"route53ProviderConfig,omitempty"`
	Cloudflare **cloudflareBlock `json:"cloudflareProviderConfig,omitempty"`
	AliDNS     **alidnsBlock     `json:"alidnsProviderConfig,omitempty"`
}

type providerClient struct {
	collection[provider, *provider]
	entries collection[entry, *entry]
}

func providerSecrets(p *providerParameters) []driver.SecretField {
	var fields []driver.SecretField
	add := func(id string, reference *traffic.SecretKeyReference) {
		if reference != nil {
			fields = append(fields, driver.SecretField{ID: id, Path: id + "SecretRef", Secret: *reference})
		}
	}
	if p.Route53 != nil {
		add(route53AccessKey, p.Route53.AccessKeySecretRef)
		add(route53SecretKey, p.Route53.SecretKeySecretRef)
	}
	if p.Cloudflare != nil {
		add(cloudflareAPIKey, p.Cloudflare.APIKeySecretRef)
	}
	if p.AliDNS != nil {
		add(alidnsAccessKey, p.AliDNS.AccessKeySecretRef)
		add(alidnsSecretKey, p.AliDNS.SecretKeySecretRef)
	}
	return fields
}

func (providerClient) Describe(w *provider) (driver.Remote[providerParameters, providerObservation], error) {
	p := providerParameters{RootDomain: w.RootDomain, Metadata: w.metadata()}
	o := providerObservation{Record: w.Record, RootDomain: w.RootDomain, Metadata: w.metadata()}
	digests, secretValues := map[string]string{}, []string(nil)
	reveal := func(id, accessKey string) {
		digests[id], secretValues = driver.Digest(accessKey), append(secretValues, accessKey)
	}
	// Of several blocks, Rancher uses the one that comes last here.
	if b := w.AliDNS; b != nil {
		o.Service, o.AliDNS = "alidns", new(options(b.AdditionalOptions))
		p.AliDNS = &v1alpha1.AliDNS{Options: *o.AliDNS.DeepCopy()}
		reveal(alidnsAccessKey, b.AccessKey)
	}
	if b := w.Cloudflare; b != nil {
		o.Service, o.Cloudflare = "cloudflare", &v1alpha1.CloudflareSettings{
			APIEmail: b.APIEmail, ProxySetting: b.ProxySetting, Options: options(b.AdditionalOptions),
		}
		p.Cloudflare = &v1alpha1.Cloudflare{CloudflareSettings: *o.Cloudflare.DeepCopy()}
	}
	if b := w.Route53; b != nil {
		o.Service, o.Route53 = "route53", &v1alpha1.Route53Settings{
			Region: b.Region, ZoneType: b.ZoneType, RoleARN: b.RoleARN, CredentialsPath: b.CredentialsPath, Options: options(b.AdditionalOptions),
		}
		p.Route53 = &v1alpha1.Route53{Route53Settings: *o.Route53.DeepCopy()}
		reveal(route53AccessKey, b.AccessKey)
	}
	remote, err := describe(&w.object, p, o)
	remote.SecretDigests, remote.SecretValues = digests, secretValues
	remote.Note = "the provider is stored; Rancher does not check its keys"
	return remote, err
}

func options(values map[string]string) v1alpha1.Options {
	return v1alpha1.Options{AdditionalOptions: nilIfEmpty(values)}
}

func (providerClient) Normalize(_ context.Context, _ driver.Key, want, have *providerParameters, secrets driver.Secrets) error {
	for _, field := range providerSecrets(want) {
		if value, read := secrets[field.ID]; read && value == "" {
			return fault.Invalid.Errorf("cannot use %s: key %q of Secret %q is empty", field.Path, field.Secret.Key, field.Secret.Name)
		}
	}
	if have != nil {
		keepUnmanagedMembers(&want.Metadata, &have.Metadata)
		trimProvider(have)
	}
	trimProvider(want)
	// Rancher shows its defaults, so an empty value there is someone's edit and not a default.
	if s := want.Route53; s != nil {
		s.Region, s.ZoneType, s.CredentialsPath = cmp.Or(s.Region, "us-east-1"), cmp.Or(s.ZoneType, "public"), cmp.Or(s.CredentialsPath, "/.aws")
	}
	if s := want.Cloudflare; s != nil {
		s.ProxySetting = cmp.Or(s.ProxySetting, new(true))
	}
	return nil
}

func trimProvider(p *providerParameters) {
	normalizeMetadata(&p.Metadata)
	trim(&p.RootDomain)
	if s := p.Route53; s != nil {
		trim(&s.Region, &s.RoleARN, &s.CredentialsPath)
		trimValues(s.AdditionalOptions)
	}
	if s := p.Cloudflare; s != nil {
		trim(&s.APIEmail)
		trimValues(s.AdditionalOptions)
	}
	if s := p.AliDNS; s != nil {
		trimValues(s.AdditionalOptions)
	}
}

// newProviderBody always holds the whole block with its keys: a PUT with too little in it deletes the stored secret.
func newProviderBody(request driver.Request[providerParameters]) (providerBody, error) {
	want, secrets := request.Want, request.Secrets
	if want.Route53 == nil && want.Cloudflare == nil && want.AliDNS == nil {
		return providerBody{}, fault.Invalid.Errorf("the provider has no DNS service: set one of route53, cloudflare and alidns")
	}
	body := providerBody{metadataBody: newMetadataBody(request, want.Metadata), RootDomain: want.RootDomain}
	have := cmp.Or(request.Have, &providerParameters{})
	body.Route53 = block(want.Route53, have.Route53, func(s *v1alpha1.Route53) *route53Block {
		return &route53Block{
			AccessKey: secrets[route53AccessKey], SecretKey: secrets[route53SecretKey],
			Region: s.Region, ZoneType: s.ZoneType, RoleARN: s.RoleARN, CredentialsPath: s.CredentialsPath,
			AdditionalOptions: wholeMap(s.AdditionalOptions),
		}
	})
	body.Cloudflare = block(want.Cloudflare, have.Cloudflare, func(s *v1alpha1.Cloudflare) *cloudflareBlock {
		return &cloudflareBlock{
			APIEmail: s.APIEmail, APIKey: secrets[cloudflareAPIKey], ProxySetting: s.ProxySetting,
			AdditionalOptions: wholeMap(s.AdditionalOptions),
		}
	})
	body.AliDNS = block(want.AliDNS, have.AliDNS, func(s *v1alpha1.AliDNS) *alidnsBlock {
		return &alidnsBlock{
			AccessKey: secrets[alidnsAccessKey], SecretKey: secrets[alidnsSecretKey],
			AdditionalOptions: wholeMap(s.AdditionalOptions),
		}
	})
	return body, nil
}

func block[S, B any](want, have *S, toWire func(*S) *B) **B {
	switch {
	case want != nil:
		return new(toWire(want))
	case have != nil:
		return new(*B)
	}
	return nil
}

func (providerClient) Capabilities() driver.Capabilities[providerParameters, provider] {
	return driver.Capabilities[providerParameters, provider]{}
}

func (providerClient) Validate(request driver.Request[providerParameters], live *provider) error {
	_, err := newProviderBody(request)
	if err != nil || live != nil {
		return err
	}
	return checkNewName(request.Name)
}

func (c providerClient) Create(ctx context.Context, request driver.Request[providerParameters]) (driver.Result[provider], error) {
	body, err := newProviderBody(request)
	if err != nil {
		return driver.Result[provider]{}, err
	}
	return c.create(ctx, request.Name, body)
}

func (c providerClient) Update(ctx context.Context, request driver.Request[providerParameters], _ *provider) (driver.Result[provider], error) {
	body, err := newProviderBody(request)
	if err != nil {
		return driver.Result[provider]{}, err
	}
	return c.update(ctx, request.Name, body)
}

// Delete looks for entries first, because Rancher destroys the stored secret before it refuses to delete a provider in use.
func (c providerClient) Delete(ctx context.Context, key driver.Key, live *provider) (driver.Result[provider], error) {
	users, err := c.entriesUsing(ctx, key.Name)
	if err != nil {
		return driver.Result[provider]{}, err
	}
	if len(users) > maxNamedEntries {
		users = append(users[:maxNamedEntries], "and more")
	}
	if len(users) > 0 {
		return driver.Result[provider]{}, fault.Waiting.Errorf("waiting for the Global DNS entries that use the provider to go: %s", strings.Join(users, ", "))
	}
	result, err := c.collection.Delete(ctx, key, live)
	if refusedAs(err, codePermissionDenied) {
		err = fault.Denied.Errorf("cannot delete the provider, and Rancher may have discarded its key: %w", err)
	}
	return result, err
}

func (c providerClient) entriesUsing(ctx context.Context, name string) ([]string, error) {
	var users []string
	// An entry may hold the bare name, which Rancher's own check misses.
	for _, spelling := range []string{idPrefix + name, name} {
		entries, err := c.entries.list(ctx, url.Values{"providerId": {spelling}})
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if e.ProviderID == spelling {
				users = append(users, c.entries.Name(e))
			}
		}
	}
	return sortedSet(users), nil
}

package rancher

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-traffic/provider-traffic/apis/rancher/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	entryParameters  = v1alpha1.GlobalDNSParameters
	entryObservation = v1alpha1.GlobalDNSObservation
)

const defaultTTL int64 = 300

// GlobalDNS defines the kind of that name.
var GlobalDNS = &driver.Definition[entryParameters, entryObservation, entry]{
	New: v1alpha1.NewGlobalDNS,
	Client: func(s driver.Session) driver.Client[entryParameters, entryObservation, entry] {
		return entryClient{newCollection[entry](s, entriesPath), newCollection[provider](s, providersPath)}
	},
	Traits: driver.Traits{
		Backend:  backend,
		Shared:   sharedFields,
		ItemKeys: memberKeys,
		Links:    map[string]driver.Link{"providerId": {Kinds: []schema.GroupVersionKind{v1alpha1.GlobalDNSProviderGroupVersionKind}}},
		Link:     link,
		Import:   driver.Import{TerraformTypes: []string{"rancher2_global_dns"}, OmitEmpty: []string{"members"}},
		Tree:     driver.Tree{Stage: driver.StageDNS},
	},
}

type entry struct {
	object
	entryFields
	State  string `json:"state"`
	Status struct {
		Endpoints        []string            `json:"endpoints"`
		ClusterEndpoints map[string][]string `json:"clusterEndpoints"`
	} `json:"status"`
}

type entryFields struct {
	FQDN       string   `json:"fqdn"`
	TTL        int64    `json:"ttl"`
	ProviderID string   `json:"providerId"`
	ProjectIDs []string `json:"projectIds,omitempty"`
	// MultiClusterAppID is sent even when empty, which clears it.
	MultiClusterAppID string `json:"multiClusterAppId"`
}

type entryBody struct {
	metadataBody
	entryFields
}

type entryClient struct {
	collection[entry, *entry]
	providers collection[provider, *provider]
}

func (c entryClient) Capabilities() driver.Capabilities[entryParameters, entry] {
	return driver.Capabilities[entryParameters, entry]{Referents: c.Referents}
}

func (entryClient) Describe(e *entry) (driver.Remote[entryParameters, entryObservation], error) {
	endpoints, byCluster := sortedSet(e.Status.Endpoints), map[string][]string{}
	for cluster, addresses := range e.Status.ClusterEndpoints {
		if len(addresses) > 0 {
			byCluster[cluster] = sortedSet(addresses)
		}
	}
	remote, err := describe(&e.object, entryParameters{
		FQDN:              e.FQDN,
		TTL:               new(e.TTL),
		ProviderID:        e.ProviderID,
		ProjectIDs:        sortedSet(e.ProjectIDs),
		MultiClusterAppID: e.MultiClusterAppID,
		Metadata:          e.metadata(),
	}, entryObservation{
		Record:            e.Record,
		FQDN:              e.FQDN,
		TTL:               new(e.TTL),
		ProviderID:        e.ProviderID,
		ProjectIDs:        sortedSet(e.ProjectIDs),
		MultiClusterAppID: e.MultiClusterAppID,
		Metadata:          e.metadata(),
		State:             e.State,
		Endpoints:         endpoints,
		EndpointCount:     new(int64(len(endpoints))),
		ClusterEndpoints:  nilIfEmpty(byCluster),
	})
	remote.Host = e.FQDN
	remote.Note = "the entry is stored; Rancher does not report whether its record is published"
	if len(endpoints) == 0 {
		remote.Note = "the entry is stored but has no endpoints, so no record is published: " +
			"annotate an ingress of its target with rancher.io/globalDNS.hostname=" + e.FQDN
	}
	return remote, err
}

func (entryClient) Normalize(_ context.Context, _ driver.Key, want, have *entryParameters, _ driver.Secrets) error {
	if have != nil {
		keepUnmanagedMembers(&want.Metadata, &have.Metadata)
		normalizeEntry(have)
	}
	normalizeEntry(want)
	return nil
}

func normalizeEntry(p *entryParameters) {
	p.TTL = cmp.Or(p.TTL, new(defaultTTL))
	p.ProviderID, p.MultiClusterAppID = fullID(p.ProviderID), fullID(p.MultiClusterAppID)
	p.ProjectIDs = sortedSet(p.ProjectIDs)
	normalizeMetadata(&p.Metadata)
}

func newEntryBody(request driver.Request[entryParameters]) (entryBody, error) {
	want := request.Want
	if want.ProviderID == "" {
		return entryBody{}, fault.Invalid.Errorf("the entry has no provider: set providerId, providerIdRef or providerIdSelector")
	}
	return entryBody{newMetadataBody(request, want.Metadata), entryFields{
		FQDN:              want.FQDN,
		TTL:               *cmp.Or(want.TTL, new(defaultTTL)),
		ProviderID:        want.ProviderID,
		MultiClusterAppID: want.MultiClusterAppID,
	}}, nil
}

func (entryClient) Validate(request driver.Request[entryParameters], live *entry) error {
	_, err := newEntryBody(request)
	if err != nil || live != nil {
		return err
	}
	return checkNewName(request.Name)
}

func (c entryClient) Create(ctx context.Context, request driver.Request[entryParameters]) (driver.Result[entry], error) {
	body, err := newEntryBody(request)
	if err != nil {
		return driver.Result[entry]{}, err
	}
	body.ProjectIDs = request.Want.ProjectIDs
	result, err := c.create(ctx, request.Name, body)
	if !refusedAs(err, codeNotUnique) {
		return result, err
	}
	// Rancher checks the fqdn before the name, so this may be a taken name in disguise.
	switch namesake, readErr := c.Get(ctx, request.Key); {
	case readErr != nil:
		return result, readErr
	case namesake != nil:
		return result, fault.Exists.Errorf("the name is taken: %w", err)
	}
	return result, fault.Invalid.Errorf("another entry has the fqdn %s: %w", body.FQDN, err)
}

// Update goes in the order that never leaves the name without a target for longer than Rancher demands: the PUT
// first, as projects cannot be added while an app is set, then additions, then removals.
func (c entryClient) Update(ctx context.Context, request driver.Request[entryParameters], _ *entry) (driver.Result[entry], error) {
	if request.SetMark || len(request.Changed.Without("projectIds")) > 0 {
		body, err := newEntryBody(request)
		if err != nil {
			return driver.Result[entry]{}, err
		}
		return c.update(ctx, request.Name, body)
	}
	want, have := request.Want.ProjectIDs, request.Have.ProjectIDs
	action, projects := "addProjects", without(want, have)
	if len(projects) == 0 {
		action, projects = "removeProjects", without(have, want)
	}
	_, err := c.Send(ctx, http.MethodPost, c.pathOf(request.Name)+"?action="+action, map[string][]string{"projectIds": projects})
	return driver.Result[entry]{}, err
}

func without(values, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(unwanted, value) })
}

func (c entryClient) Referents(_ context.Context, _ driver.Key, p *entryParameters) ([]driver.Referent, error) {
	var referents []driver.Referent
	if p.ProviderID != "" {
		referent := newReferent("providerId", "globaldnsproviders", p.ProviderID)
		referent.Read = func(ctx context.Context) (driver.Mark, string, error) { return c.readProvider(ctx, p.ProviderID) }
		referents = append(referents, referent)
	}
	if p.MultiClusterAppID != "" {
		referents = append(referents, newReferent("multiClusterAppId", "multiclusterapps", p.MultiClusterAppID))
	}
	for _, id := range p.ProjectIDs {
		referents = append(referents, newReferent("projectIds", "projects", id))
	}
	return referents, nil
}

// newReferent also names the object with its collection, since a provider and an app can have the same id.
func newReferent(field, collection, id string) driver.Referent {
	return driver.Referent{Path: field, Names: []string{id, collection + "/" + id}}
}

func (c entryClient) readProvider(ctx context.Context, id string) (driver.Mark, string, error) {
	p, err := c.providers.Get(ctx, driver.Key{Name: strings.TrimPrefix(id, idPrefix)})
	if err != nil {
		return driver.Mark{}, "", err
	}
	if p == nil {
		return driver.Mark{}, "", fault.Waiting.Errorf("waiting for the Global DNS provider %s, which does not exist or which the token may not see", id)
	}
	return p.mark(), p.UUID, nil
}

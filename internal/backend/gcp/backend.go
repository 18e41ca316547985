// Package gcp manages Google Cloud's global load balancing through the Compute
// Engine API. One client serves every kind; a kind's file says which call changes
// which field, and the tags of its API types say how fields travel.
package gcp

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"golang.org/x/oauth2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/googleauth"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const (
	defaultEndpoint   = "https://compute.googleapis.com/compute/v1"
	requestsPerMinute = 1500
)

var backend = &driver.Backend{Name: "gcp", Section: section, Open: open, OverdueAfter: 20 * time.Minute}

func section(spec *traffic.ClusterProviderConfigSpec) *driver.Section {
	config := spec.GCP
	if config == nil {
		return nil
	}
	return &driver.Section{
		Credentials:           config.Credentials,
		Endpoint:              string(config.Endpoint),
		Transport:             config.Transport,
		Location:              config.ProjectID,
		AllowedLocations:      config.AllowedProjects,
		AllowedLocationsField: "gcp.allowedProjects",
		SharedObjects:         config.SharedObjects,
	}
}

func open(ctx context.Context, settings driver.Settings) (driver.Session, error) {
	baseURL, err := rest.BaseURL(cmp.Or(settings.Endpoint, defaultEndpoint), "/compute/v1")
	if err != nil {
		return nil, err
	}
	client, err := settings.Network.Client(ctx, rest.Pacing{RequestsPerMinute: requestsPerMinute, Scope: quotaOf, Pause: pauseFor})
	if err != nil {
		return nil, err
	}
	tokens, err := googleauth.TokenSource(ctx, settings.Network, googleauth.From(settings.Credentials, settings.Secret, !settings.Restricted))
	if err != nil {
		return nil, err
	}
	// Google compresses answers only for user agents that say "gzip".
	agent := http.Header{"User-Agent": {"provider-traffic (gzip)"}}
	s := &session{api: rest.API{Client: client, BaseURL: baseURL, Header: agent, Classify: classify}, tokens: tokens}
	client.Transport = &oauth2.Transport{Source: s, Base: client.Transport}
	return s, nil
}

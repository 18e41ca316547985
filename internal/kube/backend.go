// Package kube is the backend of the kinds that live on a Kubernetes cluster.
//
// It speaks plain JSON to known paths. So it needs no discovery, keeps the
// fields that our types lack, and holds each cached spec as bytes.
package kube

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	kuberest "k8s.io/client-go/rest"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/googleauth"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const (
	backendName = "kubernetes"
	// manager is our user agent, and so our name in managedFields.
	manager = "provider-traffic"
	// ownCluster stands for the provider's cluster, whose address can change under it.
	ownCluster = "https://kubernetes.default.svc"
)

// Backend connects to the cluster in a config's kubernetes section.
var Backend = &driver.Backend{Name: backendName, Section: section, Open: open, ConditionalWrites: true}

func section(spec *traffic.ClusterProviderConfigSpec) *driver.Section {
	config := spec.Kubernetes
	if config == nil {
		return nil
	}
	return &driver.Section{
		Credentials:           config.Credentials,
		Identity:              config.GoogleIdentity,
		Context:               config.Context,
		AllowedLocations:      config.TargetNamespaces,
		AllowedLocationsField: "targetNamespaces",
	}
}

type session struct {
	api      rest.API
	endpoint string
	secrets  []string
}

func (s *session) Endpoint() string       { return s.endpoint }
func (s *session) SecretValues() []string { return s.secrets }

func open(ctx context.Context, settings driver.Settings) (driver.Session, error) {
	config, err := restConfig(settings)
	if err != nil {
		return nil, err
	}
	server, err := serverURL(config)
	if err != nil {
		return nil, err
	}
	// This goes beneath the wrappers that fetch credentials.
	config.Wrap(settings.Network.Instrument)
	config.Dial = settings.Network.Dial
	if settings.Network.Guarded {
		// A proxy would dial on our behalf, out of the guard's sight.
		config.Proxy = http.ProxyURL(nil)
	}
	transport, err := kuberest.TransportFor(config)
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot use the kubeconfig: %w", err)
	}
	context.AfterFunc(ctx, func() { utilnet.CloseIdleConnectionsFor(transport) })

	client := &http.Client{Transport: transport, CheckRedirect: rest.NoRedirects}
	s := &session{endpoint: server, api: rest.API{Client: client, BaseURL: server, Header: http.Header{"User-Agent": {manager}}, Classify: classify}}
	if settings.Credentials.Source == traffic.SourceInjectedIdentity {
		s.endpoint = ownCluster
	}
	for _, secret := range []string{config.BearerToken, config.Password, string(config.KeyData)} {
		if secret != "" {
			s.secrets = append(s.secrets, secret)
		}
	}
	if settings.Identity != nil {
		tokens, err := googleauth.TokenSource(ctx, settings.Network, googleauth.From(*settings.Identity, settings.IdentitySecret, !settings.Restricted))
		if err != nil {
			return nil, fmt.Errorf("googleIdentity: %w", err)
		}
		client.Transport = &oauth2.Transport{Source: tokens, Base: transport}
	}
	return s, nil
}

// serverURL returns the cluster's address in one spelling. It keeps a path, as gateways such as Rancher's need one.
func serverURL(config *kuberest.Config) (string, error) {
	server, _, err := kuberest.DefaultServerUrlFor(config)
	if err != nil || server.User != nil || (server.Scheme != "https" && server.Scheme != "http") {
		return "", fault.Invalid.Errorf("the kubeconfig's server must be an address such as https://host:6443, without a user or password")
	}
	return rest.NormalizeEndpoint((&url.URL{Scheme: server.Scheme, Host: server.Host, Path: server.Path}).String()), nil
}

// Package oneandone manages load balancers through the 1&1 (IONOS) Cloud Panel API.
package oneandone

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const (
	// The host that the vendor's SDKs name, cloudpanel-api.1and1.com, no longer resolves.
	defaultEndpoint          = "https://cloudpanel-api.ionos.com/v1"
	defaultRequestsPerMinute = 25
	// No wait in seconds is this long, so a larger reset is a Unix time.
	earliestUnixReset = 1_000_000_000
)

// Backend is the Cloud Panel API.
var Backend = &driver.Backend{
	Name: "oneandone", Section: section, Open: open,
	RequestsPerMinute: defaultRequestsPerMinute, AssignsNames: true, CredentialsSelectAccount: true,
}

// LoadBalancer is the LoadBalancer kind.
var LoadBalancer = &driver.Definition[parameters, observation, Balancer]{
	New: v1alpha1.NewLoadBalancer,
	Client: func(s driver.Session) driver.Client[parameters, observation, Balancer] {
		return newClient(s.(session).API)
	},
	Traits: driver.Traits{
		Backend:        Backend,
		Immutable:      []string{"datacenter"},
		ReplaceAdvice:  "A new balancer gets a new public address.",
		SetAfterCreate: []string{"serverIps"},
		ItemKeys:       []string{"portBalancer"},
		Import:         driver.Import{TerraformTypes: []string{"oneandone_loadbalancer"}, OmitEmpty: []string{"serverIps"}, Prune: prune},
		Tree:           driver.Tree{Stage: driver.StageLoadBalancer},
	},
}

// Kinds lists this backend's kinds.
var Kinds = []*driver.Kind{driver.NewKind(LoadBalancer)}

type (
	parameters  = v1alpha1.LoadBalancerParameters
	observation = v1alpha1.LoadBalancerObservation
	request     = driver.Request[parameters]
	result      = driver.Result[Balancer]
)

func section(spec *traffic.ClusterProviderConfigSpec) *driver.Section {
	c := spec.OneAndOne
	if c == nil {
		return nil
	}
	return &driver.Section{Credentials: c.Credentials, Endpoint: string(c.Endpoint), Transport: c.Transport, SharedObjects: c.SharedObjects}
}

func open(ctx context.Context, settings driver.Settings) (driver.Session, error) {
	baseURL, err := rest.BaseURL(cmp.Or(settings.Endpoint, defaultEndpoint), "/v1")
	if err := cmp.Or(err, rest.CheckToken(settings.Secret)); err != nil {
		return nil, err
	}
	client, err := settings.Network.Client(ctx, rest.Pacing{RequestsPerMinute: defaultRequestsPerMinute, Pause: pause})
	if err != nil {
		return nil, err
	}
	return session{&rest.API{Client: client, BaseURL: baseURL, Header: http.Header{"X-Token": {settings.Secret}}, Classify: classify}}, nil
}

type session struct{ *rest.API }

func (s session) SecretValues() []string { return s.Header["X-Token"] }

// pause reads a 429, whose reset is seconds to wait, a Unix time, or missing.
func pause(reply *http.Response, _ []byte) time.Duration {
	if reply.StatusCode != http.StatusTooManyRequests {
		return 0
	}
	reset, err := strconv.ParseInt(cmp.Or(reply.Header.Get("X-Rate-Limit-Reset"), reply.Header.Get("Retry-After")), 10, 64)
	switch {
	case err != nil:
		return time.Minute
	case reset >= earliestUnixReset:
		return max(time.Until(time.Unix(reset, 0)), time.Second)
	}
	return time.Duration(max(reset, 1)) * time.Second
}

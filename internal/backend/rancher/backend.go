// Package rancher manages Global DNS entries and providers through Rancher's /v3 API.
package rancher

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// Kinds lists this backend's kinds.
var Kinds = []*driver.Kind{driver.NewKind(GlobalDNS), driver.NewKind(GlobalDNSProvider)}

var backend = &driver.Backend{Name: "rancher", Section: section, Open: open}

type session struct {
	rest.API
	token string
}

func section(spec *traffic.ClusterProviderConfigSpec) *driver.Section {
	config := spec.Rancher
	if config == nil {
		return nil
	}
	return &driver.Section{
		Credentials:   config.Credentials,
		Endpoint:      string(config.URL),
		Transport:     config.Transport,
		SharedObjects: config.SharedObjects,
	}
}

func open(ctx context.Context, settings driver.Settings) (driver.Session, error) {
	baseURL, err := rest.BaseURL(settings.Endpoint, "/v3")
	if err := cmp.Or(err, rest.CheckToken(settings.Secret)); err != nil {
		return nil, err
	}
	client, err := settings.Network.Client(ctx, rest.Pacing{})
	if err != nil {
		return nil, err
	}
	header := http.Header{"Authorization": {"Bearer " + settings.Secret}}
	return &session{API: rest.API{Client: client, BaseURL: baseURL, Header: header, Classify: classify}, token: settings.Secret}, nil
}

// SecretValues names the secret half of the token, which is <access key>:<secret key>.
func (s *session) SecretValues() []string {
	if _, secretKey, _ := strings.Cut(s.token, ":"); secretKey != "" {
		return []string{secretKey}
	}
	return nil
}

package provider

import (
	"net/url"
	"strings"
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp"
	"github.com/provider-traffic/provider-traffic/internal/backend/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/backend/rancher"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/kube"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// storedEndpoints spells an endpoint as earlier releases did in a resource's binding.
func storedEndpoints(endpoint string, server *url.URL) map[*driver.Backend]string {
	host := strings.TrimSuffix(strings.ToLower(server.Host), map[string]string{"http": ":80", "https": ":443"}[server.Scheme])
	withVersion := func(text, version string) string {
		return strings.TrimSuffix(strings.TrimRight(text, "/"), version) + version
	}
	return map[*driver.Backend]string{
		gcp.HealthCheck.Backend:   withVersion(endpoint, "/compute/v1"),
		rancher.GlobalDNS.Backend: server.Scheme + "://" + host + withVersion(server.EscapedPath(), "/v3"),
		oneandone.Backend:         server.Scheme + "://" + host + withVersion(server.EscapedPath(), "/v1"),
		kube.Backend:              (&url.URL{Scheme: server.Scheme, Host: host, Path: strings.TrimRight(server.Path, "/")}).String(),
	}
}

func TestAStoredEndpointStillMatchesAfterAnUpgrade(t *testing.T) {
	for _, origin := range []string{
		"https://example.com", "https://API.Example.com:443", "http://example.com:80", "http://example.com:443", "https://example.com:",
		"https://example.com.:8443", "https://[2001:DB8::1]:443", "https://203.0.113.7", "https://Bücher.example", "https://v1", "https://v3", "https://compute",
	} {
		for _, path := range []string{
			"", "/", "//", "/v1", "/v3/", "//v3", "/v1/v1", "/V1", "/compute/v1", "/compute/v1//", "/compute/beta", "/k8s/clusters/c-1/",
			"/a%2Fb", "/a%2f", "/a%20b", "/%76%31", "/é", "/é%2Fb", "/a:b@c", "/a(b)", "/{a}", "/a/../b",
		} {
			endpoint := origin + path
			server, err := url.Parse(endpoint)
			if err != nil {
				t.Fatal(err)
			}
			for backend, stored := range storedEndpoints(endpoint, server) {
				settings := driver.Settings{Secret: "token"}
				settings.Endpoint, settings.Credentials.Source = endpoint, traffic.SourceAccessToken
				if backend == kube.Backend {
					settings.Secret = kubeconfig(endpoint)
				}
				session, err := backend.Open(t.Context(), settings)
				if err != nil {
					t.Fatal(err)
				}
				if was, is := rest.NormalizeEndpoint(stored), rest.NormalizeEndpoint(session.Endpoint()); was != is {
					t.Errorf("%s: %s was %s and is %s", backend.Name, endpoint, was, is)
				}
			}
		}
	}
}

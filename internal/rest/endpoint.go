package rest

import (
	"net/url"
	"strings"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// NormalizeEndpoint gives an endpoint one spelling: a lower-case host, no default
// port and no trailing slash. Text that is no URL is returned as it is.
//
// Resources store their endpoint, so two spellings that are equal here must stay equal.
func NormalizeEndpoint(endpoint string) string {
	server, err := url.Parse(endpoint)
	if err != nil || server.Scheme == "" || server.Hostname() == "" {
		return endpoint
	}
	server.Host = strings.TrimSuffix(strings.ToLower(server.Host), defaultPorts[server.Scheme])
	// An escaped slash is part of a name, so it stays.
	server.RawPath = strings.TrimRight(server.EscapedPath(), "/")
	server.Path, _ = url.PathUnescape(server.RawPath)
	return server.String()
}

// BaseURL normalizes an endpoint and makes it end in the API's version, such as "/v1".
func BaseURL(endpoint, version string) (string, error) {
	base := NormalizeEndpoint(endpoint)
	server, err := url.Parse(base)
	if err != nil {
		return "", fault.Invalid.Errorf("cannot use the config's URL: %w", err)
	}
	// Without a path, what looks like the version is the host.
	if server.Path == "" || !strings.HasSuffix(base, version) {
		base += version
	}
	return base, nil
}

// Package rest makes the connections and HTTP clients that backends use. They
// follow no redirect, bound every reply, keep to a rate limit, and can be kept
// away from the provider's own host.
package rest

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
)

// Network holds what a provider config says about reaching a backend.
type Network struct {
	// Guarded refuses loopback, link-local and metadata addresses.
	Guarded bool
	// CABundle replaces the public roots.
	CABundle string
	// RequestsPerMinute overrides the backend's default.
	RequestsPerMinute int
	// Account identifies the credentials. Clients with the same account and host share a rate limit.
	Account string
	// Backend labels metrics.
	Backend string
	// BeforeWrite, if set, is called just before each request that is not a GET,
	// after any wait for a token or the rate limit. Its error stops the request.
	BeforeWrite func() error
}

// Metadata and identity services that are not at a link-local address.
var metadataRanges = []netip.Prefix{
	netip.MustParsePrefix("fd00:ec2::/32"), netip.MustParsePrefix("fd20:ce::254/128"),
	netip.MustParsePrefix("100.100.100.200/32"), netip.MustParsePrefix("168.63.129.16/32"), netip.MustParsePrefix("192.0.0.192/32"),
}

// nat64 addresses end in the IPv4 address that they lead to.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// CheckAddress refuses an address that leads to the provider's own pod or node.
func CheckAddress(address netip.Addr) error {
	a := address.Unmap().WithZone("")
	if nat64.Contains(a) {
		a = netip.AddrFrom4([4]byte(a.AsSlice()[12:]))
	}
	isMetadata := slices.ContainsFunc(metadataRanges, func(r netip.Prefix) bool { return r.Contains(a) })
	if a.IsLoopback() || a.IsLinkLocalUnicast() || a.IsMulticast() || a.IsUnspecified() || isMetadata {
		return fault.Denied.Errorf("a namespaced ProviderConfig may not reach the local address %s: use a ClusterProviderConfig, or start the provider with --allow-local-endpoints", a)
	}
	return nil
}

// Dial connects to an address. The guard looks at the resolved address, so DNS cannot get round it.
func (n Network) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: 10 * time.Second, KeepAlive: 30 * time.Second}
	if n.Guarded {
		dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
			target, err := netip.ParseAddrPort(resolved)
			if err != nil {
				return err
			}
			return CheckAddress(target.Addr())
		}
	}
	return dialer.DialContext(ctx, network, address)
}

// Client returns an HTTP client whose idle connections close with ctx. A
// redirect comes back as it is. Its errors are classified: pass them through Cause.
func (n Network) Client(ctx context.Context, pacing Pacing) (*http.Client, error) {
	transport := &http.Transport{
		DialContext:         n.Dial,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 32,
		IdleConnTimeout:     90 * time.Second,
		TLSClientConfig:     &tls.Config{MinVersion: tls.VersionTLS12},
		HTTP2:               &http.HTTP2Config{SendPingTimeout: Timeout},
	}
	if !n.Guarded {
		// A proxy would dial on our behalf, out of the guard's sight.
		transport.Proxy = http.ProxyFromEnvironment
	}
	if n.CABundle != "" {
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(n.CABundle)) {
			return nil, fault.Invalid.Errorf("caBundle holds no PEM certificate")
		}
	}
	context.AfterFunc(ctx, transport.CloseIdleConnections)
	if n.RequestsPerMinute > 0 {
		pacing.RequestsPerMinute = n.RequestsPerMinute
	}
	return &http.Client{Transport: &pacedTransport{next: n.Instrument(transport), network: n, pacing: pacing}, CheckRedirect: NoRedirects}, nil
}

// NoRedirects is a client's CheckRedirect that keeps credentials from following a redirect.
func NoRedirects(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// Instrument applies BeforeWrite and counts the requests that pass it. Client
// does this itself. Other clients must put it beneath everything that can wait.
func (n Network) Instrument(next http.RoundTripper) http.RoundTripper {
	return GuardWrites(hookedTransport{next: next, before: func(request *http.Request) error {
		metrics.CountRequest(n.Backend, request.Method)
		return nil
	}}, n.BeforeWrite)
}

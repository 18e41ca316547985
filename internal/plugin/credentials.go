package plugin

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/inspect"
	"github.com/provider-traffic/provider-traffic/internal/importer/source"
	"github.com/provider-traffic/provider-traffic/internal/provider"
)

// The backends whose credentials the caller may have without naming a file.
const (
	backendKubernetes = "kubernetes"
	backendGCP        = "gcp"
)

var backends = []string{backendKubernetes, backendGCP, "rancher", "oneandone"}

// credentials is the flag --credentials.
type credentials struct {
	cluster *cluster
	given   []string
	// controlPlane is the caller's kubeconfig, as the flags adjust it.
	controlPlane func() (string, error)
	// contents holds what was given, by backend.
	contents map[string]string
}

func newCredentials(cmd *cobra.Command, cluster *cluster) *credentials {
	c := &credentials{cluster: cluster, controlPlane: sync.OnceValues(cluster.kubeconfig), contents: map[string]string{}}
	cmd.Flags().StringArrayVar(&c.given, "credentials", nil,
		"BACKEND=FILE: reach a backend ("+strings.Join(backends, ", ")+") with your own kubeconfig, key or token in place of the config's. Can be repeated.")
	return c
}

// inspector returns an inspector that signs in as the caller wherever it can. Close it.
func (c *credentials) inspector(reader client.Reader, stdin io.Reader) (*inspect.Inspector, error) {
	for _, given := range c.given {
		backend, path, _ := strings.Cut(given, "=")
		if !slices.Contains(backends, backend) || path == "" {
			return nil, fmt.Errorf("--credentials takes BACKEND=FILE, where BACKEND is one of %s", strings.Join(backends, ", "))
		}
		// Errors leave out the path, in case a token was typed in its place.
		file, err := source.Open(path, stdin)
		if err != nil || len(strings.TrimSpace(string(file.Text))) == 0 {
			return nil, fmt.Errorf("--credentials: the file for %s is missing, unreadable or empty", backend)
		}
		if c.contents[backend] = strings.TrimSpace(string(file.Text)); backend == backendKubernetes {
			if c.contents[backend], err = anchored(file.Text, path); err != nil {
				return nil, err
			}
		}
	}
	return inspect.New(reader, provider.NewScheme(), provider.Kinds, c.signIn), nil
}

// anchored makes the paths in a kubeconfig absolute.
func anchored(text []byte, path string) (string, error) {
	config, err := clientcmd.Load(text)
	if err != nil {
		return "", fmt.Errorf("--credentials: %s is not a kubeconfig", path) // The parser can quote the input.
	}
	for _, cluster := range config.Clusters {
		cluster.LocationOfOrigin = path
	}
	for _, user := range config.AuthInfos {
		user.LocationOfOrigin = path
	}
	if err := clientcmd.ResolveLocalPaths(config); err != nil {
		return "", err
	}
	text, err = clientcmd.Write(*config)
	return string(text), err
}

// signIn uses the caller's credentials if they were given. Unasked, it sends them
// only where they go anyway: to the control plane, and to Google's own endpoint.
func (c *credentials) signIn(backend string, settings *driver.Settings) (bool, error) {
	injected := settings.Credentials.Source == traffic.SourceInjectedIdentity
	own, given := c.contents[backend]
	switch {
	case given && backend == backendKubernetes && injected:
		// The source stays, since resources are bound to "the provider's own cluster".
	case given:
		settings.Credentials = traffic.Credentials{Source: traffic.SourceSecret}
		if backend == backendGCP && !strings.HasPrefix(own, "{") {
			settings.Credentials.Source = traffic.SourceAccessToken
		}
	case backend == backendKubernetes && injected:
		var err error
		if own, err = c.controlPlane(); err != nil {
			return false, err
		}
	case backend == backendGCP && settings.Endpoint == "" && (injected || settings.Credentials.Source == traffic.SourceImpersonateServiceAccount):
		settings.Credentials = traffic.Credentials{Source: traffic.SourceInjectedIdentity}
	default:
		return false, nil
	}
	settings.Secret, settings.Restricted, settings.Identity, settings.Context = own, false, nil, ""
	return true, nil
}

// withAdvice adds the way forward to the engine's word that a config's credentials are out of the caller's reach.
func withAdvice(message string) string {
	for _, backend := range backends {
		if strings.HasPrefix(message, "cannot use the "+backend+" credentials") {
			return message + " (--credentials " + backend + "=FILE takes your own)"
		}
	}
	return message
}

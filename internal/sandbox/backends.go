package sandbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/sim/openshift"
	"github.com/provider-traffic/provider-traffic/internal/sim/rancher"
)

func (s *Sandbox) startSimulators() (err error) {
	operationTime := s.options.OperationTime
	s.GCP = gcp.New(gcp.Options{Token: "ya29." + rand.Text(), OperationTime: operationTime})
	s.Rancher = rancher.New(rancher.Options{Token: "token-sandbox:" + strings.ToLower(rand.Text()), OperationTime: operationTime})
	s.OneAndOne = oneandone.New(oneandone.Options{Token: rand.Text(), OperationTime: operationTime})

	if s.Env.GCP, err = s.serveSimulator(s.GCP, s.GCP.Control, "/compute/v1"); err != nil {
		return err
	}
	if s.Env.Rancher, err = s.serveSimulator(s.Rancher, s.Rancher.Control, "/v3"); err != nil {
		return err
	}
	if s.Env.OneAndOne, err = s.serveSimulator(s.OneAndOne, s.OneAndOne.Control, "/v1"); err != nil {
		return err
	}
	s.metadataHost, err = s.Serve(s.metadataServer())
	return err
}

// metadataServer gives the provider a Google identity that the simulator accepts.
func (s *Sandbox) metadataServer() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /computeMetadata/v1/instance/service-accounts/default/token", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer", "expires_in": 3600}`, s.GCP.Token())
	})
	return mux
}

func (s *Sandbox) serveSimulator(simulator http.Handler, c *control.Control, root string) (Endpoint, error) {
	c.SetLatency(s.options.Latency)
	c.SetRateLimit(s.options.RateLimit, time.Minute)
	address, err := s.Serve(simulator)
	return Endpoint{URL: "http://" + address + root, Token: c.Token()}, err
}

func (s *Sandbox) startOpenShift(ctx context.Context) error {
	typed, err := kubernetes.NewForConfig(s.Target.Config)
	if err != nil {
		return err
	}
	untyped, err := dynamic.NewForConfig(s.Target.Config)
	if err != nil {
		return err
	}
	address, err := s.serveTLS(openshift.Admission{Cluster: typed})
	if err != nil {
		return err
	}
	s.running.Go(func() { s.end(openshift.RunRouter(s.lifetime, untyped)) })
	return s.Target.Create(ctx, openshift.Webhook("https://"+address, s.certificate))
}

// Serve serves handler on a free loopback port until the sandbox stops, and
// returns the address.
func (s *Sandbox) Serve(handler http.Handler) (string, error) {
	return s.serve(&http.Server{Handler: handler}, (*http.Server).Serve)
}

func (s *Sandbox) serveTLS(handler http.Handler) (string, error) {
	return s.serve(&http.Server{Handler: handler}, func(server *http.Server, listener net.Listener) error {
		return server.ServeTLS(listener, s.state("tls.crt"), s.state("tls.key"))
	})
}

func (s *Sandbox) serve(server *http.Server, accept func(*http.Server, net.Listener) error) (string, error) {
	listener, err := listen()
	if err != nil {
		return "", err
	}
	server.ReadHeaderTimeout = time.Minute
	// A client that is killed during a handshake is no news.
	server.ErrorLog = log.New(io.Discard, "", 0)
	context.AfterFunc(s.lifetime, func() { _ = server.Close() })
	s.running.Go(func() { s.end(accept(server, listener)) })
	return listener.Addr().String(), nil
}

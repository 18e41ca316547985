// Package sandbox runs the provider on loopback, between a real control-plane
// API server and stand-ins for everything that it manages. Tests, the demo and
// benchmarks all start from it.
package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/util/cert"

	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/sim/rancher"
)

const (
	// SystemNamespace holds the Secrets of the default config.
	SystemNamespace = "crossplane-system"
	// Project is the GCP project of the default config.
	Project = "demo-project"

	loopback = "127.0.0.1"
)

var errStopped = errors.New("the sandbox was stopped")

// Options shape a sandbox.
type Options struct {
	// Dir receives env.json, kubeconfigs, logs and state. A sandbox always
	// starts empty, whatever an earlier one left there.
	Dir string
	// Progress receives a line for each step. It may be nil.
	Progress io.Writer

	// OperationTime is how long a simulator takes over an asynchronous change.
	OperationTime time.Duration
	// Latency delays each request to a simulator.
	Latency time.Duration
	// RateLimit is the requests per minute that each simulator allows and the
	// default config declares. Zero is no limit.
	RateLimit int

	// ProviderBinary is the path of the provider.
	ProviderBinary string
	ProviderArgs   []string
	// ListInterval is passed to the provider. Zero leaves its own default.
	ListInterval time.Duration
	// Replicas above one elect a leader.
	Replicas int
	// NoProvider leaves the provider to a later StartProvider.
	NoProvider bool
	// NoCRDs leaves the provider's CRDs to a Crossplane that the caller runs, and
	// the default config to a later Configure.
	NoCRDs bool
	// NoTarget leaves out the target cluster, and so the default config.
	NoTarget bool

	// NoControllers saves the processor time of kube-controller-manager.
	NoControllers bool
	// Proxy sends the provider's requests to both clusters through the fault
	// layer, at Cluster.Proxy.
	Proxy bool
	// AuditLog has both API servers log each request, at Cluster.AuditLog.
	AuditLog bool
}

// Env is the content of env.json.
type Env struct {
	ControlKubeconfig string   `json:"controlKubeconfig"`
	TargetKubeconfig  string   `json:"targetKubeconfig"`
	ProviderLog       string   `json:"providerLog"`
	ProviderPIDFile   string   `json:"providerPidFile"`
	GCP               Endpoint `json:"gcp"`
	Rancher           Endpoint `json:"rancher"`
	OneAndOne         Endpoint `json:"oneandone"`
}

// An Endpoint is the root of a simulator's API, and its first token.
type Endpoint struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// A Sandbox is a running control plane with its backends.
type Sandbox struct {
	Env Env
	// Binaries is the directory of kube-apiserver, etcd and kubectl.
	Binaries string

	// Control holds the managed resources; Target the Istio objects and Routes.
	Control, Target *Cluster

	GCP       *gcp.Simulator
	Rancher   *rancher.Simulator
	OneAndOne *oneandone.Simulator

	Providers []*Provider

	options      Options
	certificate  []byte
	metadataHost string
	lock         *os.File
	lifetime     context.Context
	end          context.CancelCauseFunc
	running      sync.WaitGroup
}

// Start returns a sandbox that is ready for use. It runs until Stop; ctx
// bounds only the start.
func Start(ctx context.Context, o Options) (*Sandbox, error) {
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	var err error
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return nil, err
	}
	s := &Sandbox{options: o}
	if s.lock, err = lock(o.Dir, syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, err
	}
	s.lifetime, s.end = context.WithCancelCause(context.WithoutCancel(ctx))
	if err := s.start(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Stop ends every process and server, and keeps the logs.
func (s *Sandbox) Stop() {
	_ = os.Remove(s.path("env.json")) // It is absent after a failed start.
	s.end(errStopped)
	s.running.Wait()
	_ = os.RemoveAll(s.state("etcd")) // The next start removes what is left.
	_ = s.lock.Close()
}

// Wait blocks until ctx ends, or a part of the sandbox fails.
func (s *Sandbox) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case <-s.lifetime.Done():
		return context.Cause(s.lifetime)
	}
}

func (s *Sandbox) start(ctx context.Context) (err error) {
	if !s.options.NoProvider && !exists(s.options.ProviderBinary) {
		return fmt.Errorf("cannot find the provider at %q: run make build", s.options.ProviderBinary)
	}
	if s.Binaries, err = Binaries(ctx, s.options.Progress); err != nil {
		return err
	}
	if err := s.prepareDir(); err != nil {
		return fmt.Errorf("cannot prepare %s: %w", s.options.Dir, err)
	}
	if err := s.startSimulators(); err != nil {
		return err
	}
	fmt.Fprintln(s.options.Progress, "Starting the control plane, the target cluster and the simulators")
	if err := s.startClusters(ctx); err != nil {
		return err
	}
	warm := time.After(CRDWarmUp)
	if !s.options.NoProvider {
		fmt.Fprintln(s.options.Progress, "Starting the provider")
		for range max(1, s.options.Replicas) {
			if _, err := s.StartProvider(ctx); err != nil {
				return err
			}
		}
	}
	if !s.options.NoCRDs || !s.options.NoTarget { // Otherwise no CRD was installed.
		<-warm
	}
	s.Env.ControlKubeconfig, s.Env.TargetKubeconfig = s.kubeconfig("control"), s.kubeconfig("target")
	s.Env.ProviderLog, s.Env.ProviderPIDFile = s.path("provider.log"), s.path("provider.pid")
	env, err := json.MarshalIndent(s.Env, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(s.path("env.json"), append(env, '\n'))
}

func (s *Sandbox) prepareDir() error {
	if err := errors.Join(os.RemoveAll(s.path("env.json")), os.RemoveAll(s.state("")), os.Mkdir(s.state(""), 0o700)); err != nil {
		return err
	}
	certificate, key, err := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	if err != nil {
		return err
	}
	s.certificate = certificate
	return writeFiles(map[string][]byte{s.state("tls.crt"): certificate, s.state("tls.key"): key, s.state("audit-policy.json"): []byte(auditPolicy)})
}

func (s *Sandbox) startClusters(ctx context.Context) error {
	etcd, err := s.startEtcd(ctx)
	if err != nil {
		return err
	}
	group, starting := errgroup.WithContext(ctx)
	group.Go(func() error { return s.startControl(starting, etcd) })
	if !s.options.NoTarget {
		group.Go(func() error { return s.startTarget(starting, etcd) })
	}
	if err := group.Wait(); err != nil || s.options.NoCRDs || s.options.NoTarget {
		return err
	}
	return s.Configure(ctx)
}

func (s *Sandbox) startControl(ctx context.Context, etcd string) error {
	crds, err := ProviderCRDs()
	if err != nil {
		return err
	}
	if s.Control, err = s.startCluster(ctx, "control", etcd); err != nil {
		return err
	}
	controllers := "namespace-controller,garbage-collector-controller"
	if s.options.NoCRDs {
		// Crossplane builds its roles by aggregation.
		crds, controllers = nil, controllers+",clusterrole-aggregation-controller"
	}
	if err := s.Control.InstallCRDs(ctx, crds...); err != nil {
		return err
	}
	if err := os.WriteFile(s.state("provider.kubeconfig"), s.Control.ProviderKubeconfig, 0o600); err != nil {
		return err
	}
	return s.startControllers(s.Control, controllers)
}

func (s *Sandbox) startTarget(ctx context.Context, etcd string) error {
	crds, err := TargetCRDs(ctx)
	if err != nil {
		return err
	}
	if s.Target, err = s.startCluster(ctx, "target", etcd); err != nil {
		return err
	}
	if err := s.Target.InstallCRDs(ctx, crds...); err != nil {
		return err
	}
	if err := s.startOpenShift(ctx); err != nil {
		return err
	}
	return s.startControllers(s.Target, "namespace-controller")
}

func (s *Sandbox) path(name string) string { return filepath.Join(s.options.Dir, name) }

// state names a file that is the sandbox's own business. The directory's name
// is unusual because each start deletes it.
func (s *Sandbox) state(name string) string { return filepath.Join(s.path("sandbox-state"), name) }

func (s *Sandbox) kubeconfig(cluster string) string { return s.path(cluster + ".kubeconfig") }

func writeFiles(files map[string][]byte) error {
	for path, content := range files {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// replaceFile never lets a reader see half of the content.
func replaceFile(path string, content []byte) error {
	if err := os.WriteFile(path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

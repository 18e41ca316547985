// Command provider is the Crossplane provider.
package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/alecthomas/kong"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/provider-traffic/provider-traffic/internal/engine/controller"
	"github.com/provider-traffic/provider-traffic/internal/engine/controller/lease"
	"github.com/provider-traffic/provider-traffic/internal/provider"
	"github.com/provider-traffic/provider-traffic/internal/rest"
	"github.com/provider-traffic/provider-traffic/internal/version"
)

const leaseName = "crossplane-leader-election-provider-traffic"

type flags struct {
	Version kong.VersionFlag `help:"Print the version."`
	Debug   bool             `short:"d" help:"Log each step of each resource."`

	ListInterval        time.Duration `default:"30s" help:"How often GCP, Rancher and 1&1 are listed to find drift."`
	CreateGrace         time.Duration `default:"30s" help:"How long to wait for an object to appear after a create whose reply was lost."`
	AllowLocalEndpoints bool          `help:"Let namespaced configs reach loopback and link-local addresses."`

	MetricsBindAddress     string `default:":8080" help:"Address of /metrics, or 0 for none."`
	HealthProbeBindAddress string `default:":8081" help:"Address of /healthz and /readyz, or 0 for none."`
	ProfileBindAddress     string `help:"Address of /debug/pprof. Off unless set."`

	LeaderElection bool          `short:"l" env:"LEADER_ELECTION" help:"Work only while holding a lease, so that several replicas can run."`
	LeaseDuration  time.Duration `default:"30s" help:"How long a standby waits for a leader that has stopped renewing its lease."`
	Namespace      string        `env:"POD_NAMESPACE" help:"Namespace of the lease. The default is the pod's."`
}

// Validate is called by kong.
func (f *flags) Validate() error {
	if f.ListInterval <= 0 || f.CreateGrace <= 0 || f.LeaseDuration < time.Second {
		return errors.New("--list-interval and --create-grace must be positive, and --lease-duration at least 1s")
	}
	return nil
}

func main() {
	var f flags
	command := kong.Parse(&f, kong.Description("A Crossplane provider for the path that a request takes."), kong.Vars{"version": version.String()})
	command.FatalIfErrorf(run(f))
}

// saveMemory trades a little processor time, of which the provider uses little, for a smaller heap.
func saveMemory(profiling bool) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
	}
	if !profiling {
		runtime.MemProfileRate = 0
	}
}

func run(f flags) error {
	saveMemory(f.ProfileBindAddress != "")
	level := slog.LevelInfo
	if f.Debug {
		// Any lower, and the Kubernetes client would log bodies, Secrets among them.
		level = -1
	}
	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	cluster, err := config.GetConfig()
	if err != nil {
		return fmt.Errorf("cannot find the control plane: %w", err)
	}
	cluster.UserAgent = "provider-traffic/" + version.String()
	// The API server objects to the names of Crossplane's finalizers, on every resource.
	cluster.WarningHandlerWithContext = log.NewKubeAPIWarningLogger(log.KubeAPIWarningLoggerOptions{Deduplicate: true})
	managerOptions := manager.Options{
		Scheme:                        provider.NewScheme(),
		Cache:                         cache.Options{DefaultTransform: controller.Trim},
		Metrics:                       server.Options{BindAddress: f.MetricsBindAddress},
		HealthProbeBindAddress:        f.HealthProbeBindAddress,
		PprofBindAddress:              f.ProfileBindAddress,
		LeaderElection:                f.LeaderElection,
		LeaderElectionID:              leaseName,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 &f.LeaseDuration,
		RenewDeadline:                 new(f.LeaseDuration * 2 / 3),
		RetryPeriod:                   new(min(f.LeaseDuration/6, 2*time.Second)),
	}
	options := controller.Options{ListInterval: f.ListInterval, CreateGrace: f.CreateGrace, AllowLocalEndpoints: f.AllowLocalEndpoints, Debug: logging.NewNopLogger()}
	if f.Debug {
		options.Debug = logging.NewLogrLogger(logger)
	}
	var lock *lease.Lock
	if f.LeaderElection {
		if lock, err = lease.Open(cluster, f.Namespace, leaseName, *managerOptions.RenewDeadline, f.LeaseDuration); err != nil {
			return err
		}
		managerOptions.LeaderElectionResourceLockInterface, options.BeforeWrite = lock, lock.Check
		cluster.Wrap(func(next http.RoundTripper) http.RoundTripper { return rest.GuardWrites(next, lock.Check) })
	}
	m, err := manager.New(cluster, managerOptions)
	if err != nil {
		return fmt.Errorf("cannot reach the control plane: %w", err)
	}
	if lock != nil {
		if err := m.Add(lock); err != nil {
			return err
		}
	}
	err = errors.Join(m.AddHealthzCheck("ping", healthz.Ping), m.AddReadyzCheck("ping", healthz.Ping), controller.Setup(m, provider.Kinds, options))
	if err != nil {
		return err
	}
	logger.Info("Starting", "version", version.String())
	return m.Start(signals.SetupSignalHandler())
}

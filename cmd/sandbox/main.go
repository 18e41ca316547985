// Command sandbox runs the provider on this machine, against real API servers
// and simulated backends.
package main

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
)

type commands struct {
	Up   upCommand   `cmd:"" help:"Start the sandbox and keep it up until SIGINT or SIGTERM."`
	Demo demoCommand `cmd:"" help:"Apply the examples, repair drift, delete everything and exit."`
}

type sandboxFlags struct {
	Dir           string        `default:".sandbox" help:"Directory for env.json, kubeconfigs and logs."`
	OperationTime time.Duration `default:"200ms"    help:"How long a simulator takes over an asynchronous change."`
	Latency       time.Duration `default:"0s"       help:"Delay of each request to a simulator."`
	RateLimit     int           `default:"0"        help:"Requests per minute that each simulator allows; 0 is no limit."`
	ListInterval  time.Duration `default:"5s"       help:"How often the provider lists each REST backend."`
	Provider      string        `help:"Path of the provider. The default is the one beside this command." placeholder:"PATH"`
	ProviderArg   []string      `help:"Another argument for the provider, as in --provider-arg=--debug. Repeatable." placeholder:"ARG" sep:"none"`
	Replicas      int           `default:"1"        help:"Provider processes. Several elect a leader; 0 starts none."`
	Controllers   bool          `default:"true"     help:"Run the namespace controller and the garbage collector." negatable:""`
	AuditLog      bool          `help:"Have both API servers log each request."`
}

func (f sandboxFlags) start(ctx context.Context) (*sandbox.Sandbox, error) {
	if f.Provider == "" {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		f.Provider = filepath.Join(filepath.Dir(self), "provider")
	}
	provider, err := filepath.Abs(f.Provider)
	if err != nil {
		return nil, err
	}
	return sandbox.Start(ctx, sandbox.Options{
		Dir:            f.Dir,
		Progress:       os.Stdout,
		OperationTime:  f.OperationTime,
		Latency:        f.Latency,
		RateLimit:      f.RateLimit,
		ListInterval:   f.ListInterval,
		ProviderBinary: provider,
		ProviderArgs:   f.ProviderArg,
		Replicas:       f.Replicas,
		NoProvider:     f.Replicas == 0,
		NoControllers:  !f.Controllers,
		AuditLog:       f.AuditLog,
	})
}

func main() {
	// The Kubernetes clients report every watch that ends at shutdown.
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	command := kong.Parse(&commands{},
		kong.Description("Run provider-traffic on this machine, against real API servers and simulated backends."),
		kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}

package sandbox

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
)

// A provider that keeps failing at once is restarted no faster than this.
const minProviderLife = 500 * time.Millisecond

// A Provider is one replica, which is started again whenever it ends.
type Provider struct {
	Log        string
	PIDFile    string
	MetricsURL string
	// ProbeURL is the root of /healthz and /readyz.
	ProbeURL string

	sandbox *Sandbox
	args    []string
	current atomic.Pointer[process]
	// dismiss ends the supervision, and dismissed is closed once it has.
	dismiss   context.CancelFunc
	dismissed chan struct{}
}

// PID returns the id of the newest process.
func (p *Provider) PID() int { return p.current.Load().cmd.Process.Pid }

// Kill ends the process with SIGKILL and returns once it is gone.
func (p *Provider) Kill() {
	victim := p.current.Load()
	_ = victim.cmd.Process.Kill() // It fails only if the process has ended already.
	<-victim.exited
}

// Freeze suspends the process with SIGSTOP until thaw is called. Its connections stay open.
func (p *Provider) Freeze() (thaw func()) {
	frozen := p.current.Load().cmd.Process
	_ = frozen.Signal(syscall.SIGSTOP) // Either signal fails only if the process has ended already.
	return func() { _ = frozen.Signal(syscall.SIGCONT) }
}

// Stop ends the process with SIGTERM, and starts no other until Start. It
// returns an error unless the process exits with status 0.
func (p *Provider) Stop() error {
	p.dismiss()
	<-p.dismissed
	last := p.current.Load()
	_ = last.cmd.Process.Signal(syscall.SIGTERM) // It fails only if the process has ended already.
	<-last.exited
	if !last.cmd.ProcessState.Success() {
		return fmt.Errorf("the provider ended with %s: see %s", last.cmd.ProcessState, p.Log)
	}
	return nil
}

// Start runs a provider that is stopped, and waits until it is ready.
func (p *Provider) Start(ctx context.Context) error {
	if err := p.launch(); err != nil {
		return err
	}
	if err := p.current.Load().await(ctx, http.DefaultClient, p.ProbeURL+"/readyz"); err != nil {
		p.Kill()
		return err
	}
	supervision, dismiss := context.WithCancel(p.sandbox.lifetime)
	p.dismiss, p.dismissed = dismiss, make(chan struct{})
	p.sandbox.running.Go(func() { p.supervise(supervision) })
	return nil
}

// AwaitReady waits until the provider, perhaps a successor, reports ready.
func (p *Provider) AwaitReady(ctx context.Context) error {
	return poll(ctx, func(ctx context.Context) (bool, error) {
		return answers(ctx, http.DefaultClient, p.ProbeURL+"/readyz"), nil
	})
}

// StartProvider adds a replica, with args after the sandbox's own. Start calls
// it unless Options.NoProvider is set. It must not be called concurrently.
func (s *Sandbox) StartProvider(ctx context.Context, args ...string) (*Provider, error) {
	addresses, err := freeAddresses(2)
	if err != nil {
		return nil, err
	}
	name := "provider"
	if n := len(s.Providers); n > 0 {
		name += "-" + strconv.Itoa(n+1)
	}
	p := &Provider{
		Log:        s.path(name + ".log"),
		PIDFile:    s.path(name + ".pid"),
		MetricsURL: "http://" + addresses[0] + "/metrics",
		ProbeURL:   "http://" + addresses[1],
		sandbox:    s,
	}
	own := []string{"--metrics-bind-address=" + addresses[0], "--health-probe-bind-address=" + addresses[1]}
	if s.options.ListInterval > 0 {
		own = append(own, "--list-interval="+s.options.ListInterval.String())
	}
	if s.options.Replicas > 1 {
		own = append(own, "--leader-election")
	}
	p.args = slices.Concat(own, s.options.ProviderArgs, args)

	if err := os.WriteFile(p.Log, nil, 0o600); err != nil {
		return nil, err
	}
	if err := p.Start(ctx); err != nil {
		return nil, err
	}
	s.Providers = append(s.Providers, p)
	return p, nil
}

func (p *Provider) launch() error {
	s := p.sandbox
	cmd := exec.CommandContext(s.lifetime, s.options.ProviderBinary, p.args...)
	cmd.Env = append(os.Environ(),
		"KUBECONFIG="+s.state("provider.kubeconfig"),
		"POD_NAMESPACE="+SystemNamespace,
		// Google's clients would otherwise find the user's own identity, or probe
		// the real metadata server.
		"GOOGLE_APPLICATION_CREDENTIALS=", "HOME="+s.state(""), "GCE_METADATA_HOST="+s.metadataHost)
	started, err := startProcess(cmd, p.Log)
	if err != nil {
		return err
	}
	p.current.Store(started)
	s.running.Go(func() { <-started.exited })
	return replaceFile(p.PIDFile, fmt.Appendf(nil, "%d\n", p.PID()))
}

func (p *Provider) supervise(ctx context.Context) {
	defer close(p.dismissed)
	for {
		earliest := time.After(minProviderLife)
		select {
		case <-ctx.Done():
			return
		case <-p.current.Load().exited:
		}
		<-earliest
		if err := p.launch(); err != nil {
			p.sandbox.end(err)
			return
		}
	}
}

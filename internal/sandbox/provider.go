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

	current atomic.Pointer[process]
}

// PID returns the id of the newest process.
func (p *Provider) PID() int { return p.current.Load().cmd.Process.Pid }

// Kill ends the process with SIGKILL and returns once it is gone.
func (p *Provider) Kill() {
	victim := p.current.Load()
	_ = victim.cmd.Process.Kill() // It fails only if the process has ended already.
	<-victim.exited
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
	}
	own := []string{"--metrics-bind-address=" + addresses[0], "--health-probe-bind-address=" + addresses[1]}
	if s.options.ListInterval > 0 {
		own = append(own, "--list-interval="+s.options.ListInterval.String())
	}
	if s.options.Replicas > 1 {
		own = append(own, "--leader-election")
	}
	args = slices.Concat(own, s.options.ProviderArgs, args)

	if err := os.WriteFile(p.Log, nil, 0o600); err != nil {
		return nil, err
	}
	if err := s.launch(p, args); err != nil {
		return nil, err
	}
	if err := p.current.Load().await(ctx, http.DefaultClient, p.ProbeURL+"/readyz"); err != nil {
		p.Kill()
		return nil, err
	}
	s.running.Go(func() { s.supervise(p, args) })
	s.Providers = append(s.Providers, p)
	return p, nil
}

func (s *Sandbox) launch(p *Provider, args []string) error {
	cmd := exec.CommandContext(s.lifetime, s.options.ProviderBinary, args...)
	cmd.Env = append(os.Environ(),
		"KUBECONFIG="+s.state("provider.kubeconfig"),
		"POD_NAMESPACE="+SystemNamespace,
		// Google's clients would otherwise probe the real metadata server.
		"GCE_METADATA_HOST="+s.metadataHost)
	started, err := startProcess(cmd, p.Log)
	if err != nil {
		return err
	}
	p.current.Store(started)
	return replaceFile(p.PIDFile, fmt.Appendf(nil, "%d\n", p.PID()))
}

func (s *Sandbox) supervise(p *Provider, args []string) {
	for {
		earliest := time.After(minProviderLife)
		<-p.current.Load().exited
		select {
		case <-s.lifetime.Done():
			return
		case <-earliest:
		}
		if err := s.launch(p, args); err != nil {
			s.end(err)
		}
	}
}

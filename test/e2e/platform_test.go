//go:build e2e && linux

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const system = sandbox.SystemNamespace

// A platform is a sandbox with Crossplane and a registry. Its processes live
// as long as the test that started it, whichever subtest adds them.
type platform struct {
	*sandbox.Sandbox

	dir   string
	owner testing.TB
	// providerArgs follow those of the Deployment.
	providerArgs []string
	pod          *pod
	scratch      harness.Namespace
	// upgraded is when the upgrade of the provider was asked for.
	upgraded time.Time
}

// start returns a platform on which no package is installed yet.
func start(t testing.TB, o sandbox.Options) *platform {
	dir, err := os.MkdirTemp("", "provider-traffic-e2e-")
	harness.Must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("The logs are in", dir)
			return
		}
		harness.Must(t, os.RemoveAll(dir))
	})
	o.Dir, o.NoCRDs, o.NoProvider = dir, true, true
	box, err := sandbox.Start(t.Context(), o)
	harness.Must(t, err)
	t.Cleanup(box.Stop)
	if !box.HasControllers() {
		t.Fatalf("Crossplane needs kube-controller-manager in %s: install micromamba, or set KUBEBUILDER_ASSETS", box.Binaries)
	}
	p := &platform{Sandbox: box, dir: dir, owner: t, providerArgs: o.ProviderArgs, scratch: harness.NewNamespace(t, box)}
	p.startRegistry(t)
	p.startCrossplane(t)
	return p
}

func (p *platform) path(name string) string { return filepath.Join(p.dir, name) }

// tool prepares one of Crossplane's programs, with none of the user's settings.
func (p *platform) tool(t testing.TB, name string, args ...string) *exec.Cmd {
	binary, err := filepath.Abs(filepath.Join("bin/tools", name))
	harness.Must(t, err)
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), binary, args...)
	cmd.Env = []string{"HOME=" + p.path("home"), "PATH=" + os.Getenv("PATH"), "GCE_METADATA_HOST=" + registryHost}
	return cmd
}

// run returns the output of a command that must succeed.
func run(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// spawn starts a server. It must run until stop, which waits for it to end.
func (p *platform) spawn(t testing.TB, name string, cmd *exec.Cmd) (stop func()) {
	t.Helper()
	log, err := os.Create(p.path(name + ".log"))
	harness.Must(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL

	started, ended := make(chan error), make(chan error, 1)
	go func() {
		runtime.LockOSThread() // Pdeathsig follows the thread.
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err == nil {
			ended <- cmd.Wait()
		}
	}()
	harness.Must(t, <-started)
	stop = sync.OnceFunc(func() {
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			p.owner.Errorf("%s ended by itself: see %s", name, log.Name())
		}
		<-ended
	})
	p.owner.Cleanup(stop)
	return stop
}

func read(t testing.TB, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	harness.Must(t, err)
	return string(text)
}

func write(t testing.TB, file string, content []byte) string {
	t.Helper()
	harness.Must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	harness.Must(t, os.WriteFile(file, content, 0o644))
	return file
}

func decode(t testing.TB, text string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := sandbox.Decode([]byte(text))
	harness.Must(t, err)
	return objects
}

func apply(t testing.TB, c *sandbox.Cluster, text string) {
	t.Helper()
	harness.Must(t, c.ApplyObjects(t.Context(), decode(t, text)...))
}

func applyFiles(t testing.TB, c *sandbox.Cluster, files ...string) {
	t.Helper()
	for _, file := range files {
		apply(t, c, read(t, file))
	}
}

// token signs in as a ServiceAccount, so that a missing permission fails the test.
func token(t testing.TB, c *sandbox.Cluster, namespace, name string) string {
	t.Helper()
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(86400))}}
	harness.Eventually(t, func() error { return c.SubResource("token").Create(t.Context(), account, request) })
	return request.Status.Token
}

// in returns a namespace of the control plane that exists already.
func (p *platform) in(t testing.TB, name string) harness.Namespace {
	namespace := p.scratch.For(t)
	namespace.Name = name
	return namespace
}

// clusterObject returns a handle on a cluster-scoped object of the control plane.
func (p *platform) clusterObject(t testing.TB, apiVersion, kind, name string) *harness.Resource {
	return p.in(t, "").Resource(apiVersion, kind, name)
}

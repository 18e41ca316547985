// Package harness drives a sandbox from tests. Its helpers fail the test
// rather than return errors, except those named Try.
package harness

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

const (
	// ListInterval is the provider's, in tests.
	ListInterval = time.Second
	// quietPeriod is long enough for two lists to reveal a repeating write.
	quietPeriod = 2*ListInterval + ListInterval/2
	// parallelism is far above the core count because tests mostly wait.
	parallelism = "32"
)

var (
	timeout  = flag.Duration("wait", time.Minute, "how long a test waits for any one thing")
	provider = flag.String("provider", "", "a provider binary to use instead of building one")
)

// Options returns the usual sandbox for tests.
func Options() sandbox.Options {
	return sandbox.Options{
		OperationTime: 50 * time.Millisecond,
		ListInterval:  ListInterval,
		ProviderArgs:  []string{"--debug", "--allow-local-endpoints"},
		Proxy:         true,
	}
}

// Tests is a *testing.M, or something that wraps one.
type Tests interface{ Run() int }

// Main is a TestMain: it builds the provider, starts a sandbox in *shared, runs
// the tests and exits. The sandbox's logs are kept if a test fails.
func Main(m Tests, o sandbox.Options, shared **sandbox.Sandbox) {
	code, err := run(m, o, shared)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func run(m Tests, o sandbox.Options, shared **sandbox.Sandbox) (code int, err error) {
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	if err := flag.Set("test.parallel", parallelism); err != nil {
		return 0, err
	}
	flag.Parse()

	ctx := context.Background()
	if o.Dir, err = os.MkdirTemp("", "provider-traffic-"); err != nil {
		return 0, err
	}
	if o.ProviderBinary = *provider; o.ProviderBinary == "" {
		if o.ProviderBinary, err = Build(ctx, "provider"); err != nil {
			return 0, err
		}
	}
	if *shared, err = sandbox.Start(ctx, o); err != nil {
		return 0, err
	}
	code = m.Run()
	(*shared).Stop()
	if code != 0 {
		fmt.Println("The sandbox's logs are in", o.Dir)
		return code, nil
	}
	return 0, os.RemoveAll(o.Dir)
}

// Build brings one of the commands in bin/ up to date and returns its path.
func Build(ctx context.Context, command string) (string, error) {
	module, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("cannot find the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	binary := filepath.Join(root, "bin", command)
	if output, err := exec.CommandContext(ctx, "go", "build", "-C", root, "-o", binary, "./cmd/"+command).CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build %s: %w\n%s", command, err, output)
	}
	return binary, nil
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until check passes, and otherwise fails with its last error.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(*timeout)
	for pause := 20 * time.Millisecond; ; pause = min(pause*3/2, 500*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("still after %s: %v", *timeout, err)
		}
		time.Sleep(pause)
	}
}

// Idle waits long enough for a repeating request to show. Unlike Settles, it
// causes no request, and does not prove that the provider is running.
func Idle() { time.Sleep(quietPeriod) }

// Fault adds a fault for the rest of the test, and returns its id. The backends
// are shared, so it must match only the test's own requests.
func Fault(t testing.TB, c *control.Control, f control.Fault) int {
	t.Helper()
	id, err := c.AddFault(f)
	Must(t, err)
	t.Cleanup(func() { c.RemoveFault(id) })
	return id
}

// ProviderLog returns all that the provider has logged.
func ProviderLog(t testing.TB, s *sandbox.Sandbox) string {
	t.Helper()
	text, err := os.ReadFile(s.Env.ProviderLog)
	Must(t, err)
	return string(text)
}

// Metrics returns the provider's metrics page.
func Metrics(t testing.TB, s *sandbox.Sandbox) string {
	t.Helper()
	return Fetch(t, s.Providers[0].MetricsURL)
}

// Fetch returns a page that must answer 200.
func Fetch(t testing.TB, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	Must(t, err)
	response, err := http.DefaultClient.Do(request)
	Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	Must(t, err)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("GET %s: %s: %s", url, response.Status, body)
	}
	return string(body)
}

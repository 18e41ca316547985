package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/provider-traffic/provider-traffic/internal/conda"
)

const (
	kubernetesVersion = "1.34.3"
	envtestVersion    = "1.34.x"
	setupEnvtest      = "sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3"
)

// Binaries returns a directory that holds kube-apiserver, etcd and kubectl,
// and installs them on first use.
func Binaries(ctx context.Context, progress io.Writer) (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		if !exists(filepath.Join(dir, "kube-apiserver")) || !exists(filepath.Join(dir, "etcd")) {
			return "", fmt.Errorf("cannot find kube-apiserver and etcd in %s: correct or unset KUBEBUILDER_ASSETS", dir)
		}
		return dir, nil
	}
	prefix, err := conda.Install(ctx, "kubernetes-"+kubernetesVersion, "kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd")
	if errors.Is(err, exec.ErrNotFound) {
		return envtestBinaries(ctx, progress)
	}
	return filepath.Join(prefix, "bin"), err
}

func envtestBinaries(ctx context.Context, progress io.Writer) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a place for kube-apiserver and etcd: %w", err)
	}
	cache = filepath.Join(cache, "provider-traffic", "envtest")
	// Test packages start at the same time, and only one may install.
	held, err := lock(cache, syscall.LOCK_EX)
	if err != nil {
		return "", err
	}
	defer held.Close()
	fmt.Fprintf(progress, "Finding Kubernetes %s and etcd with setup-envtest\n", envtestVersion)
	path, err := output(ctx, "go", "run", setupEnvtest, "use", envtestVersion, "--bin-dir", cache, "--print", "path")
	return strings.TrimSpace(string(path)), err
}

// moduleFile returns a file of a Go module, which need not be one of ours.
func moduleFile(ctx context.Context, module, file string) ([]byte, error) {
	description, err := output(ctx, "go", "mod", "download", "-json", module)
	if err != nil {
		return nil, err
	}
	var downloaded struct{ Dir string }
	if err := json.Unmarshal(description, &downloaded); err != nil {
		return nil, fmt.Errorf("cannot locate %s: %w", module, err)
	}
	return os.ReadFile(filepath.Join(downloaded.Dir, file))
}

func output(ctx context.Context, name string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	// Outside any module, the go command leaves go.sum alone.
	cmd.Dir, cmd.Stderr = os.TempDir(), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return stdout, nil
}

// lock creates dir and holds it until the returned file is closed.
func lock(dir string, how int) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	held, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(held.Fd()), how); err != nil {
		_ = held.Close()
		return nil, fmt.Errorf("cannot lock %s, as another sandbox uses it: %w", dir, err)
	}
	return held, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

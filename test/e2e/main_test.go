//go:build e2e && linux

// Package e2e tests the packages on real Crossplane, which runs as plain
// processes on a sandbox's control plane. Run it with make e2e.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"golang.org/x/sys/unix"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
)

// These variables carry what the tests cannot find out inside the network namespace.
const (
	unprivilegedVariable = "E2E_UNPRIVILEGED"
	coreDirVariable      = "E2E_CROSSPLANE_DIR"
	functionDirVariable  = "E2E_FUNCTION_DIR"
)

// TestMain runs the tests again in a network namespace that has only loopback.
// Crossplane listens on all interfaces, and its RBAC manager on a fixed port.
func TestMain(m *testing.M) {
	if os.Getenv(coreDirVariable) == "" {
		exit(runIsolated(context.Background()))
	}
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	if err := errors.Join(raiseLoopback(), os.Chdir("../..")); err != nil {
		exit(err)
	}
	m.Run()
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func runIsolated(ctx context.Context) error {
	// Whatever needs the network happens first.
	binaries, err := sandbox.Binaries(ctx, os.Stderr)
	if err != nil {
		return err
	}
	if _, err := sandbox.TargetCRDs(ctx); err != nil {
		return err
	}
	core, err := moduleDir(ctx, "../../hack/crossplane", "github.com/crossplane/crossplane/v2")
	if err != nil {
		return err
	}
	function, err := moduleDir(ctx, "../../hack/crossplane/function", "github.com/crossplane-contrib/function-go-templating")
	if err != nil {
		return err
	}

	tests := exec.CommandContext(ctx, "/proc/self/exe", os.Args[1:]...)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.Env = append(os.Environ(), "KUBEBUILDER_ASSETS="+binaries, coreDirVariable+"="+core, functionDirVariable+"="+function)
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Getuid() != 0 {
		appearAs(tests.SysProcAttr, 0, 0)
		tests.Env = append(tests.Env, unprivilegedVariable+"=true")
	}
	runtime.LockOSThread() // Pdeathsig follows the thread.
	if err := tests.Start(); err != nil {
		return fmt.Errorf("cannot enter a network namespace: run as root, or allow unprivileged user namespaces: %w", err)
	}
	return tests.Wait()
}

// appearAs gives a child a user namespace in which our user has other ids.
func appearAs(attributes *syscall.SysProcAttr, user, group int) {
	attributes.Cloneflags |= syscall.CLONE_NEWUSER
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: group, HostID: os.Getgid(), Size: 1}}
}

func moduleDir(ctx context.Context, tools, module string) (string, error) {
	var output []byte
	for _, args := range [][]string{{"mod", "download", module}, {"list", "-m", "-f", "{{.Dir}}", module}} {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir, cmd.Env, cmd.Stderr = tools, append(os.Environ(), "GOTOOLCHAIN=auto"), os.Stderr
		var err error
		if output, err = cmd.Output(); err != nil {
			return "", fmt.Errorf("cannot locate %s: %w", module, err)
		}
	}
	return strings.TrimSpace(string(output)), nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

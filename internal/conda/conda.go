// Package conda installs the programs that the sandbox and tests need from conda-forge.
package conda

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// Install returns the prefix of an environment in the user's cache, and has
// micromamba create it on first use. The name must change with the packages. The
// error is exec.ErrNotFound if there is no micromamba to do that.
func Install(ctx context.Context, name string, packages ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a place for %s: %w", name, err)
	}
	prefix := filepath.Join(cache, "provider-traffic", name)
	if err := os.MkdirAll(filepath.Dir(prefix), 0o700); err != nil {
		return "", err
	}
	// Test packages start at the same time, and only one may install.
	lock, err := os.Create(prefix + ".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", fmt.Errorf("cannot lock %s: %w", lock.Name(), err)
	}

	complete := filepath.Join(prefix, ".complete")
	if _, err := os.Stat(complete); err == nil {
		return prefix, nil
	}
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		return "", fmt.Errorf("cannot install %s: %w", name, err)
	}
	fmt.Fprintf(os.Stderr, "Installing %s from conda-forge into %s\n", strings.Join(packages, ", "), prefix)
	// An interrupted run leaves a prefix that micromamba refuses.
	if err := os.RemoveAll(prefix); err != nil {
		return "", err
	}
	args := append([]string{"create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}, packages...)
	if output, err := exec.CommandContext(ctx, micromamba, args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot install %s with micromamba: %w\n%s", name, err, output)
	}
	return prefix, os.WriteFile(complete, nil, 0o600)
}

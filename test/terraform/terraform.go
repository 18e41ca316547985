// Package terraform runs the real Terraform and its Google provider against the
// GCP simulator.
package terraform

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/conda"
)

// The versions that are installed.
const (
	Version         = "1.15.5"
	ProviderVersion = "7.33.0"
)

// Options say what a Workspace holds and where it sends its calls.
type Options struct {
	// Dir is an empty directory for the configuration and the state.
	Dir string
	// Config is the text of main.tf. It needs no provider block. A variable
	// named endpoint, if declared, is given Endpoint.
	Config string
	// Endpoint is the simulator's URL on loopback, ending in /compute/v1.
	Endpoint string
	Token    string
	Project  string
}

// A Workspace is an initialised Terraform directory.
type Workspace struct {
	Dir string

	program string
	env     []string
	outside *httptest.Server
}

// New installs Terraform if need be, and runs terraform init. Close the result.
func New(ctx context.Context, o Options) (*Workspace, error) {
	prefix, err := conda.Install(ctx, "terraform-"+Version+"-google-"+ProviderVersion, "terraform="+Version, "terraform-provider-google="+ProviderVersion)
	if err != nil {
		return nil, err
	}
	override, err := json.Marshal(map[string]map[string]map[string]string{"provider": {"google": {
		"project": o.Project, "access_token": o.Token, "compute_custom_endpoint": o.Endpoint + "/",
	}}})
	if err != nil {
		return nil, err
	}
	for name, content := range map[string]string{
		"main.tf":          o.Config,
		"override.tf.json": string(override),
		".terraformrc":     fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", filepath.Join(prefix, "plugins")),
	} {
		if err := os.WriteFile(filepath.Join(o.Dir, name), []byte(content), 0o600); err != nil {
			return nil, err
		}
	}

	// Even with a token, the provider asks the metadata server for a project and
	// Google for the user's name. This server stands in for both, and says no.
	outside := httptest.NewServer(http.NotFoundHandler())
	w := &Workspace{Dir: o.Dir, program: filepath.Join(prefix, "bin", "terraform"), outside: outside, env: []string{
		"PATH=/usr/bin:/bin", "HOME=" + o.Dir, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color",
		"HTTP_PROXY=" + outside.URL, "HTTPS_PROXY=" + outside.URL, "GCE_METADATA_HOST=" + outside.Listener.Addr().String(),
		"TF_VAR_endpoint=" + o.Endpoint + "/",
	}}
	if _, err := w.Run(ctx, "init"); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close leaves the directory and the remote objects as they are.
func (w *Workspace) Close() { w.outside.Close() }

// Command prepares a run that sees none of the caller's environment.
func (w *Workspace) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.program, args...)
	cmd.Dir, cmd.Env = w.Dir, w.env
	// A kill would leave the provider's process behind.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// Run returns a command's standard output, as in Run(ctx, "show", "-json").
func (w *Workspace) Run(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := w.Command(ctx, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return stdout, fmt.Errorf("terraform %s: %w\n%s", args[0], err, &stderr)
	}
	return stdout, nil
}

// Apply makes the planned changes.
func (w *Workspace) Apply(ctx context.Context, args ...string) error {
	_, err := w.Run(ctx, append([]string{"apply", "-auto-approve"}, args...)...)
	return err
}

// Destroy deletes everything in the state.
func (w *Workspace) Destroy(ctx context.Context, args ...string) error {
	_, err := w.Run(ctx, append([]string{"destroy", "-auto-approve"}, args...)...)
	return err
}

// Plan returns the changes that Apply would make, or "" if there are none.
func (w *Workspace) Plan(ctx context.Context, args ...string) (string, error) {
	const exitChanges = 2
	plan, err := w.Run(ctx, append([]string{"plan", "-detailed-exitcode"}, args...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitChanges {
		return string(plan), nil
	}
	return "", err
}

// StateFile returns the path of terraform.tfstate.
func (w *Workspace) StateFile() string { return filepath.Join(w.Dir, "terraform.tfstate") }

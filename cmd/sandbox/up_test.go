package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestUp(t *testing.T) {
	_, err := sandbox.Binaries(t.Context(), t.Output())
	harness.Must(t, err)
	_, err = harness.Build(t.Context(), "provider")
	harness.Must(t, err)
	binary, err := harness.Build(t.Context(), "sandbox")
	harness.Must(t, err)

	dir := t.TempDir()
	up := exec.CommandContext(t.Context(), binary, "up", "--dir", dir, "--no-controllers")
	up.Stderr = t.Output()
	progress, err := up.StdoutPipe()
	harness.Must(t, err)
	harness.Must(t, up.Start())
	// The sandbox bounds its own start, which a busy machine can stretch past any wait of ours.
	for lines := bufio.NewScanner(progress); lines.Scan() && !strings.Contains(lines.Text(), "The sandbox is up"); {
		t.Log(lines.Text())
	}
	var env sandbox.Env
	text, err := os.ReadFile(filepath.Join(dir, "env.json"))
	harness.Must(t, err)
	harness.Must(t, json.Unmarshal(text, &env))

	for _, simulator := range []sandbox.Endpoint{env.GCP, env.Rancher, env.OneAndOne} {
		root := strings.Join(strings.Split(simulator.URL, "/")[:3], "/")
		if counts := harness.Fetch(t, root+"/_sim/requests"); !strings.Contains(counts, `"writes":0`) {
			t.Errorf("%s counts %s", root, counts)
		}
	}
	control := serving(t, env.ControlKubeconfig, "traffic.m.crossplane.io/v1alpha1")
	serving(t, env.TargetKubeconfig, "route.openshift.io/v1")

	if output, err := exec.CommandContext(t.Context(), binary, "up", "--dir", dir).CombinedOutput(); err == nil || !strings.Contains(string(output), "another sandbox") {
		t.Errorf("a second sandbox in the same directory gave %v: %s", err, output)
	}

	first := readPID(t, env.ProviderPIDFile)
	harness.Must(t, syscall.Kill(first, syscall.SIGKILL))
	harness.Eventually(t, func() error {
		if readPID(t, env.ProviderPIDFile) == first {
			return errors.New("the provider was not started again")
		}
		return nil
	})
	second := readPID(t, env.ProviderPIDFile)

	harness.Must(t, up.Process.Signal(syscall.SIGTERM))
	harness.Must(t, up.Wait())
	if syscall.Kill(second, 0) == nil {
		t.Error("the provider outlived the sandbox")
	}
	if control.RESTClient().Verb(http.MethodGet).AbsPath("/readyz").MaxRetries(0).Do(t.Context()).Error() == nil {
		t.Error("the control plane outlived the sandbox")
	}
	if _, err := os.Stat(filepath.Join(dir, "env.json")); err == nil {
		t.Error("env.json outlived the sandbox")
	}
}

func serving(t *testing.T, kubeconfig, groupVersion string) *discovery.DiscoveryClient {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	harness.Must(t, err)
	cluster, err := discovery.NewDiscoveryClientForConfig(config)
	harness.Must(t, err)
	_, err = cluster.ServerResourcesForGroupVersion(groupVersion)
	harness.Must(t, err)
	return cluster
}

func readPID(t *testing.T, file string) int {
	t.Helper()
	text, err := os.ReadFile(file)
	harness.Must(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	harness.Must(t, err)
	return pid
}

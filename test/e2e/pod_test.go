//go:build e2e && linux

package e2e

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/test/harness"
)

// metricsAddress replaces port 8080, which the RBAC manager holds: here pods share a network.
const metricsAddress = "127.0.0.1:8082"

// A pod is the provider's container, run as a kubelet would run it.
type pod struct {
	deployment string
	spec       corev1.PodSpec
	root       string
	entrypoint string
	pid        int
	started    time.Time
	stop       func()
}

// deployment waits until Crossplane asks for so many replicas of a version.
func (p *platform) deployment(t testing.TB, version string, replicas int) *appsv1.Deployment {
	revision := currentRevision(p.clusterObject(t, packagesAPI, "Provider", providerName), version)
	handle := p.in(t, system).Resource("apps/v1", "Deployment", revision)
	handle.AwaitMatch(fmt.Sprintf("spec: {replicas: %d}", replicas))
	var deployment appsv1.Deployment
	harness.Must(t, p.Control.Get(t.Context(), handle.Key, &deployment))
	return &deployment
}

// runProvider starts the pod of a version's Deployment.
func (p *platform) runProvider(t testing.TB, version string) {
	deployment := p.deployment(t, version, 1)
	p.awaitGrant(t, deployment)
	p.pod = &pod{deployment: deployment.Name, spec: deployment.Spec.Template.Spec, root: p.path("image-" + version)}
	container := p.pod.spec.Containers[0]
	p.pod.entrypoint = unpack(t, container.Image, p.pod.root).Entrypoint[0]

	account := filepath.Join(p.pod.root, "var/run/secrets/kubernetes.io/serviceaccount")
	write(t, filepath.Join(account, "token"), []byte(token(t, p.Control, system, p.pod.spec.ServiceAccountName)))
	write(t, filepath.Join(account, "ca.crt"), p.Control.Config.CAData)
	write(t, filepath.Join(account, "namespace"), []byte(system))
	server, err := url.Parse(p.Control.Config.Host)
	harness.Must(t, err)

	cmd := p.pod.command(t, slices.Concat(container.Args, []string{"--metrics-bind-address=" + metricsAddress}, p.providerArgs)...)
	cmd.Env = append(cmd.Env, "KUBERNETES_SERVICE_HOST="+server.Hostname(), "KUBERNETES_SERVICE_PORT="+server.Port(), "GCE_METADATA_HOST="+registryHost)
	p.pod.started = time.Now()
	p.pod.stop = p.spawn(t, "provider-"+version, cmd)
	p.pod.pid = cmd.Process.Pid

	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		harness.Eventually(t, func() error { return passes(t.Context(), probe.HTTPGet) })
	}
	available := `{"status": {"conditions": [{"type": "Available", "status": "True"}]}}`
	harness.Must(t, p.Control.Status().Patch(t.Context(), deployment, client.RawPatch(types.MergePatchType, []byte(available))))
	p.clusterObject(t, packagesAPI, "Provider", providerName).AwaitCondition("Healthy", metav1.ConditionTrue)
}

// awaitGrant waits for the RBAC manager, so that any later refusal is a missing permission.
func (p *platform) awaitGrant(t testing.TB, deployment *appsv1.Deployment) {
	role := "crossplane:provider:" + deployment.Name + ":system"
	p.clusterObject(t, "rbac.authorization.k8s.io/v1", "ClusterRole", role).AwaitMatch("{}")
	p.clusterObject(t, "rbac.authorization.k8s.io/v1", "ClusterRoleBinding", role).
		AwaitMatch("subjects: [{name: " + deployment.Spec.Template.Spec.ServiceAccountName + "}]")
}

// command runs the entrypoint as the pod's user, and with only the image's files in sight.
func (p *pod) command(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), p.entrypoint, args...)
	cmd.Dir = "/"
	for _, variable := range p.spec.Containers[0].Env {
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace" {
			variable.Value = system
		}
		cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
	}
	user, group := *p.spec.SecurityContext.RunAsUser, *p.spec.SecurityContext.RunAsGroup
	cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: p.root, Credential: &syscall.Credential{Uid: uint32(user), Gid: uint32(group)}}
	// Inside an unprivileged user namespace there is no second user to become.
	if os.Getenv(unprivilegedVariable) != "" {
		cmd.SysProcAttr.Credential.NoSetGroups = true
		appearAs(cmd.SysProcAttr, int(user), int(group))
	}
	return cmd
}

// unpack pulls an image for this machine, and writes its files under root.
func unpack(t testing.TB, reference, root string) v1.Config {
	parsed, err := name.ParseReference(reference)
	harness.Must(t, err)
	image, err := remote.Image(parsed, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	harness.Must(t, err)
	stream := mutate.Extract(image)
	defer stream.Close()
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		harness.Must(t, err)
		if header.Typeflag == tar.TypeReg {
			content, err := io.ReadAll(archive)
			harness.Must(t, err)
			harness.Must(t, os.Chmod(write(t, filepath.Join(root, header.Name), content), header.FileInfo().Mode()))
		}
	}
	config, err := image.ConfigFile()
	harness.Must(t, err)
	return config.Config
}

func passes(ctx context.Context, probe *corev1.HTTPGetAction) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1:"+probe.Port.String()+probe.Path, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", probe.Path, response.Status)
	}
	return nil
}

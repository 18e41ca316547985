//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/registry"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	// The ports are fixed, since the network namespace is ours alone.
	registryHost    = "127.0.0.1:5000"
	functionAddress = "127.0.0.1:9443"

	repositories  = registryHost + "/platform"
	packagesAPI   = "pkg.crossplane.io/v1"
	platformAPI   = "platform.traffic.crossplane.io/v1alpha1"
	functionName  = "crossplane-contrib-function-go-templating"
	firstVersion  = "v0.1.0"
	secondVersion = "v0.2.0"

	// providerName is what Crossplane calls the Configuration's dependency. Under
	// any other name, an upgrade can make it install a second copy.
	providerName = "platform-provider-traffic"
)

var backends = []string{"istio", "openshift", "gcp", "rancher", "oneandone"}

func (p *platform) startRegistry(t testing.TB) {
	listener, err := net.Listen("tcp", registryHost)
	harness.Must(t, err)
	server := &http.Server{Handler: registry.New(registry.Logger(log.New(io.Discard, "", 0))), ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // It ends when it is closed.
	t.Cleanup(func() { _ = server.Close() })
}

var pushed = regexp.MustCompile(`\S+@sha256:\w+`)

// publish runs make publish in a new directory, and returns the digests that it reports.
func (p *platform) publish(t testing.TB, version string) []string {
	cmd := exec.CommandContext(t.Context(), "make", "publish", "REGISTRY="+repositories, "VERSION="+version, "ARCHES="+runtime.GOARCH, "XPKG_DIR="+t.TempDir())
	cmd.Env = append(os.Environ(), "DOCKER_CONFIG="+p.path("home"))
	return pushed.FindAllString(run(t, cmd), -1)
}

// installProvider installs or upgrades the package as docs/install.md says.
func (p *platform) installProvider(t testing.TB, version string) {
	applyFiles(t, p.Control, "cluster/runtime-config.yaml", "cluster/rbac/lease.yaml")
	apply(t, p.Control, fmt.Sprintf(`
apiVersion: %s
kind: Provider
metadata: {name: %s}
spec:
  package: %s/provider-traffic:%s
  runtimeConfigRef: {name: provider-traffic}`, packagesAPI, providerName, repositories, version))
}

// activate applies the backends' policies and waits for their CRDs.
func (p *platform) activate(t testing.TB, backends ...string) {
	for _, backend := range backends {
		applyFiles(t, p.Control, "cluster/activation/"+backend+".yaml")
		files, err := filepath.Glob("package/crds/" + backend + ".*.yaml")
		harness.Must(t, err)
		for _, file := range files {
			p.awaitCRD(t, decode(t, read(t, file))[0].GetName())
		}
	}
}

func (p *platform) awaitCRD(t testing.TB, name string) {
	p.clusterObject(t, "apiextensions.k8s.io/v1", "CustomResourceDefinition", name).AwaitCondition("Established", metav1.ConditionTrue)
}

// configure adds a default config that is as strict as a shared one should be,
// and that reaches the target cluster with no more than cluster/rbac grants.
func (p *platform) configure(t testing.TB) {
	p.awaitCRD(t, "clusterproviderconfigs.traffic.m.crossplane.io")
	harness.Eventually(t, func() error { return p.Configure(t.Context()) })
	p.clusterObject(t, "traffic.m.crossplane.io/v1alpha1", "ClusterProviderConfig", "default").Patch(`
spec:
  allowImport: false
  kubernetes: {targetNamespaces: [istio-system]}
  gcp: {allowedProjects: null, sharedObjects: null}`)

	apply(t, p.Target, "{apiVersion: v1, kind: Namespace, metadata: {name: istio-system}}")
	applyFiles(t, p.Target, "cluster/rbac/roles.yaml", "cluster/rbac/target-cluster.yaml")
	kubeconfig, err := p.Target.Kubeconfig(token(t, p.Target, "provider-traffic", "provider-traffic"))
	harness.Must(t, err)
	p.in(t, system).Resource("v1", "Secret", "target").Patch(fmt.Sprintf("stringData: {kubeconfig: %q}", kubeconfig))
}

// installConfiguration lets Crossplane find the function by itself, through a mirror.
func (p *platform) installConfiguration(t testing.TB, version string) {
	source := os.Getenv(functionDirVariable)
	_, functionVersion, _ := strings.Cut(filepath.Base(source), "@")
	file := p.path("function.xpkg")
	run(t, p.tool(t, "crossplane", "xpkg", "build", "--package-root", filepath.Join(source, "package"), "--examples-root", p.path("none"), "--package-file", file))
	run(t, p.tool(t, "crossplane", "xpkg", "push", "--package-files", file, registryHost+"/crossplane-contrib/function-go-templating:"+functionVersion))
	apply(t, p.Control, fmt.Sprintf(`
apiVersion: pkg.crossplane.io/v1beta1
kind: ImageConfig
metadata: {name: mirror}
spec:
  matchImages: [{prefix: xpkg.crossplane.io}]
  rewriteImage: {prefix: %q}`, registryHost))

	configuration := p.applyConfiguration(t, version)
	p.runFunction(t)
	configuration.AwaitCondition("Healthy", metav1.ConditionTrue)
	const definitions, kind = "apiextensions.crossplane.io/v1", "CompositeResourceDefinition"
	p.clusterObject(t, definitions, kind, "webendpoints.platform.traffic.crossplane.io").AwaitCondition("Established", metav1.ConditionTrue)
	p.clusterObject(t, definitions, kind, "xwebendpoints.platform.traffic.crossplane.io").AwaitCondition("Offered", metav1.ConditionTrue)
}

func (p *platform) applyConfiguration(t testing.TB, version string) *harness.Resource {
	apply(t, p.Control, fmt.Sprintf(`
apiVersion: %s
kind: Configuration
metadata: {name: webendpoint}
spec: {package: "%s/configuration-webendpoint:%s"}`, packagesAPI, repositories, version))
	return p.clusterObject(t, packagesAPI, "Configuration", "webendpoint")
}

// runFunction does what Crossplane leaves to an external runtime.
func (p *platform) runFunction(t testing.TB) {
	p.spawn(t, "function", p.tool(t, "function-go-templating", "--address", functionAddress, "--tls-certs-dir", p.path("tls")))
	function := p.clusterObject(t, packagesAPI, "Function", functionName)
	revision := p.clusterObject(t, packagesAPI, "FunctionRevision", currentRevision(function, "function-go-templating"))
	// The revision waits for a TLS Secret. Any will do, as the function has no webhook.
	healthy := fmt.Sprintf(`[
		{"op": "add", "path": "/status/endpoint", "value": %q},
		{"op": "add", "path": "/status/tlsServerSecretName", "value": "crossplane-tls-client"},
		{"op": "add", "path": "/status/conditions/-", "value": {"type": "RuntimeHealthy", "status": "True", "reason": "Running", "lastTransitionTime": %q}}]`,
		functionAddress, time.Now().Format(time.RFC3339))
	object := revision.Await(func(object *unstructured.Unstructured) error {
		if object.Object["status"] == nil {
			return errors.New("it has no status")
		}
		return nil
	})
	harness.Must(t, p.Control.Status().Patch(t.Context(), object, client.RawPatch(types.JSONPatchType, []byte(healthy))))
	function.AwaitCondition("Healthy", metav1.ConditionTrue)
}

// currentRevision waits until a package has a revision of a source that holds the text.
func currentRevision(pkg *harness.Resource, text string) (name string) {
	pkg.Await(func(object *unstructured.Unstructured) error {
		source, _, _ := unstructured.NestedString(object.Object, "status", "currentIdentifier")
		if name, _, _ = unstructured.NestedString(object.Object, "status", "currentRevision"); name == "" || !strings.Contains(source, text) {
			return fmt.Errorf("there is no revision of %s", text)
		}
		return nil
	})
	return name
}

//go:build e2e && linux

package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"text/template"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"github.com/provider-traffic/provider-traffic/test/harness"
)

// startCrossplane runs core and the RBAC manager as the chart's ServiceAccounts.
func (p *platform) startCrossplane(t testing.TB) {
	source := filepath.Join(os.Getenv(coreDirVariable), "cluster")
	apply(t, p.Control, "{apiVersion: v1, kind: Namespace, metadata: {name: "+system+"}}")
	apply(t, p.Control, chartRBAC(t, filepath.Join(source, "charts/crossplane")))
	certificates := p.writeCertificates(t)

	env := []string{
		p.kubeconfigFor(t, "crossplane"), "POD_NAMESPACE=" + system, "POD_SERVICE_ACCOUNT=crossplane", "ENABLE_WEBHOOKS=false",
		"CRDS_PATH=" + filepath.Join(source, "crds"), "TLS_CA_SECRET_NAME=crossplane-root-ca",
		"TLS_SERVER_SECRET_NAME=crossplane-tls-server", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client",
		"TLS_SERVER_CERTS_DIR=" + certificates, "TLS_CLIENT_CERTS_DIR=" + certificates,
	}
	core := func(args ...string) *exec.Cmd {
		cmd := p.tool(t, "crossplane-core", args...)
		cmd.Env = append(cmd.Env, env...)
		return cmd
	}
	// As in its init container, the first try does not find the kinds that it has just defined.
	harness.Eventually(t, func() error {
		if output, err := core("core", "init").CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
		return nil
	})
	p.spawn(t, "crossplane", core("core", "start", "--xpkg-cache-dir", t.TempDir(),
		"--metrics-port=8090", "--health-probe-port=8091", "--package-runtime=Provider=Deployment;Function=External"))

	rbac := p.tool(t, "crossplane-core", "rbac", "start", "--provider-clusterrole=crossplane:allowed-provider-permissions")
	rbac.Env = append(rbac.Env, p.kubeconfigFor(t, "rbac-manager"))
	p.spawn(t, "rbac-manager", rbac)
}

// chartRBAC renders the ServiceAccounts, roles and bindings of Crossplane's
// chart. Of Helm they need only the functions that add labels and annotations.
func chartRBAC(t testing.TB, chart string) string {
	var values map[string]any
	harness.Must(t, yaml.Unmarshal([]byte(read(t, filepath.Join(chart, "values.yaml"))), &values))
	nothing := func(...any) string { return "" }
	helpers := template.Must(template.New("crossplane.name").
		Funcs(template.FuncMap{"include": nothing, "indent": nothing, "nindent": nothing, "toYaml": nothing}).Parse("crossplane"))

	var rendered strings.Builder
	for _, pattern := range []string{"*serviceaccount.yaml", "*clusterrole*.yaml", "*permissions.yaml"} {
		files, err := filepath.Glob(filepath.Join(chart, "templates", pattern))
		harness.Must(t, err)
		for _, file := range files {
			manifest, err := helpers.New(file).Parse(read(t, file) + "\n---\n")
			harness.Must(t, err)
			harness.Must(t, manifest.Execute(&rendered, map[string]any{"Values": values, "Release": map[string]string{"Namespace": system}}))
		}
	}
	return rendered.String()
}

// kubeconfigFor returns the KUBECONFIG setting of one of Crossplane's ServiceAccounts.
func (p *platform) kubeconfigFor(t testing.TB, account string) string {
	config, err := clientcmd.LoadFromFile(p.Env.ControlKubeconfig)
	harness.Must(t, err)
	config.AuthInfos[config.Contexts[config.CurrentContext].AuthInfo] = &clientcmdapi.AuthInfo{Token: token(t, p.Control, system, account)}
	file := p.path(account + ".kubeconfig")
	harness.Must(t, clientcmd.WriteToFile(*config, file))
	return "KUBECONFIG=" + file
}

// writeCertificates makes the one certificate with which core and the function know each other.
func (p *platform) writeCertificates(t testing.TB) (dir string) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	harness.Must(t, err)
	self := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	self.Subject.CommonName = "crossplane"
	certificate, err := x509.CreateCertificate(rand.Reader, self, self, public, private)
	harness.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	harness.Must(t, err)
	for name, block := range map[string]*pem.Block{
		"ca.crt": {Type: "CERTIFICATE", Bytes: certificate}, "tls.crt": {Type: "CERTIFICATE", Bytes: certificate}, "tls.key": {Type: "PRIVATE KEY", Bytes: key},
	} {
		write(t, filepath.Join(p.path("tls"), name), pem.EncodeToMemory(block))
	}
	return p.path("tls")
}

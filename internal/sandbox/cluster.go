package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

// ProviderUser is who the provider is on both clusters. A ClusterRoleBinding of
// the same name makes it an administrator; unlike system:masters, that leaves
// it subject to priority and fairness.
const ProviderUser = "provider-traffic"

const auditPolicy = `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"], "rules": [
  {"level": "None", "users": ["system:apiserver"]}, {"level": "Metadata"}]}`

// A Cluster is a real kube-apiserver, with an administrator's client.
type Cluster struct {
	client.WithWatch

	// Config is the administrator's. It never goes through Proxy.
	Config *rest.Config
	// ProviderKubeconfig is how the provider reaches the cluster.
	ProviderKubeconfig []byte
	// Proxy sees every request of the provider, if Options.Proxy is set.
	Proxy *control.Control
	// AuditLog is a file of JSON lines, if Options.AuditLog is set.
	AuditLog string
	// PID is the API server's.
	PID int

	name        string
	providerURL string
}

// Kubeconfig returns a kubeconfig for the provider's way to the cluster, with
// another token.
func (c *Cluster) Kubeconfig(token string) ([]byte, error) {
	return c.kubeconfig(c.providerURL, token)
}

func (c *Cluster) kubeconfig(server, token string) ([]byte, error) {
	return clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{c.name: {Server: server, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{c.name: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{c.name: {Cluster: c.name, AuthInfo: c.name}},
		CurrentContext: c.name,
	})
}

// startEtcd returns the URL of a store that both clusters share.
func (s *Sandbox) startEtcd(ctx context.Context) (string, error) {
	addresses, err := freeAddresses(2)
	if err != nil {
		return "", err
	}
	clients, peers := "http://"+addresses[0], "http://"+addresses[1]
	etcd, err := s.run("etcd", "etcd",
		"--data-dir="+s.state("etcd"), "--unsafe-no-fsync", "--heartbeat-interval=20", "--election-timeout=100",
		"--listen-client-urls="+clients, "--advertise-client-urls="+clients,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers)
	if err != nil {
		return "", err
	}
	return clients, etcd.await(ctx, http.DefaultClient, clients+"/health")
}

func (s *Sandbox) startCluster(ctx context.Context, name, etcd string) (*Cluster, error) {
	addresses, err := freeAddresses(1)
	if err != nil {
		return nil, err
	}
	c := &Cluster{name: name, providerURL: "https://" + addresses[0], Config: &rest.Config{
		Host:            "https://" + addresses[0],
		BearerToken:     rand.Text(),
		TLSClientConfig: rest.TLSClientConfig{CAData: s.certificate},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}}
	providerToken := rand.Text()
	admin, err := c.kubeconfig(c.Config.Host, c.Config.BearerToken)
	if err != nil {
		return nil, err
	}
	err = writeFiles(map[string][]byte{
		s.kubeconfig(name):            admin,
		s.state(name + "-tokens.csv"): fmt.Appendf(nil, "%s,admin,admin,system:masters\n%s,%s,%[3]s\n", c.Config.BearerToken, providerToken, ProviderUser),
	})
	if err != nil {
		return nil, err
	}
	if err := s.startAPIServer(ctx, c, addresses[0], etcd); err != nil {
		return nil, err
	}
	if s.options.Proxy {
		if err := s.startProxy(c); err != nil {
			return nil, err
		}
	}
	if c.ProviderKubeconfig, err = c.Kubeconfig(providerToken); err != nil {
		return nil, err
	}
	if c.WithWatch, err = client.NewWithWatch(c.Config, client.Options{FieldValidation: metav1.FieldValidationStrict}); err != nil {
		return nil, err
	}
	return c, c.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: ProviderUser},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: ProviderUser}},
	})
}

func (s *Sandbox) startAPIServer(ctx context.Context, c *Cluster, address, etcd string) error {
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return err
	}
	args := []string{
		"--etcd-servers=" + etcd, "--etcd-prefix=/" + c.name,
		"--bind-address=" + loopback, "--advertise-address=" + loopback, "--secure-port=" + port,
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/16",
		"--tls-cert-file=" + s.state("tls.crt"), "--tls-private-key-file=" + s.state("tls.key"),
		"--service-account-key-file=" + s.state("tls.key"), "--service-account-signing-key-file=" + s.state("tls.key"),
		"--service-account-issuer=" + c.Config.Host, "--disable-admission-plugins=ServiceAccount",
		"--token-auth-file=" + s.state(c.name+"-tokens.csv"), "--authorization-mode=RBAC",
	}
	if s.options.AuditLog {
		c.AuditLog = s.state(c.name + "-audit.log")
		args = append(args, "--audit-policy-file="+s.state("audit-policy.json"), "--audit-log-path="+c.AuditLog, "--audit-log-maxsize=100000")
	}
	server, err := s.run(c.name, "kube-apiserver", args...)
	if err != nil {
		return err
	}
	c.PID = server.cmd.Process.Pid
	admin, err := rest.HTTPClientFor(c.Config)
	if err != nil {
		return err
	}
	return server.await(ctx, admin, c.Config.Host+"/readyz")
}

// startProxy puts the fault layer between the provider and a cluster.
func (s *Sandbox) startProxy(c *Cluster) error {
	upstream, err := url.Parse(c.Config.Host)
	if err != nil {
		return err
	}
	proxy := httputil.NewSingleHostReverseProxy(upstream)
	proxy.FlushInterval, proxy.ErrorLog = -1, log.New(io.Discard, "", 0)
	if proxy.Transport, err = rest.TransportFor(rest.AnonymousClientConfig(c.Config)); err != nil {
		return err
	}
	c.Proxy = control.New(replayable(proxy), control.Options{WriteError: writeStatus})
	address, err := s.serveTLS(c.Proxy)
	c.providerURL = "https://" + address
	return err
}

// replayable lets the transport resend a request that the API server never took.
// Clients share the proxy's connection, which one client's wrong token closes.
func replayable(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // The fault layer holds it in memory.
		r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
	}
}

func writeStatus(w http.ResponseWriter, r *http.Request, code int, message string) {
	status := apierrors.NewGenericServerResponse(code, r.Method, schema.GroupResource{}, "", message, 0, false).Status()
	status.APIVersion, status.Kind, status.Message = "v1", "Status", message
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(status)
}

// startControllers lets namespaces finish deleting and owners take their
// dependents with them. setup-envtest does not supply the binary.
func (s *Sandbox) startControllers(c *Cluster, controllers string) error {
	if !s.HasControllers() {
		return nil
	}
	_, err := s.run(c.name+"-controllers", "kube-controller-manager", "--kubeconfig="+s.kubeconfig(c.name),
		"--controllers="+controllers, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000")
	return err
}

// HasControllers reports whether the namespace controller and the control
// plane's garbage collector run.
func (s *Sandbox) HasControllers() bool {
	return !s.options.NoControllers && exists(filepath.Join(s.Binaries, "kube-controller-manager"))
}

// run starts one of the Kubernetes binaries. They are killed outright at the
// end, because nothing that they store is used again.
func (s *Sandbox) run(name, binary string, args ...string) (*process, error) {
	cmd := exec.CommandContext(s.lifetime, filepath.Join(s.Binaries, binary), args...)
	// Processor time is scarcer than memory where tests run.
	cmd.Env = append(os.Environ(), "GOGC=300")
	p, err := startProcess(cmd, s.state(name+".log"))
	if err == nil {
		s.running.Go(func() {
			<-p.exited
			s.end(fmt.Errorf("%s ended with %s: see %s", binary, p.cmd.ProcessState, p.log))
		})
	}
	return p, err
}

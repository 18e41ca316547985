package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

const (
	peerAPI    = "kubernetes.m.crossplane.io/v1alpha1"
	peerConfig = `{apiVersion: ` + peerAPI + `, kind: ClusterProviderConfig, metadata: {name: default},
  spec: {credentials: {source: Secret, secretRef: {namespace: ` + sandbox.SystemNamespace + `, name: target, key: kubeconfig}}}}`
)

// peerProvider is provider-kubernetes, with the settings that serve it best: watches, and no managed fields in status.
var peerProvider = contender{
	name: "peer",
	rule: func(namespace, name string) manifest {
		target := targetRule(ourRule(namespace, name))
		return newManifest(peerAPI, "Object", namespace, name, fixture.Document{"watch": true, "forProvider": fixture.Document{"manifest": target.Object}})
	},
	start: startPeer,
	// Each takes it half a minute.
	freshRepairs: 1,
}

type peer struct {
	binary, kubeconfig string
	cmd                *exec.Cmd
}

func startPeer(ctx context.Context, b *bench, s *sandbox.Sandbox) (process, error) {
	crds, err := peerCRDs(b.Peer)
	if err != nil {
		return nil, err
	}
	if err := s.Control.InstallCRDs(ctx, crds...); err != nil {
		return nil, err
	}
	if err := s.Control.ApplyObjects(ctx, &unstructured.Unstructured{Object: fixture.Parse(peerConfig)}); err != nil {
		return nil, err
	}
	p := &peer{binary: filepath.Join(b.Peer, "provider-kubernetes"), kubeconfig: filepath.Join(filepath.Dir(s.Env.ControlKubeconfig), "peer.kubeconfig")}
	if err := os.WriteFile(p.kubeconfig, s.Control.ProviderKubeconfig, 0o600); err != nil {
		return nil, err
	}
	if err := sleep(ctx, sandbox.CRDWarmUp); err != nil {
		return nil, err
	}
	return p, p.Start(ctx)
}

func peerCRDs(folder string) (crds []manifest, err error) {
	files, err := filepath.Glob(filepath.Join(folder, "package", "crds", "*.yaml"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		objects, err := sandbox.Decode(text)
		if err != nil {
			return nil, err
		}
		crds = append(crds, objects...)
	}
	for _, crd := range crds {
		// Only the cluster-scoped Object, which is not used, has a conversion webhook.
		unstructured.RemoveNestedField(crd.Object, "spec", "conversion")
	}
	return crds, nil
}

func (p *peer) PID() int { return p.cmd.Process.Pid }

func (p *peer) Start(ctx context.Context) error {
	p.cmd = exec.CommandContext(ctx, p.binary, "--remove-managed-fields", "--certs-dir=", "--metrics-bind-address=127.0.0.1:0", "--health-probe-bind-addr=127.0.0.1:0")
	log, err := os.Create(filepath.Join(filepath.Dir(p.kubeconfig), "peer.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	p.cmd.Env, p.cmd.Stderr = []string{"KUBECONFIG=" + p.kubeconfig}, log
	return p.cmd.Start()
}

func (p *peer) Stop() error {
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	return p.cmd.Wait()
}

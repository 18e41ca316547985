package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/measure"
)

// clients is how many requests the load keeps under way.
const clients = 32

type manifest = *unstructured.Unstructured

// inSandbox runs work in a fresh sandbox, whose logs are kept if it fails.
func (b *bench) inSandbox(ctx context.Context, o sandbox.Options, work func(context.Context, *sandbox.Sandbox) error) (err error) {
	if o.Dir, err = os.MkdirTemp("", "provider-traffic-bench-"); err != nil {
		return err
	}
	o.ProviderBinary, o.ProviderArgs, o.NoControllers, o.AuditLog = b.Provider, b.ProviderArgs, true, true
	s, err := sandbox.Start(ctx, o)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	if err = createNamespaces(ctx, s, 1); err == nil {
		err = work(ctx, s)
	}
	cancel()
	s.Stop()
	if err != nil {
		return fmt.Errorf("%w (logs are in %s)", err, o.Dir)
	}
	return os.RemoveAll(o.Dir)
}

func namespaceName(i int) string { return fmt.Sprint("team-", i) }

// createNamespaces makes sure of the first count namespaces on both clusters.
func createNamespaces(ctx context.Context, s *sandbox.Sandbox, count int) error {
	for i := range count {
		namespace := &unstructured.Unstructured{}
		namespace.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Namespace"))
		namespace.SetName(namespaceName(i))
		if err := errors.Join(s.Control.ApplyObjects(ctx, namespace.DeepCopy()), s.Target.ApplyObjects(ctx, namespace)); err != nil {
			return err
		}
	}
	return nil
}

func generate(count int, one func(i int) manifest) []manifest {
	manifests := make([]manifest, count)
	for i := range manifests {
		manifests[i] = one(i)
	}
	return manifests
}

// A load is resources of one kind on the control plane.
type load struct {
	*tracker

	cluster   *sandbox.Cluster
	manifests []manifest
}

func newLoad(ctx context.Context, s *sandbox.Sandbox, manifests []manifest) (load, error) {
	t, err := track(ctx, s.Control, manifests[0].GroupVersionKind())
	return load{tracker: t, cluster: s.Control, manifests: manifests}, err
}

// create returns when all are Ready.
func (l load) create(ctx context.Context) error {
	if err := measure.InParallel(ctx, clients, l.manifests, func(ctx context.Context, m manifest) error { return l.cluster.Create(ctx, m.DeepCopy()) }); err != nil {
		return err
	}
	return l.await(ctx, (*brief).ready, l.manifests...)
}

// delete returns when all are gone.
func (l load) delete(ctx context.Context) error {
	if err := measure.InParallel(ctx, clients, l.manifests, func(ctx context.Context, m manifest) error { return l.cluster.Delete(ctx, metadataOf(m)) }); err != nil {
		return err
	}
	return l.await(ctx, gone, l.manifests...)
}

func metadataOf(m manifest) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: m.GetAPIVersion(), Kind: m.GetKind()},
		ObjectMeta: metav1.ObjectMeta{Namespace: m.GetNamespace(), Name: m.GetName()},
	}
}

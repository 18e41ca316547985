// Package controller runs the engine in a controller manager: it starts the controller
// of each kind once its CRD is installed, and turns changes of configs and Secrets into wake-ups.
package controller

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/controller/config"
	"github.com/provider-traffic/provider-traffic/internal/engine/controller/managed"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

// Options are the operator's settings.
type Options struct {
	// ListInterval is how often a backend that cannot be watched is listed.
	ListInterval time.Duration
	// CreateGrace is how long absence is distrusted after a create whose outcome is unknown.
	CreateGrace time.Duration
	// AllowLocalEndpoints lets namespaced configs reach loopback and link-local addresses.
	AllowLocalEndpoints bool
	// BeforeWrite, if set, can stop each write to a backend just before it is sent.
	BeforeWrite func() error
	// Debug takes each step of each resource.
	Debug logging.Logger
}

// Setup has a manager start each kind once its CRD is installed. The manager's cache must use Trim.
func Setup(m manager.Manager, kinds []*driver.Kind, options Options) error {
	secrets := &secretCache{metadata: m.GetCache(), live: m.GetAPIReader()}
	reader := &resolve.Reader{Client: m.GetCache(), Scheme: m.GetScheme(), Kinds: resolve.NewKinds(kinds), Secret: secrets.get, AllowLocalEndpoints: options.AllowLocalEndpoints}
	reader.Indexed = func(ctx context.Context, kind *driver.Kind, index *resolve.Index, namespace, key string) ([]traffic.Managed, error) {
		return reader.List(ctx, kind, client.InNamespace(namespace), client.MatchingFields{index.Name: key})
	}
	for _, collector := range managed.Collectors {
		if err := metrics.Registry.Register(collector); err != nil {
			return err
		}
	}
	return startActivator(&managed.Shared{
		Manager: m, Reader: reader, Protector: &config.Protector{Client: m.GetClient()},
		Pool: &remote.Pool{Options: remote.Options{Broker: &notify.Broker{}, ListInterval: options.ListInterval, BeforeWrite: options.BeforeWrite, Log: m.GetLogger()}},
		//nolint:staticcheck,nolintlint // Crossplane grants a provider the core events API only. The linter reports this only on some runs.
		Recorder: event.NewAPIRecorder(m.GetEventRecorderFor("provider-traffic")),
		Clock:    clock.RealClock{}, CreateGrace: options.CreateGrace, Log: m.GetLogger(), Debug: options.Debug,
	}, secrets)
}

// Trim is the transform that keeps cached objects small.
func Trim(cached any) (any, error) {
	switch object := cached.(type) {
	case *metav1.PartialObjectMetadata:
		// These are Secrets and CRDs. An annotation may hold a Secret's values.
		object.ObjectMeta = metav1.ObjectMeta{
			Namespace: object.Namespace, Name: object.Name, ResourceVersion: object.ResourceVersion, Finalizers: object.Finalizers, DeletionTimestamp: object.DeletionTimestamp,
		}
	case metav1.Object:
		managed.Trim(object)
	}
	return cached, nil
}

// watchConfigs wakes resources when their config changes, and closes the connections of one that is gone.
func watchConfigs(ctx context.Context, m manager.Manager, pool *remote.Pool) error {
	changed := func(before, after client.Object) {
		replaced := before != nil && (after == nil || before.GetUID() != after.GetUID())
		if replaced {
			pool.Disconnect(before.GetUID())
		}
		if replaced || before == nil || before.GetGeneration() != after.GetGeneration() || lostFinalizer(before, after) {
			pool.Broker.Publish(notify.Config(client.ObjectKeyFromObject(cmp.Or(after, before))))
		}
	}
	return cmp.Or(onChange(ctx, m, &traffic.ClusterProviderConfig{}, changed), onChange(ctx, m, &traffic.ProviderConfig{}, changed))
}

func lostFinalizer(before, after client.Object) bool {
	return slices.Contains(before.GetFinalizers(), traffic.FinalizerConfig) && !slices.Contains(after.GetFinalizers(), traffic.FinalizerConfig)
}

// onChange calls a function for each change of an object of one type. Before or after may be nil.
func onChange(ctx context.Context, m manager.Manager, of client.Object, changed func(before, after client.Object)) error {
	informer, err := m.GetCache().GetInformer(ctx, of)
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { changed(nil, object.(client.Object)) },
		UpdateFunc: func(before, after any) { changed(before.(client.Object), after.(client.Object)) },
		DeleteFunc: func(object any) {
			if missed, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
				object = missed.Obj
			}
			changed(object.(client.Object), nil)
		},
	})
	return err
}

package engine

import (
	"context"
	"errors"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// Options are the operator's settings.
type Options struct {
	// ListInterval is how often a backend that cannot be watched is listed.
	ListInterval time.Duration
	// CreateGrace is how long absence is distrusted after a create whose outcome is unknown.
	CreateGrace time.Duration
	// AllowLocalEndpoints lets namespaced configs reach loopback and link-local addresses.
	AllowLocalEndpoints bool
	Logger              logging.Logger
}

// An Engine runs the controllers of all kinds.
type Engine struct {
	world
	options  Options
	kinds    []Kind
	manager  manager.Manager
	client   client.Client
	recorder event.Recorder
	secrets  secretCache
	hub      hub
	timings  *managed.MRMetricRecorder
	states   *statemetrics.MRStateMetrics
}

// Setup has a manager start each kind once its CRD is installed. The manager's cache must use Trim.
func Setup(m manager.Manager, kinds []Kind, options Options) error {
	e := &Engine{
		options: options,
		kinds:   kinds,
		manager: m,
		client:  m.GetClient(),
		//nolint:staticcheck,nolintlint // Crossplane grants a provider the core events API only. The linter reports this only on some runs.
		recorder: event.NewAPIRecorder(m.GetEventRecorderFor("provider-traffic")),
		secrets:  secretCache{metadata: m.GetCache(), live: m.GetAPIReader()},
		hub:      hub{subscribers: map[topic]map[*memory]struct{}{}},
		timings:  managed.NewMRMetricRecorder(),
		states:   statemetrics.NewMRStateMetrics(),
	}
	e.reader, e.scheme, e.secret, e.allowLocal = m.GetCache(), m.GetScheme(), e.secrets.get, options.AllowLocalEndpoints
	return errors.Join(metrics.Registry.Register(e.timings), metrics.Registry.Register(e.states), e.activateKinds())
}

// Trim is the transform that keeps cached objects small.
func Trim(cached any) (any, error) {
	switch object := cached.(type) {
	case *metav1.PartialObjectMetadata:
		// Of Secrets and CRDs only the version matters, and an annotation may hold a Secret's values.
		object.ObjectMeta = metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name, ResourceVersion: object.ResourceVersion}
	case interface{ GetUsers() int64 }:
		// A config is updated whole.
	case metav1.Object:
		trim(object)
	}
	return cached, nil
}

// onChange calls a function for each change of an object of one type. Before or after may be nil.
func (e *Engine) onChange(ctx context.Context, of client.Object, changed func(before, after client.Object), options ...cache.InformerGetOption) error {
	informer, err := e.manager.GetCache().GetInformer(ctx, of, options...)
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

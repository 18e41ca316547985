package config

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

// recountDelay lets one count of a config's users cover a burst of changes.
const recountDelay = 2 * time.Second

// Start has the manager run the controllers of configs and of their Secrets.
func Start(m manager.Manager, reader *resolve.Reader, broker *notify.Broker) error {
	users := users{cache: reader, live: m.GetAPIReader()}
	c := &controller{client: m.GetClient(), users: users, broker: broker, subscribers: map[types.NamespacedName]*notify.Subscriber{}}
	enqueue := &handler.EnqueueRequestForObject{}
	return errors.Join(
		builder.ControllerManagedBy(m).Named("providerconfig").
			WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
				c.queue = queue
				return nil
			})).
			// Our own write of the count is no reason to count again.
			Watches(&traffic.ClusterProviderConfig{}, enqueue, builder.WithPredicates(predicate.Or(predicate.GenerationChangedPredicate{}, beingDeleted))).
			Watches(&traffic.ProviderConfig{}, enqueue, builder.WithPredicates(predicate.Or(predicate.GenerationChangedPredicate{}, beingDeleted))).
			Complete(c),
		startSecrets(m, users),
	)
}

var beingDeleted predicate.Predicate = predicate.NewPredicateFuncs(func(object client.Object) bool { return meta.WasDeleted(object) })

// A controller counts the users of configs of both kinds, and releases a deleted config that has none.
type controller struct {
	client client.Client
	users  users
	broker *notify.Broker
	queue  workqueue.TypedRateLimitingInterface[reconcile.Request]
	// subscribers needs no lock, as there is one worker.
	subscribers map[types.NamespacedName]*notify.Subscriber
}

func (c *controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	name, config := request.NamespacedName, resolve.NewConfig(request.NamespacedName)
	if err := c.client.Get(ctx, name, config); err != nil {
		if subscriber := c.subscribers[name]; subscriber != nil {
			subscriber.Close()
			delete(c.subscribers, name)
		}
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if c.subscribers[name] == nil {
		c.subscribers[name] = c.broker.NewSubscriber(func() { c.queue.AddAfter(request, recountDelay) })
		c.subscribers[name].Subscribe(resolve.ByConfig.Topic("", name.String()))
	}
	names, err := c.users.cached(ctx, name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if len(names) > 0 || !meta.WasDeleted(config) || !meta.FinalizerExists(config, traffic.FinalizerConfig) {
		return reconcile.Result{}, client.IgnoreNotFound(c.showUsers(ctx, config, names))
	}
	if used, err := c.users.exist(ctx, name); err != nil {
		return reconcile.Result{}, err
	} else if used {
		return reconcile.Result{RequeueAfter: recountDelay}, nil
	}
	return reconcile.Result{}, release(ctx, c.client, kindOf(config), config, traffic.FinalizerConfig)
}

func (c *controller) showUsers(ctx context.Context, config traffic.Config, names []string) error {
	before, status := config.DeepCopyObject().(traffic.Config), config.CommonStatus()
	status.Users = int64(len(names))
	if meta.WasDeleted(config) && len(names) > 0 {
		status.SetConditions(xpv2.Condition{
			Type: "Terminating", Status: corev1.ConditionTrue, Reason: "InUse", LastTransitionTime: metav1.Now(),
			Message: "the config is deleted after the resources that use it: " + plan.FirstFew(names),
		})
	}
	if reflect.DeepEqual(before.CommonStatus(), status) {
		return nil
	}
	return c.client.Status().Patch(ctx, config, client.MergeFrom(before))
}

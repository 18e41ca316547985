package config

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// SecretMetadata returns the form in which Secrets are watched.
func SecretMetadata() *metav1.PartialObjectMetadata {
	secret := &metav1.PartialObjectMetadata{}
	secret.SetGroupVersionKind(secretKind)
	return secret
}

// A secretController releases a Secret that no config names, or that is deleted and has no user.
type secretController struct {
	client client.Client
	users  users
}

func startSecrets(m manager.Manager, users users) error {
	c := &secretController{client: m.GetClient(), users: users}
	protected := predicate.NewPredicateFuncs(func(secret client.Object) bool { return meta.FinalizerExists(secret, traffic.FinalizerSecret) })
	return builder.ControllerManagedBy(m).Named("providerconfig-secrets").
		Watches(SecretMetadata(), &handler.EnqueueRequestForObject{}, builder.WithPredicates(protected)).
		Watches(&traffic.ProviderConfig{}, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, config client.Object) (requests []reconcile.Request) {
			for _, name := range c.secretsOf(config.(*traffic.ProviderConfig)) {
				requests = append(requests, reconcile.Request{NamespacedName: name})
			}
			return requests
		})).
		Complete(c)
}

func (c *secretController) secretsOf(config *traffic.ProviderConfig) (names []types.NamespacedName) {
	spec := config.ClusterSpec()
	for _, kind := range c.users.cache.Kinds.All() {
		if section := kind.Backend.Section(&spec); section != nil {
			for _, credentials := range []*traffic.Credentials{&section.Credentials, section.Identity} {
				if credentials != nil {
					names = append(names, types.NamespacedName{Namespace: config.Namespace, Name: credentials.SecretRef.Name})
				}
			}
		}
	}
	return names
}

func (c *secretController) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	secret := SecretMetadata()
	if err := c.client.Get(ctx, request.NamespacedName, secret); err != nil || !meta.FinalizerExists(secret, traffic.FinalizerSecret) {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	var configs traffic.ProviderConfigList
	if err := c.client.List(ctx, &configs, client.InNamespace(request.Namespace)); err != nil {
		return reconcile.Result{}, err
	}
	for i := range configs.Items {
		config := &configs.Items[i]
		if !slices.Contains(c.secretsOf(config), request.NamespacedName) {
			continue
		}
		if !meta.WasDeleted(secret) {
			return reconcile.Result{}, nil
		}
		if used, err := c.users.exist(ctx, client.ObjectKeyFromObject(config)); err != nil {
			return reconcile.Result{}, err
		} else if used {
			return reconcile.Result{RequeueAfter: recountDelay}, nil
		}
	}
	return reconcile.Result{}, release(ctx, c.client, secretKind, secret, traffic.FinalizerSecret)
}

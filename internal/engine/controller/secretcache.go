package controller

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/singleflight"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-traffic/provider-traffic/internal/engine/controller/config"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
)

// A secretCache holds only the Secrets that are used. It watches the metadata
// of all, and reads one again when its version moves.
type secretCache struct {
	metadata, live client.Reader
	reads          singleflight.Group
	// held maps a name to a heldSecret.
	held sync.Map
}

type heldSecret struct {
	// version is what the watch showed before the Secret was read.
	version string
	secret  *corev1.Secret
}

func (c *secretCache) get(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	watched := config.SecretMetadata()
	if err := c.metadata.Get(ctx, name, watched, client.UnsafeDisableDeepCopy); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	version := watched.ResourceVersion
	if held, ok := c.held.Load(name); ok && held.(heldSecret).version == version {
		return held.(heldSecret).secret, nil
	}
	// A Secret that the watch lacks may have been created a moment ago.
	secret, err, _ := c.reads.Do(name.String()+"@"+version, func() (any, error) {
		secret := &corev1.Secret{}
		err := c.live.Get(ctx, name, secret)
		if err == nil && version != "" {
			secret.ManagedFields, secret.Annotations = nil, nil
			c.held.Store(name, heldSecret{version: version, secret: secret})
		}
		return secret, err
	})
	return secret.(*corev1.Secret), err
}

// watch wakes resources when a Secret changes.
func (c *secretCache) watch(ctx context.Context, m manager.Manager, broker *notify.Broker) error {
	return onChange(ctx, m, config.SecretMetadata(), func(before, after client.Object) {
		name := client.ObjectKeyFromObject(cmp.Or(after, before))
		if before != nil {
			c.held.Delete(name)
		}
		broker.Publish(notify.Secret(name))
	})
}

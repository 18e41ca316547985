package engine

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/singleflight"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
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

func secretMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: secretKind}}
}

func (c *secretCache) get(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	watched := secretMetadata()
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

func (e *Engine) watchSecrets(ctx context.Context) error {
	return e.onChange(ctx, secretMetadata(), func(before, after client.Object) {
		name := client.ObjectKeyFromObject(cmp.Or(after, before))
		if before != nil {
			e.secrets.held.Delete(name)
		}
		e.hub.wake(topic{source: secretKind, namespace: name.Namespace, name: name.Name}, nil)
	})
}

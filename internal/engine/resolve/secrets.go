package resolve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

func (r *Resolver) readSecrets(ctx context.Context) error {
	d := &r.Desired
	d.SecretFields, d.Secrets = r.kind.SecretFieldsOf(r.resource), driver.Secrets{}
	for _, field := range d.SecretFields {
		value, err := r.secretValue(ctx, types.NamespacedName{Namespace: d.ID.Namespace, Name: field.Secret.Name}, field.Secret.Key)
		_, lacksKey := errors.AsType[missingKey](err)
		switch {
		case err == nil:
			d.Secrets[field.ID] = value
			r.SecretValues = append(r.SecretValues, value)
		case lacksKey && field.Optional:
		case fault.Of(err) == fault.Waiting && d.Policy.ObserveOnly():
			// An import can be looked at before its Secrets exist.
		default:
			return fmt.Errorf("forProvider.%s: %w", field.Path, err)
		}
	}
	return nil
}

// secretValue returns fault.Waiting if the Secret or the value is missing.
func (r *Resolver) secretValue(ctx context.Context, name types.NamespacedName, key string) (string, error) {
	secret, err := r.Secret(ctx, name)
	switch {
	case apierrors.IsNotFound(err):
		return "", fault.Waiting.Errorf("the Secret %s is not found", name)
	case err != nil:
		return "", fmt.Errorf("cannot read the Secret %s: %w", name, err)
	}
	raw, found := secret.Data[key]
	if !found {
		return "", missingKey{fault.Waiting.Errorf("the Secret %s has no key %q; it has %q", name, key, slices.Sorted(maps.Keys(secret.Data)))}
	}
	value := driver.TidySecret(string(raw))
	if value == "" {
		return "", missingKey{fault.Waiting.Errorf("the key %q of the Secret %s is empty", key, name)}
	}
	return value, nil
}

// Secret returns a Secret, which must not be modified.
func (r *Resolver) Secret(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	if secret, ok := r.secrets[name]; ok {
		return secret, nil
	}
	r.subscriber.Subscribe(notify.Secret(name))
	secret, err := r.reader.Secret(ctx, name)
	if err != nil {
		return nil, err
	}
	if r.secrets == nil {
		r.secrets = map[types.NamespacedName]*corev1.Secret{}
	}
	r.secrets[name] = secret
	return secret, nil
}

type missingKey struct{ error }

func (m missingKey) Unwrap() error { return m.error }

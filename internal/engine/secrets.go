package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// DigestAsRead is the Digest that a value would have if it came from a Secret.
func DigestAsRead(value string) string { return Digest(tidySecret(value)) }

// tidySecret undoes what editors and shells add to a value.
func tidySecret(value string) string {
	// A byte-order mark selects the encoding; other text passes unchanged.
	value, _, _ = transform.String(unicode.BOMOverride(transform.Nop), value)
	value = strings.TrimSpace(lineEnds.Replace(value))
	if strings.HasSuffix(value, "-----") && strings.Contains(value, "-----END ") {
		value += "\n"
	}
	return value
}

// secretValue returns fault.Waiting if the Secret or the value is missing.
func (s *subject[P, O, W]) secretValue(ctx context.Context, name types.NamespacedName, key string) (string, error) {
	s.subscribe(topic{source: secretKind, namespace: name.Namespace, name: name.Name})
	secret, err := s.pinnedSecret(ctx, name)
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
	value := tidySecret(string(raw))
	if value == "" {
		return "", missingKey{fault.Waiting.Errorf("the key %q of the Secret %s is empty", key, name)}
	}
	return value, nil
}

// pinnedSecret reads each Secret once, so that a key and its certificate come from the same version.
func (s *subject[P, O, W]) pinnedSecret(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	if secret, ok := s.pinned[name]; ok {
		return secret, nil
	}
	secret, err := s.secret(ctx, name)
	if err != nil {
		return nil, err
	}
	if s.pinned == nil {
		s.pinned = map[types.NamespacedName]*corev1.Secret{}
	}
	s.pinned[name] = secret
	return secret, nil
}

type missingKey struct{ error }

func (m missingKey) Unwrap() error { return m.error }

// stamp identifies a secret that was sent, without giving it away.
func (s *subject[P, O, W]) stamp(value string) string {
	return Digest(s.binding.Mark + "\x00" + value)[:32]
}

package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// desire gathers all that the spec calls for. It sends nothing to the backend.
func (s *subject[P, O, W]) desire(ctx context.Context) error {
	for i, text := range s.resource.CommonSpec().IgnoreFields {
		pattern, err := document.ParsePattern(text, reflect.TypeFor[P]())
		if err != nil {
			return fault.Invalid.Errorf("spec.ignoreFields[%d], %q, names no field of forProvider: %w", i, text, err)
		}
		s.ignored = append(s.ignored, pattern)
	}
	if len(s.Links) > 0 {
		if err := s.resolveLinks(ctx, "", s.spec); err != nil {
			return err
		}
	}
	return s.readSecrets(ctx)
}

func (s *subject[P, O, W]) readSecrets(ctx context.Context) error {
	if s.Secrets == nil {
		return nil
	}
	s.secretFields, s.secrets = s.Secrets(s.resource.Parameters()), Secrets{}
	for _, field := range s.secretFields {
		value, err := s.secretValue(ctx, types.NamespacedName{Namespace: s.resource.GetNamespace(), Name: field.Secret.Name}, field.Secret.Key)
		_, lacksKey := errors.AsType[missingKey](err)
		switch {
		case err == nil:
			s.secrets[field.ID] = value
			s.confidential = append(s.confidential, value)
		case lacksKey && field.Optional:
		case fault.Of(err) == fault.Waiting && s.policy.readOnly():
			// An import can be looked at before its Secrets exist.
		default:
			return fmt.Errorf("forProvider.%s: %w", field.Path, err)
		}
	}
	return nil
}

package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// A config is a provider config of either kind.
type config struct {
	xpv2.ProviderConfigReference
	uid  types.UID
	spec traffic.ClusterProviderConfigSpec
}

func (c *config) String() string { return c.Kind + " " + c.Name }

func configReference(resource traffic.Managed) xpv2.ProviderConfigReference {
	return *cmp.Or(resource.GetProviderConfigReference(), &xpv2.ProviderConfigReference{Kind: traffic.ClusterProviderConfigKind, Name: "default"})
}

// matches reports whether any glob matches any name. A * matches slashes too.
func matches(globs []string, names ...string) bool {
	flatten := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return slices.ContainsFunc(globs, func(glob string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			matched, _ := path.Match(flatten(glob), flatten(name)) // A malformed glob allows nothing.
			return matched
		})
	})
}

func (s *subject[P, O, W]) readConfig(ctx context.Context) error {
	c := config{ProviderConfigReference: configReference(s.resource)}
	key := types.NamespacedName{Name: c.Name}
	var err error
	switch c.Kind {
	case traffic.ClusterProviderConfigKind:
		s.subscribe(topic{source: c.Kind, name: c.Name})
		var cluster traffic.ClusterProviderConfig
		err = s.reader.Get(ctx, key, &cluster, client.UnsafeDisableDeepCopy)
		c.uid, c.spec = cluster.UID, cluster.Spec
	case traffic.ProviderConfigKind:
		key.Namespace = s.resource.GetNamespace()
		s.subscribe(topic{source: c.Kind, namespace: key.Namespace, name: c.Name})
		var local traffic.ProviderConfig
		err = s.reader.Get(ctx, key, &local, client.UnsafeDisableDeepCopy)
		c.uid, c.spec = local.UID, local.ClusterSpec()
	default:
		return fault.Invalid.Errorf("providerConfigRef.kind is %q: it must be %s or %s", c.Kind, traffic.ProviderConfigKind, traffic.ClusterProviderConfigKind)
	}
	switch {
	case apierrors.IsNotFound(err):
		return fault.Invalid.Errorf("%s is not found: create it, or name another in spec.providerConfigRef", &c)
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", &c, err)
	case !matches(c.spec.AllowedNamespaces, s.resource.GetNamespace()):
		return refuse(traffic.ReasonNotAllowed, "%s does not list the namespace %s in allowedNamespaces", &c, s.resource.GetNamespace())
	}
	s.config = c
	return nil
}

// connect checks that the config permits the resource, and opens its backend.
func (s *subject[P, O, W]) connect(ctx context.Context) (err error) {
	if err := s.readConfig(ctx); err != nil {
		return err
	}
	section := s.Backend.Section(&s.config.spec)
	if section == nil {
		return fault.Invalid.Errorf("%s has no %s section: add one, or name another config in spec.providerConfigRef", &s.config, s.Backend.Name)
	}
	if s.spec, err = document.From(s.resource.Parameters()); err != nil {
		return err
	}
	if err := s.locate(section); err != nil {
		return err
	}
	settings, err := s.settingsFor(ctx, section)
	if err == nil {
		s.connection, err = s.connections.connect(s.config.uid, s.Backend, settings)
	}
	if err != nil {
		s.confidential = append(s.confidential, secretWords(settings.Secret+" "+settings.IdentitySecret)...)
		return fmt.Errorf("cannot use the %s credentials of %s: %w", s.Backend.Name, &s.config, err)
	}
	s.client = share(s.connection, s.Definition, func() Client[P, O, W] { return s.Client(s.connection.Session) })
	return nil
}

// secretWords returns what to hide of credentials that could not be used. Of a
// file that is only the addresses with a password, as a backend quotes no
// other secret from one, and the refusal needs its field and context names.
func secretWords(credentials string) []string {
	words := strings.Fields(credentials)
	if len(words) <= 2 {
		return words
	}
	return slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(word, "://") || !strings.Contains(word, "@") })
}

func (s *subject[P, O, W]) locate(section *Section) error {
	if s.LocationPath == "" {
		return nil
	}
	home := cmp.Or(section.Location, s.resource.GetNamespace())
	named, _ := document.Lookup(s.spec, s.LocationPath).(string)
	s.location = cmp.Or(named, home)
	if s.location != home && !matches(section.AllowedLocations, s.location) {
		return refuse(traffic.ReasonNotAllowed, "forProvider.%s is %s, which %s does not list in %s", s.LocationPath, s.location, &s.config, section.AllowedLocationsField)
	}
	return nil
}

func (s *subject[P, O, W]) settingsFor(ctx context.Context, section *Section) (settings Settings, err error) {
	restricted := s.config.Kind == traffic.ProviderConfigKind
	settings = Settings{Section: *section, Restricted: restricted, Network: rest.Network{
		Guarded:           restricted && !s.allowLocal,
		CABundle:          section.CABundle,
		RequestsPerMinute: int(section.RequestsPerMinute),
		Backend:           s.Backend.Name,
	}}
	if s.signIn != nil {
		if done, err := s.signIn(s.Backend.Name, &settings); done || err != nil {
			return settings, err
		}
	}
	if settings.Secret, err = s.credential(ctx, section.Credentials); err == nil && section.Identity != nil {
		settings.IdentitySecret, err = s.credential(ctx, *section.Identity)
	}
	return settings, err
}

func (s *subject[P, O, W]) credential(ctx context.Context, from traffic.Credentials) (string, error) {
	var value, place string
	switch from.Source {
	case traffic.SourceSecret, traffic.SourceAccessToken:
		value, err := s.secretValue(ctx, types.NamespacedName{Namespace: from.SecretRef.Namespace, Name: from.SecretRef.Name}, from.SecretRef.Key)
		if fault.Of(err) == fault.Waiting {
			err = fault.Invalid.Errorf("%w", err)
		}
		return strings.TrimSpace(value), err
	case traffic.SourceEnvironment:
		value, place = os.Getenv(from.Env.Name), "the environment variable "+from.Env.Name
	case traffic.SourceFilesystem:
		content, err := os.ReadFile(from.Fs.Path)
		if err != nil {
			return "", fault.Unavailable.Errorf("%w", err)
		}
		value, place = string(content), "the file "+from.Fs.Path
	default:
		return "", nil
	}
	if value = strings.TrimSpace(tidySecret(value)); value == "" {
		return "", fault.Invalid.Errorf("%s is empty", place)
	}
	return value, nil
}

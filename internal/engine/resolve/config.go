package resolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// ErrNoSection is wrapped by the error for a config that does not serve the kind's backend.
var ErrNoSection = errors.New("add one, or name another config in spec.providerConfigRef")

// Access is a resource's way to its backend.
type Access struct {
	Config   traffic.Config
	Settings driver.Settings
	// Secrets are those that the credentials came from.
	Secrets []*corev1.Secret
}

// ConfigOf returns the kind and name of a resource's config. A cluster config has no namespace.
func ConfigOf(resource traffic.Managed) (kind string, name types.NamespacedName) {
	reference := cmp.Or(resource.GetProviderConfigReference(), &xpv2.ProviderConfigReference{Kind: traffic.ClusterProviderConfigKind, Name: "default"})
	if name.Name = reference.Name; reference.Kind != traffic.ClusterProviderConfigKind {
		name.Namespace = resource.GetNamespace()
	}
	return reference.Kind, name
}

// NewConfig returns an empty config of the kind that goes with a name.
func NewConfig(name types.NamespacedName) traffic.Config {
	if name.Namespace == "" {
		return &traffic.ClusterProviderConfig{}
	}
	return &traffic.ProviderConfig{}
}

// Access checks that the config permits the resource, and reads its credentials.
func (r *Resolver) Access(ctx context.Context) (*Access, error) {
	d, backend := &r.Desired, r.kind.Backend
	config, err := r.readConfig(ctx)
	if err != nil {
		return nil, err
	}
	spec := config.ClusterSpec()
	if !plan.Matches(spec.AllowedNamespaces, d.ID.Namespace) {
		return nil, plan.Refuse(traffic.ReasonNotAllowed, "%s does not list the namespace %s in allowedNamespaces", d.Config, d.ID.Namespace)
	}
	section := backend.Section(&spec)
	if section == nil {
		return nil, fault.Invalid.Errorf("%s has no %s section: %w", d.Config, backend.Name, ErrNoSection)
	}
	if d.Spec, err = r.kind.Spec(r.resource); err != nil {
		return nil, err
	}
	if err := r.locate(section); err != nil {
		return nil, err
	}
	d.AllowImport, d.SharedObjects = spec.AllowImport, section.SharedObjects

	restricted := config.GetNamespace() != ""
	access := &Access{Config: config, Settings: driver.Settings{Section: *section, Restricted: restricted, Network: rest.Network{
		Guarded:           restricted && !r.reader.AllowLocalEndpoints,
		CABundle:          section.CABundle,
		RequestsPerMinute: int(section.RequestsPerMinute),
		Backend:           backend.Name,
	}}}
	if err := r.readCredentials(ctx, access); err != nil {
		return nil, r.Unusable(access, err)
	}
	if backend.CredentialsSelectAccount {
		d.Credentials = driver.Digest("account\x00" + access.Settings.Secret)[:16]
	}
	return access, nil
}

func (r *Resolver) readConfig(ctx context.Context) (traffic.Config, error) {
	kind, name := ConfigOf(r.resource)
	if kind != traffic.ClusterProviderConfigKind && kind != traffic.ProviderConfigKind {
		return nil, fault.Invalid.Errorf("providerConfigRef.kind is %q: it must be %s or %s", kind, traffic.ProviderConfigKind, traffic.ClusterProviderConfigKind)
	}
	r.Desired.Config = kind + " " + name.Name
	r.subscriber.Subscribe(notify.Config(name))
	config := NewConfig(name)
	switch err := r.reader.Client.Get(ctx, name, config, client.UnsafeDisableDeepCopy); {
	case apierrors.IsNotFound(err):
		return nil, fault.Invalid.Errorf("%s is not found: create it, or name another in spec.providerConfigRef", r.Desired.Config)
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", r.Desired.Config, err)
	}
	return config, nil
}

func (r *Resolver) locate(section *driver.Section) error {
	d, kind := &r.Desired, r.kind
	if kind.LocationPath == "" {
		return nil
	}
	home := cmp.Or(section.Location, d.ID.Namespace)
	d.Location = cmp.Or(document.Get[string](d.Spec.Fields, kind.LocationPath), home)
	if d.Location != home && !plan.Matches(section.AllowedLocations, d.Location) {
		return plan.Refuse(traffic.ReasonNotAllowed, "forProvider.%s is %s, which %s does not list in %s", kind.LocationPath, d.Location, d.Config, section.AllowedLocationsField)
	}
	if kind.SublocationPath != "" {
		d.Location += "/" + document.Get[string](d.Spec.Fields, kind.SublocationPath)
	}
	return nil
}

func (r *Resolver) readCredentials(ctx context.Context, access *Access) (err error) {
	settings := &access.Settings
	if r.reader.SignIn != nil {
		if done, err := r.reader.SignIn(r.kind.Backend.Name, settings); done || err != nil {
			return err
		}
	}
	if settings.Secret, err = r.credential(ctx, access, settings.Credentials); err == nil && settings.Identity != nil {
		settings.IdentitySecret, err = r.credential(ctx, access, *settings.Identity)
	}
	return err
}

func (r *Resolver) credential(ctx context.Context, access *Access, from traffic.Credentials) (string, error) {
	var value, place string
	switch from.Source {
	case traffic.SourceSecret, traffic.SourceAccessToken:
		name := types.NamespacedName{Namespace: from.SecretRef.Namespace, Name: from.SecretRef.Name}
		value, err := r.secretValue(ctx, name, from.SecretRef.Key)
		if err == nil {
			access.Secrets = append(access.Secrets, r.secrets[name])
		} else if fault.Of(err) == fault.Waiting {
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
	if value = strings.TrimSpace(driver.TidySecret(value)); value == "" {
		return "", fault.Invalid.Errorf("%s is empty", place)
	}
	return value, nil
}

// Unusable words the error for credentials that open no connection, and keeps them out of messages.
func (r *Resolver) Unusable(access *Access, err error) error {
	r.SecretValues = append(r.SecretValues, secretWords(access.Settings.Secret+" "+access.Settings.IdentitySecret)...)
	return fmt.Errorf("cannot use the %s credentials of %s: %w", r.kind.Backend.Name, r.Desired.Config, err)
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

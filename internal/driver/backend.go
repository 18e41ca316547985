package driver

import (
	"context"
	"time"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// A Backend is an API that several kinds reach through one connection.
type Backend struct {
	// Name is the backend's section in a provider config.
	Name string
	// Section reads that section. It returns nil if the config has none.
	Section func(spec *traffic.ClusterProviderConfigSpec) *Section
	// Open builds a session, sending no request. The context lasts as long as the connection.
	Open func(ctx context.Context, settings Settings) (Session, error)

	// RequestsPerMinute is the default rate limit, if it is low enough that the
	// engine should send few requests at once and poll seldom.
	RequestsPerMinute int
	// OverdueAfter is how long a change may be pending before Synced turns false. The default is 5 minutes.
	OverdueAfter time.Duration

	// ConditionalWrites means that a write based on an outdated read fails
	// harmlessly, so that the engine need not read first: Create fails on a taken
	// name, and Update and Delete fail as fault.Stale unless live is the current
	// version. Update must then write the whole object.
	ConditionalWrites bool
	// AssignsNames means that the backend chooses external names. Create must return
	// the object, and is not repeated until Capabilities.Find has shown that it had no effect.
	AssignsNames bool
	// CredentialsSelectAccount means that no request names the account, so that
	// with the credentials of another one every object looks deleted.
	CredentialsSelectAccount bool
}

// A Section is one backend's part of a provider config.
type Section struct {
	Credentials traffic.Credentials
	// Identity is a second set of credentials that signs in on behalf of the first.
	Identity *traffic.Credentials
	// Context selects among several sets of credentials in one file.
	Context  string
	Endpoint string
	traffic.Transport

	// Location is the default project. If it is empty, a kind with a
	// LocationPath defaults to the resource's namespace.
	Location string
	// AllowedLocations are globs for the other locations allowed, and
	// AllowedLocationsField is the config's name for that list.
	AllowedLocations      []string
	AllowedLocationsField string
	SharedObjects         []string
}

// Settings are all that a backend needs to open a session.
type Settings struct {
	Section
	// Secret and IdentitySecret are the contents behind Credentials and Identity,
	// trimmed. They are empty only for sources that use the provider's identity.
	Secret, IdentitySecret string
	// Restricted is set for a namespaced config, which must never reach the
	// provider's identity, files or commands.
	Restricted bool
	// Network makes connections and HTTP clients that obey the config.
	Network rest.Network
}

// A Session is an open connection. A kind's Client function asserts its concrete type.
type Session interface {
	// Endpoint identifies the backend, in one spelling and without credentials.
	// Resources are bound to it.
	Endpoint() string
	// SecretValues lists what to keep out of messages, such as the token inside a
	// kubeconfig or one that the session fetched.
	SecretValues() []string
}

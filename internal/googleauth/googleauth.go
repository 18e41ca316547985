// Package googleauth turns Google credentials into access tokens.
package googleauth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/impersonate"
	"google.golang.org/api/option"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// Google's libraries send token requests without a context.
const tokenTimeout = 20 * time.Second

// GKE needs the email scope to match a caller with its role bindings.
var scopes = []string{
	"https://www.googleapis.com/auth/cloud-platform",
	"https://www.googleapis.com/auth/userinfo.email",
}

// Credentials say who to act as. Set one of JSON, AccessToken and Injected.
type Credentials struct {
	// JSON is a credentials file as Google issues it.
	JSON []byte
	// AccessToken is used as it is, and never renewed.
	AccessToken string
	// Injected stands for the provider's own identity.
	Injected bool
	// Impersonate is the address of a service account to act as in turn.
	Impersonate string
	// Trusted is true for an operator's credentials. A tenant's can only be a
	// service-account key or a token, as other types name files and commands.
	Trusted bool
}

// TokenSource returns tokens for the credentials, renewing them as they expire. The source's
// errors are fault.Denied for a refusal, and else fault.Unavailable. ctx must last as long as it does.
func TokenSource(ctx context.Context, network rest.Network, c Credentials) (oauth2.TokenSource, error) {
	// Asking for a token is a POST, but changes nothing, and reads need one too.
	network.BeforeWrite = nil
	client, err := network.Client(ctx, rest.Pacing{})
	if err != nil {
		return nil, err
	}
	s := &signIn{next: client.Transport}
	client.Transport, client.Timeout = s, tokenTimeout
	ctx = context.WithValue(ctx, oauth2.HTTPClient, client)
	source, err := c.source(ctx)
	if err != nil {
		return nil, fault.Denied.Errorf("%w", err)
	}
	s.tokens = tokenFunc(func() (*oauth2.Token, error) {
		token, err := source.Token()
		s.noteMetadataFailure(err)
		return token, err
	})
	if c.Impersonate == "" {
		return s, nil
	}
	signedIn := *client
	signedIn.Transport = &oauth2.Transport{Source: s.tokens, Base: s}
	config := impersonate.CredentialsConfig{TargetPrincipal: c.Impersonate, Scopes: scopes}
	if s.tokens, err = impersonate.CredentialsTokenSource(ctx, config, option.WithHTTPClient(&signedIn)); err != nil {
		return nil, fault.Denied.Errorf("cannot impersonate %s: %w", c.Impersonate, err)
	}
	return s, nil
}

func (c Credentials) source(ctx context.Context) (oauth2.TokenSource, error) {
	token := strings.TrimSpace(c.AccessToken)
	file := bytes.TrimSpace(bytes.TrimPrefix(c.JSON, []byte("\uFEFF")))
	switch {
	case c.Injected && !c.Trusted:
		return nil, errors.New("cannot use the provider's Google identity: only a ClusterProviderConfig can")
	case c.Injected:
		source, err := google.DefaultTokenSource(ctx, scopes...)
		if err != nil {
			return nil, fmt.Errorf("cannot find the provider's Google identity: %w", err)
		}
		return source, nil
	case strings.HasPrefix(token, "{"):
		return nil, errors.New("cannot use JSON as an access token: for a key, set the credentials source to Secret")
	case token != "":
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}), nil
	case len(file) == 0:
		return nil, errors.New("cannot use the Google credentials: they are empty")
	default:
		return fromFile(ctx, file, c.Trusted)
	}
}

func fromFile(ctx context.Context, file []byte, trusted bool) (oauth2.TokenSource, error) {
	var header struct {
		Type google.CredentialsType `json:"type"`
	}
	// The parser's error is left out because it quotes the input.
	if json.Unmarshal(file, &header) != nil || header.Type == "" {
		return nil, errors.New("cannot read the Google credentials: expected a JSON key file; for a bare token, set the credentials source to AccessToken")
	}
	if !trusted && header.Type != google.ServiceAccount {
		return nil, errors.New("cannot use the Google credentials: a namespaced ProviderConfig takes only a service-account key or an access token")
	}
	credentials, err := google.CredentialsFromJSONWithType(ctx, file, header.Type, scopes...)
	if err != nil {
		return nil, fmt.Errorf("cannot read the Google credentials: %w", err)
	}
	return credentials.TokenSource, nil
}

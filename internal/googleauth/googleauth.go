// Package googleauth turns Google credentials into access tokens.
package googleauth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/impersonate"
	"google.golang.org/api/option"
)

const (
	// Google's libraries send token requests without a context.
	tokenTimeout  = 20 * time.Second
	maxErrorBytes = 64 << 10
)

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

// TokenSource returns tokens for the credentials, renewing them as they expire.
// Token requests go through transport, and ctx must last as long as the source.
func TokenSource(ctx context.Context, transport http.RoundTripper, c Credentials) (oauth2.TokenSource, error) {
	client := &http.Client{
		Transport:     explainRefusals{transport},
		Timeout:       tokenTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, client)
	source, err := c.source(ctx)
	if err != nil || c.Impersonate == "" {
		return source, err
	}
	signedIn := *client
	signedIn.Transport = &oauth2.Transport{Source: source, Base: client.Transport}
	config := impersonate.CredentialsConfig{TargetPrincipal: c.Impersonate, Scopes: scopes}
	source, err = impersonate.CredentialsTokenSource(ctx, config, option.WithHTTPClient(&signedIn))
	if err != nil {
		return nil, fmt.Errorf("cannot impersonate %s: %w", c.Impersonate, err)
	}
	return source, nil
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

// explainRefusals turns a refusal into an error that holds only its stated
// reason. Google's libraries would quote the whole body, whoever sent it.
type explainRefusals struct{ next http.RoundTripper }

func (t explainRefusals) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	var body struct {
		Error json.RawMessage `json:"error"`
	}
	// OAuth endpoints give a code, and the IAM API an object with a status.
	var reason struct{ Status string }
	if json.NewDecoder(io.LimitReader(response.Body, maxErrorBytes)).Decode(&body) == nil && json.Unmarshal(body.Error, &reason) != nil {
		_ = json.Unmarshal(body.Error, &reason.Status)
	}
	return nil, errors.New(strings.TrimSpace(fmt.Sprintf("the credentials were refused: HTTP %d %.40s", response.StatusCode, reason.Status)))
}

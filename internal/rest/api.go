package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// An API is a JSON API at one base URL, with one set of credentials.
type API struct {
	Client  *http.Client
	BaseURL string
	// Header is added to each request. It carries the credentials, unless the client does.
	Header http.Header
	// Classify turns a reply that is no success into an error.
	Classify func(reply *http.Response, body []byte) error
}

// Endpoint returns the base URL.
func (a *API) Endpoint() string { return a.BaseURL }

// Send makes one request, with no body if that is nil, and returns the body of a successful reply.
func (a *API) Send(ctx context.Context, method, path string, body any) ([]byte, error) {
	reply, err := a.Stream(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	return ReadReply(reply)
}

// Stream is Send for a caller that reads and closes the reply itself.
// It takes a path, never a link from a reply, so the credentials go only to the configured server.
func (a *API) Stream(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return nil, fault.Invalid.Errorf("cannot encode the request: %w", err)
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, a.BaseURL+path, &payload)
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot build the request: %w", err)
	}
	request.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"provider-traffic"}}
	maps.Copy(request.Header, a.Header)
	reply, err := a.Client.Do(request)
	if err != nil {
		return nil, Cause(err)
	}
	if reply.StatusCode < http.StatusMultipleChoices {
		return reply, nil
	}
	// The status still tells the class if the body cannot be read.
	content, _ := ReadReply(reply)
	return nil, a.Classify(reply, content)
}

// CheckToken refuses credentials that hold more than a token, such as a whole config file.
func CheckToken(token string) error {
	if strings.ContainsFunc(token, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
		return fault.Invalid.Errorf("cannot use the credentials: they must be the API token alone, with no space or line break inside")
	}
	return nil
}

// Segment escapes text as one more part of a path, even if it is "..".
func Segment(text string) string {
	return "/" + strings.ReplaceAll(url.PathEscape(text), ".", "%2E")
}

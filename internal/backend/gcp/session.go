package gcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/google/uuid"
	"golang.org/x/oauth2"
	compute "google.golang.org/api/compute/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// A session sends requests to Compute Engine. It does without compute.Service,
// which would link every call of the API into the binary.
type session struct {
	api       rest.API
	tokens    oauth2.TokenSource
	lastToken atomic.Pointer[oauth2.Token]
	addresses addressBook
}

// An Object is a remote object. It is kept as text, which takes a fraction of
// the memory of a parsed one.
type Object struct {
	name string
	json json.RawMessage
	// endpoints are those of an endpoint group, which has a call of its own for them.
	endpoints []document.Object
}

func (o *Object) parse() (document.Object, error) { return parseBody(o.json) }

// parseBody reads whole numbers as int64, so that large ones survive.
func parseBody(text json.RawMessage) (document.Object, error) {
	var body document.Object
	if err := utiljson.Unmarshal(text, &body); err != nil {
		return nil, fmt.Errorf("cannot read Compute Engine's answer: %w", err)
	}
	return body, nil
}

// header is the part of an answer that shows it to be Compute Engine's.
type header struct{ Kind, Name string }

func (h header) check() error {
	if !strings.HasPrefix(h.Kind, "compute#") {
		return errForeignAnswer
	}
	return nil
}

var errForeignAnswer = fault.Unknown.Errorf("cannot read the answer: it is not Compute Engine's; check gcp.endpoint and any proxy on the way")

func (s *session) Endpoint() string { return s.api.BaseURL }

// Token remembers each token, so that SecretValues can name it.
func (s *session) Token() (*oauth2.Token, error) {
	token, err := s.tokens.Token()
	if err == nil {
		s.lastToken.Store(token)
	}
	return token, err
}

func (s *session) SecretValues() []string {
	if token := s.lastToken.Load(); token != nil {
		return []string{token.AccessToken}
	}
	return nil
}

// A call is one request. Its path is escaped already.
type call struct {
	method, path string
	query        url.Values
	body         any
}

// send makes one call and reads the answer into reply.
func (s *session) send(ctx context.Context, c call, reply any) error {
	path := strings.TrimSuffix("/"+c.path+"?prettyPrint=false&"+c.query.Encode(), "&")
	body, err := s.api.Send(ctx, c.method, path, c.body)
	if err != nil {
		return err
	}
	if json.Unmarshal(body, reply) != nil {
		return errForeignAnswer
	}
	return nil
}

// get returns nil if Compute Engine says that this very object does not exist.
func (s *session) get(ctx context.Context, link wire.Link) (*Object, error) {
	object := &Object{name: link.Name}
	if err := s.send(ctx, call{method: http.MethodGet, path: link.String()}, &object.json); err != nil {
		if isAbsent(err, link) {
			return nil, nil
		}
		return nil, err
	}
	var h header
	if json.Unmarshal(object.json, &h) != nil || h.check() != nil || h.Name != link.Name {
		return nil, errForeignAnswer
	}
	return object, nil
}

func (s *session) list(ctx context.Context, project, collection string) ([]*Object, error) {
	items, err := pages[json.RawMessage](ctx, s, http.MethodGet, collectionPath(project, collection))
	if err != nil {
		return nil, err
	}
	objects := make([]*Object, 0, len(items))
	for _, item := range items {
		// An item without a name cannot be any resource's.
		if h := (header{}); json.Unmarshal(item, &h) == nil && h.Name != "" {
			objects = append(objects, &Object{name: h.Name, json: item})
		}
	}
	return objects, nil
}

func pages[T any](ctx context.Context, s *session, method, path string) ([]T, error) {
	var items []T
	query := url.Values{}
	err := rest.ReadPages(ctx, path, func(ctx context.Context) (bool, error) {
		var page struct {
			header
			Items         []T
			NextPageToken string
		}
		if err := s.send(ctx, call{method: method, path: path, query: query}, &page); err != nil {
			return false, err
		}
		items = append(items, page.Items...)
		query.Set("pageToken", page.NextPageToken)
		return page.NextPageToken != "", page.check()
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

// write makes a call that starts an operation.
func (s *session) write(ctx context.Context, c call) (driver.Result[Object], error) {
	if !strings.HasSuffix(c.path, "/setLabels") {
		// With an id, a request that a proxy repeats takes effect once.
		c.query = url.Values{"requestId": {uuid.NewString()}}
	}
	operation, err := s.operation(ctx, c)
	if err != nil {
		return driver.Result[Object]{}, err
	}
	if operation.Status == "DONE" {
		return driver.Result[Object]{}, failureOf(operation)
	}
	return driver.Result[Object]{Operation: operation.Name}, nil
}

// Poll reads an operation once.
func (s *session) Poll(ctx context.Context, project, name string) (bool, error) {
	link, ok := wire.ParseLink(globalLink(project, "operations", name).String())
	if !ok {
		return true, nil
	}
	operation, err := s.operation(ctx, call{method: http.MethodGet, path: link.String()})
	switch {
	case isAbsent(err, link):
		return true, nil
	case err != nil || operation.Status != "DONE":
		return false, err
	}
	return true, failureOf(operation)
}

func (s *session) operation(ctx context.Context, c call) (*compute.Operation, error) {
	var operation compute.Operation
	if err := s.send(ctx, c, &operation); err != nil {
		return nil, err
	}
	if operation.Name == "" || operation.Status == "" {
		return nil, errForeignAnswer
	}
	return &operation, nil
}

func globalLink(project, collection, name string) wire.Link {
	return wire.Link{Project: project, Location: "global", Collection: collection, Name: name}
}

func collectionPath(project, collection string) string {
	return "projects/" + url.PathEscape(project) + "/global/" + collection
}

// quotaOf names the quota that a request counts against. Each project has one for reads and one for writes.
func quotaOf(request *http.Request) string {
	_, path, _ := strings.Cut(request.URL.Path, "/projects/")
	project, _, _ := strings.Cut(path, "/")
	if request.Method == http.MethodGet || strings.HasSuffix(path, "/listNetworkEndpoints") {
		return project + "/reads"
	}
	return project + "/writes"
}

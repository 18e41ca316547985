package rancher

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const (
	entriesPath   = "/globaldnses"
	providersPath = "/globaldnsproviders"

	pageSize = "5000"
	// grantDelay bounds how long Rancher takes to give a standard user access to their new object.
	grantDelay = 30 * time.Second
)

// A collection holds the calls that entries and providers share. W is the wire form.
type collection[W any, PW wire[W]] struct {
	*session
	path string
	// awaitingGrant holds the names that we may have created but have not read yet.
	awaitingGrant *cache.Expiring
}

type wire[W any] interface {
	*W
	common() *object
}

func newCollection[W any, PW wire[W]](s driver.Session, path string) collection[W, PW] {
	return collection[W, PW]{session: s.(*session), path: path, awaitingGrant: cache.NewExpiring()}
}

func (c collection[W, PW]) pathOf(name string) string {
	return c.path + rest.Segment(idPrefix+name)
}

func (collection[W, PW]) Name(w *W) string { return strings.TrimPrefix(PW(w).common().ID, idPrefix) }

func (c collection[W, PW]) Get(ctx context.Context, key driver.Key) (*W, error) {
	if len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
		if key.Deleting {
			return nil, nil
		}
		return nil, invalidName(key.Name)
	}
	w, err := c.exchange(ctx, http.MethodGet, c.pathOf(key.Name), key.Name, nil)
	switch {
	case refusedAs(err, codeNotFound):
		return nil, nil
	case refusedAs(err, codeForbidden):
		return c.getHidden(ctx, key.Name)
	case err == nil:
		c.awaitingGrant.Delete(key.Name)
	}
	return w, err
}

// getHidden settles a 403, which is all that a standard user learns of a missing object, as of someone
// else's. Calling both absent is safe: the create that may follow fails on a name that is taken.
func (c collection[W, PW]) getHidden(ctx context.Context, name string) (*W, error) {
	listed, err := c.list(ctx, url.Values{"name": {name}})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(listed, func(w *W) bool { return c.Name(w) == name }); i >= 0 {
		return listed[i], nil
	}
	if _, waiting := c.awaitingGrant.Get(name); waiting {
		return nil, fault.Waiting.Errorf("waiting for Rancher to give the token access to the new object")
	}
	return nil, nil
}

func (c collection[W, PW]) List(ctx context.Context, _ string) ([]*W, string, error) {
	objects, err := c.list(ctx, url.Values{})
	return objects, "", err
}

// list may return more than the filter asks for, since Rancher ignores one that it does not know.
func (c collection[W, PW]) list(ctx context.Context, filter url.Values) ([]*W, error) {
	filter.Set("limit", pageSize)
	// Rancher starts again at the first page when a marker has vanished, so objects can repeat.
	byID := map[string]*W{}
	err := rest.ReadPages(ctx, c.path, func(ctx context.Context) (bool, error) {
		content, err := c.Send(ctx, http.MethodGet, c.path+"?"+filter.Encode(), nil)
		if err != nil {
			return false, err
		}
		var page struct {
			Type       string            `json:"type"`
			Data       []json.RawMessage `json:"data"`
			Pagination struct {
				Next    string `json:"next"`
				Partial bool   `json:"partial"`
			} `json:"pagination"`
		}
		if json.Unmarshal(content, &page) != nil || page.Type != "collection" {
			return false, unexpectedReply("a list")
		}
		for _, item := range page.Data {
			w := c.decode(item)
			byID[PW(w).common().ID] = w
		}
		if page.Pagination.Next == "" && (!page.Pagination.Partial || filter.Has("marker")) {
			return false, nil
		}
		next, err := url.Parse(page.Pagination.Next)
		if err != nil || next.Query().Get("marker") == "" {
			return false, fault.Unknown.Errorf("cannot list %s: Rancher cut the list short without a marker to go on from", c.path)
		}
		filter.Set("marker", next.Query().Get("marker"))
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Collect(maps.Values(byID)), nil
}

func (c collection[W, PW]) create(ctx context.Context, name string, body any) (driver.Result[W], error) {
	if err := checkNewName(name); err != nil {
		return driver.Result[W]{}, err
	}
	w, err := c.exchange(ctx, http.MethodPost, c.path, name, body)
	if err == nil || fault.Of(err) == fault.Unknown {
		c.awaitingGrant.Set(name, nil, grantDelay)
	}
	return driver.Result[W]{Object: w}, err
}

func (c collection[W, PW]) update(ctx context.Context, name string, body any) (driver.Result[W], error) {
	w, err := c.exchange(ctx, http.MethodPut, c.pathOf(name), name, body)
	if refusedAs(err, codeNotFound) {
		err = fault.Stale.Errorf("%w", err)
	}
	return driver.Result[W]{Object: w}, err
}

func (c collection[W, PW]) Delete(ctx context.Context, key driver.Key, _ *W) (driver.Result[W], error) {
	content, err := c.Send(ctx, http.MethodDelete, c.pathOf(key.Name), nil)
	if err != nil && !refusedAs(err, codeNotFound) {
		return driver.Result[W]{}, err
	}
	c.awaitingGrant.Delete(key.Name)
	// A reply with a body is the object, which something still holds back.
	return driver.Result[W]{Gone: len(content) == 0}, nil
}

// exchange makes a request that Rancher answers with the named object.
func (c collection[W, PW]) exchange(ctx context.Context, method, path, name string, body any) (*W, error) {
	content, err := c.Send(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	if w := c.decode(content); PW(w).common().ID == idPrefix+name {
		return w, nil
	}
	return nil, unexpectedReply(idPrefix + name)
}

// decode keeps a failure with the object, so that one malformed object does not spoil a list.
func (collection[W, PW]) decode(content []byte) *W {
	w := new(W)
	if err := json.Unmarshal(content, w); err != nil {
		PW(w).common().malformed = fault.Invalid.Errorf("cannot read the object that Rancher holds: %w", err)
	}
	return w
}

func unexpectedReply(want string) error {
	return fault.Unknown.Errorf("the server's reply is not %s from Rancher's API: check rancher.url and any proxy before it", want)
}

// checkNewName is stricter than Get, which also finds what was made without Rancher's API.
func checkNewName(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return invalidName(name)
	}
	return nil
}

func invalidName(name string) error {
	return fault.Invalid.Errorf("cannot use the name %q: Rancher takes up to 63 lower-case letters, digits and hyphens, "+
		"without dots or the prefix %q; set the annotation crossplane.io/external-name to such a name", name, idPrefix)
}

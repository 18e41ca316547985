package oneandone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const pageSize = "1000"

// A refusal is an error in the API's own shape, as opposed to a proxy's.
type refusal struct {
	Type    string          `json:"type"`
	Message string          `json:"message"`
	Details json.RawMessage `json:"errors"`

	status int
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("1&1 answered %d %s: %s", r.status, r.Type, r.Message)
	if len(r.Details) > 0 && string(r.Details) != "null" {
		text += ": " + string(r.Details)
	}
	return text
}

func isNotFound(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == http.StatusNotFound
}

func classify(reply *http.Response, body []byte) error {
	status := reply.StatusCode
	class, r := fault.ForStatus(status), &refusal{status: status}
	if json.Unmarshal(body, r) != nil || r.Type == "" {
		return class.Errorf("the endpoint answered %d %s, and not as the Cloud Panel API does", status, http.StatusText(status))
	}
	if class == fault.Denied {
		return class.Errorf("%w (check the API key, its user's role and its allowed addresses)", r)
	}
	return class.Errorf("%w", r)
}

// send makes one request and decodes its reply.
func send[T any](ctx context.Context, api *rest.API, method, path string, body any) (T, error) {
	var decoded T
	content, err := api.Send(ctx, method, path, body)
	if err != nil {
		return decoded, err
	}
	if err := json.Unmarshal(content, &decoded); err != nil {
		return decoded, fault.Unknown.Errorf("cannot read the reply from 1&1: %w", err)
	}
	return decoded, nil
}

// pages yields a collection page by page.
// The API gives no total and may cap a page at any size, so a first page is
// never known to be the last: a caller that has enough saves a request by stopping.
func pages[T interface{ id() string }](ctx context.Context, api *rest.API, path string, filter url.Values) iter.Seq2[[]T, error] {
	query := url.Values{"per_page": {pageSize}}
	maps.Copy(query, filter)
	return func(yield func([]T, error) bool) {
		seen, number, fullPage := map[string]bool{}, 0, 0
		err := rest.ReadPages(ctx, path, func(ctx context.Context) (bool, error) {
			number++
			page, err := send[[]T](ctx, api, http.MethodGet, fmt.Sprintf("%s?%s&page=%d", path, query.Encode(), number), nil)
			if number > 1 && isNotFound(err) {
				return false, nil
			}
			if err != nil {
				return false, fmt.Errorf("cannot list %s: %w", path, err)
			}
			short := len(page) < fullPage
			fullPage = len(page)
			// Past the end, the last page may come again.
			page = slices.DeleteFunc(page, func(item T) bool { return seen[item.id()] })
			for _, item := range page {
				seen[item.id()] = true
			}
			return len(page) > 0 && yield(page, nil) && !short, nil
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

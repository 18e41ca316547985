package oneandone

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// list serves a collection as a bare array, with q, sort, paging and fields.
func list[T any](s *Simulator, all func(*http.Request) []T) endpoint[[]json.RawMessage] {
	return func(r *http.Request) ([]json.RawMessage, error) {
		query := r.URL.Query()
		search := []byte(strings.ToLower(query.Get("q")))
		items := []json.RawMessage{}
		for _, item := range all(r) {
			encoded, err := json.Marshal(item)
			if err != nil {
				return nil, err
			}
			if len(search) == 0 || bytes.Contains(bytes.ToLower(encoded), search) {
				items = append(items, encoded)
			}
		}
		if key := query.Get("sort"); key != "" {
			sortBy(items, key)
		}
		items, err := s.page(items, query)
		if err != nil || query.Get("fields") == "" {
			return items, err
		}
		return project(items, strings.Split(query.Get("fields"), ","))
	}
}

func fieldsOf(item json.RawMessage) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(item, &fields) // Encoded from a struct a moment ago.
	return fields
}

func sortBy(items []json.RawMessage, key string) {
	key, descending := strings.CutPrefix(key, "-")
	slices.SortStableFunc(items, func(a, b json.RawMessage) int { return bytes.Compare(fieldsOf(a)[key], fieldsOf(b)[key]) })
	if descending {
		slices.Reverse(items)
	}
}

func project(items []json.RawMessage, keep []string) ([]json.RawMessage, error) {
	for i, item := range items {
		fields := fieldsOf(item)
		maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return !slices.Contains(keep, name) })
		var err error
		if items[i], err = json.Marshal(fields); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (s *Simulator) page(items []json.RawMessage, query url.Values) ([]json.RawMessage, error) {
	number, badNumber := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size, badSize := strconv.Atoi(cmp.Or(query.Get("per_page"), strconv.Itoa(len(items)+1)))
	if badNumber != nil || badSize != nil || number < 1 || size < 1 {
		return nil, invalid("page and per_page must be positive numbers")
	}
	if s.Switch(CapPages) {
		size = min(size, PageCap)
	}
	pages := slices.Collect(slices.Chunk(items, size))
	if len(pages) == 0 {
		pages = append(pages, items)
	}
	switch {
	case number <= len(pages):
		return pages[number-1], nil
	case s.Switch(PastLastPageNotFound):
		return nil, notFound("page")
	case s.Switch(PastLastPageRepeats):
		return pages[len(pages)-1], nil
	}
	return []json.RawMessage{}, nil
}

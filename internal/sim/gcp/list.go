package gcp

import (
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

const (
	largestPage = 500
	smallPage   = 2
)

// A listing is a collection as one list call sees it.
type listing struct {
	kind  string
	names []string // sorted
	// get returns nil for a name that is not to be listed.
	get func(name string) Object
}

func (s *Simulator) list(c *call) (Object, error) {
	stale := s.Fires(c.request, control.StaleList)
	short := s.Fires(c.request, control.ShortList)
	s.mu.Lock()
	defer s.mu.Unlock()
	objects := s.project(c.project).collections[c.collection]
	l := listing{kind: kinds[c.collection].name, names: objects.names, get: func(name string) Object {
		if doc, changed := objects.listed[name]; changed && stale {
			return doc
		}
		if o := objects.byName[name]; !s.hidden(o) {
			return s.render(o)
		}
		return nil
	}}
	if stale {
		l.names = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(l.names), maps.Keys(objects.listed)))))
	} else {
		clear(objects.listed)
	}
	if short {
		l.names = l.names[:len(l.names)/2]
	}
	return s.page(c, l)
}

func (s *Simulator) listOperations(c *call) (Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	log := &s.project(c.project).operations
	return s.page(c, listing{kind: "operation", names: log.names, get: func(name string) Object {
		if op := log.byName[name]; op != nil {
			return op.doc
		}
		return nil
	}})
}

func (s *Simulator) page(c *call, l listing) (Object, error) {
	size, _ := strconv.Atoi(c.query.Get("maxResults")) // Checked against its schema.
	switch {
	case size > largestPage:
		return nil, invalid("maxResults", size, "Must be less than or equal to 500")
	case s.Switch(SmallPages) && size != 1:
		size = smallPage
	case size == 0:
		size = largestPage
	}
	matches, err := parseFilter(c.query.Get("filter"))
	if err != nil {
		return nil, err
	}
	names, err := l.remaining(c.query.Get("orderBy"), c.query.Get("pageToken"))
	if err != nil {
		return nil, err
	}

	path := strings.TrimSuffix(c.path(), "/")
	answer := Object{"kind": "compute#" + l.kind + "List", "id": path, "selfLink": linkPrefix + path}
	page := []any{}
	for _, name := range names {
		doc := l.get(name)
		if doc == nil || !matches(doc) {
			continue
		}
		if len(page) == size {
			answer["nextPageToken"] = base64.RawURLEncoding.EncodeToString([]byte(name))
			break
		}
		page = append(page, doc)
	}
	if len(page) > 0 || s.Switch(EmptyItems) {
		answer["items"] = page
	}
	return answer, nil
}

// remaining returns the names from a page token on. A token is the next name,
// so changes between two pages never hide or repeat another object.
func (l listing) remaining(order, token string) ([]string, error) {
	next, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil {
		return nil, invalid("pageToken", token, "Supplied pageToken is invalid.")
	}
	switch order {
	case "", "name":
		at, _ := slices.BinarySearch(l.names, string(next))
		return l.names[at:], nil
	case "creationTimestamp desc":
		created := map[string]string{}
		for _, name := range l.names {
			doc := l.get(name)
			created[name] = text(doc, "creationTimestamp") + text(doc, "insertTime") + name
		}
		names := slices.SortedFunc(slices.Values(l.names), func(a, b string) int { return strings.Compare(created[b], created[a]) })
		return names[max(0, slices.Index(names, string(next))):], nil
	default:
		return nil, invalid("orderBy", order, "Only name and creationTimestamp desc are supported.")
	}
}

package gcp

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

func (h harness) addRules(count int) {
	h.t.Helper()
	for i := range count {
		h.do(fmt.Sprintf(`POST forwardingRules {"name":"rule-%d","target":"global/targetHttpProxies/sandbox-proxy"}`, i))
	}
}

func (h harness) listAll(collection string) (names []string, pages int) {
	h.t.Helper()
	for token := ""; pages == 0 || token != ""; pages++ {
		page := h.do("GET " + collection + "?pageToken=" + token)
		for _, item := range items[Object](page, "items") {
			names = append(names, text(item, "name"))
		}
		token = text(page, "nextPageToken")
	}
	return names, pages
}

func TestPagesHoldEachObjectOnce(t *testing.T) {
	h := newHarness(t)
	h.addRules(1001)
	if names, pages := h.listAll(forwardingRules); pages != 3 || !slices.IsSorted(names) || len(slices.Compact(names)) != 1001 {
		t.Errorf("%d names on %d pages", len(names), pages)
	}
}

func TestListQueriesAndFaults(t *testing.T) {
	h := newHarness(t)
	lists := func(query string, want ...string) {
		t.Helper()
		if got := h.names("GET forwardingRules?" + query); !slices.Equal(got, want) {
			t.Errorf("%s lists %v, want %v", query, got, want)
		}
	}
	h.addRules(3)
	lists("filter="+url.QueryEscape(`(name = "rule-0") OR (name = "rule-2")`), "rule-0", "rule-2")
	lists("filter="+url.QueryEscape(`name ne .*-[01]`), "rule-2")
	h.holds(h.do("GET forwardingRules?maxResults=1&fields=items(name)"), `{"items":[{"name":"rule-0"}],"kind":null}`)

	h.do("DELETE forwardingRules/rule-0")
	h.fault(control.StaleList)
	lists("", "rule-0", "rule-1", "rule-2")
	h.fault(control.ShortList)
	lists("", "rule-1")
	lists("", "rule-1", "rule-2")
}

package provider

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp"
	"github.com/provider-traffic/provider-traffic/internal/backend/istio"
	"github.com/provider-traffic/provider-traffic/internal/backend/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/backend/rancher"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const (
	// heapCap is the most that one refused list may hold at a time.
	heapCap = 400 << 20
	// allocationCap is the most that a list may allocate in all if it is refused while it holds
	// next to nothing. Decoding a crowded page before refusing it would take more.
	allocationCap = 32 << 20
)

// A lister lists one kind of a backend. Page has the verbs for a page's items and its number.
type lister struct {
	page string
	// field is a field of an item that the backend keeps in memory.
	field string
	list  func(ctx context.Context, url string) error
}

func listerOf[P, O, W any](kind *driver.Definition[P, O, W], secret, field, page string) lister {
	return lister{page: page, field: field, list: func(ctx context.Context, url string) error {
		session, err := kind.Backend.Open(ctx, driver.Settings{
			Section: driver.Section{Endpoint: url, Credentials: traffic.Credentials{Source: traffic.SourceAccessToken}},
			Secret:  strings.ReplaceAll(secret, "URL", url),
			Network: rest.Network{RequestsPerMinute: 600_000},
		})
		if err == nil {
			_, _, err = kind.Client(session).List(ctx, "shop")
		}
		return err
	}}
}

func TestAnEndlessListIsRefusedUnderAMemoryCap(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a paging link was followed to another host") }))
	defer elsewhere.Close()
	next := `"` + elsewhere.URL + `/next?marker=%[2]d"`

	for backend, l := range map[string]lister{
		"kubernetes": listerOf(istio.DestinationRule, kubeconfig("URL"), "spec", `{"kind": "DestinationRuleList", "items": [%[1]s], "metadata": {"continue": `+next+`}}`),
		"gcp":        listerOf(gcp.HealthCheck, "token", "id", `{"kind": "compute#healthCheckList", "items": [%[1]s], "nextPageToken": `+next+`}`),
		"rancher":    listerOf(rancher.GlobalDNS, "token", "id", `{"type": "collection", "data": [%[1]s], "pagination": {"next": `+next+`}}`),
		"oneandone":  listerOf(oneandone.LoadBalancer, "token", "id", `[%[1]s]`),
	} {
		for name, c := range map[string]struct {
			items, padding int
			refusal        string
			// grows means that the list piles up objects before it is refused.
			grows bool
		}{
			"short pages":    {items: 1, refusal: "200 pages"},
			"large objects":  {items: 4, padding: 1 << 20, refusal: "list is over the limit of 128 MiB", grows: true},
			"tiny objects":   {items: 50_000, refusal: "list is over the limit of 128 MiB", grows: true},
			"a crowded page": {items: 300_000, refusal: "reply is over the limit of 32 MiB"},
		} {
			t.Run(backend+"/"+name, func(t *testing.T) {
				var pages, heap atomic.Int64
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					page := pages.Add(1)
					if c.grows && page%16 == 0 {
						runtime.GC()
						heap.Store(int64(memory().HeapAlloc))
					}
					// The page is streamed, as the server's memory counts too.
					head, tail, _ := strings.Cut(fmt.Sprintf(l.page, "ITEMS", page), "ITEMS")
					out, padding := bufio.NewWriter(w), strings.Repeat("x", c.padding)
					for i := range c.items {
						_, _ = fmt.Fprintf(out, `%s{"%s":"%d-%d%s"}`, head, l.field, page, i, padding)
						head = ","
					}
					_, _ = out.WriteString(tail)
					_ = out.Flush()
				}))
				defer server.Close()
				before := memory().TotalAlloc
				if err := l.list(t.Context(), server.URL); err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("got %v, want %q", err, c.refusal)
				}
				measure, used, limit := "held", heap.Load(), int64(heapCap)
				if !c.grows {
					measure, used, limit = "allocated", int64(memory().TotalAlloc-before), allocationCap
				}
				if t.Logf("%d pages, %d MiB %s", pages.Load(), used>>20, measure); used == 0 || used > limit {
					t.Errorf("want more than nothing and at most %d MiB", limit>>20)
				}
			})
		}
	}
}

func memory() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

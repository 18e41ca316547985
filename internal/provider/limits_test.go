package provider

import (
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
	"github.com/provider-traffic/provider-traffic/internal/engine"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// heapCap is the most that one refused list may hold at a time.
const heapCap = 400 << 20

// A lister lists one kind of a backend. Page has the verbs for a page's items and its number.
type lister struct {
	page string
	list func(ctx context.Context, url string) error
}

func listerOf[P, O, W any](kind *engine.Definition[P, O, W], secret, page string) lister {
	return lister{page: page, list: func(ctx context.Context, url string) error {
		session, err := kind.Backend.Open(ctx, engine.Settings{
			Section: engine.Section{Endpoint: url, Credentials: traffic.Credentials{Source: traffic.SourceAccessToken}},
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
	const kubeconfig = "{clusters: [{name: c, cluster: {server: URL}}], contexts: [{name: c, context: {cluster: c}}]}"

	for backend, l := range map[string]lister{
		"kubernetes": listerOf(istio.DestinationRule, kubeconfig, `{"kind": "DestinationRuleList", "items": [%[1]s], "metadata": {"continue": `+next+`}}`),
		"gcp":        listerOf(gcp.HealthCheck, "token", `{"kind": "compute#healthCheckList", "items": [%[1]s], "nextPageToken": `+next+`}`),
		"rancher":    listerOf(rancher.GlobalDNS, "token", `{"type": "collection", "data": [%[1]s], "pagination": {"next": `+next+`}}`),
		"oneandone":  listerOf(oneandone.LoadBalancer, "token", `[%[1]s]`),
	} {
		for name, c := range map[string]struct {
			items, padding int
			refusal        string
		}{
			"short pages":    {items: 1, refusal: "200 pages"},
			"large objects":  {items: 4, padding: 1 << 20, refusal: "list is over the limit of 128 MiB"},
			"tiny objects":   {items: 50_000, refusal: "list is over the limit of 128 MiB"},
			"a crowded page": {items: 300_000, refusal: "reply is over the limit of 32 MiB"},
		} {
			t.Run(backend+"/"+name, func(t *testing.T) {
				var pages, heap atomic.Int64
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					page := pages.Add(1)
					if page%8 == 0 && c.items > 1 {
						heap.Store(liveHeap())
					}
					items := make([]string, c.items)
					for i := range items {
						items[i] = fmt.Sprintf(`{"id":"%d-%d%s"}`, page, i, strings.Repeat("x", c.padding))
					}
					_, _ = fmt.Fprintf(w, l.page, strings.Join(items, ","), page)
				}))
				defer server.Close()
				if err := l.list(t.Context(), server.URL); err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("got %v, want %q", err, c.refusal)
				}
				if t.Logf("%d pages, %d MiB held", pages.Load(), heap.Load()>>20); heap.Load() > heapCap {
					t.Errorf("that is over the cap of %d MiB", heapCap>>20)
				}
			})
		}
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

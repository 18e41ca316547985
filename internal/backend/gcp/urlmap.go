package gcp

import (
	"strings"

	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	urlMap         = v1alpha1.URLMapParameters
	observedURLMap = v1alpha1.URLMapObservation
)

// URLMap defines the kind.
var URLMap = define(&kind[urlMap, observedURLMap]{
	Definition: engine.Definition[urlMap, observedURLMap, Object]{
		New:        v1alpha1.NewURLMap,
		Collection: "urlMaps",
		Import:     terraform("google_compute_url_map"),
		Tree:       engine.Tree{Stage: engine.StageURLMap},
		ItemKeys:   []string{"priority", "backendService", "paths", "hosts"},
		Links:      map[string]engine.Link{"defaultService": serviceLink, "service": serviceLink, "backendService": serviceLink},
	},
	replaced: true,
	tidy: func(m *urlMap) {
		wire.Visit(m, func(header *v1alpha1.HeaderOption) {
			if header.Replace == nil {
				header.Replace = new(!strings.Contains(ptr.Deref(header.HeaderValue, ""), "{"))
			}
		})
	},
	complete: func(body, _ document.Object, _ engine.Request[urlMap]) error {
		if body["defaultService"] == nil && body["defaultUrlRedirect"] == nil && document.Lookup(body, "defaultRouteAction.weightedBackendServices") == nil {
			return fault.Invalid.Errorf("cannot route without a default: set defaultService, defaultUrlRedirect or defaultRouteAction.weightedBackendServices")
		}
		return nil
	},
})

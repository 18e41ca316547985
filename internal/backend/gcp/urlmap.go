package gcp

import (
	"strings"

	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	urlMap         = v1alpha1.URLMapParameters
	observedURLMap = v1alpha1.URLMapObservation
)

// URLMap defines the kind.
var URLMap = define(v1alpha1.NewURLMap, &kind[urlMap, observedURLMap]{
	Traits: driver.Traits{
		Collection: "urlMaps",
		Import:     terraform("google_compute_url_map"),
		Tree:       driver.Tree{Stage: driver.StageURLMap},
		ItemKeys:   []string{"priority", "backendService", "paths", "hosts"},
		Links:      map[string]driver.Link{"defaultService": serviceLink, "service": serviceLink, "backendService": serviceLink},
	},
	replaced: true,
	tidy: func(m *urlMap) {
		wire.Visit(m, func(header *v1alpha1.HeaderOption) {
			if header.Replace == nil {
				header.Replace = new(!strings.Contains(ptr.Deref(header.HeaderValue, ""), "{"))
			}
		})
	},
	complete: func(body, _ document.Object, _ driver.Request[urlMap]) error {
		if body["defaultService"] == nil && body["defaultUrlRedirect"] == nil && document.Lookup(body, "defaultRouteAction.weightedBackendServices") == nil {
			return fault.Invalid.Errorf("cannot route without a default: set defaultService, defaultUrlRedirect or defaultRouteAction.weightedBackendServices")
		}
		return nil
	},
})

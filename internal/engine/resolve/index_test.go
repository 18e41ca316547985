package resolve

import (
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/driver"
)

func TestIndexKeys(t *testing.T) {
	const (
		observer  = "spec: {managementPolicies: [Observe]}, "
		finalizer = "finalizers: [finalizer.managedresource.crossplane.io]"
		deleted   = `deletionTimestamp: "2026-01-01T00:00:00Z"`
		annotated = `traffic.crossplane.io/binding: '{"mark":"shop/web/1","location":"demo","name":"web","credentials":["k1","k2"]}'`
		announced = `crossplane.io/external-create-pending: "2026-01-01T00:00:00Z"`
		linked    = "status: {references: [{kind: URLMap, name: main, value: v1}]}"
	)
	synced := func(reason string) string { return "status: {conditions: [{type: Synced, reason: " + reason + "}]}" }
	tests := map[*Index]map[string]struct{ resource, want string }{
		ByConfig: {
			"the default":                   {"", "/default"},
			"a namespaced config":           {"spec: {providerConfigRef: {kind: ProviderConfig, name: edge}}", "shop/edge"},
			"not allowed":                   {synced("NotAllowed"), ""},
			"too late for the config":       {synced("ConfigTerminating"), ""},
			"any other failure":             {synced("NotOwned"), "/default"},
			"not allowed any more":          {"metadata: {" + finalizer + "}, " + synced("NotAllowed"), "/default"},
			"deleted, with an object left":  {"metadata: {" + finalizer + ", " + deleted + "}", "/default"},
			"deleted, and released already": {"metadata: {" + deleted + "}", ""},
		},
		ByObject: {
			"a holder":                    {"status: {binding: {mark: shop/web/1}, heldId: one}", "one"},
			"an observer":                 {observer + "status: {binding: {mark: shop/web/1}, heldId: one}", ""},
			"a copy of its status":        {"status: {binding: {mark: bank/web/1}, heldId: one}", ""},
			"an adoption under way":       {"status: {binding: {mark: shop/web/1, adoptedId: two}, operation: {verb: update}}", "two"},
			"an adoption that was lost":   {"status: {binding: {mark: shop/web/1, adoptedId: two}}", ""},
			"an update after an adoption": {"status: {binding: {mark: shop/web/1, adoptedId: one}, heldId: one, operation: {verb: update}}", "one"},
		},
		ByReference: {
			"with and without the value": {linked, "URLMap/main/ URLMap/main/v1"},
			"an observer":                {observer + linked, ""},
		},
		ByCreation: {
			"steps are left":      {"status: {binding: {mark: shop/web/1, location: demo, name: web}, unfinished: true}", "demo/web"},
			"none is left":        {"status: {binding: {mark: shop/web/1, location: demo, name: web}}", ""},
			"a create is pending": {"metadata: {annotations: {" + annotated + ", " + announced + "}}", "demo/web"},
			"a copy of that":      {"metadata: {name: copy, annotations: {" + annotated + ", " + announced + "}}", ""},
		},
		ByCredentials: {
			"two keys":           {"status: {heldId: one, binding: {credentials: [k1, k2]}}", "k1 k2"},
			"one key":            {"status: {heldId: one, binding: {credentials: [k1]}}", ""},
			"no object":          {"status: {binding: {credentials: [k1, k2]}}", ""},
			"only an annotation": {"metadata: {annotations: {" + annotated + "}}, status: {heldId: one}", ""},
		},
	}
	equal(t, len(Indexes), len(tests))
	for index, cases := range tests {
		for name, c := range cases {
			t.Run(index.Name+"/"+name, func(t *testing.T) {
				equal(t, c.want, strings.Join(index.Keys(certificates, parse(t, certificates, c.resource)), " "))
			})
		}
	}
}

func TestWhichKindsAnIndexCovers(t *testing.T) {
	covering := func(linkable bool, traits driver.Traits, selectsAccount bool) (names []string) {
		traits.Backend = &driver.Backend{CredentialsSelectAccount: selectsAccount}
		for _, index := range Indexes {
			if index.Covers(&driver.Kind{Traits: traits, Linkable: linkable}) {
				names = append(names, index.Name)
			}
		}
		return names
	}
	steps := driver.Traits{SetAfterCreate: []string{"armor"}}
	equal(t, []string{"config", "object"}, covering(true, driver.Traits{}, false))
	equal(t, []string{"config", "object", "reference"}, covering(false, proxies.Traits, false))
	equal(t, []string{"config", "object", "creation"}, covering(true, steps, false))
	equal(t, []string{"config", "object", "credentials"}, covering(false, steps, true))
}

func TestOnlyANamespacedIndexHasATopicForEachNamespace(t *testing.T) {
	for _, index := range Indexes {
		equal(t, index.Namespaced, index.Topic("shop", "key") != index.Topic("bank", "key"))
	}
}

# Every kind, then references, rotation, ownership and configs.
race_kinds = ^TestKinds$$/././^(full|changes|drift-edited|drift-deleted|adopt|name-taken|immutable-allow)$$
race_references = GCPPath|GCPSelector|GCPEndpointWaits|RancherProviderInUse
race_rotation = Rotat
race_ownership = ASecondResource|TheSameManifest|ARestoredResource|AnObjectThatSomeoneElse
race_configs = AConfig|AnEditedConfig|AWrongToken|EachMissingPiece|CredentialsFromASecret|HungConnections
RACE_SCENARIOS ?= $(race_kinds)|$(race_references)|$(race_rotation)|$(race_ownership)|$(race_configs)

race_dir = $(CURDIR)/bin/race

.PHONY: test-race

# The tests in cmd/sandbox are left out, as they build into bin/. So is the one of memory, which the detector multiplies.
# The provider logs its races to files of their own, because the sandbox's logs go when the tests pass.
test-race: export CGO_ENABLED := 1
test-race: ## Run the unit tests and a part of the scenarios under the race detector. Needs gcc.
	go test -race -timeout 30m -skip UnderAMemoryCap $(TESTFLAGS) $$(go list ./... | grep -Ev '/(test/[a-z0-9]+|cmd/sandbox)$$')
	go build -race -o '$(race_dir)/provider' ./cmd/provider
	rm -rf '$(race_dir)/logs' && mkdir '$(race_dir)/logs'
	GORACE='log_path="$(race_dir)/logs/race"' go test -race -count=1 -timeout 30m -run '$(RACE_SCENARIOS)' $(TESTFLAGS) \
	  ./test/scenario -provider '$(race_dir)/provider' -wait 3m; status=$$?; \
	if grep -rq 'DATA RACE' '$(race_dir)/logs'; then tail -n +1 '$(race_dir)'/logs/*; exit 1; fi; \
	exit $$status

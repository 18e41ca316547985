# Crossplane needs a newer Go and older Kubernetes libraries than the provider,
# and the function other libraries again, so each has a module of its own.
tools = bin/tools/crossplane-core bin/tools/crossplane bin/tools/function-go-templating
tools_go = GOTOOLCHAIN=auto go -C $(dir $<)
build_tool = $(tools_go) build -buildvcs=false -gcflags=all=-dwarf=false -o '$(CURDIR)/$@'
core = github.com/crossplane/crossplane/v2

CLAIMS ?= 100

.PHONY: e2e bench-claims e2e-tools

e2e: e2e-tools ## Install both packages into real Crossplane and test them. Linux only.
	go test -tags e2e -count 1 -timeout 30m -v $(TESTFLAGS) ./test/e2e -wait 3m

bench-claims: e2e-tools ## Time create, update and delete of 10 claims, and of CLAIMS.
	go test -tags e2e -timeout 2h -run '^$$' -bench Claims -benchtime 1x $(TESTFLAGS) ./test/e2e -wait 3m -claims $(CLAIMS)

# The tests have no network, so all that they build is downloaded here.
e2e-tools: $(tools)
	@go list -deps ./cmd/provider ./hack/xpkg >/dev/null

# Core checks the version constraints of packages against its stamp.
bin/tools/crossplane-core: hack/crossplane/go.mod
	@echo "Building Crossplane (the first time takes about five minutes)"
	@$(build_tool) -ldflags "-s -w -X github.com/crossplane/crossplane-runtime/v2/pkg/version.version=$$($(tools_go) list -m -f '{{.Version}}' $(core))" $(core)/cmd/crossplane

bin/tools/crossplane: hack/crossplane/go.mod
	@echo "Building the Crossplane CLI"
	@$(build_tool) -ldflags '-s -w' github.com/crossplane/cli/v2/cmd/crossplane

bin/tools/function-go-templating: hack/crossplane/function/go.mod
	@echo "Building function-go-templating"
	@$(build_tool) -ldflags '-s -w' github.com/crossplane-contrib/function-go-templating

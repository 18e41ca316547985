# An untagged commit is a pre-release, since Crossplane resolves only semantic versions.
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || echo v0.0.0-dev)
REGISTRY ?= ghcr.io/provider-traffic
ARCHES ?= amd64 arm64
XPKG_DIR ?= bin

release = --registry '$(REGISTRY)' --version '$(VERSION)' --arch '$(ARCHES)' --dir '$(XPKG_DIR)'
stamp = -X github.com/provider-traffic/provider-traffic/internal/version.Version=$(VERSION)

ifneq ($(filter publish,$(MAKECMDGOALS)),)
ifeq ($(origin REGISTRY),file)
$(error Say where to publish: make publish REGISTRY=registry.example.com/platform)
endif
endif

.PHONY: xpkg publish generate-claims

xpkg: ## Build the Provider and Configuration packages into bin/.
	@for arch in $(ARCHES); do \
	  echo "Building the provider $(VERSION) for linux/$$arch"; \
	  GOOS=linux GOARCH=$$arch go build -buildvcs=false -ldflags '-s -w -buildid= $(stamp)' \
	    -o '$(XPKG_DIR)'/linux_$$arch/provider ./cmd/provider || exit; \
	done
	@go run ./hack/xpkg build $(release)

publish: xpkg ## Push both packages to REGISTRY.
	@go run ./hack/xpkg push $(release)

generate: generate-claims

generate-claims:
	go run ./hack/xpkg claims

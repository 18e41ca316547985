export CGO_ENABLED := 0
export GOFLAGS := $(filter-out -trimpath,$(shell go env GOFLAGS)) -trimpath

.DEFAULT_GOAL := help
.PHONY: help build generate check-generated lint test sandbox demo

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build each command of cmd/ into bin/.
	@echo "Building into bin/ (the first time takes a few minutes)"
	@go build -o bin/ ./cmd/...

generate: ## Regenerate API code and CRDs.
	hack/generate.sh

check-generated: ## Fail if a generated file is out of date.
	hack/check-generated.sh

lint: ## Run go vet and golangci-lint.
	go vet ./...
	hack/golangci-lint.sh run ./...

test: build ## Run every test. Pass flags of go test as TESTFLAGS.
	go test $(TESTFLAGS) ./...

sandbox: build ## Start the sandbox and keep it up.
	@bin/sandbox up --dir .sandbox

demo: build ## Show the provider at work in a sandbox, then clean up.
	@bin/sandbox demo --dir .sandbox/demo

include $(wildcard hack/make/*.mk)

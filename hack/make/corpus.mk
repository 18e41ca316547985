.PHONY: corpus

corpus: ## Take the Istio and Route manifests under CORPUS=DIR through the provider.
	@test -d "$(CORPUS)" || { echo "Set CORPUS to a directory of manifests; those under invalid/ must be refused." >&2; exit 2; }
	CORPUS="$$(cd "$(CORPUS)" && pwd)" go test -count=1 -v -timeout 30m $(TESTFLAGS) ./test/corpus

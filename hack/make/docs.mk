.PHONY: docs

docs: ## Regenerate only docs/kinds, from the CRDs and the examples.
	go run ./hack/kindpages

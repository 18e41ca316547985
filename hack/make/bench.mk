.PHONY: bench

bench: build ## Measure speed and weight. PEER=DIR adds provider-kubernetes; see docs/performance.md.
	go build -o bin/bench ./test/bench
	bin/bench $(if $(PEER),--peer='$(PEER)') $(if $(PEER_VERSION),--peer-version='$(PEER_VERSION)') $(BENCHFLAGS)

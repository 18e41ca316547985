SEED ?= 1
ROUNDS ?= 6

.PHONY: chaos

chaos: ## Kill and freeze the provider and break its backends, then check them. Takes SEED=n and ROUNDS=n.
	go test -count=1 -v -timeout 0 ./test/chaos -run TestChaos -seed $(SEED) -rounds $(ROUNDS) -size 70 -kills 4 $(TESTFLAGS)

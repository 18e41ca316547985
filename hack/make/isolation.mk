# Neighbour takes about 15 minutes and needs an idle machine. Failing takes 30.
ISOLATION ?= .

.PHONY: isolation

isolation: ## Measure what a sick backend costs others. ISOLATION=Neighbour or Failing runs one part.
	go test -run '^$$' -bench '$(ISOLATION)' -benchtime 1x -timeout 2h $(TESTFLAGS) ./test/isolation

# Neighbour takes up to 2 minutes for each of its six cases, and needs an idle machine. Failing takes 30.
ISOLATION ?= .

.PHONY: isolation

isolation: ## Measure what a sick backend costs others. ISOLATION=Neighbour or Failing runs one part.
	go test -run '^$$' -bench '$(ISOLATION)' -benchtime 1x -timeout 2h $(TESTFLAGS) ./test/isolation

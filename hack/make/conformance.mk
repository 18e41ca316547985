# The folder whose data/ holds other projects' recordings and configurations.
SHARED ?= ../shared

.PHONY: replay terraform

replay: ## Replay recorded API traffic from SHARED against the simulators and clients.
	SHARED='$(abspath $(SHARED))' go test -count=1 $(TESTFLAGS) ./test/conformance

terraform: ## Have Terraform's Google provider apply, plan and destroy on the GCP simulator.
	SHARED='$(abspath $(SHARED))' go test -count=1 -v $(TESTFLAGS) ./test/terraform

PLUGIN_DIR ?= $(HOME)/.local/bin

.PHONY: install-plugin bench-plugin terraform-import

install-plugin: ## Install kubectl traffic and its completion into PLUGIN_DIR.
	go build -ldflags '-s -w' -o "$(PLUGIN_DIR)/kubectl-traffic" ./cmd/kubectl-traffic
	ln -sf kubectl-traffic "$(PLUGIN_DIR)/kubectl_complete-traffic"

bench-plugin: ## Time each command of the plugin.
	go test -run '^$$' -bench . -benchtime 3x -timeout 30m -p 1 $(TESTFLAGS) ./internal/plugin ./test/plugin

terraform-import: ## Import and adopt what the real Terraform builds on the GCP simulator.
	go test -count=1 -v -run Terraform $(TESTFLAGS) ./test/plugin -terraform

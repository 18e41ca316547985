.PHONY: lint-workflows test-alerts

lint-workflows: ## Check the GitHub workflows with actionlint.
	hack/tool.sh actionlint

test-alerts: ## Test the Prometheus alerts with promtool.
	hack/promtool.sh test rules test/alerts/alerts.yaml

FUZZTIME ?= 30s

.PHONY: fuzz

fuzz: ## Run each fuzz test for FUZZTIME.
	@grep -rEo --include='*_test.go' '^func Fuzz[A-Za-z]+' internal | while IFS=': ' read -r file _ name; do \
		echo "$$name"; go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) "./$${file%/*}" || exit; \
	done

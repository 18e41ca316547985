#!/usr/bin/env bash
# Runs the pinned golangci-lint.
exec "$(dirname "$0")/tool.sh" golangci-lint "$@"

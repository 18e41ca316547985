#!/usr/bin/env bash
# Runs a pinned tool, and installs it on first use: hack/tool.sh NAME [ARG...]
set -euo pipefail

name=$1
shift
case $name in
  golangci-lint) version=2.12.2 package=github.com/golangci/golangci-lint/v2/cmd/golangci-lint ;;
  actionlint) version=1.7.12 package=github.com/rhysd/actionlint/cmd/actionlint ;;
  *) echo "No version of $name is pinned in $0" >&2; exit 2 ;;
esac
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/provider-traffic/$name-$version"

if [[ ! -x "$prefix/bin/$name" ]]; then
  echo "Installing $name $version into $prefix" >&2
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$name=$version"
  else
    GOBIN="$prefix/bin" go install "$package@v$version"
  fi
fi
exec "$prefix/bin/$name" "$@"

#!/usr/bin/env bash
# Writes the generated Go code and CRDs of the named backends, or of everything and then docs/kinds.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$root"

packages=()
for backend in "$@"; do packages+=("./apis/$backend/v1alpha1"); done
if [ $# -eq 0 ]; then
  packages=(./apis/v1alpha1 ./apis/*/v1alpha1)
  rm -f package/crds/*.yaml
fi

tool() { go -C hack/tools tool -n "$1"; }
generate=$(tool generate)
controller_gen=$(tool controller-gen)
raw=$(mktemp -d)
trap 'rm -rf "$raw"' EXIT

for package in "${packages[@]}"; do [ ! -d "$package" ] || "$generate" roots "$package"; done
paths=()
for package in "${packages[@]}"; do [ ! -d "$package" ] || paths+=("paths=$package"); done
"$controller_gen" object crd:allowDangerousTypes=true "${paths[@]}" "output:crd:dir=$raw"
mkdir -p package/crds
"$generate" crds "$raw" package/crds
[ $# -gt 0 ] || go run ./hack/kindpages

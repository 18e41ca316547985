#!/usr/bin/env bash
# Fails if running the generator changes any file, committed or not.
set -euo pipefail
cd "$(dirname "$0")/.."

checksums() {
  git ls-files -z --cached --others --exclude-standard | sort -zu | xargs -0 cksum 2>&1 || true
}

before=$(checksums)
hack/generate.sh
if ! diff <(echo "$before") <(checksums); then
  echo "The generated files above were out of date. They are current now: commit them." >&2
  exit 1
fi

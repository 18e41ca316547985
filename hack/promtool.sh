#!/usr/bin/env bash
# Runs the promtool on the path, or else unpacks that of Debian or Ubuntu into the
# user's cache. conda-forge's Prometheus lacks it, and building it takes minutes.
set -euo pipefail

prefix="${XDG_CACHE_HOME:-$HOME/.cache}/provider-traffic/promtool"
PATH="$PATH:$prefix"

if ! command -v promtool >/dev/null; then
  command -v apt-get >/dev/null || { echo "Cannot find promtool: install Prometheus" >&2; exit 1; }
  echo "Unpacking promtool into $prefix" >&2
  (
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    # With lists of its own, apt needs no root, and installs nothing.
    mkdir -p lists/partial
    own=(-qq -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
    apt-get "${own[@]}" update
    # Newer releases have a package for it.
    apt-get "${own[@]}" download promtool 2>/dev/null || apt-get "${own[@]}" download prometheus
    dpkg-deb --extract ./*.deb files
    install -D files/usr/bin/promtool "$prefix/promtool"
  )
fi
exec promtool "$@"

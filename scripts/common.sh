# shellcheck shell=bash
# Sourced by the other scripts: moves to the repository's root and puts the cached tools on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Outside the checkout, so that a fresh clone does not build the tools again.
cache="${MOHS_TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mohs}"
export PATH="$cache/bin:$cache/python/bin:$cache/node/node_modules/.bin:$PATH:$HOME/.cargo/bin"

export MOHS_MINGW_ROOT="$cache/mingw"

step() { printf '\n== %s\n' "$*"; }

#!/usr/bin/env bash
# The npm package's steps. ./dev calls them.
source "$(dirname "$0")/../scripts/common.sh"

case $1 in
build)
  module=$ROOT/pkg/wasm/athena_bg.wasm
  if is_stale "$module" src syntax/src pkg/binding pkg/dev.sh; then
    use_tools
    linked=$(cargo_wasm athena-js)
    xtask bindgen cjs "$linked" "$ROOT/pkg/wasm" athena
    xtask bindgen esm "$linked" "$ROOT/pkg/wasm" athena
    optimize "$module"
    built "$module"
  fi
  bash "$ROOT/syntax/dev.sh" build
  ;;
test)
  npm_install tests
  npm_install tests/providers
  pip_install tests/mcp/requirements.txt
  (cd "$ROOT" && npx tsc)
  bash "$ROOT/syntax/dev.sh" test
  ;;
esac

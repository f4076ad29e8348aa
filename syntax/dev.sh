#!/usr/bin/env bash
# The parser's steps. pkg/dev.sh calls them.
source "$(dirname "$0")/../scripts/common.sh"

case $1 in
build)
  module=$ROOT/pkg/wasm/syntax.wasm
  if is_stale "$module" syntax .cargo; then
    use_tools
    (cd "$ROOT" && cargo rustc --profile "$PROFILE" --target $WASM --package athena-syntax \
      --features module --crate-type cdylib >&2)
    mkdir -p "$ROOT/pkg/wasm"
    cp "$TARGET_DIR/$WASM/$PROFILE/athena_syntax.wasm" "$module"
    built "$module"
  fi
  ;;
test)
  use_tools
  (cd "$ROOT" && cargo clippy --locked --package athena-syntax --features module -- -D warnings)
  ;;
esac

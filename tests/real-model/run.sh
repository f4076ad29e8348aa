#!/usr/bin/env bash
# Runs reviews against a real, tiny model behind llama.cpp. It is no part of `./dev test`:
# its first run installs llama.cpp and the model into target/real-model.
source "$(dirname "$0")/../../scripts/common.sh"

here=$ROOT/tests/real-model
cache=$TARGET_DIR/real-model
if [ ! -e "$cache/model.gguf" ]; then
  micromamba create --quiet --yes --prefix "$cache/env" --override-channels --channel conda-forge \
    'llama.cpp=*=cpu*' gguf huggingface_hub safetensors >&2
  "$cache/env/bin/python" "$here/convert.py" HuggingFaceTB/SmolLM2-135M-Instruct "$cache"
fi
"$ROOT/dev" build pkg
use_tools
exec node "$here/review.mjs" "$cache/env/bin/llama-server" "$cache/model.gguf"

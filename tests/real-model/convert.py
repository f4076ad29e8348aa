"""Downloads a small Llama-style model and writes it as GGUF. llama.cpp's own converter needs PyTorch."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import deserialize

repository, cache = sys.argv[1], Path(sys.argv[2])
source = cache / "download"
for name in ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]:
    hf_hub_download(repository, name, local_dir=source)
config = json.loads((source / "config.json").read_text())
tokenizer = json.loads((source / "tokenizer.json").read_text())
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(cache / "model.partial", "llama")
writer.add_name(repository)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types(
    [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
)
gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in deserialize((source / "model.safetensors").read_bytes()):
    assert tensor["dtype"] == "BF16", tensor["dtype"]
    # A bfloat16 is the upper half of a float32.
    values = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
    values = values.view(np.float32).reshape(tensor["shape"])
    if count := heads.get(name.split(".")[-2]):
        # llama.cpp rotates neighbouring pairs, where Transformers rotates the halves of a head.
        values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
    name = names.get_name(name, try_suffixes=[".weight"])
    writer.add_tensor(name, values)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
(cache / "model.partial").rename(cache / "model.gguf")

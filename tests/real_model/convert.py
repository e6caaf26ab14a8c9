"""Converts a SmolLM model from Hugging Face's safetensors to a GGUF file, without torch.

pip install gguf huggingface_hub safetensors ml_dtypes
python tests/real_model/convert.py HuggingFaceTB/SmolLM2-135M-Instruct smol.gguf
"""

import argparse
import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 in which the weights come.
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file


def describe_model(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def describe_tokenizer(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleave(weights, heads):
    """llama.cpp rotates neighbouring rows of a head, and Transformers rotates its two halves."""
    halves = weights.reshape(heads, 2, -1, weights.shape[-1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def add_weights(writer, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for file in sorted(folder.glob("*.safetensors")):
        for name, stored in load_file(file).items():
            weights = stored.astype(np.float32)
            if count := heads.get(name.split(".")[-2]):
                weights = interleave(weights, count)
            kinds = gguf.GGMLQuantizationType
            kind = kinds.Q8_0 if weights.ndim == 2 else kinds.F32
            new_name = names.get_name(name, try_suffixes=(".weight",))
            writer.add_tensor(new_name, gguf.quantize(weights, kind), raw_dtype=kind)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="a model's name on Hugging Face, or its folder")
    parser.add_argument("output", type=Path, help="the .gguf file to write")
    arguments = parser.parse_args()
    folder = Path(arguments.model)
    if not folder.is_dir():
        wanted = ["*.json", "model*.safetensors"]
        folder = Path(snapshot_download(arguments.model, allow_patterns=wanted))
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] != "llama":
        parser.error(f"{arguments.model} is a {config['model_type']} model. Use one of SmolLM2's")

    writer = gguf.GGUFWriter(arguments.output, "llama")
    describe_model(writer, config)
    describe_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()

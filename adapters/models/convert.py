"""Turns a Llama-shaped model from the hub, with or without our adapter, into a quantised GGUF, without PyTorch."""

import ctypes
import json
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path

import gguf
import llama_cpp
import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from safetensors import deserialize
from safetensors.numpy import load_file

Weights = NDArray[np.float32]

# Projections of one input share the `down` half of their low-rank change, which is stored under the first.
_SHARED = {"k_proj": "q_proj", "v_proj": "q_proj", "up_proj": "gate_proj"}


def _base_weights(folder: Path) -> Iterator[tuple[str, Weights]]:
    tensors = deserialize((folder / "model.safetensors").read_bytes())  # type: ignore[no-untyped-call]
    for name, tensor in track(sorted(tensors), "Merging and converting", console=Console(stderr=True)):
        # NumPy has no bfloat16, which is the upper half of a float32.
        halves = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        yield name, (halves.astype(np.uint32) << 16).view(np.float32)


def _interleaved(weight: Weights, heads: int) -> Weights:
    """The hub rotates a head's two halves against each other, and llama.cpp its neighbouring pairs."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def _write_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    ids = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(ids["<|im_start|>"])
    writer.add_eos_token_id(ids["<|im_end|>"])
    writer.add_add_bos_token(False)


def _write_half_precision(folder: Path, adapter: Path | None, target: Path) -> None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _write_vocabulary(writer, folder)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    changes = load_file(adapter) if adapter else {}
    for name, weight in _base_weights(folder):
        module = name.removesuffix(".weight")
        parent, _, projection = module.rpartition(".")
        if f"{module}.up" in changes:
            down = changes[f"{parent}.{_SHARED.get(projection, projection)}.down"]
            weight = weight + changes[f"{module}.up"].astype(np.float32) @ down.astype(np.float32)
        if projection in heads:
            weight = _interleaved(weight, heads[projection])
        writer.add_tensor(f"{names.get_name(module)}.weight", weight.astype(np.float16) if weight.ndim > 1 else weight)
        if adapter and module == "model.embed_tokens":
            # Shared with the input, the output layer would keep 8 bits, and slow each step.
            writer.add_tensor("output.weight", weight.astype(np.float16))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert(folder: Path, adapter: Path | None, target: Path, quantisation: str) -> None:
    """The target appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f"{target.name}.") as scratch:
        half, quantised = Path(scratch, "f16.gguf"), Path(scratch, "quantised.gguf")
        _write_half_precision(folder, adapter, half)
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)  # It logs remarks as errors.
        options = llama_cpp.llama_model_quantize_default_params()
        options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantisation}")
        if adapter:
            options.output_tensor_type = gguf.GGMLQuantizationType[quantisation]
            options.token_embedding_type = gguf.GGMLQuantizationType.Q8_0
        if llama_cpp.llama_model_quantize(bytes(half), bytes(quantised), ctypes.byref(options)):
            raise OSError(f"llama.cpp could not write {quantised}")
        quantised.replace(target)

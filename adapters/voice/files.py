"""Whisper's weights as CTranslate2 reads them, converted once from the hub's safetensors, without PyTorch."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

QUANTISATION = "int8"
COPIED = ["tokenizer.json", "preprocessor_config.json"]


def prepare(model: str, cache: Path) -> Path:
    """`model` is a name on the hub, or a folder with the same files. The result appears whole or not at all."""
    target = cache / f"whisper-{hashlib.sha256(f'{model} {QUANTISATION}'.encode()).hexdigest()[:16]}"
    if target.exists():
        return target
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "whisper.lock"):
        if not target.exists():
            source = Path(model).expanduser()
            if not source.is_dir():
                wanted = ["config.json", "generation_config.json", "model.safetensors", *COPIED]
                source = Path(snapshot_download(model, allow_patterns=wanted))
            partial = target.with_suffix(".partial")
            partial.mkdir(exist_ok=True)
            _convert(source, partial)
            partial.rename(target)
    return target


class _Weights:
    """Fills the parts of a CTranslate2 specification from tensors with the hub's names."""

    def __init__(self, file: Path) -> None:
        self._tensors = load_file(file)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self._tensors[f"model.{name}"].astype(np.float32, copy=False)

    def fill(self, part: Any, *names: str) -> None:  # noqa: ANN401
        """Several projections of one input become one. That of the keys has no bias."""
        part.weight = np.concatenate([self[f"{name}.weight"] for name in names])
        biases = [0 * self[f"{name}.weight"][0] if "k_proj" in name else self[f"{name}.bias"] for name in names]
        part.bias = np.concatenate(biases)

    def fill_norm(self, part: Any, name: str) -> None:  # noqa: ANN401
        part.gamma, part.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def fill_attention(self, part: Any, name: str, *groups: str) -> None:  # noqa: ANN401
        self.fill_norm(part.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(part.linear, [*groups, "out"], strict=True):
            self.fill(linear, *(f"{name}.{projection}_proj" for projection in group.split()))


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec  # This imports PyTorch where that happens to be installed.

    config, generation = (
        json.loads((source / f"{name}.json").read_bytes()) for name in ("config", "generation_config")
    )
    weights = _Weights(source / "model.safetensors")
    spec = WhisperSpec(
        *(config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    for half, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{half}.embed_positions.weight"]
        weights.fill_norm(stack.layer_norm, f"{half}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{half}.layers.{number}"
            weights.fill_attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if half == "decoder":
                weights.fill_attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            weights.fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            weights.fill(layer.ffn.linear_0, f"{name}.fc1")
            weights.fill(layer.ffn.linear_1, f"{name}.fc2")
    weights.fill(spec.encoder.conv1, "encoder.conv1")
    weights.fill(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    # Older tokenizers lack the timestamps. One token is empty, and CTranslate2 knows a multilingual model by it.
    tokens = map(tokenizer.id_to_token, range(config["vocab_size"]))
    spec.register_vocabulary([f"<|{at}|>" if token is None else token for at, token in enumerate(tokens)])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.validate()
    spec.optimize(QUANTISATION)
    spec.save(str(target))
    for name in COPIED:
        shutil.copyfile(source / name, target / name)

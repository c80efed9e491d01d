"""Where a model's file comes from: built from the base and our adapter, or named by the user."""

import hashlib
import shutil
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from adapters.models.base import SHIPPED_BASE, Base
from grammars.gbnf import RULES

ADAPTER = Path(str(files("adapters.models") / "adapter" / "adapter.safetensors"))
QUANTISATION = "IQ4_NL"
"""Twice as fast as Q8_0 on a batch, and the adapter is trained to bear its rounding."""


class ModelError(Exception):
    """The model cannot be had. The message says what to do."""


def model_name(base: Base = SHIPPED_BASE, adapter: Path | None = ADAPTER, quantisation: str = QUANTISATION) -> str:
    """It covers all that goes into the file, so that a cached one is never stale."""
    recipe = hashlib.sha256(f"{base.revision} {quantisation} {RULES}".encode())
    recipe.update(adapter.read_bytes() if adapter else b"")
    return f"farebird-{recipe.hexdigest()[:16]}.gguf"


def prepare(
    cache: Path, base: Base = SHIPPED_BASE, adapter: Path | None = ADAPTER, quantisation: str = QUANTISATION
) -> Path:
    """The merged GGUF, built unless the cache has it."""
    target = cache / model_name(base, adapter, quantisation)
    if target.exists():
        return target
    from adapters.models.convert import convert  # Slow to import, and a warm start never needs it.

    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "prepare.lock"):
            for abandoned in cache.glob("farebird-*.gguf.*"):
                shutil.rmtree(abandoned)
            if not target.exists():
                convert(base.download(), adapter, target, quantisation)
    except OSError as error:
        raise ModelError(f"Could not prepare the model in {cache}: {error}") from error
    return target


def locate(name: str) -> Path:
    """A GGUF by its path, or as `owner/repository/file.gguf` on the hub."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.is_absolute() or name.startswith(".") or len(path.parts) < 3 or path.suffix != ".gguf":
        raise ModelError(f"FAREBIRD_MODEL is neither a file nor owner/repository/file.gguf: {name}")
    from huggingface_hub import hf_hub_download

    owner, repository, *file = path.parts
    try:
        return Path(hf_hub_download(f"{owner}/{repository}", "/".join(file)))
    except (OSError, ValueError) as error:
        raise ModelError(f"Could not download {name}: {error}") from error

"""The published models that our adapter can be trained on."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Base:
    repository: str
    revision: str

    def download(self) -> Path:
        from huggingface_hub import snapshot_download  # Slow to import, and a warm start never needs it.

        wanted = ["config.json", "tokenizer.json", "model.safetensors"]
        return Path(snapshot_download(self.repository, revision=self.revision, allow_patterns=wanted))


BASES = {
    "135M": Base("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"),
    "360M": Base("HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951"),
}
SHIPPED_BASE = BASES["360M"]

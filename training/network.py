"""SmolLM2 with LoRA on every linear layer, written for speed on a CPU: narrow numbers and fused projections."""

import json
from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from training.frozen import DTYPE, Frozen

RANK = 16
RIVALS = 8
PROJECTIONS = {
    "attend": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "merge": ("self_attn.o_proj",),
    "widen": ("mlp.gate_proj", "mlp.up_proj"),
    "narrow": ("mlp.down_proj",),
}


class Adapted(nn.Module):
    """Frozen projections of one input, side by side, and a trained low-rank change to them."""

    def __init__(self, weights: list[Tensor]) -> None:
        super().__init__()
        self.sizes = [len(weight) for weight in weights]
        self.frozen = Frozen(torch.cat(weights))
        rank, width = RANK * min(2, len(weights)), weights[0].shape[1]
        self.down = nn.Parameter(torch.empty(rank, width).uniform_(-1, 1) / width**0.5)
        self.up = nn.Parameter(torch.zeros(sum(self.sizes), rank))

    def forward(self, x: Tensor) -> Tensor:
        change = functional.linear(functional.linear(x, self.down.to(x.dtype)), self.up.to(x.dtype))
        product: Tensor = self.frozen(x)
        return product + change


def _normalised(x: Tensor, weight: Tensor) -> Tensor:
    return (x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-5)).to(weight.dtype) * weight


def _rotated(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    first, second = x.chunk(2, -1)
    return torch.cat((first * cos - second * sin, second * cos + first * sin), -1)


def _attended(q: Tensor, k: Tensor, v: Tensor, causal: Tensor) -> Tensor:
    sharing = q.shape[1] // k.shape[1]
    q, k, v = q.to(DTYPE), k.to(DTYPE).repeat_interleave(sharing, 1), v.to(DTYPE).repeat_interleave(sharing, 1)
    # On a CPU the fused kernel's backward pass is ten times slower on rows this short.
    return (q @ k.mT * q.shape[-1] ** -0.5 + causal).softmax(-1).to(DTYPE) @ v


class Block(nn.Module):
    def __init__(self, weights: dict[str, Tensor], layer: int, head_size: int) -> None:
        super().__init__()
        self.prefix, self.head_size = f"model.layers.{layer}", head_size
        self.parts = nn.ModuleDict(
            {
                part: Adapted([weights[f"{self.prefix}.{n}.weight"] for n in names])
                for part, names in PROJECTIONS.items()
            }
        )
        self.before = nn.Buffer(weights[f"{self.prefix}.input_layernorm.weight"])
        self.between = nn.Buffer(weights[f"{self.prefix}.post_attention_layernorm.weight"])

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, causal: Tensor) -> Tensor:
        rows, length, width = x.shape
        projected = self.parts["attend"](_normalised(x, self.before))
        shared = (projected.shape[-1] - width) // 2
        heads = projected.float().view(rows, length, -1, self.head_size).transpose(1, 2)
        groups = shared // self.head_size
        q, k, v = heads.split([width // self.head_size, groups, groups], 1)
        mixed = _attended(_rotated(q, cos, sin), _rotated(k, cos, sin), v, causal)
        x = x + self.parts["merge"](mixed.transpose(1, 2).reshape(rows, length, width))
        gate, up = self.parts["widen"](_normalised(x, self.between)).chunk(2, -1)
        widened: Tensor = self.parts["narrow"](functional.silu(gate) * up)
        return x + widened


class Network(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        weights = {name: tensor.to(DTYPE) for name, tensor in load_file(folder / "model.safetensors").items()}
        head_size = config["hidden_size"] // config["num_attention_heads"]
        self.blocks = [Block(weights, layer, head_size) for layer in range(config["num_hidden_layers"])]
        self.layers = nn.ModuleList(self.blocks)
        self.adapted = [module for module in self.modules() if isinstance(module, Adapted)]
        self.embedding = nn.Buffer(weights["model.embed_tokens.weight"])
        self.last = nn.Buffer(weights["model.norm.weight"])
        self.frequencies = nn.Buffer(config["rope_theta"] ** -(torch.arange(0, head_size, 2) / head_size))

    def forward(self, tokens: Tensor, positions: Tensor, wanted: Tensor) -> Tensor:
        """The last hidden state at the wanted places. A row holds several texts, each counted from position 0."""
        angles = positions[:, None, :, None] * self.frequencies
        places = torch.arange(tokens.shape[1], device=tokens.device)
        back = places[:, None] - places
        causal = torch.where((back >= 0) & (back <= positions[:, None, :, None]), 0.0, -1e9)
        cos, sin = angles.cos(), angles.sin()
        x = self.embedding[tokens].float().requires_grad_()
        for block in self.blocks:
            x = block(x, cos, sin, causal)
        return _normalised(x[wanted], self.last)

    def losses(self, hidden: Tensor, targets: Tensor) -> Tensor:
        """Cross-entropy among the tokens that are in the running: the rest of the vocabulary adds only time."""
        rivals = functional.linear(hidden.detach(), self.embedding).topk(RIVALS).indices
        tokens, places = torch.cat((targets, rivals.flatten())).unique(return_inverse=True)
        logits = hidden.float() @ self.embedding[tokens].float().T
        return functional.cross_entropy(logits, places[: len(targets)], reduction="none")

    def _named(self) -> Iterator[tuple[str, Tensor]]:
        """As `adapters.models.convert` has them: `up` for each weight, `down` for the first of those that share it."""
        for block in self.blocks:
            for part, names in PROJECTIONS.items():
                adapted = block.parts[part]
                assert isinstance(adapted, Adapted)  # noqa: S101
                yield f"{block.prefix}.{names[0]}.down", adapted.down.detach()
                ups = adapted.up.detach().split(adapted.sizes)
                yield from ((f"{block.prefix}.{name}.up", up) for name, up in zip(names, ups, strict=True))

    def adapter(self) -> dict[str, Tensor]:
        return {name: tensor.to("cpu", torch.float16).clone() for name, tensor in self._named()}

    def load_adapter(self, path: Path) -> None:
        saved = load_file(path)
        for name, tensor in self._named():
            tensor.copy_(saved[name])

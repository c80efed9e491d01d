"""The base's weights, which are only multiplied by. Nearly all of training's time is spent here."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

ROUNDING = 0.032
"""The error of a 4-bit weight, as a share of the largest among the 32 that have one scale."""
# Without the instructions for them, narrow numbers are several times slower than float32, not faster.
DTYPE = torch.bfloat16 if torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported() else torch.float32
IN_BYTES = not torch.cuda.is_available() and torch.cpu._is_vnni_supported()


def _bytes(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as 8-bit integers, and its scale."""
    scales = rows.abs().amax(-1, keepdim=True).float().clamp(min=1e-20) / 127
    return (rows * scales.reciprocal()).round().to(torch.int8), scales


def _product(x: Tensor, matrix: Tensor) -> Tensor:
    rows, scales = _bytes(x.flatten(0, -2))
    return (torch._int_mm(rows, matrix) * scales).unflatten(0, x.shape[:-1])


class _InBytes(torch.autograd.Function):
    """A linear layer whose two passes multiply 8-bit integers, at twice the rate of bfloat16."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, transposed: Tensor, scales: Tensor) -> Tensor:  # noqa: ANN401
        ctx.save_for_backward(weight, scales)
        return (_product(x, transposed) * scales).to(x.dtype)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:  # noqa: ANN401
        weight, scales = ctx.saved_tensors
        return _product(gradient * scales, weight).to(gradient.dtype), None, None, None


class Frozen(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.exact = nn.Buffer(weight)
        self.blur()

    def blur(self) -> None:
        """Adds fresh noise like that of quantising, so that what is learnt survives the real thing."""
        groups = self.exact.view(-1, 32)
        noisy = (groups + ROUNDING * torch.randn_like(groups) * groups.abs().amax(1, keepdim=True)).view_as(self.exact)
        if IN_BYTES:
            noisy, scales = _bytes(noisy)
            self.transposed, self.scales = nn.Buffer(noisy.T.contiguous()), nn.Buffer(scales.flatten())
        self.weight = nn.Buffer(noisy)

    def forward(self, x: Tensor) -> Tensor:
        if IN_BYTES:
            product: Tensor = _InBytes.apply(x, self.weight, self.transposed, self.scales)
            return product
        return functional.linear(x, self.weight)

"""The Muon optimiser, on all matrices of one shape at once. PyTorch's own takes them one by one, and idles a GPU."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
WEIGHT_DECAY = 0.01
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


def _orthogonalised(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    a, b, c = NEWTON_SCHULZ
    for _ in range(5):
        square = x @ x.mT
        x = a * x + (b * square + c * square @ square) @ x
    return x


class Muon:
    def __init__(self, parameters: Iterable[nn.Parameter]) -> None:
        self._groups: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for parameter in parameters:
            self._groups[parameter.shape].append(parameter)
        self._momenta = {shape: torch.stack(group).detach() * 0 for shape, group in self._groups.items()}

    def step(self, rate: float) -> None:
        """Applies the gradients and clears them. Steps are sized like AdamW's at this rate."""
        with torch.no_grad():
            for shape, group in self._groups.items():
                gradients = torch.stack([parameter.grad for parameter in group if parameter.grad is not None])
                ahead = gradients.lerp(self._momenta[shape].lerp_(gradients, 1 - MOMENTUM), MOMENTUM)
                torch._foreach_mul_(group, 1 - rate * WEIGHT_DECAY)
                steps = _orthogonalised(ahead).contiguous().unbind()
                torch._foreach_add_(group, steps, alpha=-rate * 0.2 * max(shape) ** 0.5)
                for parameter in group:
                    parameter.grad = None

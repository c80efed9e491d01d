"""Rebuilds the adapter: `python -m training.train WORK --corpora DIR`. Run again, it resumes from its checkpoint."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

import torch
import typer
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor

from adapters.models.base import BASES
from training.batches import Pack, batches, rows_of
from training.curriculum import Curriculum
from training.dataset import all_examples, plain_text
from training.muon import Muon
from training.network import Network

WARM_UP_STEPS = 20
BLUR_STEPS = 64
CHECKPOINT_STEPS = 50


def _predict(network: Network, batch: Sequence[Pack]) -> tuple[Tensor, Tensor]:
    """The state from which each token of the batch's lines is predicted, and those tokens."""
    table = torch.tensor([pack.cells() for pack in batch], device=network.last.device)
    tokens, positions, wanted, following = table.unbind(-1)
    return network(tokens, positions, wanted.bool()), following[wanted.bool()]


def _by_line(values: Tensor, batch: Sequence[Pack]) -> Sequence[Tensor]:
    lines: Sequence[Tensor] = values.detach().cpu().split([len(row.line) for row in rows_of(batch)])
    return lines


def exact_share(network: Network, held_out: Iterable[Sequence[Pack]]) -> float:
    """The share of rows whose every token is the model's first choice, with no grammar to help."""
    right = []
    for batch in held_out:
        hidden, targets = _predict(network, batch)
        right += [bool(hits.all()) for hits in _by_line((hidden @ network.embedding.T).argmax(-1) == targets, batch)]
    return fmean(right)


def main(
    work: Path,
    corpora: Path | None = None,
    start: Path | None = None,
    base: str = "360M",
    steps: int = 8000,
    rate: float = 1.2e-3,
) -> None:
    """Trains in the folder WORK, and leaves adapter.safetensors there. START is an adapter to go on from."""
    examples = all_examples(corpora)
    torch.manual_seed(0)
    folder = BASES[base].download()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    network = Network(folder).to("cuda" if torch.cuda.is_available() else "cpu")
    for block in network.blocks:
        block.compile(dynamic=False)
    if start:
        network.load_adapter(start)
    work.mkdir(parents=True, exist_ok=True)
    checkpoint = work / "checkpoint.pt"
    weights, due, done = torch.load(checkpoint) if checkpoint.exists() else ({}, {}, 0)
    network.load_state_dict(weights, strict=False)

    curriculum = Curriculum([example for example in examples if not example.is_held_out], due, Random(done))
    optimiser, started, chances = Muon(network.parameters()), time.monotonic(), []
    for step, batch in zip(range(done + 1, steps + 1), batches(curriculum, tokenizer), strict=False):
        for adapted in network.adapted[step % BLUR_STEPS :: BLUR_STEPS]:
            adapted.frozen.blur()
        losses = network.losses(*_predict(network, batch))
        losses.mean().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step(rate * min((step - done) / WARM_UP_STEPS, 1 - (step - 1) / steps))
        for row, line in zip(rows_of(batch), _by_line(losses, batch), strict=True):
            chances.append(float(line.sum().neg().exp()))
            curriculum.mark(row.key, chances[-1])
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            seconds = time.monotonic() - started
            typer.echo(f"step {step}/{steps}  {len(chances)} rows  line's chance {fmean(chances):.1%}  {seconds:.0f} s")
            chances.clear()
            torch.save((dict(network.named_parameters()), curriculum.due, step), work / "checkpoint.partial")
            (work / "checkpoint.partial").replace(checkpoint)
            save_file(network.adapter(), work / "adapter.safetensors", metadata={"base": base})
    held_out = (plain_text(example, Random(example.key)) for example in examples if example.is_held_out)
    typer.echo(f"held out: {exact_share(network, batches(held_out, tokenizer)):.1%} of lines exact")


if __name__ == "__main__":
    typer.run(main)

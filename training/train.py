"""Rebuilds the adapter: `python -m training.train WORK --corpora DIR`. Run again, it resumes from its checkpoint."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
import typer
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor

from adapters.models.base import BASES
from training.muon import Muon
from training.network import ROUNDING, Network

Row = tuple[list[int], int]
"""A prompt's and its line's tokens, and how many are the prompt's."""

END = 2
ON_GPU = torch.cuda.is_available()
# Narrow packs spare a CPU most of the attention. A GPU would spend longer on compiling for each width.
WIDTHS, BATCH_TOKENS = ((320,), 7680) if ON_GPU else ((64, 160, 320), 1280)
SPARE_PACKS = 4
WARM_UP_STEPS = 20
BLUR_STEPS = 8
CHECKPOINT_STEPS = 400


def _read(path: Path, tokenizer: Tokenizer, limit: int | None = None) -> list[Row]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()[:limit]]
    prompts, lines = (tokenizer.encode_batch([row[key] for row in rows]) for key in ("prompt", "line"))
    return [([*p.ids, *line.ids, END], len(p.ids)) for p, line in zip(prompts, lines, strict=True)]


@dataclass
class Pack:
    """Texts end to end, as one row of a batch."""

    room: int
    rows: list[Row] = field(default_factory=list)


def _batches(rows: Sequence[Row]) -> list[list[Pack]]:
    """In about the file's order. Sorted by length, a batch would hold one kind of message."""
    batches = []
    filling: dict[int, list[Pack]] = {width: [] for width in WIDTHS}
    for row in rows:
        size = len(row[0]) - 1
        if not (width := next((width for width in WIDTHS if size <= width), None)):
            continue
        if not (pack := next((p for wide in reversed(WIDTHS) for p in filling[wide] if size <= p.room), None)):
            filling[width].append(pack := Pack(width))
        pack.rows.append(row)
        pack.room -= size
        if len(filling[width]) >= (count := BATCH_TOKENS // width) + SPARE_PACKS:
            batches.append(filling[width][:count])
            del filling[width][:count]
    return batches


def _predict(network: Network, batch: Sequence[Pack]) -> tuple[Tensor, Tensor]:
    """The state from which each token of the batch's lines is predicted, and those tokens."""
    table = [
        [
            (token, at, at >= prompt - 1, text[at + 1])
            for text, prompt in pack.rows
            for at, token in enumerate(text[:-1])
        ]
        + [(END, 0, False, END)] * pack.room
        for pack in batch
    ]
    tokens, positions, wanted, following = torch.tensor(table, device=network.last.device).unbind(-1)
    return network(tokens, positions, wanted.bool()), following[wanted.bool()]


def exact_share(network: Network, rows: Sequence[Row]) -> float:
    """The share of rows whose every token is the model's first choice, with no grammar to help."""
    right = []
    for batch in _batches(rows):
        hidden, targets = _predict(network, batch)
        lengths = [len(tokens) - prompt for pack in batch for tokens, prompt in pack.rows]
        hits = ((hidden @ network.embedding.T).argmax(-1) == targets).split(lengths)
        right += [bool(hit.all()) for hit in hits]
    return sum(right) / len(right)


def main(
    work: Path,
    corpora: Path | None = None,
    base: str = "360M",
    rows: int | None = None,
    rate: float = 2e-3,
    blur: float = ROUNDING,
) -> None:
    """Trains in the folder WORK, and leaves adapter.safetensors there."""
    if not (work / "train.jsonl").exists():
        from training.dataset import build

        build(work, corpora)
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high" if ON_GPU else "highest")
    folder = BASES[base].download()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    batches = _batches(_read(work / "train.jsonl", tokenizer, rows))
    # Without the instructions for it, bfloat16 is several times slower than float32, not faster.
    dtype = torch.bfloat16 if ON_GPU or torch.cpu._is_avx512_bf16_supported() else torch.float32
    network = Network(folder, dtype).to("cuda" if ON_GPU else "cpu")
    for block in network.blocks:
        block.compile(dynamic=False)
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        weights, done = torch.load(checkpoint)
        network.load_state_dict(weights, strict=False)

    optimiser, started, losses = Muon(network.parameters()), time.monotonic(), []
    for step, batch in enumerate(batches[done:], done + 1):
        for adapted in network.adapted[step % BLUR_STEPS :: BLUR_STEPS]:
            adapted.blur(blur)
        loss = network.loss(*_predict(network, batch))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step(rate * min((step - done) / WARM_UP_STEPS, 1 - (step - 1) / len(batches)))
        losses.append(loss.detach())
        if step % 50 == 0:
            mean = float(torch.stack(losses[-50:]).mean())
            typer.echo(f"step {step}/{len(batches)}  loss {mean:.4f}  {time.monotonic() - started:.0f} s")
        if step % CHECKPOINT_STEPS == 0 or step == len(batches):
            torch.save((dict(network.named_parameters()), step), work / "checkpoint.partial")
            (work / "checkpoint.partial").replace(checkpoint)
            save_file(network.adapter(), work / "adapter.safetensors", metadata={"base": base})
    typer.echo(f"held out: {exact_share(network, _read(work / 'held_out.jsonl', tokenizer)):.1%} of lines exact")


if __name__ == "__main__":
    typer.run(main)

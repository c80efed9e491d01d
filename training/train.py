"""Rebuilds the adapter: `python -m training.train WORK --corpora DIR`. Run again, it resumes from its checkpoint."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

import torch
import typer
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor

from adapters.models.base import BASES
from training.network import Network

Row = tuple[list[int], int]
"""A prompt's and its line's tokens, and how many are the prompt's."""

Batch = list[list[Row]]

END = 2
WIDTHS = (64, 160, 320)
SPARE_PACKS = 4
BATCH_TOKENS = 640
WARM_UP_STEPS = 10
CHECKPOINT_STEPS = 200


def _read(path: Path, tokenizer: Tokenizer, limit: int | None = None) -> list[Row]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()[:limit]]
    prompts, lines = (tokenizer.encode_batch([row[key] for row in rows]) for key in ("prompt", "line"))
    return [([*p.ids, *line.ids, END], len(p.ids)) for p, line in zip(prompts, lines, strict=True)]


def _batches(rows: Sequence[Row]) -> list[Batch]:
    """Texts packed end to end, in about the file's order. Sorted by length, a batch would hold one kind of message."""
    batches: list[Batch] = []
    filling: dict[int, Batch] = {width: [] for width in WIDTHS}
    for row in rows:
        if not (width := next((width for width in WIDTHS if len(row[0]) <= width), None)):
            continue
        packs = (
            pack for wide in reversed(WIDTHS) for pack in filling[wide] if sum(len(t) for t, _ in (*pack, row)) <= wide
        )
        if (pack := next(packs, None)) is not None:
            pack.append(row)
            continue
        filling[width].append([row])
        if len(filling[width]) >= (count := BATCH_TOKENS // width) + SPARE_PACKS:
            batches.append(filling[width][:count])
            del filling[width][:count]
    return batches + [packs for packs in filling.values() if packs]


def _predict(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """The state from which each token of the batch's lines is predicted, and those tokens."""
    packs = [
        [
            (token, at, at >= prompt - 1, tokens[at + 1])
            for tokens, prompt in pack
            for at, token in enumerate(tokens[:-1])
        ]
        for pack in batch
    ]
    width = next(width for width in WIDTHS if width >= max(map(len, packs)))
    table = torch.tensor(
        [pack + [(END, 0, False, END)] * (width - len(pack)) for pack in packs], device=network.last.device
    )
    tokens, positions, wanted, following = table.unbind(-1)
    return network(tokens, positions, wanted.bool()), following[wanted.bool()]


def exact_share(network: Network, rows: Sequence[Row]) -> float:
    """The share of rows whose every token is the model's first choice, with no grammar to help."""
    right = 0
    for batch in _batches(rows):
        hidden, targets = _predict(network, batch)
        lengths = [len(tokens) - prompt for pack in batch for tokens, prompt in pack]
        hits = ((hidden @ network.embedding.T).argmax(-1) == targets).split(lengths)
        right += sum(bool(hit.all()) for hit in hits)
    return right / len(rows)


def main(
    work: Path,
    corpora: Path | None = None,
    base: str = "135M",
    rows: int = 130_000,
    rate: float = 2e-3,
    start_from: Path | None = None,
) -> None:
    """Trains in the folder WORK, and leaves adapter.safetensors there."""
    if not (work / "train.jsonl").exists():
        from training.dataset import build

        build(work, corpora, rows)
    torch.manual_seed(0)
    folder = BASES[base].download()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    batches = _batches(_read(work / "train.jsonl", tokenizer, rows))
    gpu = torch.cuda.is_available()
    # Without the instructions for it, bfloat16 is several times slower than float32, not faster.
    dtype = torch.bfloat16 if gpu or torch.cpu._is_avx512_bf16_supported() else torch.float32
    network = Network(folder, dtype).to("cuda" if gpu else "cpu")
    for block in network.blocks:
        block.compile(dynamic=False)
    optimiser = torch.optim.Muon(
        network.parameters(), rate, weight_decay=0.01, momentum=0.9, adjust_lr_fn="match_rms_adamw"
    )
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["weights"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    elif start_from:
        network.load_state_dict(torch.load(start_from)["weights"], strict=False)

    started, losses = time.monotonic(), []
    for step, batch in enumerate(batches[done:], done + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP_STEPS, 1 - (step - 1) / len(batches))
        loss = network.loss(*_predict(network, batch))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 50 == 0:
            typer.echo(
                f"step {step}/{len(batches)}  loss {sum(losses[-50:]) / 50:.4f}  {time.monotonic() - started:.0f} s"
            )
        if step % CHECKPOINT_STEPS == 0 or step == len(batches):
            state = {"weights": dict(network.named_parameters()), "optimiser": optimiser.state_dict(), "done": step}
            torch.save(state, work / "checkpoint.partial")
            (work / "checkpoint.partial").replace(checkpoint)
            save_file(network.adapter(), work / "adapter.safetensors", metadata={"base": base})
    typer.echo(f"held out: {exact_share(network, _read(work / 'held_out.jsonl', tokenizer)):.1%} of lines exact")


if __name__ == "__main__":
    typer.run(main)

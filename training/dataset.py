"""Builds the training set: `python -m training.dataset OUT --corpora DIR`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from multiprocessing import Pool
from pathlib import Path
from random import Random

import typer

from agent.understanding.prompt import Context, Focus, Shape, prompt
from training.corpora import sgd_examples
from training.labels import EXAMPLES, Example, UnreachableError, render, written_examples
from training.phrasebook import composed_requests
from training.variation import WISHES, Pieces, varied

PASSES = 6
"""How often each message is used, varied anew each time."""
COMPOSED = 2000
"""Requests from the phrasebook in each pass."""
ASKS = (
    ("from", "to", "date"),
    ("from", "date"),
    ("to", "date"),
    ("from", "to"),
    ("date",),
    ("date",),
    ("from",),
    ("to",),
)


def _context(example: Example, random: Random) -> Context:
    kind, *asked = example.context.split()
    shapes: tuple[Shape, ...] = ("trip", "round", "multi")
    (shape,) = random.choices(shapes, (6, 4, 1))
    wishes_only = example.verbs <= WISHES
    if kind == "ask":
        both = "return" in asked or (random.random() < 0.15 and "date" not in asked)
        return Context(
            "round" if both else "trip", None, tuple(w for w in ("from", "to", "date", "return") if w in asked)
        )
    if (
        kind == "new"
        or (kind == "any" and random.random() < 0.55)
        or (kind == "trip" and wishes_only and random.random() < 0.05)
    ):
        return Context("new", "profile" if random.random() < 0.12 else None)
    focuses: dict[str, Focus] = {"watch": "watch", "profile": "profile", "offer": "offer", "plan": "plan"}
    if kind in focuses:
        return Context("new" if kind in ("profile", "plan") and random.random() < 0.5 else shape, focuses[kind])
    shape = "round" if kind == "round" else "multi" if kind == "multi" else shape
    roll = random.random()
    if roll > 0.92 and (kind in ("any", "round") or wishes_only):
        return Context(shape, "plan")
    if roll < 0.15 and (kind == "any" or wishes_only or example.verbs <= {"From", "To", "On", "Back"}):
        asks = random.choice(ASKS)
        return Context(shape, None, (*asks, "return") if shape == "round" and "date" in asks else asks)
    if 0.15 <= roll < 0.36 and not example.verbs & {"Show", "Drop"}:
        priced = example.verbs & {"Under", "Each"} and not example.verbs & {"Watch", "To"}
        return Context(shape, focuses[random.choice(("offer", "profile", *["offer" if priced else "watch"] * 2))])
    return Context(shape)


def _row(example: Example, random: Random, kept_typed: float = 0) -> str:
    message, line = render(example, keep_typed=lambda _: random.random() < kept_typed)
    return json.dumps({"prompt": prompt(_context(example, random), message.shown), "line": line}) + "\n"


def _one_pass(written: Sequence[Example], seed: int) -> list[str]:
    random = Random(seed)
    pieces, examples, rows = Pieces(written, random), [*written, *islice(composed_requests(random), COMPOSED)], []
    for example in random.sample(examples, len(examples)):
        try:
            rows.append(_row(varied(example, pieces, random), random, kept_typed=0.03))
        except UnreachableError:
            rows.append(_row(example, random))
    return rows


def _thinned(examples: Iterator[Example], random: Random) -> list[Example]:
    """The corpus repeats itself, so only so many of each shape are kept."""
    seen: Counter[tuple[str, ...]] = Counter()
    kept = []
    everything = list(examples)
    for example in random.sample(everything, len(everything)):
        shape = tuple(label.clause.verb for label in example.labels)
        seen[shape] += 1
        if seen[shape] <= (40 if shape in {("More",), ("Say",)} else 70):
            kept.append(example)
    return kept


def build(folder: Path, corpora: Path | None = None, passes: int = PASSES) -> None:
    """Writes train.jsonl, and held_out.jsonl from messages that it does not use."""
    random = Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    with Pool() as pool:
        files = pool.map_async(written_examples, sorted(EXAMPLES.glob("*.txt")))
        examples = [*(_thinned(sgd_examples(corpora), random) if corpora else ()), *chain(*files.get())]
        held_out = (_row(example, random) for example in examples if example.is_held_out)
        (folder / "held_out.jsonl").write_text("".join(held_out), encoding="utf-8")
        rows = [*chain(*pool.map(partial(_one_pass, [x for x in examples if not x.is_held_out]), range(passes), 1))]
    (folder / "train.partial").write_text("".join(rows), encoding="utf-8")
    (folder / "train.partial").replace(folder / "train.jsonl")
    typer.echo(f"{len(rows)} rows from {len(examples)} messages")


if __name__ == "__main__":
    typer.run(build)

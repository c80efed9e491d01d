"""What the model is shown: each labelled message in a fitting context, varied anew each time."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import NamedTuple

from agent.understanding.prompt import Context, Focus, Shape, prompt
from training.corpora import sgd_examples
from training.labels import EXAMPLES, Example, UnreachableError, render, written_examples
from training.variation import WISHES, Pieces, varied

KEPT_TYPED = 0.03
"""The share of clear spans that are shown as typed, as one is when the recogniser is unsure."""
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


class Text(NamedTuple):
    prompt: str
    line: str
    key: str = ""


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


def plain_text(example: Example, random: Random, kept_typed: float = 0) -> Text:
    message, line = render(example, keep_typed=lambda _: random.random() < kept_typed)
    return Text(prompt(_context(example, random), message.shown), line)


def varied_text(example: Example, pieces: Pieces, random: Random) -> Text:
    try:
        return plain_text(varied(example, pieces, random), random, KEPT_TYPED)
    except UnreachableError:
        return plain_text(example, random)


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


def all_examples(corpora: Path | None) -> list[Example]:
    with Pool() as pool:
        files = pool.map_async(written_examples, sorted(EXAMPLES.glob("*.txt")))
        return [*(_thinned(sgd_examples(corpora), Random(0)) if corpora else ()), *chain(*files.get())]

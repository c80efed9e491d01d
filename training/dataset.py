"""Builds the training set: `python -m training.dataset OUT --corpora DIR`.

Each row is a written example, or several joined, with other values swapped in, typing noise and a fitting context.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import typer

from agent.understanding.message import find_spans
from agent.understanding.prompt import Context, Focus, Shape, prompt
from grammars.gbnf import SLOTS
from training import swaps
from training.corpora import sgd_examples
from training.labels import Example, UnreachableError, render, written_examples
from training.phrasebook import composed_requests

ROUTE = {"From", "To", "Place", "Old", "On", "Back", "Until", "Then", "Stay", "Swap", "Shift", "Single", "Round"}
GROUPS = (
    {"After", "Before", "At"},
    {"Under", "Each", "Saves"},
    {"Adults", "Kids", "Infants", "Age", "Party"},
    {"Minimum", "Maximum"},
    *({verb} for verb in ("Stops", "Only", "Not", "Via", "Duration", "Bags", "Sort", "Cabin", "Drop", "Allow", "Home")),
)
"""Clauses that can be added to a message which has none from the same group."""
WISHES = set().union(*GROUPS)
PLAN_GROUPS = ({"Room"}, {"Rule"}, {"Eat"}, {"See"}, {"Stars"}, {"Go", "Avoid"})
PLAN_WISHES = set().union(*PLAN_GROUPS)
COUNTED = {"Adults", "Kids", "Infants", "Age", "Bags", "Party", "Pick", "Show", "Percent", "Cities"}
JOINTS = (", ", ", ", ", ", ". ", ". ", " and ", ", and ", " ", " - ", "; ", ", also ", " but ", ". oh and ")
OPENINGS = (
    "hi, ",
    "hey ",
    "ok ",
    "hello! ",
    "um ",
    "so ",
    "please ",
    "ok so ",
    "thanks. ",
    "hmm, ",
    "great, ",
    "oh ",
    "sorry, ",
    "good morning, ",
)
CLOSINGS = (" please", " pls", ", thanks", " thx", "!", "?", ".", "...", " thank you", " if possible", " lol", "!!")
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


def _joined(first: Example, second: Example, random: Random) -> Example:
    head = first.text.rstrip(".!,") + (" " if first.text.endswith("?") else random.choice(JOINTS))
    moved = (replace(x, start=x.start + len(head), end=x.end + len(head)) if x.end else x for x in second.labels)
    context = second.context if first.context == "any" and not first.verbs & {"Plan", *ROUTE} else first.context
    return Example(context, head + second.text, (*first.labels, *moved))


def _goes_with(example: Example, extra: Example) -> bool:
    prefixes = {prefix for label in extra.labels for prefix in label.clause.prefixes}
    two_legs = example.context == "round" or example.verbs & {"Back", "Stay"}
    return (
        not any(example.verbs & group and extra.verbs & group for group in (*GROUPS, *PLAN_GROUPS))
        and (extra.context in ("trip", "any", "plan") or bool(extra.context == "round" and two_legs))
        # Past a return or a standing wish, a bare wish could be meant for that.
        and not (example.verbs & {"Back", "Then"} and extra.verbs & GROUPS[0] and not prefixes - {"Land"})
        and not (any(set(x.clause.prefixes) - {"Land"} for x in example.labels) and not prefixes - {"Land"})
        and not (example.verbs & {"From", "To"} and any(x.clause.value[:1] in ("+", "-") for x in extra.labels))
    )


def _composed(example: Example, extras: Sequence[Example], plan_extras: Sequence[Example], random: Random) -> Example:
    if "Plan" in example.verbs or (example.context == "plan" and example.verbs <= ROUTE | WISHES | PLAN_WISHES):
        extras = plan_extras
    elif not example.verbs <= ROUTE | WISHES or len(example.text) > 90:
        return example
    for _ in range(random.choice((0, 0, 0, 1, 1, 2))):
        extra = random.choice(extras)
        if _goes_with(example, extra):
            leads = (
                random.random() < 0.12
                and "Plan" not in example.verbs
                and not any(x.clause.prefixes for x in extra.labels)
            )
            example = (
                replace(_joined(extra, example, random), context=example.context)
                if leads
                else _joined(example, extra, random)
            )
    return example


def _chatty(example: Example, remarks: Sequence[Example], random: Random) -> Example:
    """With a remark that on its own would be small talk, and here adds nothing."""
    if example.verbs & {"Say", "Yes", "No", "Find"} or len(example.text) > 70 or random.random() > 0.09:
        return example
    remark = replace(random.choice(remarks), labels=())
    joined = _joined(remark, example, random) if random.random() < 0.7 else _joined(example, remark, random)
    return replace(joined, context=example.context)


def _swapped(example: Example, random: Random) -> Example:
    spans = find_spans(example.text)
    for label in sorted(example.labels, key=lambda label: -label.start):
        old = example.text[label.start : label.end].lower()
        kinds = [s.kind for s in spans if (s.start, s.end) == (label.start, label.end) and s.value]
        kind = next((kind for kind in SLOTS[label.clause.verb] if kind in kinds), None)
        shared = sum(other.start < label.end and label.start < other.end for other in example.labels) > 1
        if (
            kind in swaps.SWAPS
            and not shared
            and example.text.lower().count(old) == 1
            and not re.search("star|world|team", old)
        ):
            example = example.spliced(label.start, label.end, swaps.SWAPS[kind](old, random))
    for index, label in enumerate(example.labels):
        digit = label.clause.value
        found = list(re.finditer(rf"\b{digit}\b", example.text)) if digit in set("23456789") else []
        alone = sum(other.clause.value == digit for other in example.labels) == 1 and "Party" not in example.verbs
        if (
            label.clause.verb in COUNTED
            and len(found) == 1
            and alone
            and not any(x.start <= found[0].start() < x.end for x in example.labels)
        ):
            new = str(random.randint(2, 15 if label.clause.verb == "Age" else 3 if label.clause.verb == "Bags" else 7))
            example = example.spliced(*found[0].span(), new)
            labels = list(example.labels)
            labels[index] = replace(label, clause=replace(label.clause, value=new))
            example = replace(example, labels=tuple(labels))
    return example


def _noisy(example: Example, random: Random) -> Example:
    def free(pattern: str) -> list[re.Match[str]]:
        matches = re.finditer(pattern, example.text)
        return [m for m in matches if not any(x.start < m.end() and m.start() < x.end for x in example.labels)]

    if random.random() < 0.12 and (words := free("[a-z]{5,}")):
        word = random.choice(words)
        example = example.spliced(*word.span(), swaps.slip(word[0], random))
    if random.random() < 0.15:
        for mark in reversed(free(r"[,.?!](?= |$)|'")):
            example = example.spliced(*mark.span(), "")
    if not example.verbs & {"Say", "Yes", "No"}:
        if random.random() < 0.07:
            example = example.spliced(0, 0, random.choice(OPENINGS))
        if random.random() < 0.1 and example.text[-1:].isalnum():
            example = replace(example, text=example.text + random.choice(CLOSINGS))
    return example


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
    if 0.15 <= roll < 0.3 and not example.verbs & {"Show", "Drop"}:
        priced = example.verbs & {"Under", "Each"} and "Watch" not in example.verbs
        return Context(shape, focuses[random.choice(("offer", "offer", "profile", "offer" if priced else "watch"))])
    return Context(shape)


def _rows(examples: Sequence[Example], count: int, random: Random) -> Iterator[dict[str, str]]:
    extras = [x for x in examples if x.verbs <= WISHES and len(x.text) < 45 and x.context in ("trip", "round", "any")]
    extras = [x for x in extras if not x.verbs & {"Drop", "Allow"} or random.random() < 0.3]
    plan_extras = [x for x in examples if x.verbs <= PLAN_WISHES and x.context == "plan"]
    remarks = [
        x
        for x in examples
        if [str(label.clause) for label in x.labels] in ([" Say ok"], [" Say hello"], [" Say thanks"], [" Say other"])
        and len(x.text) < 40
        and not any(span.sure for span in find_spans(x.text))
    ]
    made = 0
    while True:
        for original in random.sample(examples, len(examples)):
            example = _noisy(
                _swapped(_chatty(_composed(original, extras, plan_extras, random), remarks, random), random), random
            )
            try:
                message, line = render(example, keep_typed=lambda _: random.random() < 0.03)
            except UnreachableError:
                example = original
                message, line = render(original)
            yield {"prompt": prompt(_context(example, random), message.shown), "line": line}
            made += 1
            if made == count:
                return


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


def build(
    folder: Path,
    corpora: Path | None = None,
    rows: int = 130_000,
    seed: int = 0,
    composed: int = 1000,
    stress: list[str] | None = None,
) -> None:
    """Writes train.jsonl, and held_out.jsonl from messages that it does not use.

    `composed` requests come from the phrasebook. Each `stress` names example files, as a glob, to use once more.
    """
    random = Random(seed)
    examples = [*written_examples(), *(_thinned(sgd_examples(corpora), random) if corpora else ())]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "held_out.jsonl").open("w", encoding="utf-8") as out:
        for example in (x for x in examples if x.is_held_out):
            message, line = render(example)
            row = {"prompt": prompt(_context(example, random), message.shown), "line": line}
            print(json.dumps(row), file=out)
    examples += [x for files in stress or () for x in written_examples(files)]
    examples += islice(composed_requests(random), composed)
    partial = folder / "train.partial"
    with partial.open("w", encoding="utf-8") as out:
        for row in _rows([x for x in examples if not x.is_held_out], rows, random):
            print(json.dumps(row), file=out)
    partial.replace(folder / "train.jsonl")
    typer.echo(f"{rows} rows from {len(examples)} messages")


if __name__ == "__main__":
    typer.run(build)

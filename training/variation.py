"""Makes a new message of a written one: joined to others, with other values swapped in, asides and typing noise."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from agent.understanding.message import find_spans, normalise
from training import swaps
from training.labels import Example

ASIDES = Path(__file__).with_name("asides.txt")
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
_REASON = re.compile(r"(?:because|since|as|so|cos|coz|which|for|seeing|given)\b", re.IGNORECASE)


class Pieces:
    """What can be joined to a message."""

    def __init__(self, examples: Sequence[Example], random: Random) -> None:
        self.wishes = [
            x
            for x in examples
            if x.verbs <= WISHES and len(x.text) < 45 and x.context in ("trip", "round", "any")
            if not x.verbs & {"Drop", "Allow"} or random.random() < 0.3
        ]
        self.plan_wishes = [x for x in examples if x.verbs <= PLAN_WISHES and x.context == "plan"]
        self.remarks = [
            replace(x, labels=())
            for x in examples
            if "".join(str(label.clause) for label in x.labels) in (" Say ok", " Say hello", " Say thanks")
            if len(x.text) < 40 and not any(span.sure for span in find_spans(x.text))
        ]
        self.asides = [Example("any", normalise(line), ()) for line in ASIDES.read_text(encoding="utf-8").splitlines()]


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


def _composed(example: Example, pieces: Pieces, random: Random) -> Example:
    extras = pieces.wishes
    if "Plan" in example.verbs or (example.context == "plan" and example.verbs <= ROUTE | WISHES | PLAN_WISHES):
        extras = pieces.plan_wishes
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


def _chatty(example: Example, pieces: Pieces, random: Random) -> Example:
    """With a remark that on its own would be small talk, or an aside, which add nothing."""
    if example.verbs & {"Say", "Yes", "No", "Find"} or len(example.text) > 110 or (roll := random.random()) > 0.24:
        return example
    remark = random.choice(pieces.remarks if roll < 0.07 else pieces.asides)
    leads = random.random() < (0.7 if roll < 0.07 else 0.35) and not _REASON.match(remark.text)
    joined = _joined(remark, example, random) if leads else _joined(example, remark, random)
    return replace(joined, context=example.context)


def _swapped(example: Example, random: Random) -> Example:
    for label in sorted(example.labels, key=lambda label: -label.start):
        old = example.text[label.start : label.end].lower()
        shared = sum(other.start < label.end and label.start < other.end for other in example.labels) > 1
        if (
            label.kind in swaps.SWAPS
            and not shared
            and example.text.lower().count(old) == 1
            and not re.search("star|world|team", old)
        ):
            example = example.spliced(label.start, label.end, swaps.SWAPS[label.kind](old, random))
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
    if random.random() < 0.06 and (words := free(r"\b(?:a|an|the|is|am|are|please) (?=[a-z])")):
        example = example.spliced(*random.choice(words).span(), "")
    if random.random() < 0.15:
        for mark in reversed(free(r"[,.?!](?= |$)|'")):
            example = example.spliced(*mark.span(), "")
    if not example.verbs & {"Say", "Yes", "No"}:
        if random.random() < 0.07:
            example = example.spliced(0, 0, random.choice(OPENINGS))
        if random.random() < 0.1 and example.text[-1:].isalnum():
            example = replace(example, text=example.text + random.choice(CLOSINGS))
    return example


def varied(example: Example, pieces: Pieces, random: Random) -> Example:
    return _noisy(_swapped(_chatty(_composed(example, pieces, random), pieces, random), random), random)

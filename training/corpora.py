"""Labels for real wording, derived from the Schema-Guided Dialogue corpus's own."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grammars.clauses import Clause
from training.labels import Example, UnreachableError, locate

Turn = dict[str, Any]

SPANS = {"origin": "From", "destination": "To", "departure_date": "On", "return_date": "Back"}
ASKED = {"origin": "from", "destination": "to", "departure_date": "date", "return_date": "return"}
CABINS = {"Economy": "economy", "Premium Economy": "premium", "Business": "business"}
COUNTS = {"1": "one|1|myself|just me|single|alone", "2": "two|2", "3": "three|3", "4": "four|4"}
SEARCHING = {"INFORM", "INFORM_INTENT", "REQUEST_ALTS"}


def _cue(pattern: str, text: str, verb: str, value: str | None = None) -> tuple[int, Clause]:
    if not (match := re.search(rf"\b(?:{pattern})\b", text)):
        raise UnreachableError(f"nothing says {verb}")
    return match.start(), Clause((), verb, match[0] if value is None else value)


def _slot(slot: Turn, text: str) -> tuple[int, Clause]:
    name, value = slot["slot"].removesuffix("_city"), slot["value"]
    if name in SPANS and "start" in slot:
        return slot["start"], Clause((), SPANS[name], slot["text"].lower())
    if name == "airlines":
        if value == "dontcare":
            return _cue("airlines?|carrier|company", text, "Drop", "airlines")
        return _cue(f"{value.lower()}|{value.lower().removesuffix(' airlines')}", text, "Only")
    if name == "seating_class":
        if value == "dontcare":
            return _cue("class|cabin|seat|seats|seating", text, "Drop", "cabin")
        return _cue(CABINS[value], text, "Cabin", CABINS[value])
    if name == "passengers":
        return _cue(rf"(?:{COUNTS[value]})(?!.way)", text, "Adults", value)
    if name == "refundable":
        return _cue(r"refund\w*", text, "Only", "refundable")
    raise UnreachableError(name)


def _clauses(turn: Turn) -> list[Clause]:
    acts, text = set(turn["acts"]), turn["text"].lower()
    if acts <= SEARCHING and turn["intent"].startswith("Search"):
        found = [_slot(slot, text) for slot in turn["slots"]]
        if match := re.search(r"\b(?:one|1)[ -]?way", text):
            found.append((match.start(), Clause((), "Single", "")))
        if (match := re.search(r"round[ -]?(?:trip|way)|two.way", text)) and not any(
            c.verb == "Back" for _, c in found
        ):
            found.append((match.start(), Clause((), "Round", "")))
        fallback = Clause((), "More" if "REQUEST_ALTS" in acts else "Find", "")
        return [clause for _, clause in sorted(found, key=lambda pair: pair[0])] or [fallback]
    if acts == {"REQUEST"}:
        return [Clause((), "Show", "")]
    if acts == {"THANK_YOU"}:
        return [Clause((), "Say", "thanks")]
    raise UnreachableError("not about the search")


def sgd_examples(folder: Path) -> Iterator[Example]:
    with gzip.open(folder / "sgd_flights_train.jsonl.gz", "rt", encoding="utf-8") as lines:
        turns = [(number, turn) for line in lines for number, turn in enumerate(json.loads(line)["turns"])]
    for number, turn in turns:
        requested = {slot.removesuffix("_city") for slot in turn["requested"]}
        asked = " ".join(word for slot, word in ASKED.items() if slot in requested)
        try:
            yield locate(f"ask {asked}" if asked else "trip" if number else "any", turn["text"], _clauses(turn))
        except UnreachableError:
            continue

"""Guesses how the model's line will go on, so that the decoder can check many tokens in one batch.

A guess only ever saves time: the model verifies each token, and the first that it would not have chosen is dropped.
"""

import re

from agent.understanding.message import Mention, Message
from grammars.clauses import parse
from grammars.gbnf import SLOTS

LOOK_AHEAD = 4
_REFUSAL = re.compile(r"\b(?:no|not|never|avoid|except|but|hate)\b")


def _likely_verb(mention: Mention, lead: str, said: set[str]) -> str | None:
    """The clause that a span usually ends up in, given the words just before it."""
    match mention.span.kind:
        case "place" if mention.span.sure:
            if lead.endswith(("via", "through")):
                return "Via"
            return "From" if lead.endswith("from") or not ("From" in said or lead.endswith("to")) else "To"
        case "date" if mention.span.sure:
            return "Back" if "On" in said else "On"
        case "airline" | "aircraft" if mention.span.sure:
            return "Not" if _REFUSAL.search(lead) else "Only"
        case "amount" if mention.span.sure or lead.endswith("under"):
            return "Under"
        case "time" if mention.span.sure or mention.shown in ("morning", "afternoon", "evening"):
            return "After" if lead.endswith("after") else "Before" if lead.endswith("before") else "At"
    return None


def draft(message: Message, line: str) -> str:
    clauses = parse(line)
    written = {clause.value for clause in clauses}
    position = max((m.span.start for m in message.mentions if m.shown in written and m.span.sure), default=-1)
    coming = [m for m in message.mentions if m.span.start > position and m.shown not in written and m.span.value]
    guess = ""
    if clauses and line.endswith(str(last := clauses[-1])) and SLOTS[last.verb]:
        fitting = [m for m in coming if m.span.kind in SLOTS[last.verb] and m.shown.startswith(last.value)]
        if chosen := max(fitting, key=lambda m: m.span.sure, default=None):
            guess = f" {chosen.shown}".removeprefix(f" {last.value}" if last.value else "")
            coming = [m for m in coming if m.span.start >= chosen.span.end]
    said = {clause.verb for clause in clauses}
    guessed = []
    for mention in coming:
        lead = message.shown.partition(mention.shown)[0][-16:].rstrip()
        if verb := _likely_verb(mention, lead, said):
            said.add(verb)
            guessed.append(f" {verb} {mention.shown}")
    return guess + "".join(guessed[:LOOK_AHEAD])

"""The model's clauses, each joined to the span that it chose."""

import re
from dataclasses import dataclass
from typing import Any

from agent.understanding.message import Mention, Message
from grammars.clauses import Clause, parse
from grammars.gbnf import CHOICES, MISSING, SLOTS


@dataclass(frozen=True, slots=True)
class Call:
    verb: str
    word: str = ""
    """The value, where it is from a closed set or a number."""
    mention: Mention | None = None
    prefixes: tuple[str, ...] = ()

    @property
    def value(self) -> Any:  # noqa: ANN401 (each kind of span has its own type)
        return self.mention.span.value if self.mention else None

    @property
    def kind(self) -> str | None:
        return self.mention.span.kind if self.mention else None

    @property
    def typed(self) -> str:
        return self.mention.typed if self.mention else self.word

    @property
    def is_unreadable(self) -> bool:
        return self.word == MISSING


def _mention(clause: Clause, message: Message, position: int) -> Mention | None:
    if clause.value in CHOICES[clause.verb] or (clause.value.isdigit() and "last" in CHOICES[clause.verb]):
        return None
    kinds = SLOTS[clause.verb]
    matches = [m for m in message.mentions if m.shown == clause.value and m.span.kind in kinds]
    # Clauses follow the message, so of two spans with one text the later clause takes the later.
    return min(
        matches, key=lambda m: (not m.span.value, kinds.index(m.span.kind), m.span.start < position), default=None
    )


def read_calls(line: str, message: Message) -> list[Call]:
    calls, position = [], 0
    for clause in parse(line):
        mention = _mention(clause, message, position)
        position = mention.span.end if mention else position
        word = "" if mention else clause.value
        if clause.verb == "Age" and re.search(rf"\b{word}[ -]?(?:months?|mos?|mths?)\b", message.shown):
            word = str(int(word) // 12)
        calls.append(Call(clause.verb, word, mention, clause.prefixes))
    alone = next((m for m in message.mentions if m.span.kind == "place" and m.span.sure), None)
    if alone and alone.shown == message.shown and all(call.verb == "Say" for call in calls):
        return [Call("Place", mention=alone)]  # With no search in hand, the model takes one word for small talk.
    return calls


def tapped_calls(line: str) -> list[Call]:
    """A button's calls, which have words for values and no spans."""
    return [Call(clause.verb, clause.value, None, clause.prefixes) for clause in parse(line)]

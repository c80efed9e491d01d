"""Splits a line of the call language into its clauses."""

import re
from dataclasses import dataclass

from grammars.gbnf import SLOTS

_PREFIX = r"Out|Return|Both|Leg \d|Always|Also|Land"
_ONLY_ON_BUTTONS = ("Choose", "Start")
_VERB = "|".join([*SLOTS, *_ONLY_ON_BUTTONS])
_CLAUSE = re.compile(rf"((?: (?:{_PREFIX}))*) ({_VERB})\b(.*?)(?= (?:{_PREFIX}|{_VERB})\b|$)")


@dataclass(frozen=True, slots=True)
class Clause:
    prefixes: tuple[str, ...]
    verb: str
    value: str

    def __str__(self) -> str:
        return " ".join(["", *self.prefixes, self.verb, self.value]).rstrip()


def parse(line: str) -> list[Clause]:
    return [
        Clause(tuple(re.findall(_PREFIX, prefixes)), verb, value.strip())
        for prefixes, verb, value in _CLAUSE.findall(" " + line.strip())
    ]

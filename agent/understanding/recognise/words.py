"""A message as words, for the recognisers that look names up."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.understanding.text import common_words
from agent.world.places import name_key

_WORD = re.compile(r"[A-Za-z0-9]+(?:'(?![sS]\b)[A-Za-z]+)?")
_JOINT = re.compile(r"(?:'s)?(?:\.? ?|-|/| [-&] )", re.IGNORECASE)


class Phrase(NamedTuple):
    """Some words in a row."""

    start: int
    end: int
    typed: str
    key: str
    before: str
    """The word in front, in lower case."""
    after: str
    shouted: bool
    """In capitals, in a message that is not."""
    is_common: bool
    """Whether all its words are everyday ones."""


def is_common(word: str) -> bool:
    return word in common_words() or word.isdigit()


def phrases(text: str, longest: int = 6) -> Iterator[Phrase]:
    words = list(_WORD.finditer(text))
    keys = ["", *(name_key(word[0]) for word in words), ""]
    all_capitals = text.isupper() and sum(len(word[0]) > 3 for word in words) > 1
    joined = [_JOINT.fullmatch(text, a.end(), b.start()) for a, b in pairwise(words)]
    for first, word in enumerate(words):
        common = True
        for last in range(first, min(first + longest, len(words))):
            if last > first and not joined[last - 1]:
                break
            start, end, common = word.start(), words[last].end(), common and is_common(keys[last + 1])
            typed, key = text[start:end], " ".join(keys[first + 1 : last + 2])
            shouted = typed.isupper() and not all_capitals
            yield Phrase(start, end, typed, key, keys[first], keys[last + 2], shouted, common)
            if key.startswith("saint ") and text[end : end + 2] == "'s":
                yield Phrase(start, end + 2, f"{typed}'s", f"{key}s", keys[first], "", shouted, False)


def misspelling_of(key: str, names: Sequence[str]) -> str | None:
    """The first of the names that are fewest slips away, allowing one slip, or two in a long name."""
    if len(key) < 4:
        return None
    found = process.extractOne(key, names, scorer=OSA.distance, score_cutoff=1 + (len(key) >= 8))
    return found[0] if found else None

"""A stretch of a message with a meaning, and the table of patterns that most recognisers are."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Match = re.Match[str]
Reader = Callable[[Match], Any]


@dataclass(frozen=True, slots=True)
class Span:
    kind: str
    start: int
    end: int
    value: Any
    """What it means; each kind's recogniser names the type."""
    sure: bool = False
    """Whether it can hardly be anything else."""
    stand_ins: str | None = None
    """The series of stand-in words by which the model may see it, where it is sure."""

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def __len__(self) -> int:
        return self.end - self.start


class Patterns:
    """Regular expressions over lower-case text for one kind of span, each with the function that reads a match."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._rules: list[tuple[re.Pattern[str], Reader, bool, str | None]] = []

    def reads(self, pattern: str, *, sure: bool = False, stand_ins: str | None = None) -> Callable[[Reader], Reader]:
        """Registers a reader, which returns the span's value, or None to decline the match."""

        def register(reader: Reader) -> Reader:
            whole_words = re.compile(rf"(?<![a-z0-9])(?<!\d[.,:])(?:{pattern})(?![a-z0-9]|[.,:]\d)")
            self._rules.append((whole_words, reader, sure or stand_ins is not None, stand_ins))
            return reader

        return register

    def find(self, text: str) -> Iterator[Span]:
        for pattern, reader, sure, stand_ins in self._rules:
            for match in pattern.finditer(text):
                if (value := reader(match)) is not None:
                    yield Span(self._kind, match.start(), match.end(), value, sure, stand_ins)

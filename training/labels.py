"""Reads labelled messages, and joins each label's spans to those that the recogniser finds."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from agent.understanding.message import Mention, Message, normalise, recognise
from agent.understanding.spans import Span
from grammars.clauses import Clause, parse
from grammars.gbnf import CHOICES, SLOTS

EXAMPLES = Path(__file__).parent / "examples"
_SLACK = re.compile(
    r"\b(?:the|a|an|of|on|in|at|this|that|my|airport|time|night|morning|evening|flights?|food|ish)\b|\W|'s"
)


class UnreachableError(ValueError):
    """The message's grammar cannot produce the label."""


@dataclass(frozen=True, slots=True)
class Label:
    clause: Clause
    start: int = 0
    end: int = 0
    """Where its span is in the text; both are 0 without one."""
    kind: str | None = None
    """That of its span, where the span has a meaning."""


@dataclass(frozen=True)
class Example:
    context: str
    text: str
    """Normalised."""
    labels: tuple[Label, ...]

    @cached_property
    def verbs(self) -> set[str]:
        return {label.clause.verb for label in self.labels}

    @property
    def key(self) -> str:
        return f"{self.context}|{self.text}"

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.text.lower().encode()) % 30 == 0

    def spliced(self, start: int, end: int, words: str) -> "Example":
        """With a stretch of the text replaced; a label on that very stretch takes the new words."""
        growth = len(words) - (end - start)

        def moved(label: Label) -> Label:
            if not label.end or label.end <= start:
                return label
            return replace(label, start=label.start + growth * (label.start >= end), end=label.end + growth)

        return replace(self, text=self.text[:start] + words + self.text[end:], labels=tuple(map(moved, self.labels)))


def _takes_span(clause: Clause) -> bool:
    numbered = clause.value.isdigit() and "last" in CHOICES[clause.verb]
    return bool(SLOTS[clause.verb] and clause.value and clause.value not in CHOICES[clause.verb] and not numbered)


def _snap(label: Label, text: str, message: Message) -> Mention | None:
    """The span of the right kind that says all that the label says."""

    def says_it(span: Span) -> bool:
        outside = text[label.start : span.start] + " " + text[span.end : label.end]
        return span.start < label.end and label.start < span.end and not _SLACK.sub("", outside.lower())

    kinds = SLOTS[label.clause.verb]
    fitting = (m for m in message.mentions if m.span.kind in kinds and says_it(m.span))
    return min(fitting, key=lambda m: abs(m.span.start - label.start) + abs(m.span.end - label.end), default=None)


def locate(context: str, text: str, clauses: list[Clause]) -> Example:
    text = normalise(text)
    if not any(character.isalnum() for character in text):
        raise UnreachableError("a message without words never reaches the model")
    message = recognise(text)
    labels, position = [], 0
    for clause in clauses:
        if not _takes_span(clause):
            labels.append(Label(clause))
            continue
        value = normalise(clause.value).lower()
        spelled = {"one": "1", "two": "2", "first": "1st", "second": "2nd"}
        pattern = re.sub("|".join(spelled), lambda word: f"(?:{word[0]}|{spelled[word[0]]})", re.escape(value))  # noqa: B023
        found = [Label(clause, *m.span()) for m in re.finditer(rf"(?<![a-z0-9]){pattern}", text.lower())]
        snapped = [(label, m.span) for label in found if (m := _snap(label, text, message))]
        if not snapped:
            raise UnreachableError(f"no span for{clause}")
        _, span = min(snapped, key=lambda pair: (len(pair[1]) != pair[0].end - pair[0].start, pair[1].start < position))
        kinds = [m.span.kind for m in message.mentions if m.span.value and m.span.covers(span) and span.covers(m.span)]
        kind = next((kind for kind in SLOTS[clause.verb] if kind in kinds), None)
        labels.append(Label(clause, span.start, span.end, kind))
        position = span.end
    return Example(context, text, tuple(labels))


def render(example: Example, keep_typed: Callable[[Span], bool] = lambda _: False) -> tuple[Message, str]:
    """What the model reads, and the line that it should write."""
    message = recognise(example.text, keep_typed)
    clauses = []
    for label in example.labels:
        mention = _snap(label, example.text, message) if label.end else None
        if label.end and not mention:
            raise UnreachableError(f"no span for{label.clause}")
        clauses.append(replace(label.clause, value=mention.shown) if mention else label.clause)
    return message, "".join(map(str, clauses))


def written_lines(*paths: Path) -> Iterator[tuple[str, str, str]]:
    """Context, message and clauses of each line in these files, or in all of examples/."""
    for path in paths or sorted(EXAMPLES.glob("*.txt")):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            context, text, clauses = (part.strip() for part in line.split("|"))
            yield context, text, clauses


def written_examples(path: Path) -> list[Example]:
    examples = []
    for context, text, clauses in written_lines(path):
        with suppress(UnreachableError):
            examples.append(locate(context, text, parse(clauses)))
    return examples

"""Guesses the model's line from word counts, so that the decoder can check many tokens in one batch.

A guess only ever saves time: the model verifies each token, and the first that it would not have chosen is dropped.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from agent.understanding.message import Mention, Message
from grammars.clauses import Clause, parse
from grammars.gbnf import SLOTS

CUES = files("agent.understanding") / "cues.tsv"
"""Cue, clause and percentage, as `training.cues` counted them."""
_WORD = re.compile(r"[\w']+|[,.?]")
_FIRST = ("Watch", "Plan")


@dataclass(frozen=True, slots=True)
class Guess:
    percent: int
    start: int
    end: int
    clause: Clause


def span_cues(message: Message, mention: Mention) -> list[str]:
    """The span among its neighbours, from the most general wording to the most exact."""
    span, text = mention.span, message.text.lower()
    *_, second, first = ["^", "^", *_WORD.findall(text[max(0, span.start - 40) : span.start])]
    following, *_ = [*_WORD.findall(text[span.end : span.end + 20]), "$"]
    names = (f"<{span.kind}{'!' * span.sure}>", f"<{span.kind} {mention.shown}>")
    frames = (("", ""), (first, ""), ("", following), (first, following), (f"{second} {first}", ""))
    return [f"{before}{name}{after}" for before, after in frames for name in names]


def word_cues(message: Message) -> Iterator[tuple[str, int]]:
    """Each run of up to three words, the shorter first, with its place in the text."""
    matches = list(_WORD.finditer(message.text.lower()))
    words, starts = ["^", *(match[0] for match in matches), "$"], [0, *(match.start() for match in matches)]
    for length in (1, 2, 3):
        for at, start in enumerate(starts[: len(words) - length + 1]):
            yield " ".join(words[at : at + length]), start


@cache
def _table() -> dict[str, tuple[int, str]]:
    rows = (line.split("\t") for line in CUES.read_text(encoding="utf-8").splitlines())
    return {cue: (int(percent), clause) for cue, clause, percent in rows}


def _guesses(message: Message) -> list[Guess]:
    table, found = _table(), []
    for mention in message.mentions:
        if known := [table[cue] for cue in span_cues(message, mention) if cue in table]:
            percent, head = max(known)
            found += [Guess(percent, mention.span.start, mention.span.end, c) for c in parse(f"{head} {mention.shown}")]
    for cue, start in word_cues(message):
        percent, line = table.get(cue, (0, ""))
        found += [Guess(percent, start, start, clause) for clause in parse(line)]
    kept: list[Guess] = []
    for guess in sorted(found, key=lambda guess: -guess.percent):
        if not any(_rivals(guess, other) for other in kept):
            kept.append(guess)
    return sorted(kept, key=lambda guess: (guess.clause.verb not in _FIRST, guess.start))


def _rivals(a: Guess, b: Guess) -> bool:
    if a.start < a.end and b.start < b.end:
        return a.start < b.end and b.start < a.end
    return a.clause.verb == b.clause.verb or "Say" in (a.clause.verb, b.clause.verb)


class Draft:
    def __init__(self, message: Message, like: str = "") -> None:
        """`like` is a line already written for this message, which is a better guess than any count."""
        self._mentions = sorted(message.mentions, key=lambda mention: not mention.span.sure)
        self._guesses = parse(like) or [guess.clause for guess in _guesses(message)]

    def __call__(self, line: str) -> str:
        """How the line may go on."""
        written, coming = parse(line), self._guesses
        ending = self._ending(written) if written and line.endswith(str(written[-1])) else ""
        for clause in parse(line + ending):
            by_span = clause.value if any(clause.value == mention.shown for mention in self._mentions) else None
            same = (at for at, guess in enumerate(coming) if guess.verb == clause.verb or guess.value == by_span)
            if (at := next(same, None)) is not None:
                coming = coming[:at] + coming[at + 1 :]
        if coming and line and not (written and line.endswith(str(written[-1]))):
            coming = [replace(coming[0], prefixes=()), *coming[1:]]  # The line ends in prefixes of its own.
        return ending + "".join(map(str, coming))

    def _ending(self, written: list[Clause]) -> str:
        """The rest of the last clause's value."""
        *earlier, last = written
        used = {clause.value for clause in earlier}
        spans = [m.shown for m in self._mentions if m.span.kind in SLOTS[last.verb] and m.span.value]
        guessed = [guess.value for guess in self._guesses if guess.value in spans or guess.verb == last.verb]
        values = (value for value in (*guessed, *spans) if value.startswith(last.value) and value not in used)
        return str(replace(last, value=next(values, last.value))).removeprefix(str(last))

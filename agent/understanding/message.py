"""A message as the model sees it, with the spans that it may use.

A place, airline or date that can be nothing else is shown as a one-token stand-in: "tenerife south to são paulo on
the 3rd of may" is read as "Paris to London on Monday". The model then has less to read and write, cannot miscopy, and
treats the rarest name like the commonest. Anything doubtful stays as typed, for the model to decide.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agent.understanding.recognise import measures
from agent.understanding.recognise.amounts import amounts, currencies
from agent.understanding.recognise.carriers import find_carriers
from agent.understanding.recognise.dates import MONTHS, WEEKDAYS, find_dates
from agent.understanding.recognise.places import find_places, find_unknown_places
from agent.understanding.recognise.times import times
from agent.understanding.recognise.words import misspelling_of, phrases
from agent.understanding.spans import Span
from agent.understanding.text import clean, common_words
from agent.world.places import gazetteer
from grammars import gbnf

# Capitals set them apart from the message, which is in lower case. None is a word of the call language.
STAND_INS = {
    "place": ("Paris", "London", "Tokyo", "Rome", "Boston", "Berlin", "Chicago", "Sydney", "Denver", "Madrid"),
    "airline": ("Delta", "United", "Southwest", "Emirates", "Virgin", "Spirit"),
    "day": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "period": ("June", "July", "April", "October"),
    "holiday": ("Christmas", "Easter", "Halloween"),
}
_PATTERNS = (
    times,
    amounts,
    currencies,
    measures.stays,
    measures.lengths,
    measures.distances,
    measures.weekdays,
    measures.zones,
    measures.cuisines,
    measures.sights,
)
_CALENDAR_WORDS = (
    *WEEKDAYS,
    *MONTHS,
    "tomorrow",
    "tonight",
    "morning",
    "afternoon",
    "evening",
    "weekend",
    "nights",
    "before",
)


@dataclass(frozen=True, slots=True)
class Mention:
    span: Span
    shown: str
    """What the model sees, and writes to choose it."""
    typed: str


@dataclass(frozen=True, slots=True)
class Message:
    shown: str
    mentions: tuple[Mention, ...]
    """In the order of the message."""
    text: str
    """What it was recognised in."""

    def grammar(self) -> str:
        texts = defaultdict(list)
        for mention in self.mentions:
            texts[mention.span.kind].append(mention.shown)
        return gbnf.build(texts)


def _respell(match: re.Match[str]) -> str:
    word = match[0].lower()
    if word in common_words() or word in _CALENDAR_WORDS or word.removesuffix("s") in _CALENDAR_WORDS:
        return match[0]
    meant = misspelling_of(word, _CALENDAR_WORDS)
    return meant if meant and meant[0] == word[0] and word not in gazetteer().names else match[0]


def normalise(text: str) -> str:
    """The cleaned text, with misspelt calendar words put right."""
    return re.sub(r"[A-Za-z]{5,}", _respell, clean(text))


def _swallows(outer: Span, inner: Span) -> bool:
    if outer.sure and outer.stand_ins and not inner.sure and outer.kind != inner.kind and not inner.covers(outer):
        return True
    if not outer.covers(inner) or len(outer) == len(inner):
        return False
    # "The 5th" is never a second reading beside "5th"; but a doubtful long span must leave a sure short one open.
    return outer.sure if outer.kind != inner.kind else outer.sure or not inner.sure


def _touching(spans: Sequence[Span]) -> Callable[[Span], list[Span]]:
    """Looks up the spans that overlap one, without going through all of them."""
    at = defaultdict(list)
    for span in spans:
        for position in range(span.start, span.end):
            at[position].append(span)
    return lambda span: [o for p in range(span.start, span.end) for o in at[p] if p == max(o.start, span.start)]


def find_spans(text: str) -> list[Span]:
    """The spans of normalised text, without those that are only part of a better one."""
    lower, words = text.lower(), list(phrases(text))
    found = [*find_dates(lower), *find_carriers(words), *find_places(lower, words)]
    # A date's digits are no part of what stands beside it: "may 5 300 dollars", "sept 5 in the afternoon".
    rest = lower
    for span in found:
        if span.kind == "date" and span.sure and lower[span.end - 1].isdigit():
            rest = rest[: span.start] + re.sub(r"\d", "#", rest[span.start : span.end]) + rest[span.end :]
    found += [span for patterns in _PATTERNS for span in patterns.find(rest)]
    best: dict[tuple[str, int, int], Span] = {}
    for span in sorted(found, key=lambda span: not span.sure):
        best.setdefault((span.kind, span.start, span.end), span)
    touching = _touching(list(best.values()))
    spans = [span for span in best.values() if not any(_swallows(other, span) for other in touching(span))]
    unknown = find_unknown_places(words, [span for span in spans if span.sure])
    spans += [span for span in unknown if (span.kind, span.start, span.end) not in best]
    return sorted(spans, key=lambda span: (span.start, -span.end, not span.sure))


def _stands_alone(span: Span, touching: Sequence[Span]) -> bool:
    rivals = (other for other in touching if other is not span)
    return all(len(other) == len(span) and span.covers(other) and not other.sure for other in rivals)


def recognise(text: str, keep_typed: Callable[[Span], bool] = lambda _: False) -> Message:
    """Reads normalised text. Spans for which `keep_typed` holds get no stand-in."""
    spans, lower = find_spans(text), text.lower()
    given: dict[str, dict[str, str]] = defaultdict(dict)
    stand_ins: dict[tuple[int, int], str] = {}
    pieces, done, touching = [], 0, _touching(spans)
    for span in spans:
        if span.sure and span.stand_ins and _stands_alone(span, touching(span)) and not keep_typed(span):
            series, used, typed = STAND_INS[span.stand_ins], given[span.stand_ins], lower[span.start : span.end]
            if typed in used or len(used) < len(series):
                stand_ins[span.start, span.end] = used.get(typed) or used.setdefault(typed, series[len(used)])
                pieces += [lower[done : span.start], used[typed]]
                done = span.end
    shown = " ".join(" ".join([*pieces, lower[done:]]).split())
    return Message(
        re.sub(r" (?=[,.?!;:)']( |$|s\b))", "", shown),
        tuple(
            Mention(s, stand_ins.get((s.start, s.end), lower[s.start : s.end]), text[s.start : s.end]) for s in spans
        ),
        text,
    )

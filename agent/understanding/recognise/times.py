"""Clock times and parts of the day."""

import re
from dataclasses import dataclass
from functools import partial

from agent.understanding.recognise.numbers import number
from agent.understanding.spans import Match, Patterns

NOON = 12 * 60
LAST_MINUTE = 24 * 60 - 1


@dataclass(frozen=True, slots=True)
class Clock:
    minute: int
    """Of the day; of its first half where the half is not known."""
    half_known: bool = True


@dataclass(frozen=True, slots=True)
class PartOfDay:
    first: int
    last: int


PARTS = {
    r"early(?: in the)?[ -](?:mornings?|am)|first thing(?: in the morning)?|(?:crack of )?dawn|sunrise|early": (5, 8),
    r"late[ -]mornings?": (10, 12),
    r"mid[ -]?mornings?": (9, 11),
    r"mornings?|a\.?m|forenoon": (5, 12),
    r"early afternoons?": (12, 15),
    r"mid[ -]?afternoons?": (14, 16),
    r"late(?: in the)? afternoons?": (15, 18),
    r"afternoons?": (12, 18),
    r"p\.?m": (12, 24),
    r"early evenings?|dinner(?: ?time)?|supper(?: ?time)?|tea ?time": (18, 20),
    r"evenings?|eve|dark|sunset": (18, 24),
    r"late(?: at| in the)?[ -](?:nights?|evenings?)|nights?|nite|night ?time|tonight|late": (20, 24),
    r"red[ -]?eyes?|overnight": (20, 24),
    r"lunch(?: ?time)?|middle of the day": (12, 14),
    r"breakfast(?: ?time)?": (7, 9),
    r"day ?time|daylight|during the day": (8, 18),
    r"work|office hours|business hours": (9, 17),
}
_CLOSED = {8, 11, 14, 15, 16, 17, 20, 9}
"""Parts that end on the hour itself; the others end a minute before the next part begins."""

HOUR = r"(?P<hour>[01]?\d|2[0-4]|one|two)"
HALF = (
    r"(?: ?(?P<half>[ap])(?:\. ?m(?:\.(?= ))?| ?m)?(?<! [ap])(?: in the (?:morning|afternoon|evening))?"
    r"| (?:in the|at|this) (?P<part>morning|afternoon|evening|night))"
)
OCLOCK = r"(?: ?o[ '\"]?clock| ?-?ish| uhr)"
_NO_COUNT = r"(?![ -](?:way|adult|kid|child|children|infant|people|person|pax|passenger|ticket|bag|stop)s?\b)"

times = Patterns("time")


def _clock(match: Match, hour: int, minute: int = 0) -> Clock:
    half = match["half"] or match["part"]
    if hour > 12 or (not half and match["hour"].startswith("0")):
        return Clock(min(hour * 60 + minute, LAST_MINUTE))
    late = half in ("p", "afternoon", "evening") or (half == "night" and 4 < hour < 12)
    return Clock((hour % 12 * 60 + minute + NOON * late) % (2 * NOON), half_known=bool(half))


@times.reads(rf"{HOUR}(?:[:. ]?(?P<minute>[0-5]\d))?{OCLOCK}?{HALF}{OCLOCK}?", sure=True)
@times.reads(rf"{HOUR}[:h](?P<minute>[0-5]\d)(?: ?(?:hrs|hours|h))?{OCLOCK}?{HALF}?", sure=True)
@times.reads(rf"{HOUR}{_NO_COUNT}(?:[. ]?(?P<minute>[0-5]\d)(?: ?(?:hrs|hours))?| ?h)?{OCLOCK}?{HALF}?")
def _digits(match: Match) -> Clock:
    return _clock(match, number(match["hour"]), int(match["minute"] or 0))


@times.reads(rf"(?:a )?(?P<by>half|quarter|5|10|20|25)(?: (?P<way>past|after)|(?<=quarter) to|(?<=half)) {HOUR}{HALF}?")
def _spoken(match: Match) -> Clock:
    minutes = {"half": 30, "quarter": 15}.get(match["by"]) or int(match["by"])
    return _clock(match, number(match["hour"]), minutes if match["way"] or minutes == 30 else -minutes)


@times.reads(r"(?:12 ?(?:o.?clock )?)?(?:(?P<noon>noon(?: ?time)?|mid-?day)|midnight)(?:-?ish)?", sure=True)
def _named(match: Match) -> Clock:
    return Clock(NOON if match["noon"] else 0)


def _part(names: str, match: Match) -> PartOfDay:
    if apart := re.search(r"\b(early|late) (?:on |next |this )?(?:\w+day|tomorrow) $", match.string[: match.start()]):
        names = next((each for each in PARTS if re.fullmatch(each, f"{apart[1]} {match[0]}")), names)
    first, last = PARTS[names]
    return PartOfDay(first * 60, last * 60 - (last not in _CLOSED))


for _names in PARTS:
    times.reads(_names)(partial(_part, _names))

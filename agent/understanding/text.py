"""Brings a message into one plain spelling, so that everything after it has a single form to know."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

from anyascii import anyascii
from text_to_num import alpha2digit

_ARROWS = re.compile(r"[→⇒⟶➔➜➝➞➡⮕▶✈]+|[-=]+>")
_TWO_WAY_ARROWS = re.compile(r"[↔⇄⇆⟷]+|<-*>")
_FILLER = re.compile(r"(?<=[a-z0-9,] )(?:[Uu]+h+m*|[Uu]m+|[Ee]rm+|er)\b,? (?=\w)")
# "D f w" is a code anywhere; "a t l" and "b n a" only where their "a" or "i" is no word.
_DICTATED_CODES = (
    re.compile(r"(?<!')\b([b-hj-z]) ([a-z]) ([b-z])\b(?!')", re.IGNORECASE),
    re.compile(r"(?<!')\b([a-z]) ([a-z]) ([a-z])\b(?!')", re.IGNORECASE),
)
_NIGHTS_AND_DAYS = re.compile(
    r"\b((\d\d?) ?n(?:ights?)?)(?: and|,| ?/)? ?(\d\d?) ?d(?:ays?)?\b(?! (?:earl|lat|bef|aft))", re.IGNORECASE
)
_NO_STAY = "(?! (?:trip|stay|break|getaway|visit))"
_SHORTHAND = {
    "today": f"2day{_NO_STAY}|tdy",
    "tonight": f"2(?:nite|night){_NO_STAY}|tonite",
    "tomorrow": "tmrw?|tmw|tomo|tomoz|tomoro|2moro|2morrow|2mrw|2mro",
    "wednesday": "wend?sday",
    "the": "teh",
    "day trip": "daytrip",
    "same day": "sameday",
    "next": "nxt",
    "checked": "chkd|chk?'d",
    "flight": "flt",
    "good morning": "goodmorning",
    "before": "b4",
    "week": "wk",
    "weeks": "wks",
    "weekend": "wknd|wkend|week[- ]end",
    "weekends": "wknds|wkends|week-ends",
    "weekdays": "wkdys?|wkdays?|working days",
    "morning": "morn|mornin",
    "afternoon": "aftn|arvo",
    "evening": "(?<=this )eve|(?<=late )eve|(?<=early )eve|evng|evning",
    "overnight": "o'night",
    "dollars": "dolars?|dolares|dlls",
    "star alliance": r"\*a",
}
_SHORTENED = re.compile(rf"(?<![\w*])(?:{'|'.join(f'({short})' for short in _SHORTHAND.values())})\b", re.IGNORECASE)


@cache
def common_words() -> frozenset[str]:
    """Everyday English. A name that is also in here is only ever a candidate."""
    return frozenset(files("agent.understanding").joinpath("words.txt").read_text(encoding="utf-8").split())


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Sc":
        return character
    if category in ("Mn", "Cf"):
        return ""
    return " " if category[0] in "CZ" or category in ("So", "Sk") else anyascii(character)


def clean(text: str) -> str:
    """Printable ASCII and currency signs, single-spaced, with no shorthand or "um", and numbers above two as digits."""
    text = _TWO_WAY_ARROWS.sub(" round trip to ", unicodedata.normalize("NFC", text))
    text = _ARROWS.sub(lambda arrow: " to " if re.search(r"\w", arrow.string[arrow.end() :]) else " ", text)
    text = re.sub(r"[^ -~]", lambda match: _plain(match[0]), text)
    text = re.sub(r"(?<=\d) (?=thousand\b|million\b)", "", text)  # Or it would become a number of its own.
    text = re.sub(r"\ba (?=hundred|thousand)", "one ", text, flags=re.IGNORECASE)
    text = re.sub(r"(?<=[a-z]),(?=\S)", ", ", text, flags=re.IGNORECASE)
    for code in _DICTATED_CODES:
        text = code.sub(r"\1\2\3", text)
    text = re.sub(r"(?<=\d)(?=pp\b|ea\b)|(?<=/\d)(?=ish\b)|(?<=/\d\d)(?=ish\b)", " ", text)
    text = _SHORTENED.sub(lambda short: [*_SHORTHAND][(short.lastindex or 1) - 1], " ".join(text.split()))
    text = alpha2digit(_FILLER.sub("", text), "en")
    # Next to another number, these are turned into digits too.
    for digits, words in (
        (r"\b1st(?= class)", "first"),
        (r"\b1(?=[ -]way)", "one"),
        (r"(?<=\d)[:'-](?=(?:st|nd|rd|th)\b)", ""),
        (r"(?<=[a-z] )20 (?=2[6-9]$)", "20"),
        # Dictated aircraft: "seven thirty seven", "seven eight seven", "A three eighty".
        (r"\b7 ([3-8]) ?7\b(?! ?[ap]\.?m)", r"7\g<1>7"),
        (r"\b((?i:an|the|airbus|no|only) )[Aa] ([23])[ -]?(\d\d)\b", r"\1A\2\3"),
    ):
        text = re.sub(digits, words, text)
    return _NIGHTS_AND_DAYS.sub(lambda both: both[1] if int(both[3]) == int(both[2]) + 1 else both[0], text)

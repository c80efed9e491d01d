"""Small numbers as they stand in cleaned text, shared by the recognisers."""

_WORDS = {"a": 1, "an": 1, "one": 1, "two": 2, "a couple": 2, "a couple of": 2, "couple of": 2, "couple": 2, "a few": 3}
_WORDS |= {word: n for n, word in enumerate(("three", "four", "five", "six", "seven", "eight", "nine", "ten"), 3)}
_ORDINALS = {"first": 1, "second": 2, "third": 3}

COUNT = rf"(?:\d{{1,3}}|{'|'.join(sorted(_WORDS, key=len, reverse=True))})"
ORDINAL = r"(?:\d\d?(?:st|nd|rd|th)|first|second|third)"
THROUGH = r" ?(?:-+|to|and|or|until|till?|through|thru|&) ?"
NOT_COUNTING = (
    r"(?!%|:\d|[ -]?(?!night flight|day (?:trip|return))"
    r"(?:[ap]\.?m|o.?clock|adult|kid|child|children|infant|baby|babies|people|person|pax|ppl|passenger"
    r"|travell?er|seat|ticket|of us|night|nite|nt|day|week|month|year|yr"
    r"|adt|chd|bag|checked|stop|cnx|connection|hour|hr|min|minute|city|citie)s?\b)"
)
"""Holds after a number that is not the count of something."""


def number(text: str) -> int:
    return _WORDS.get(text) or _ORDINALS.get(text) or int(text.rstrip("stndrh"))

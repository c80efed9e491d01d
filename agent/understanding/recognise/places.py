"""Places. A span's value is the places that it could be, the likeliest first, or none for an unknown name."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from agent.understanding.recognise.carriers import SUFFIXES
from agent.understanding.recognise.words import Phrase, is_common, misspelling_of
from agent.understanding.spans import Span
from agent.world.places import WELL_KNOWN, Place, airports_by_city, gazetteer, name_key

Candidates = tuple[Place, ...]

LEADS = frozenset(["to", "from", "into", "via", "through", "in", "near", "for", "of", "visit", "visiting"])
TITLES = frozenset(
    ["mr", "mrs", "ms", "dr", "prof", "mme", "herr", "frau", "sr", "sra", "dra", "madam", "madame", "mdm"]
)
NEVER_CODES = frozenset(["add", "and", "are", "but", "for", "get", "mme", "mrs", "not", "our", "the", "thu", "you"])
_GENERIC = re.compile(r"(?: (?:international|intl|airport|area|city))+\b")
_FRAGMENT = re.compile(r"^(?:of|the|de) | (?:of|the|de|airport)$")
_ROUTE = re.compile(r"\b(?!(?:thu|sat|sun|per)\b)([a-z]{3}) ?[->/] ?([a-z]{3})\b")
_BETWEEN = re.compile(r",? ?\(?|'s |,? in |[-/]")


def _named(phrase: Phrase) -> Candidates:
    known, key = gazetteer(), phrase.key
    if not (key in known.codes or key in known.names or key in known.aliases):
        return ()
    if phrase.before in TITLES and key not in known.names and " " not in key:
        return ()  # "Ms. Lin" is no airport.
    code = known.codes.get(key) if phrase.shouted or key not in NEVER_CODES else None
    if code and code.rank < WELL_KNOWN and phrase.typed.istitle() and phrase.before not in ("to", "from", ""):
        code = None  # "Raj and Mei".
    names = known.names.get(key, ())
    if (
        code
        and (phrase.shouted or all(place.rank <= code.rank / 20 for place in names))
        and key not in ("usa", "uae", "goa")
    ):
        return (code,)
    if phrase.is_common and " " not in key:
        cued = phrase.before in LEADS or phrase.after in ("to", "or", "") or phrase.typed.istitle()
        names = tuple(place for place in names if place.rank > (0 if cued else WELL_KNOWN))
    aliases = known.aliases.get(key, ()) if len(key) > 3 and not _FRAGMENT.search(key) else ()
    if phrase.is_common and " " not in key:
        aliases = tuple(place for place in aliases if place.rank >= 5 * WELL_KNOWN and phrase.before in LEADS)
    if names and aliases and aliases[0].rank > names[0].rank and not set(aliases[0].codes) & set(names[0].codes):
        # "Newcastle" is also short for a busier city. A foreign name beats a proper one only by far, as "Roma" does.
        wins = key in name_key(aliases[0].site.name) or aliases[0].rank > 10 * names[0].rank
        return (aliases[0], *names) if wins else names
    return names or aliases


def _route_codes(text: str) -> Iterator[Span]:
    """Two codes tied together are airports, even where they are words too: "man-bkk", "syd>nan"."""
    for route in _ROUTE.finditer(text):
        ends = [place for code in route.groups() if (place := gazetteer().codes.get(code))]
        if len(ends) == 2 and math.prod(end.rank for end in ends) >= WELL_KNOWN**2:
            yield from (Span("place", *route.span(at), (end,), True, "place") for at, end in enumerate(ends, 1))


def _is_sure(phrase: Phrase, best: Place) -> bool:
    cued = phrase.before in LEADS or phrase.after == "to"
    if phrase.shouted and len(phrase.key) <= 3:
        return cued or best.rank >= WELL_KNOWN * (5 if phrase.is_common else 1)
    if phrase.is_common:
        is_name = best.rank >= WELL_KNOWN or (cued and phrase.typed.istitle())
        return " " in phrase.key and is_name and not phrase.key.startswith("the ")
    return cued or best.rank >= WELL_KNOWN


@cache
def _spellings(initial: str) -> list[str]:
    """The names worth guessing at, busiest first. People seldom slip on the first letter."""
    known = gazetteer()
    ranks = {key: places[0].rank for key, places in (*known.aliases.items(), *known.names.items()) if key[0] == initial}
    likely = (key for key, rank in ranks.items() if len(key) > 3 and rank >= (0.003 if key in known.names else 0.2))
    return sorted(likely, key=lambda key: -ranks[key])


def _misspelt(phrase: Phrase) -> Candidates:
    key = misspelling_of(phrase.key, _spellings(phrase.key[0]))
    if not key or abs(key.count(" ") - phrase.key.count(" ")) > (key.replace(" ", "") == phrase.key.replace(" ", "")):
        return ()
    return gazetteer().names.get(key) or gazetteer().aliases[key]


def _in_area(span: Span, qualifier: Phrase, text: str, spans: Sequence[Span]) -> Span | None:
    """ "Portland, Maine" and "Vancouver BC"."""
    areas = gazetteer().area_codes.get(qualifier.key)
    if not areas or not span.value or (span.value[0].kind == "area" and len(span.value) == 1):
        return None
    comma = "," in text[span.end : qualifier.start]
    if len(qualifier.key) <= 3 and qualifier.is_common and not qualifier.shouted:
        # "or", "in" and "me" are states only where they cannot be the words.
        followed = any(0 <= other.start - qualifier.end <= 1 for other in spans if other.sure)
        if qualifier.key in ("or", "in", "to", "at", "on", "no", "is", "it", "me", "us", "by", "so", "my", "am") and (
            followed
            or not (comma or qualifier.key == "or")
            or (qualifier.key != "or" and qualifier.after not in ("", "to", "on", "from"))
        ):
            return None
    inside = tuple(place for place in span.value if place.areas & areas and place.kind != "area")
    if inside or (
        comma and span.sure and len(qualifier.key) > 3 and not qualifier.is_common and _is_only_area(qualifier)
    ):
        return replace(span, end=qualifier.end, value=inside, sure=True)
    return None


def _is_only_area(phrase: Phrase) -> bool:
    return all(place.kind == "area" and "US-" in min(place.areas) for place in gazetteer().names.get(phrase.key, ()))


def _narrowed(first: Span, second: Span) -> Span | None:
    """ "London Heathrow", "JFK New York", "Denver (DEN)"."""
    for a, b in product(first.value, second.value) if first.value != second.value else ():
        for wide, narrow in ((a, b), (b, a)):
            if wide.kind != "area" and narrow.kind == "airport" and set(narrow.codes) <= set(wide.codes):
                return replace(first, end=second.end, value=(narrow,), sure=True)
    return None


def _own_airport(span: Span, name: Phrase) -> Span | None:
    """ "Taipei Taoyuan", "Oslo Torp": a city, and a word from the name of an airport that serves it."""
    if name.is_common or not span.value or span.value[0].kind == "area":
        return None
    fields = airports_by_city().get(span.value[0].site.city_codes[0], ())
    named = [gazetteer().codes[site.code.lower()] for site in fields if f" {name.key} " in f" {name_key(site.name)} "]
    return replace(span, end=name.end, value=tuple(named), sure=True) if len(named) == 1 < len(fields) else None


def _joined(text: str, words: Sequence[Phrase], firsts: Sequence[Span], spans: Sequence[Span]) -> Iterator[Span]:
    for span in firsts:
        if generic := _GENERIC.match(text, span.end):
            yield replace(span, end=generic.end(), sure=span.sure or "airport" in generic[0])
        near = [phrase for phrase in words if 0 < phrase.start - span.end <= 5]
        for phrase in near:
            if _BETWEEN.fullmatch(text, span.end, phrase.start):
                found = [_in_area(span, phrase, text, spans), _own_airport(span, phrase)]
                found += [
                    _narrowed(span, other) for other in spans if (other.start, other.end) == (phrase.start, phrase.end)
                ]
                for joined in filter(None, found):
                    bracketed = "(" in text[span.end : phrase.start] and text.startswith(")", joined.end)
                    yield replace(joined, end=joined.end + bracketed)


def find_places(text: str, words: Sequence[Phrase]) -> list[Span]:
    spans = [
        Span("place", phrase.start, phrase.end, found, _is_sure(phrase, found[0]), "place")
        for phrase in words
        if (found := _named(phrase))
    ]
    spans += _route_codes(text)
    exact = list(spans)
    for phrase in words:
        if phrase.is_common or phrase.key.count(" ") > 2:
            continue
        span = Span("place", phrase.start, phrase.end, ())
        if any(other.covers(span) or (other.sure and other.overlaps(span)) for other in exact):
            continue
        if found := _misspelt(phrase):
            sure = found[0].rank >= WELL_KNOWN and len(phrase.key) > 5 and _is_sure(phrase, found[0])
            spans.append(
                replace(
                    span, value=found, sure=sure and (phrase.before in LEADS or phrase.after == "to"), stand_ins="place"
                )
            )
    joined = list(_joined(text, words, spans, spans))
    return [*spans, *joined, *_joined(text, words, joined, [*spans, *joined])]


def find_unknown_places(words: Sequence[Phrase], taken: Sequence[Span]) -> Iterator[Span]:
    """The way out for a name that nothing knows, so that the bot can say so."""
    for phrase in words:
        parts = phrase.key.split()
        if len(parts) > 3 or not "".join(parts).isalpha():
            continue
        if len(parts) == 1:
            named = not phrase.is_common or phrase.before in ("to", "from", "the") or phrase.after in SUFFIXES
            named |= phrase.before == "in" and phrase.typed.istitle()
        else:
            named = (
                phrase.typed.istitle()
                or (parts[-1] in SUFFIXES and len(parts) == 2 and phrase.before != "any")
                or not any(map(is_common, parts))
            )
        if named and not any(map((span := Span("place", phrase.start, phrase.end, ())).overlaps, taken)):
            yield span

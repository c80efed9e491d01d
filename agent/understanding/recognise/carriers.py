"""Airlines, alliances and aircraft."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from agent.understanding.recognise.words import Phrase, misspelling_of
from agent.understanding.spans import Span
from agent.world.aircraft import aircraft_names
from agent.world.airlines import airlines
from agent.world.places import gazetteer, name_key

SUFFIXES = ("air", "airline", "airlines", "air lines", "airways")
PLACE_LEADS = ("to", "from", "via", "through", "thru", "in", "at", "see", "visit")
HOUSEHOLD_CODES = ("aa", "af", "b6", "ba", "cx", "dl", "ek", "f9", "kl", "lh", "nk", "qf", "qr", "sq", "tk", "ua", "wn")
WORDLIKE_CODES = ("ac", "ai", "as", "ay", "ew", "fr", "la", "oz", "vs")
NAME_LEADS = ("no", "not", "never", "only", "on", "or", "but", "avoid", "prefer")
ALLIANCES = {"star": ("star",), "oneworld": ("oneworld", "one world"), "skyteam": ("skyteam", "sky team")}


@dataclass(frozen=True, slots=True)
class Name:
    key: Literal["airlines", "alliance", "aircraft", "via"]
    """The filter that takes it."""
    values: tuple[str, ...]


@cache
def _carriers() -> dict[str, Name]:
    names: dict[str, Name] = {}
    stems = [(name_key(n), Name("airlines", (a.code,))) for a in airlines().values() for n in (a.name, *a.aliases)]
    for stem, name in stems:
        names.setdefault(stem, name)
    for stem, name in stems:
        for suffix in SUFFIXES:
            short = stem.removesuffix(f" {suffix}")
            for other in SUFFIXES:
                names.setdefault(f"{short} {other}", name)
    for alliance, spellings in ALLIANCES.items():
        for spelling in spellings:
            names |= dict.fromkeys((spelling, f"{spelling} alliance"), Name("alliance", (alliance,)))
    return names


@cache
def _aircraft() -> dict[str, Name]:
    return {name_key(name): Name("aircraft", (family,)) for name, family in aircraft_names().items()}


@cache
def _spellings(initial: str) -> list[str]:
    names = (*_carriers(), "boeing", "airbus", "embraer", "dreamliner")
    return [name for name in names if len(name) > 4 and name[0] == initial]


def _airline(phrase: Phrase) -> Span | None:
    key = phrase.key
    if name := _carriers().get(key):
        place = next((place for place in gazetteer().names.get(key, ()) if place.codes), None)
        if place and (phrase.before in PLACE_LEADS or (place.kind == "city" and phrase.after == "to")):
            return None
        plain = phrase.is_common and " " not in key and key not in ("delta", "united")
        return Span("airline", phrase.start, phrase.end, name, not plain, "airline" if name.key == "airlines" else None)
    is_cued = key in WORDLIKE_CODES and (phrase.before in NAME_LEADS or phrase.after == "only")
    if key.upper() in airlines() and (phrase.shouted or is_cued or not phrase.is_common):
        sure = key in HOUSEHOLD_CODES or (phrase.shouted and not phrase.is_common)
        return Span("airline", phrase.start, phrase.end, Name("airlines", (key.upper(),)), sure, "airline")
    return None


def find_carriers(words: Sequence[Phrase]) -> Iterator[Span]:
    for phrase in words:
        key = phrase.key
        if (
            plane := _aircraft().get(key)
            or _aircraft().get(key.removesuffix("s"))
            or _aircraft().get(key[:-2] * key.endswith("es"))
        ):
            yield Span("aircraft", phrase.start, phrase.end, plane, sure=not key[0].isdigit() and not phrase.is_common)
        elif airline := _airline(phrase):
            yield airline
        elif key in ("max", "maxes"):
            yield Span("aircraft", phrase.start, phrase.end, _aircraft()["737 max"])
        elif not phrase.is_common and key not in gazetteer().names and key.count(" ") < 2:
            if " " in key and any(word in _carriers() for word in key.split()):
                continue
            meant = misspelling_of(key, _spellings(key[0]))
            if meant and meant.count(" ") >= key.count(" "):
                name = _aircraft().get(meant) or _carriers()[meant]
                kind, sure = "aircraft" if name.key == "aircraft" else "airline", phrase.before in NAME_LEADS
                yield Span(kind, phrase.start, phrase.end, name, sure, "airline" if name.key == "airlines" else None)

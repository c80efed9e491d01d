"""Every name that a person might give a place, and the airports that it stands for."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from anyascii import anyascii
from babel.languages import get_official_languages

from agent.world.airports import Site, airports, cities, served_airports

CITY_SHARE = 0.07
"""An airport counts as one of its city's where it has this share of the busiest one's traffic."""
AMERICAN_FLOOR = 0.045
"""In the US it needs this rank as well, because air taxis swell the traffic of small airports."""
AREA_SHARE = 0.2
MAX_AIRPORTS = 8
NEAREST_KM = 150
KM_PER_DEGREE = 111
WORLD_CITY_RANK = 0.1
"""Cities and airports this busy are known by their names in every language."""
WELL_KNOWN = 0.02
"""From this rank a place is known by its local name too, and is taken for one without a "to" or "from" beside it."""
COUNTRY_NAMES = {
    "US": ("usa", "us", "america", "the states", "united states of america"),
    "GB": ("uk", "britain", "great britain"),
    "AE": ("uae",),
    "NL": ("holland", "netherlands"),
    "KR": ("korea",),
    "NZ": ("nz",),
    "CZ": ("czech republic", "czechia"),
    "TR": ("turkey", "turkiye"),
    "TC": ("turks and caicos",),
}
FEDERATIONS = ("US", "CA", "AU", "GB", "IN")
"""Countries whose states or provinces people name."""

_SHORT_FORMS = {"st": "saint", "ft": "fort", "mt": "mount", "intl": "international"}
_WORDS = re.compile(r"[a-z0-9]+")
_FILLER = re.compile(r"\b(?:international|airport|regional|municipal|field|jetport)\b")


@dataclass(frozen=True, slots=True)
class Place:
    label: str
    kind: Literal["airport", "city", "area"]
    site: Site
    """The airport or city itself, or an area's busiest airport."""
    codes: tuple[str, ...]
    """Its airports, busiest first; none for a town without scheduled flights."""
    areas: frozenset[str] = frozenset()
    """For an area, its own code (`US`, `US-ME`); else those of the areas that it lies in."""

    @property
    def rank(self) -> float:
        return airports()[self.codes[0]].rank if self.codes else 0.0

    def airports(self) -> tuple[str, ...]:
        """The airports to search: its own, or else the nearest."""
        return self.codes or tuple(site.code for site in around(self.site, NEAREST_KM)[:1])


def around(site: Site, km: float) -> list[Site]:
    """The airports with scheduled flights within reach, best first by traffic and distance."""
    level = (other for other in served_airports() if abs(other.latitude - site.latitude) * KM_PER_DEGREE <= km)
    near = [(other, away) for other in level if (away := site.km_to(other)) <= km]
    return [other for other, away in sorted(near, key=lambda pair: -pair[0].rank / (10 + pair[1]) ** 2)]


def name_key(name: str) -> str:
    """A name without its case, accents, punctuation or abbreviations."""
    words = _WORDS.findall((name if name.isascii() else anyascii(name)).lower().replace("'", ""))
    return " ".join(map(_SHORT_FORMS.get, words, words))


def _areas(*sites: Site) -> frozenset[str]:
    return frozenset(code for s in sites for code in (s.country_code, f"{s.country_code}-{s.region_code}"))


def _label(site: Site, name: str) -> str:
    return f"{name}, {site.region if site.country_code == 'US' else site.country}"


def _busiest(sites: Sequence[Site], share: float, floor: float = 0) -> tuple[str, ...]:
    others = (site for site in sites[1:] if site.rank >= max(share * sites[0].rank, floor))
    return tuple(site.code for site in (*sites[:1], *others))[:MAX_AIRPORTS]


def _other_names(site: Site) -> Iterator[str]:
    local = get_official_languages(site.country_code, de_facto=True) if site.rank >= WELL_KNOWN else None
    language = "[a-z]{2}|" if site.rank >= WORLD_CITY_RANK else "|".join(["en", *local, ""]) if local else "en"
    yield from dict.fromkeys(re.findall(rf"=(?:{language})\|([^|]{{4,}})\|", f"={site.other_names}"))


@dataclass(frozen=True)
class Gazetteer:
    names: Mapping[str, tuple[Place, ...]]
    """Proper names and nicknames, the likeliest place first."""
    aliases: Mapping[str, tuple[Place, ...]]
    """Old, foreign and shortened names, which are too many to trust where they are also English words."""
    codes: Mapping[str, Place]
    area_codes: Mapping[str, frozenset[str]]
    """What may follow a city's name to tell it from its namesakes: `maine`, `me`, `uk`."""


@cache
def airports_by_city() -> Mapping[str, Sequence[Site]]:
    """All that serve each city, busiest first."""
    serving = defaultdict(list)
    for airport in served_airports():
        for code in airport.city_codes:
            serving[code].append(airport)
    return dict(serving)


@cache
def metros() -> Mapping[str, Place]:
    """Each city, by its code."""
    serving = airports_by_city()
    # Some cities have no row of their own, only their airport's.
    unlisted = {code: sites[0]._replace(name=sites[0].city) for code, sites in serving.items() if code not in cities()}
    return {
        code: Place(
            _label(city, city.name),
            "city",
            city,
            _busiest(serving.get(code, ()), CITY_SHARE, AMERICAN_FLOOR * (city.country_code == "US")),
            _areas(city, *serving.get(code, ())[:1]),
        )
        for code, city in (*unlisted.items(), *cities().items())
    }


def _regions() -> Iterator[tuple[str, Place]]:
    members = defaultdict(list)
    for site in served_airports():
        members[site.country_code, site.country].append(site)
        members[site.continent, site.continent].append(site)
        if site.country_code in FEDERATIONS and site.region:
            members[f"{site.country_code}-{site.region_code}", site.region].append(site)
    for (code, name), sites in members.items():
        place = Place(name, "area", sites[0], _busiest(sites, AREA_SHARE), frozenset([code]))
        for alias in (name, *([f"{name} state"] if "-" in code else COUNTRY_NAMES.get(code, ()))):
            yield alias, place


def nicknames() -> Iterator[tuple[str, Place]]:
    for row in csv.DictReader(files("agent.world").joinpath("tables/nicknames.csv").read_text("utf-8").splitlines()):
        listed = row["codes"].split()
        codes = tuple(code for each in listed for code in ([each] if each in airports() else metros()[each].codes))
        site = airports()[codes[0]]
        areas = _areas(site, cities().get(listed[0], site))
        place = Place(row["label"], "city" if len(codes) > 1 else "airport", site, codes, areas)
        for name in row["names"].split("|"):
            yield name, place


def _index(named: Iterable[tuple[str, Place]]) -> dict[str, tuple[Place, ...]]:
    found: dict[str, dict[object, Place]] = defaultdict(dict)
    for name, place in named:
        found[name_key(name)].setdefault(place.codes[:1] or place.site.code, place)
    found.pop("", None)
    return {key: tuple(sorted(places.values(), key=lambda p: -p.rank)) for key, places in found.items()}


@cache
def gazetteer() -> Gazetteer:
    fields = {
        site.code: Place(site.name, "airport", site, (site.code,), _areas(site, cities().get(site.city_codes[0], site)))
        for site in served_airports()
    }
    regions = list(_regions())
    towns = [(name, place) for place in metros().values() for name in place.site.name.split("/")]
    aliases = [(name, p) for p in metros().values() if p.codes for name in _other_names(p.site)]
    for place in fields.values():
        city = name_key(place.site.city)
        shorts = [_FILLER.sub("", name_key(name)) for name in (place.site.name, *_other_names(place.site))]
        aliases += [(name, place) for name in dict.fromkeys([*shorts, *(short.replace(city, "") for short in shorts)])]
    names = _index([*towns, *regions])
    for key, (place, *_) in _index(nicknames()).items():
        # A nickname settles its own place, and leaves its namesakes to be picked by state or country.
        names[key] = (place, *(other for other in names.get(key, ()) if not set(other.codes) & set(place.codes)))
    area_codes = defaultdict(set)
    for name, place in regions:
        (code,) = place.areas
        for spelling in (name_key(name), code.rpartition("-")[2].lower()):
            area_codes[spelling].add(code)
    return Gazetteer(
        names,
        _index(aliases),
        {code.lower(): place for code, place in ({c: p for c, p in metros().items() if p.codes} | fields).items()},
        {short: frozenset(codes) for short, codes in area_codes.items()},
    )

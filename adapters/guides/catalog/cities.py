"""Reads the columns that name a city, and finds what the tables hold for one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Generic, TypeVar

from adapters.guides.catalog.numbers import Numbers
from adapters.guides.catalog.sheets import Sheet
from adapters.guides.whereabouts import locate, state_name
from agent.travel.guide import City
from agent.world.airports import airports
from agent.world.places import gazetteer, name_key

T = TypeVar("T")

key = lru_cache(65_536)(name_key)


@lru_cache(4096)
def city(text: str) -> City:
    """From "Austin", "Austin, TX", "Austin (AUS)" or "AUS"."""
    name, _, area = (" ".join(part.split()) for part in re.sub(r"\((.*)\)$", r",\1", text).partition(","))
    if not key(name):
        raise ValueError("is not a city")
    for code in (area, name):
        if len(code) == 3 and code.isupper() and code != "USA" and (place := gazetteer().codes.get(code.lower())):
            site = place.site
            return City(site.city if code == name else name, site.region, site.country, place.codes)
    if area and (region := state_name(area)) == area:
        codes = gazetteer().area_codes.get(key(area), ())
        return City(name, area) if not codes or any("-" in code for code in codes) else City(name, country=area)
    return City(name, region if area else "")


def cities_of(sheet: Sheet) -> list[City | None]:
    """Each row's city, with the state and country of their own columns."""

    @cache
    def placed(named: City | None, region: str | None, country: str | None) -> City | None:
        nation = country or (named.country if named else "")
        return named and City(named.name, state_name(region or named.region, nation), nation, named.airports)

    return list(map(placed, sheet.column("city", city), sheet.column("region", str), sheet.column("country", str)))


def _airports(text: str) -> tuple[str, ...]:
    codes = tuple(re.findall(r"\w+", text.upper()))
    if not all(code in airports() for code in codes):
        raise ValueError("is not a list of IATA airport codes")
    return codes


def read_cities(sheet: Sheet) -> list[City]:
    numbers = Numbers(sheet)
    rows = zip(
        sheet.filled("city", cities_of(sheet)),
        sheet.column("airports", _airports),
        sheet.column("latitude", numbers.degrees(90)),
        sheet.column("longitude", numbers.degrees(180)),
        strict=True,
    )
    return [
        City(c.name, c.region, c.country, codes or c.airports, None if north is None or east is None else (north, east))
        for c, codes, north, east in rows
    ]


def _agree(one: str, other: str) -> bool:
    if not one or not other or key(one) == key(other):
        return True
    codes = gazetteer().area_codes
    return bool(codes.get(key(one), frozenset()) & codes.get(key(other), frozenset()))


def same(one: City, other: City) -> bool:
    """Whether two cities of one name can be the same: Portland can be Portland, Maine."""
    return _agree(one.region, other.region) and _agree(one.country, other.country)


def _flaws(spelled: City) -> tuple[bool, ...]:
    untidy = spelled.name.isupper() or spelled.name.islower() or spelled.name.endswith(".")
    return not spelled.region, not spelled.country, untidy, bool(spelled.airports)


class Names:
    """The cities that the tables name, in all their spellings."""

    def __init__(self, named: Iterable[City]) -> None:
        self._by_key: dict[str, list[City]] = defaultdict(list)
        self._by_airport: dict[str, list[City]] = defaultdict(list)
        for spelled in dict.fromkeys(named):
            self._by_key[key(spelled.name)].append(spelled)
            for code in spelled.airports:
                self._by_airport[code].append(spelled)
        self.spellings = lru_cache(4096)(self._spellings)

    @cached_property
    def _by_site(self) -> dict[str, list[City]]:
        found = defaultdict(list)
        for spelled in chain.from_iterable(self._by_key.values()):
            if site := locate(spelled):
                found[site.code].append(spelled)
        return found

    def _spellings(self, wanted: City) -> tuple[City, ...]:
        named = [other for other in self._by_key.get(key(wanted.name), ()) if same(wanted, other)]
        if not named and (site := locate(City(wanted.name, wanted.region, wanted.country))):
            # Lisboa for Lisbon, or New York for New York City.
            named = [other for other in self._by_site.get(site.code, ()) if same(wanted, other)]
        if self._by_airport and (site := locate(wanted)):
            metro = gazetteer().codes.get(site.code.lower())
            for code in wanted.airports or (metro.codes if metro else ()):
                named += self._by_airport.get(code, ())
        return tuple(dict.fromkeys(named))

    def distinct(self) -> list[City]:
        """One spelling of each, the fullest."""
        found: list[City] = []
        for spellings in self._by_key.values():
            start = len(found)
            for spelled in sorted(spellings, key=_flaws):
                if not any(same(spelled, other) for other in found[start:]):
                    found.append(spelled)
        return found


class ByCity(Generic[T]):
    """Rows by their city, in the order of the files."""

    def __init__(self) -> None:
        self.groups: dict[City, list[tuple[int, T]]] = defaultdict(list)
        self._count = 0

    def add(self, cities: Iterable[City], rows: Iterable[T]) -> None:
        for place, row in zip(cities, rows, strict=True):
            self._count += 1
            self.groups[place].append((self._count, row))

    def of(self, spellings: Iterable[City]) -> list[T]:
        return [row for _, row in sorted(pair for spelled in spellings for pair in self.groups.get(spelled, ()))]

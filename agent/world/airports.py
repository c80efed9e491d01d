"""Airports and cities, from the OpenTravelData table in neobase."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from operator import itemgetter
from zoneinfo import ZoneInfo

from neobase import NeoBase

EARTH_RADIUS_KM = 6371


@dataclass(frozen=True, slots=True)
class Site:
    """An airport, or a city with an IATA code."""

    code: str
    name: str
    city: str
    city_codes: tuple[str, ...]
    region_code: str
    region: str
    country_code: str
    country: str
    continent: str
    latitude: float
    longitude: float
    zone_name: str
    rank: float
    """Its share of the world's traffic: 1 for the busiest airport, 0 with no scheduled flights."""
    other_names: str
    """As the table has them: `language|name|flags`, joined by `=`."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.zone_name)

    def km_to(self, other: "Site") -> float:
        a, b = math.radians(self.latitude), math.radians(other.latitude)
        across = math.radians(other.longitude - self.longitude)
        haversine = math.sin((b - a) / 2) ** 2 + math.cos(a) * math.cos(b) * math.sin(across / 2) ** 2
        return 2 * EARTH_RADIUS_KM * math.asin(min(1.0, math.sqrt(haversine)))


class _Table(NeoBase):
    FIELDS = (
        ("code", 0, None),
        ("name", 6, None),
        ("city", 37, lambda names: names.partition("=")[0]),
        ("city_codes", 36, lambda codes: tuple(codes.split(","))),
        ("region_code", 40, None),
        ("region", 22, None),
        ("country_code", 16, None),
        ("country", 18, None),
        ("continent", 19, None),
        ("latitude", 8, lambda degrees: float(degrees or 0)),
        ("longitude", 9, lambda degrees: float(degrees or 0)),
        ("zone_name", 31, None),
        ("rank", 12, lambda rank: float(rank or 0)),
        ("other_names", 43, None),
        ("kind", 41, None),
    )


@cache
def _sites() -> tuple[dict[str, Site], dict[str, Site]]:
    table = _Table(duplicates=True)
    # The table counts air taxis and seaplanes as traffic, which would make these look like airline airports.
    airfields = set(files("agent.world").joinpath("tables/airfields.txt").read_text(encoding="utf-8").split())
    airports: dict[str, Site] = {}
    cities: dict[str, Site] = {}
    fields = itemgetter(*(field for field, _, _ in _Table.FIELDS[:-1]))
    for key in table:
        row = table.get(key)
        kind = row["kind"]
        if row["zone_name"] and ("A" in kind or "C" in kind):
            row["rank"] *= row["code"] not in airfields
            site = Site(*fields(row))
            for letter, sites in (("A", airports), ("C", cities)):
                if letter in kind:
                    sites.setdefault(site.code, site)
    return airports, cities


def airports() -> Mapping[str, Site]:
    return _sites()[0]


def cities() -> Mapping[str, Site]:
    return _sites()[1]


@cache
def served_airports() -> tuple[Site, ...]:
    """The airports with scheduled flights, busiest first."""
    return tuple(sorted((site for site in airports().values() if site.rank), key=lambda site: -site.rank))

"""Airports and cities, from the OpenTravelData table in neobase."""

import csv
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from operator import itemgetter
from typing import NamedTuple
from zoneinfo import ZoneInfo

EARTH_RADIUS_KM = 6371


class Site(NamedTuple):
    """An airport, or a city with an IATA code."""

    code: str
    name: str
    city: str
    city_codes: tuple[str, ...]
    latitude: float
    longitude: float
    rank: float
    """Its share of the world's traffic: 1 for the busiest airport, 0 with no scheduled flights."""
    other_names: str
    """As the table has them: `language|name|flags`, joined by `=`."""
    zone_name: str
    region_code: str
    region: str
    country_code: str
    country: str
    continent: str

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.zone_name)

    def km_to(self, other: "Site") -> float:
        a, b = math.radians(self.latitude), math.radians(other.latitude)
        across = math.radians(other.longitude - self.longitude)
        haversine = math.sin((b - a) / 2) ** 2 + math.cos(a) * math.cos(b) * math.sin(across / 2) ** 2
        return 2 * EARTH_RADIUS_KM * math.asin(min(1.0, math.sqrt(haversine)))


_COLUMNS = (
    *("location_type", "envelope_id", "iata_code", "name", "city_name_list", "city_code_list", "latitude", "longitude"),
    *("page_rank", "alt_name_section", "timezone", "iso31662", "adm1_name_ascii", "country_code", "country_name"),
    "continent_name",
)


@cache
def _sites() -> tuple[dict[str, Site], dict[str, Site]]:
    # The table counts air taxis and seaplanes as traffic, which would make these look like airline airports.
    airfields = set(files("agent.world").joinpath("tables/airfields.txt").read_text(encoding="utf-8").split())
    by_kind: dict[str, dict[str, Site]] = {"A": {}, "C": {}}
    # Read directly: neobase's own loader lacks the names and regions, and takes a quarter of the start-up time.
    with files("neobase").joinpath("optd_por_public.csv").open(encoding="utf-8") as table:
        rows = csv.reader(table, delimiter="^")
        columns = itemgetter(*map(next(rows).index, _COLUMNS))
        for kinds, expired, code, name, city, codes, north, east, rank, names, zone, *areas in map(columns, rows):
            if code and zone and not expired and (wanted := by_kind.keys() & set(kinds)):
                traffic = 0.0 if code in airfields else float(rank or 0)
                where = float(north or 0), float(east or 0)
                site = Site(
                    code, name, city.partition("=")[0], tuple(codes.split(",")), *where, traffic, names, zone, *areas
                )
                for kind in wanted:
                    by_kind[kind].setdefault(code, site)
    return by_kind["A"], by_kind["C"]


def airports() -> Mapping[str, Site]:
    return _sites()[0]


def cities() -> Mapping[str, Site]:
    return _sites()[1]


@cache
def served_airports() -> tuple[Site, ...]:
    """The airports with scheduled flights, busiest first."""
    return tuple(sorted((site for site in airports().values() if site.rank), key=lambda site: -site.rank))

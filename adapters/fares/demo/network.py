"""Decides which airlines fly between two airports, and how often."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from adapters.fares.demo.chance import dice
from agent.world.aircraft import aircraft
from agent.world.airlines import Airline, airlines
from agent.world.airports import Site, airports

SHORTEST_KM = 100
LONG_HAUL_KM = 5200

_CITY_AIRPORT_KM = 2400
_CITY_AIRPORTS = frozenset({"AEP", "CGH", "DAL", "DCA", "GMP", "ITM", "LCY", "LGA", "LIN", "SDU", "SHA", "THR", "YTZ"})
# Most airlines do not fly to these countries; the others listed are those whose airlines do.
_ISOLATED = frozenset({"IR", "RU"})
_OPEN_TO_ISOLATED = _ISOLATED | {"AE", "AM", "AZ", "CN", "IQ", "KG", "KZ", "QA", "TJ", "TR", "UZ"}
# An airport's rank also grows with the airstrips that it feeds, which overrates places such as Bethel.
_LARGEST_SPOKE = 0.1


class Route(NamedTuple):
    """One airline's service between two airports, the same in both directions."""

    airline: str
    km: float
    daily: int


class _Base(NamedTuple):
    airline: Airline
    pull: float
    """How small an airport can be and still be served from here: 1 at the biggest airline's main hub."""
    reach_km: int


@cache
def hubs() -> Mapping[str, tuple[_Base, ...]]:
    bases: dict[str, tuple[_Base, ...]] = {}
    for place, airline in enumerate(airlines().values()):
        fleet = [aircraft()[code] for code in airline.fleet]
        reach = max(plane.range_km for plane in fleet)
        if airline.low_cost and not any(plane.wide for plane in fleet):
            reach = min(reach, 4200)
        for order, hub in enumerate(airline.hubs):
            pull = 1 / (1 + place / 30) / (1 + order / 8)
            bases[hub] = (*bases.get(hub, ()), _Base(airline, pull, reach))
    return bases


@cache
def size(code: str) -> float:
    """From about 0.7 for the biggest airports down to 0."""
    rank = airports()[code].rank
    if code not in hubs():
        return min(rank, _LARGEST_SPOKE)
    # The newest hubs have no rank yet.
    rank = max(rank, 0.03)
    return max(min(rank, 0.16), 0.6 * math.sqrt(rank * sum(base.pull for base in hubs()[code])))


@lru_cache(maxsize=1024)
def km_between(a: str, b: str) -> float:
    return airports()[a].km_to(airports()[b])


@lru_cache(maxsize=256)
def km_to_hubs(code: str) -> Mapping[str, float]:
    sites = airports()
    site = sites[code]
    return {hub: site.km_to(sites[hub]) for hub in hubs()}


def too_close(a: Site, b: Site, km: float) -> bool:
    return km < SHORTEST_KM or (km < 2 * SHORTEST_KM and a.city_codes[0] == b.city_codes[0])


def routes(a: str, b: str) -> tuple[Route, ...]:
    return _routes(a, b) if a < b else _routes(b, a)


@lru_cache(maxsize=65536)
def _routes(a: str, b: str) -> tuple[Route, ...]:
    first, second = airports()[a], airports()[b]
    km = first.km_to(second)
    if too_close(first, second, km):
        return ()
    daily: dict[str, int] = {}
    if _allowed(first, second, km):
        domestic = first.country_code == second.country_code
        # The size that an airport needs in order to fill a plane over this distance.
        need = min((0.005 if domestic else 0.011) * (1 + (km / 1000) ** 1.5), 0.03 + km / 130_000)
        for hub, spoke in ((a, b), (b, a)):
            for airline, pull, reach_km in hubs().get(hub, ()):
                demand = pull * size(spoke) / need
                if domestic and spoke in airline.hubs:
                    demand = max(demand, 1)
                if demand >= 1 and km <= reach_km:
                    daily[airline.code] = max(_frequency(demand, km, airline), daily.get(airline.code, 0))
        if km < 3500 and min(size(a), size(b)) > 0.06:
            for code in _point_to_point(first, second):
                daily.setdefault(code, 1)
    for hub, spoke in ((a, b), (b, a)):
        if hub in hubs() and (feeder := _feeder(spoke))[0] == hub:
            daily[feeder[1]] = max(daily.get(feeder[1], 0), 4 if km < 1500 else 3 if km < LONG_HAUL_KM else 1)
    return tuple([Route(code, km, count) for code, count in daily.items()])


def _allowed(a: Site, b: Site, km: float) -> bool:
    if km > _CITY_AIRPORT_KM and (a.code in _CITY_AIRPORTS or b.code in _CITY_AIRPORTS):
        return False
    countries = {a.country_code, b.country_code}
    return countries.isdisjoint(_ISOLATED) or countries <= _OPEN_TO_ISOLATED


def _frequency(demand: float, km: float, airline: Airline) -> int:
    if km > LONG_HAUL_KM:
        return min(4, 1 + int(1.3 * math.log2(demand)))
    if airline.low_cost:
        return min(4, 1 + int(0.7 * math.log2(demand)))
    return min(7, 2 + int(math.log2(demand)))


def _point_to_point(a: Site, b: Site) -> list[str]:
    """The low-cost airlines that link two big airports of their home market, though neither is a hub."""
    if a.country_code == b.country_code:
        candidates = _low_cost_airlines(a.country_code)
    elif a.continent == b.continent == "Europe" and _ISOLATED.isdisjoint((a.country_code, b.country_code)):
        candidates = ("FR", "U2")
    else:
        return []
    return [code for code, throw in zip(candidates, dice(a.code + b.code), strict=False) if throw < 60]


@cache
def _low_cost_airlines(country: str) -> tuple[str, ...]:
    return tuple(airline.code for airline in airlines().values() if airline.low_cost and airline.country == country)[:3]


@lru_cache(maxsize=2048)
def _feeder(code: str) -> tuple[str, str]:
    """The hub and airline that serve an airport however small it is: the nearest, and in its country if possible."""
    sites = airports()
    site, km = sites[code], km_to_hubs(code)
    nearest = sorted(km, key=km.__getitem__)
    at_home = [hub for hub in nearest if sites[hub].country_code == site.country_code]
    return next(
        (hub, base.airline.code)
        for hub in at_home + nearest
        if not too_close(site, sites[hub], km[hub]) and hub not in _CITY_AIRPORTS
        for base in hubs()[hub]
        if not base.airline.low_cost and km[hub] <= base.reach_km
    )

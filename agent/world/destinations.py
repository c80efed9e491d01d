"""Airports grouped by city, and the places that people are likely to fly to from one."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, zip_longest
from math import sqrt

from agent.world.airlines import airlines
from agent.world.airports import Site, airports, cities
from agent.world.places import metros, nicknames

SAME_AREA_KM = 160
LIKELY = 32
TOO_NEAR_KM, LONG_HAUL_KM = 300, 4000
AT_HOME_WEIGHT = 1.5
MOST_IN_A_FOREIGN_COUNTRY = 3
NEAR_FOR_EACH_FAR = 5
CUT_OFF = ("BY", "IR", "RU", "UA")
"""Countries with far fewer flights from abroad than the table's traffic suggests."""


def by_city(codes: Iterable[str]) -> list[tuple[str, ...]]:
    """In the order given."""
    groups: list[list[str]] = []
    for code in codes:
        own = set(airports()[code].city_codes)
        if group := next((g for g in groups if own.intersection(airports()[g[0]].city_codes)), None):
            group.append(code)
        else:
            groups.append([code])
    return list(map(tuple, groups))


def city_name(codes: Sequence[str]) -> str:
    """Of airports that share a city, or else of the first."""
    first = airports()[codes[0]]
    shared = (code for code in first.city_codes if all(code in airports()[other].city_codes for other in codes))
    city = cities().get(next(shared, ""))
    return (city.name if city else first.city or first.code).partition("/")[0]


def in_one_area(codes: Sequence[str]) -> bool:
    return all(airports()[codes[0]].km_to(airports()[code]) <= SAME_AREA_KM for code in codes)


@cache
def _well_known() -> list[Site]:
    """Hubs and places with a nickname. Traffic alone would put in airstrips that feed other airstrips."""
    hubs = {code for airline in airlines().values() for code in airline.hubs}
    return [airports()[code] for code in sorted(hubs.union(*(place.codes for _, place in nicknames())))]


@lru_cache(maxsize=256)
def likely_destinations(origins: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Each city's airports: big cities first, the nearer the better, and now and then one a long way off."""
    starts = [airports()[code] for code in origins]

    def appeal(site: Site) -> float:
        at_home = site.country_code == starts[0].country_code
        return (
            sqrt(site.rank)
            * (AT_HOME_WEIGHT if at_home else site.country_code not in CUT_OFF)
            / (1000 + site.km_to(starts[0]))
        )

    near: list[tuple[str, ...]] = []
    far: list[tuple[str, ...]] = []
    taken, countries = set(origins), list[str]()
    for site in sorted(_well_known(), key=appeal, reverse=True):
        km = min(map(site.km_to, starts))
        city = metros().get(site.city_codes[0])
        codes = city.codes if city and site.code in city.codes else (site.code,)
        crowded = countries.count(site.country_code) >= MOST_IN_A_FOREIGN_COUNTRY
        if km >= TOO_NEAR_KM and taken.isdisjoint((*codes, site.city_codes[0])) and not crowded:
            (near if km < LONG_HAUL_KM else far).append(codes)
            taken.update(codes, site.city_codes[:1])
            countries += [site.country_code] * (site.country_code != starts[0].country_code)
    mixed = chain.from_iterable(zip_longest(*(near[at::NEAR_FOR_EACH_FAR] for at in range(NEAR_FOR_EACH_FAR)), far))
    return tuple(filter(None, mixed))[:LIKELY]

"""Finds the ways through the network from one airport to another, before any times are known."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from adapters.fares.demo.network import LONG_HAUL_KM, Route, hubs, km_between, km_to_hubs, routes, size
from agent.world.airlines import airlines
from agent.world.airports import airports

_MOST_ONE_STOPS = 26
_MOST_TWO_STOPS = 14
_MOST_FOR_ONE_AIRLINE = 6
_FEW_PATHS = 8
_STOP_KM = 2500

_Links = Mapping[str, tuple[Route, ...]]


class Path(NamedTuple):
    airports: tuple[str, ...]
    routes: tuple[Route, ...]

    @property
    def seller(self) -> str:
        """The airline that flies farthest, and so sets the fare."""
        return max([(route.km, route.airline) for route in self.routes])[1]

    @property
    def km(self) -> float:
        return sum([route.km for route in self.routes])

    def reversed(self) -> "Path":
        return Path(self.airports[::-1], self.routes[::-1])


@cache
def family(airline: str) -> str:
    """What airlines that share a ticket have in common: an alliance, or else the airline itself."""
    return airlines()[airline].alliance or airline


def connecting_paths(origin: str, destination: str, *, interline: bool) -> tuple[Path, ...]:
    """Those within one family, or else those that mix families, the best first.

    Both directions have the same ones, so that a ticket out has a ticket home.
    """
    if origin < destination:
        return _connecting_paths(origin, destination, interline)
    return tuple(map(Path.reversed, _connecting_paths(destination, origin, interline)))


def last_resort(origin: str, destination: str) -> Path | None:
    """A short way on full-service airlines, with however many stops and whatever detour it takes."""
    a, b = sorted((origin, destination))
    country = _shared_country(a, b)
    path = (_shortest(a, b, country) if country else None) or _shortest(a, b, None)
    return path if path is None or a == origin else path.reversed()


@lru_cache(maxsize=2048)
def _connecting_paths(a: str, b: str, interline: bool) -> tuple[Path, ...]:
    direct = km_between(a, b)
    longest = 1.3 * direct + 600
    from_a, from_b, country = km_to_hubs(a), km_to_hubs(b), _shared_country(a, b)
    on_the_way = [
        hub
        for hub, km in from_a.items()
        if km + from_b[hub] <= longest and hub not in (a, b) and country in (None, airports()[hub].country_code)
    ]
    starts, ends = ({hub: found for hub in on_the_way if (found := routes(code, hub))} for code in (a, b))

    paths = _best(_one_stop(a, b, starts, ends, interline), _MOST_ONE_STOPS)
    if direct > LONG_HAUL_KM or (len(paths) < _FEW_PATHS and not routes(a, b)):
        longer = [path for path in _two_stops(a, b, starts, ends, interline) if path.km <= longest]
        paths += _best(longer, _MOST_TWO_STOPS)
    return tuple(paths)


def _one_stop(a: str, b: str, starts: _Links, ends: _Links, interline: bool) -> list[Path]:
    return [
        Path((a, hub, b), (first, last))
        for hub, firsts in starts.items()
        for first, last in product(firsts, ends.get(hub, ()))
        if (family(first.airline) != family(last.airline)) == interline and _connect(first.airline, last.airline, hub)
    ]


def _connect(arriving: str, leaving: str, hub: str) -> bool:
    one, other = airlines()[arriving], airlines()[leaving]
    if one.low_cost or other.low_cost:
        # Europe's low-cost airlines sell no connections.
        return one is other and hub in one.hubs and airports()[hub].continent != "Europe"
    return one is not other or hub in one.hubs


def _two_stops(a: str, b: str, starts: _Links, ends: _Links, interline: bool) -> Iterator[Path]:
    for (near, first), (far, last) in product(_gateways(starts), _gateways(ends)):
        kin = family(first.airline)
        if interline or kin == family(last.airline):
            for trunk in _full_service(near, far):
                if (kin == family(trunk.airline) == family(last.airline)) != interline:
                    yield Path((a, near, far, b), (first, trunk, last))


def _gateways(links: _Links) -> list[tuple[str, Route]]:
    """The best few flights to the home of a full-service airline: short ones, to big hubs."""
    found = [
        (hub, route)
        for hub, options in links.items()
        for route in options
        if hub in (airline := airlines()[route.airline]).hubs and not airline.low_cost
    ]
    return sorted(found, key=lambda link: (link[1].km + 500) / size(link[0]))[:10]


def _best(paths: list[Path], count: int) -> list[Path]:
    """Short and frequent ones, with every airline's best ahead of any airline's second best."""
    seen: Counter[str] = Counter()
    ranked = []
    for path in sorted(paths, key=_burden):
        seller = path.seller
        seen[seller] += 1
        if seen[seller] <= _MOST_FOR_ONE_AIRLINE:
            ranked.append((seen[seller], path))
    return [path for _, path in sorted(ranked, key=lambda entry: entry[0])[:count]]


def _burden(path: Path) -> float:
    changes_airline = path.routes[0].airline != path.routes[-1].airline
    return sum([route.km + 600 / route.daily for route in path.routes]) + 700 * changes_airline


def _shared_country(a: str, b: str) -> str | None:
    """A trip within one country stays within it, which keeps foreign airlines off it."""
    country = airports()[a].country_code
    return country if country == airports()[b].country_code else None


@lru_cache(maxsize=1024)
def _shortest(a: str, b: str, country: str | None) -> Path | None:
    from_b, into_b = km_to_hubs(b), _onward(b)
    queue: list[tuple[float, float, tuple[str, ...]]] = [(0, 0, (a,))]
    reached = {a: 0.0}
    while queue:
        _, cost, stops = heapq.heappop(queue)
        here = stops[-1]
        if here == b or here in into_b:
            stops = stops if here == b else (*stops, b)
            return Path(stops, tuple(_full_service(x, y)[0] for x, y in pairwise(stops)))
        for hub, km in _onward(here).items():
            total = cost + km + _STOP_KM
            if total < reached.get(hub, float("inf")) and country in (None, airports()[hub].country_code):
                reached[hub] = total
                stops_left = 0 if hub == b else 1 if hub in into_b else 2
                heapq.heappush(queue, (total + from_b[hub] + stops_left * _STOP_KM, total, (*stops, hub)))
    return None


@lru_cache(maxsize=512)
def _onward(code: str) -> Mapping[str, float]:
    return {hub: found[0].km for hub in hubs() if (found := _full_service(code, hub))}


def _full_service(a: str, b: str) -> list[Route]:
    return [route for route in routes(a, b) if not airlines()[route.airline].low_cost]

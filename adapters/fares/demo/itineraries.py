"""Puts the timetable on the calendar: the journeys that leave on one day."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from functools import lru_cache
from itertools import chain, product, starmap, zip_longest
from typing import NamedTuple

from adapters.fares.demo.chance import dice
from adapters.fares.demo.network import km_between, routes, size, too_close
from adapters.fares.demo.paths import Path, connecting_paths, family, last_resort
from adapters.fares.demo.timetable import Flight, timetable
from agent.travel.offers import Journey, Segment
from agent.travel.search import Codes
from agent.world.airlines import airlines
from agent.world.airports import airports

MOST_JOURNEYS = 120

_MOST_NONSTOPS = 80
_MOST_CONNECTIONS = 40
_MAIN_PAIRS = 4
_ENOUGH, _FEW = 16, 3
_SHORTEST_LAYOVER, _LONGEST_LAYOVER = 40 * 60, 6 * 3600
_NIGHT_CLOSED = (3600, 5 * 3600)


class Itinerary(NamedTuple):
    journey: Journey
    seller: str
    km: float
    """From end to end, whatever the detour."""
    departs: int
    arrives: int
    """Both in seconds since the epoch."""
    luck: int
    """From 0 to 255: how full the planes happen to be."""


_Departure = tuple[int, Flight]


@lru_cache(maxsize=256)
def itineraries(origins: Codes, destinations: Codes, day: date) -> tuple[Itinerary, ...]:
    """Each of them is also in the list for its own two airports."""
    pairs = [pair for pair in product(_by_size(origins), _by_size(destinations)) if _worth_flying(*pair)]
    pairs.sort(key=lambda pair: -size(pair[0]) * size(pair[1]))
    # Connections are the costly part, so they are found only for the main pairs and for each airport's best pair.
    best = {(end, pair[end]): pair for pair in reversed(pairs) for end in (0, 1)}.values()
    connected = [pair for place, pair in enumerate(pairs) if place < _MAIN_PAIRS or pair in best]
    nonstops = _in_turn(_nonstops(*pair, day) for pair in pairs)[:_MOST_NONSTOPS]
    found = nonstops + _in_turn(_connections(*pair, day) for pair in connected)
    # Numbers are drawn for each route alone, so two routes from one airport may, rarely, share one.
    return tuple({itinerary.journey.flights: itinerary for itinerary in found[:MOST_JOURNEYS]}.values())


def _by_size(codes: Codes) -> list[str]:
    return sorted({code for code in codes if code in airports()}, key=lambda code: (-size(code), code))


def _worth_flying(origin: str, destination: str) -> bool:
    return not too_close(airports()[origin], airports()[destination], km_between(origin, destination))


def _in_turn(lists: Iterable[Sequence[Itinerary]]) -> list[Itinerary]:
    return [itinerary for itinerary in chain.from_iterable(zip_longest(*lists)) if itinerary]


@lru_cache(maxsize=512)
def _nonstops(origin: str, destination: str, day: date) -> tuple[Itinerary, ...]:
    paths = [Path((origin, destination), (route,)) for route in routes(origin, destination)]
    return tuple(_in_turn([_itinerary(path, trip) for trip in _trips(path, day)] for path in paths))


@lru_cache(maxsize=512)
def _connections(origin: str, destination: str, day: date) -> tuple[Itinerary, ...]:
    nonstops = _nonstops(origin, destination, day)
    found = _choose(connecting_paths(origin, destination, interline=False), day, _MOST_CONNECTIONS)
    if (room := _ENOUGH - len(nonstops) - len(found)) > 0:
        found += _choose(connecting_paths(origin, destination, interline=True), day, room)

    # The last resort is the same both ways, so with it a thin route still has a round trip in every cabin.
    sellers = [each.seller for each in chain(nonstops, found) if not airlines()[each.seller].low_cost]
    path = last_resort(origin, destination) if len(sellers) < _FEW else None
    if path and family(path.seller) not in map(family, sellers):
        trips = _trips(path, day) or _trips(path, day, extras=True)[:_FEW]
        found += [_itinerary(path, trip) for trip in trips]
    return tuple(found)


def _choose(paths: Iterable[Path], day: date, count: int) -> list[Itinerary]:
    """One trip on each path that has any, then further trips while there is room."""
    firsts, spares = [], []
    for path in paths:
        if trips := _trips(path, day):
            # Starting from a different trip on each path spreads the departures over the day.
            firsts.append((path, trips.pop(int(trips[0][0][1].number) % len(trips))))
            spares += [(path, trip) for trip in trips[-2:]]
    return [_itinerary(path, trip) for path, trip in (firsts + spares[::2] + spares[1::2])[:count]]


def _trips(path: Path, day: date, *, extras: bool = False) -> list[list[_Departure]]:
    """Each of the day's first flights, with the earliest flights that it connects to.

    With `extras`, a flight is added to the timetable wherever the wait would be too long.
    """
    first, *onward = map(timetable, path.routes, path.airports, path.airports[1:])
    ordinal = day.toordinal()
    midnight = _midnight(path.airports[0], ordinal)
    trips = [[(midnight + 60 * flight.clock, flight)] for flight in first]
    for flights in onward:
        extended = {}
        for trip in trips:
            leaves, flight = trip[-1]
            lands = leaves + 60 * flight.minutes
            departure = _next_departure(flights, lands + _SHORTEST_LAYOVER, ordinal)
            if extras and departure[0] - lands > _LONGEST_LAYOVER:
                departure = _extra(departure[1], lands)
            if departure[0] - lands <= _LONGEST_LAYOVER:
                # Of two ways to catch the same flight, the later one wins.
                extended[departure[0]] = [*trip, departure]
        trips = list(extended.values())
    return trips


def _extra(like: Flight, lands: int) -> _Departure:
    """A flight that leaves one to two hours after a landing, or at dawn."""
    leaves = (lands + 3600 + int(like.number) % 12 * 300) // 300 * 300
    local = datetime.fromtimestamp(leaves, airports()[like.origin].zone)
    clock, (closes, opens) = 3600 * local.hour + 60 * local.minute, _NIGHT_CLOSED
    if closes < clock < opens:
        leaves, clock = leaves + opens - clock, opens
    return leaves, like._replace(number=str(6000 + (int(like.number) + clock // 300) % 3000))


def _next_departure(flights: tuple[Flight, ...], earliest: int, near_day: int) -> _Departure:
    airport = flights[0].origin
    day = near_day + (earliest - _midnight(airport, near_day)) // 86400
    while True:
        midnight = _midnight(airport, day)
        for flight in flights:
            if (leaves := midnight + 60 * flight.clock) >= earliest:
                return leaves, flight
        day += 1


@lru_cache(maxsize=8192)
def _midnight(airport: str, day: int) -> int:
    """Twelve hours before noon, so that on a night when the clocks change the day's flights keep their times."""
    return int(datetime.combine(date.fromordinal(day), time(12), airports()[airport].zone).timestamp()) - 12 * 3600


def _itinerary(path: Path, trip: list[_Departure]) -> Itinerary:
    journey = Journey(tuple(starmap(_segment, trip)))
    km = km_between(path.airports[0], path.airports[-1])
    lands = trip[-1][0] + 60 * trip[-1][1].minutes
    return Itinerary(journey, path.seller, km, trip[0][0], lands, dice(journey.flights)[0])


@lru_cache(maxsize=4096)
def _segment(leaves: int, flight: Flight) -> Segment:
    origin, destination, airline, number, aircraft, _, minutes = flight
    departs = datetime.fromtimestamp(leaves, airports()[origin].zone)
    arrives = datetime.fromtimestamp(leaves + 60 * minutes, airports()[destination].zone)
    return Segment(origin, destination, departs, arrives, airline, number, aircraft, airlines()[airline].name)

"""Gives a route its daily flights: times, numbers and aircraft."""

from functools import lru_cache
from typing import NamedTuple

from adapters.fares.demo.chance import between, dice
from adapters.fares.demo.network import LONG_HAUL_KM, Route, size
from agent.world.aircraft import Aircraft, aircraft
from agent.world.airlines import airlines
from agent.world.airports import airports

_HOUR = 60
_DAY = 24 * _HOUR
_FIRST_DEPARTURE, _LAST_DEPARTURE, _LAST_RED_EYE = 6 * _HOUR, 22 * _HOUR, _DAY - 5
_LAST_ARRIVAL, _DAWN_ARRIVAL = _DAY + 30, _DAY + 5 * _HOUR + 30
_REGIONAL_KM, _TURBOPROP_KM = 3000, 1200


class Flight(NamedTuple):
    origin: str
    destination: str
    airline: str
    number: str
    aircraft: str
    clock: int
    """Minutes after local midnight."""
    minutes: int


@lru_cache(maxsize=16384)
def timetable(route: Route, origin: str, destination: str) -> tuple[Flight, ...]:
    """In order of departure."""
    start, end = airports()[origin], airports()[destination]
    throws = dice(route.airline + origin + destination)
    # How far ahead the destination's sun is. The zones would make the timetable depend on the date.
    shift = 4 * ((end.longitude - start.longitude + 180) % 360 - 180)
    tailwind = max(-1, min(1, shift * 21 / route.km))
    jet_minutes = route.km / (14.2 + 0.9 * tailwind)
    clocks = _clocks(route.daily, 35 + jet_minutes + shift, shift, throws)
    if route.km > LONG_HAUL_KM and start.continent == "Asia" and throws[20] < 90:
        # No earlier, so that a change of the clocks cannot move it to the day before.
        clocks = [between(65, 170, throws[21]), *clocks[:-1]]

    busy = min(size(origin), size(destination)) > 0.05
    planes = _planes(route.airline, 100 * int(route.km / 100 + 1), busy)
    low, high = (1, 950) if route.km > LONG_HAUL_KM else (100, 2900) if busy else (3000, 5900)
    first_number = low + int.from_bytes(throws[22:26]) % (high - low)
    flights = []
    for index, clock in enumerate(clocks):
        plane = planes[throws[30 + index] % len(planes)]
        flying = route.km / 8 if plane.range_km <= _TURBOPROP_KM else jet_minutes
        minutes = round(30 + flying + throws[40 + index] % 14)
        number = str(first_number + 2 * index)
        flights.append(Flight(origin, destination, route.airline, number, plane.name, int(clock // 5 * 5), minutes))
    return tuple(flights)


def _clocks(daily: int, hands_move: float, shift: float, throws: bytes) -> list[float]:
    """Departures that land at a bearable hour, given how far the clock's hands move between take-off and landing."""
    first_red_eye = max(13 * _HOUR, _DAWN_ARRIVAL - hands_move)
    if hands_move > 10 * _HOUR:
        return _spread(daily, first_red_eye, _LAST_RED_EYE, throws)
    last = min(_LAST_DEPARTURE, _LAST_ARRIVAL - hands_move)
    if hands_move > 6.5 * _HOUR and shift > _HOUR and (daily > 2 or throws[10] < 128):
        return [*_spread(daily - 1, _FIRST_DEPARTURE, last, throws), between(first_red_eye, _LAST_RED_EYE, throws[11])]
    return _spread(daily, _FIRST_DEPARTURE, last, throws)


def _spread(count: int, first: float, last: float, throws: bytes) -> list[float]:
    return [first + (last - first) * (index + throws[index] / 300) / count for index in range(count)]


@lru_cache(maxsize=4096)
def _planes(airline: str, km: int, busy: bool) -> tuple[Aircraft, ...]:
    able = [plane for code in airlines()[airline].fleet if (plane := aircraft()[code]).range_km >= km]
    if km > LONG_HAUL_KM:
        usual = [plane for plane in able if plane.wide]
    else:
        narrow = [plane for plane in able if not plane.wide]
        usual = [plane for plane in narrow if (plane.range_km > _REGIONAL_KM) == busy] or narrow
    return tuple(usual or able)

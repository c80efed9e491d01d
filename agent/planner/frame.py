"""The cities and days that a plan may use. Cities are numbers, and days are ordinals."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from agent.travel.guide import City
from agent.travel.plan import MAX_NIGHTS, MAX_WINDOW_DAYS, Range, Trip
from agent.travel.search import Leg

HOME = -1
FEW_CITIES = 7
"""Up to so many candidates, a route's bound knows which have been visited. More would take too many states."""
LONG_TOUR, LEEWAY = 4, 2
"""A tour of so many cities chooses among few, and gives each an even share of the nights, give or take so many."""


class Move(NamedTuple):
    number: int
    origin: int
    destination: int
    day: int


class Stop(NamedTuple):
    number: int
    city: int
    first: int
    """The day of the first night there."""
    leave: int

    @property
    def nights(self) -> int:
        return self.leave - self.first


class Route(NamedTuple):
    moves: tuple[Move, ...]
    stops: tuple[Stop, ...]


@dataclass(frozen=True)
class Frame:
    cities: Sequence[City]
    """The likeliest first."""
    count: int
    days: dict[int, frozenset[int]]
    """For each day on which the trip may start, those on which it may head home."""


def nights_needed(trip: Trip) -> Range:
    """What the stays in the cities add up to."""
    named = [trip.nights_in(each.city) for each in trip.destinations]
    each = [nights or (1, MAX_NIGHTS) for nights in (*named, *[trip.nights_each] * (trip.city_count - len(named)))]
    return sum(max(1, least) for least, _ in each), sum(most for _, most in each)


def _days(leg: Leg, today: date) -> list[int]:
    if not leg.date:
        return []
    days = range(max(leg.date, today).toordinal(), (leg.until or leg.date).toordinal() + 1)[:MAX_WINDOW_DAYS]
    return [day for day in days if date.fromordinal(day).weekday() in leg.weekdays] or list(days)


def days_of(trip: Trip, today: date) -> dict[int, frozenset[int]]:
    out, back = trip.search.legs
    least, most = nights_needed(trip)
    # Each flight may take a night that no city gets.
    least, most = out.stay or (least, most + trip.city_count)
    lengths, ends = range(least, min(most, MAX_NIGHTS) + 1), frozenset(_days(back, today))
    days = {start: ends or frozenset(start + nights for nights in lengths) for start in _days(out, today)}
    if out.until and not ends:
        # "In June" is the whole trip in June, where it fits.
        last = out.until.toordinal()
        inside = {start: frozenset(end for end in ends if end <= last) for start, ends in days.items()}
        days = inside if any(inside.values()) else days
    return {start: ends for start, ends in days.items() if ends}

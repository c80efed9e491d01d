"""A source whose every fare is decided by the caller, for the simulations of watches."""

import random
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import permutations

from agent.travel.fares import FareQuery, Fares
from agent.travel.money import Money
from agent.travel.offers import Journey, Offer, Segment
from agent.travel.search import Cabin, Leg, Party, Search
from agent.world.airports import airports

CODES = ("ATL", "BOS", "DEN", "DFW", "HNL", "JFK", "LAX", "LHR", "MIA", "NRT", "ORD", "PHX", "SEA", "SFO", "SYD", "YYZ")

Trip = tuple[str, str, date]
Board = Mapping[str, int]
"""Dollars by flight, such as DL12."""


def trips(count: int, first: date, days: int, chance: random.Random) -> list[Trip]:
    everything = [(*ends, first + timedelta(ahead)) for ends in permutations(CODES, 2) for ahead in range(days)]
    return [(origin, destination, day) for origin, destination, day in chance.sample(everything, count)]


def search_for(trip: Trip) -> Search:
    return Search(legs=(Leg(origins=trip[:1], destinations=trip[1:2], date=trip[2]),))


def journey(trip: Trip, flight: str) -> Journey:
    """It leaves in the day's last minute, and so is on sale all day."""
    origin, destination, day = trip
    departs = datetime.combine(day, time(23, 59), airports()[origin].zone)
    arrives = (departs + timedelta(hours=5)).astimezone(airports()[destination].zone)
    return Journey((Segment(origin, destination, departs, arrives, flight[:2], flight[2:], "Airbus A321"),))


class ScriptedMarket:
    name, is_demo, calls_per_search, calls_at_once = "scripted", False, 8, 1

    def __init__(self, board: Callable[[Trip, datetime], Board]) -> None:
        self._board = board
        self.calls = 0

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        self.calls += 1
        trip = (query.origins[0], query.destinations[0], query.day)
        offers = (
            Offer(Money(Decimal(dollars), "USD"), (journey(trip, flight),), self.name, seen=now)
            for flight, dollars in self._board(trip, now).items()
        )
        return Fares(tuple(offers), complete=True)

    def booking_link(self, journeys: tuple[Journey, ...], party: Party, cabin: Cabin, currency: str) -> str:
        return f"https://fares.example/{journeys[0].origin}-{journeys[0].destination}"

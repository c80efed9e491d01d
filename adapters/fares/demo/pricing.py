"""Invents what an itinerary costs, in US dollars."""

import math
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from adapters.fares.demo.chance import between, dice
from adapters.fares.demo.itineraries import Itinerary
from adapters.fares.demo.network import LONG_HAUL_KM
from agent.travel.fares import Terms
from agent.travel.search import Cabin, Party
from agent.world.airlines import airlines
from agent.world.airports import airports

ROUND_TRIP_SHARE = 0.92
"""Of what the two one-way fares come to."""

_PERIOD_SECONDS = 6 * 3600
_SELLS_BASIC = frozenset({"AA", "AC", "AM", "AS", "AV", "B6", "CM", "DL", "HA", "LA", "UA", "WS"})
# On short flights, and on long ones.
_CABINS = {"economy": (1, 1), "premium": (1.6, 2.1), "business": (2.8, 4.6), "first": (3.4, 7.5)}
_WEEKDAYS = (1.02, 0.9, 0.91, 1.0, 1.1, 0.97, 1.13)
_NORTHERN_MONTHS = (0.88, 0.88, 0.98, 1.0, 1.03, 1.15, 1.2, 1.12, 0.93, 0.96, 0.94, 1.05)
_STOPS = (1, 0.86, 0.8)
_CHILD_SHARE, _LAP_INFANT_SHARE = 0.8, 0.1


class Fare(NamedTuple):
    itinerary: Itinerary
    dollars: float
    usual_dollars: float
    """What it would cost a few weeks ahead in an ordinary market."""
    bags: int
    basic: bool
    refundable: bool


def period_of(now: datetime) -> int:
    """Fares move only from one period to the next."""
    return int(now.timestamp() // _PERIOD_SECONDS)


def cheapest_fare(itinerary: Itinerary, party: Party, cabin: Cabin, terms: Terms, period: int) -> Fare | None:
    """For the whole party; None where the airline has no such cabin."""
    airline, journey, km = airlines()[itinerary.seller], itinerary.journey, itinerary.km
    if airline.low_cost and cabin != "economy":
        return None
    first, long_haul = journey.segments[0], km > LONG_HAUL_KM
    day = first.departs.date()
    usual, movement = _market(first.origin, journey.destination, airline.code, day, period)

    seat = (72 + 0.115 * km**0.96) * usual * _CABINS[cabin][long_haul] * _STOPS[min(journey.stops, 2)]
    seat *= between(0.88, 1.3, itinerary.luck) * (1 if 7 <= first.departs.hour < 21 else 0.9)
    sells_basic = cabin == "economy" and airline.code in _SELLS_BASIC
    basic = sells_basic and not (terms.no_basic or terms.refundable)
    seat *= (0.84 if basic else 1) * (1.4 if terms.refundable else 1)

    if cabin != "economy":
        included = 1 if cabin == "premium" and not long_haul else 2
    elif basic or airline.low_cost:
        included = 0
    else:
        included = int(long_haul or not (sells_basic or airports()[airline.hubs[0]].continent == "Europe"))
    extra_bags = max(0, terms.bags - included)
    fees = (party.adults + party.children) * extra_bags * (70 if long_haul else 35) * (1 + 0.15 * (extra_bags - 1))

    seats = party.adults + _CHILD_SHARE * party.children + _LAP_INFANT_SHARE * party.infants
    total = seat * seats
    return Fare(itinerary, total * movement + fees, total + fees, included + extra_bags, basic, terms.refundable)


@lru_cache(maxsize=4096)
def _market(origin: str, destination: str, airline: str, day: date, period: int) -> tuple[float, float]:
    """The airline's usual level on a route that day, and how far today's fares are from it."""
    throws = dice(f"{airline}{origin}{destination}{day}")
    level = (0.66 if airlines()[airline].low_cost else 1) * between(0.92, 1.1, dice(airline)[0])
    season, movement = _route_market(origin, destination, day, period)
    return level * season * between(0.94, 1.06, throws[0]), movement * _wave(period, 0.06, 11, throws[1])


@lru_cache(maxsize=1024)
def _route_market(origin: str, destination: str, day: date, period: int) -> tuple[float, float]:
    throws = dice(f"{origin}{destination}{day}")
    southern = airports()[destination].latitude < -15
    season = _NORTHERN_MONTHS[(day.month - 1 + 6 * southern) % 12]
    if (day.month, day.day) >= (12, 18) or (day.month, day.day) <= (1, 3):
        season *= 1.25
    days_ahead = max(0, (day - date(1970, 1, 1)).days - period * _PERIOD_SECONDS // 86400)
    urgency = 0.97 + 0.7 * math.exp(-days_ahead / 9)
    drift = _wave(period, 0.1, 53, throws[0]) * _wave(period, 0.04, 17, throws[1])
    return season * _WEEKDAYS[day.weekday()], urgency * drift


def _wave(period: int, height: float, length: int, throw: int) -> float:
    return 1 + height * math.sin(math.tau * (period / length + throw / 256))

"""The checks that every source's rows pass on their way to becoming offers."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Any

from adapters.http.errors import MALFORMED, UnreadableError
from agent.travel.fares import FareQuery, Fares
from agent.travel.money import Money
from agent.travel.offers import Journey, Offer, Segment, minutes_between
from agent.world.airports import airports

_AIRPORT, _AIRLINE, _NUMBER, _CURRENCY = "[A-Z]{3}", "[A-Z0-9]{2,3}", "[0-9]{1,4}[A-Z]?", "[A-Z]{3}"
_LONGEST_NAME = 80


def read_fares(rows: Sequence[Any], read: Callable[[Any], Offer | None], *, complete: bool) -> Fares:
    """`read` gives None for a row with no price. A malformed row loses only itself, unless no other has a price."""
    if not isinstance(rows, list):
        raise UnreadableError
    readings: list[Offer | None] = []
    for row in rows:
        with suppress(*MALFORMED):
            readings.append(read(row))
    offers = tuple(dict.fromkeys(offer for offer in readings if offer))
    if not offers and len(readings) < len(rows):
        raise UnreadableError
    return Fares(offers, complete, unpriced=readings.count(None))


def with_typical(fares: Fares, bounds: Callable[[], Iterable[Any]]) -> Fares:
    with suppress(*MALFORMED):
        low, high = map(int, bounds())
        if fares.offers and 0 < low <= high:
            return replace(fares, typical=(low, high))
    return fares


def price(amount: object, currency: Callable[[], object]) -> Money | None:
    """None for an amount that is missing or zero, whose currency is then not looked for."""
    value = Decimal(str(amount or 0))
    if not value.is_finite() or value < 0:
        raise ValueError("not a price")
    return Money(value, _code(currency(), _CURRENCY)) if value else None


def local_time(airport: str, time: str | datetime, other_zone: Callable[[], tzinfo] | None = None) -> datetime:
    """A clock's reading at an airport. `other_zone` gives the source's word for one that our table lacks."""
    zone = other_zone() if other_zone and airport not in airports() else airports()[airport].zone
    return (datetime.fromisoformat(time) if isinstance(time, str) else time).replace(tzinfo=zone)


def segment(
    ends: tuple[object, object],
    times: tuple[datetime, datetime],
    minutes: object,
    flight: tuple[object, object],
    aircraft: object = None,
    airline_name: object = None,
) -> Segment:
    # The hour before the clocks go back happens twice, and only the flying time says which is meant.
    starts, finishes = ((time, time.replace(fold=1)) for time in times)
    departs, arrives = next(((a, b) for a in starts for b in finishes if minutes_between(a, b) == minutes), times)
    origin, destination = (_code(end, _AIRPORT) for end in ends)
    airline, number = _code(flight[0], _AIRLINE), _code(flight[1], _NUMBER).lstrip("0") or "0"
    plane = _name(aircraft).removesuffix(" Passenger")
    return Segment(origin, destination, departs, arrives, airline, number, plane or None, _name(airline_name) or None)


def journey(segments: Iterable[Segment]) -> Journey:
    found = Journey(tuple(segments))
    if found.minutes <= 0:
        raise ValueError("lands before it leaves")
    return found


def basic_on_google(journeys: tuple[Journey, ...], query: FareQuery) -> bool | None:
    if query.cabin != "economy":
        return False
    # No row marks basic economy, and the filter for it is only known to work within the United States.
    stops = [code for j in journeys for s in j.segments for code in (s.origin, s.destination)]
    return False if query.terms.no_basic and within_us(stops) else None


def within_us(codes: Iterable[str]) -> bool:
    return all((site := airports().get(code)) and site.country_code == "US" for code in codes)


def _name(value: object) -> str:
    """Free text ends up in terminals, where a control character would be a command."""
    return value[:_LONGEST_NAME] if isinstance(value, str) and value.isprintable() else ""


def _code(value: object, pattern: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(pattern, value):
        raise ValueError(f"expected {pattern}")
    return value

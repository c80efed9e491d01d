"""Reads one row of a results page, a nest of unnamed lists, as an offer."""

import json
import re
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Any

from adapters.fares.google.wire import decode, from_text
from agent.travel.fares import FareQuery
from agent.travel.money import Money
from agent.travel.offers import Journey, Offer, Segment, minutes_between
from agent.world.airports import airports

SOURCE = "google"
MALFORMED = (ArithmeticError, LookupError, TypeError, ValueError)
"""What reading a list of the wrong shape raises."""

_AIRPORT, _AIRLINE, _NUMBER, _CURRENCY = "[A-Z]{3}", "[A-Z0-9]{2,3}", "[0-9]{1,4}[A-Z]?", "[A-Z]{3}"
_DEPARTURE, _ARRIVAL = 2, 4


def read_row(row: Any, query: FareQuery) -> Offer | None:  # noqa: ANN401
    """None where the flight has no price. Raises one of MALFORMED where the row cannot be read."""
    journey = Journey(tuple(_segment(row, index) for index in range(len(row[0][2]))))
    if journey.minutes <= 0:
        raise ValueError("lands before it leaves")
    amount = row[1][0][1] if row[1] and row[1][0] else None
    if not amount:
        return None
    price = Decimal(str(amount))
    if not price.is_finite() or price < 0:
        raise ValueError("not a price")
    currency = _text(decode(from_text(row[1][1]), 3, 3)[0].decode(), _CURRENCY)
    journeys = (query.outbound, journey) if query.outbound else (journey,)
    return Offer(Money(price, currency), journeys, SOURCE, bags=_bags(row, query), basic=_basic(journeys, query))


def _segment(row: list[Any], index: int) -> Segment:
    leg = row[0][2][index]
    origin, destination = _text(leg[3], _AIRPORT), _text(leg[6], _AIRPORT)
    departs = _local(leg[20], leg[8], _zone(origin, row, index, _DEPARTURE))
    arrives = _local(leg[21], leg[10], _zone(destination, row, index, _ARRIVAL))
    # The hour before the clocks go back happens twice, and only the flying time says which is meant.
    departs, arrives = next(
        (
            (start, end)
            for start in (departs, departs.replace(fold=1))
            for end in (arrives, arrives.replace(fold=1))
            if minutes_between(start, end) == leg[11]
        ),
        (departs, arrives),
    )
    airline, number, _, airline_name = [*leg[22], None, None][:4]
    return Segment(
        origin,
        destination,
        departs,
        arrives,
        _text(airline, _AIRLINE),
        _text(number, _NUMBER),
        aircraft=_name(leg[17]).removesuffix(" Passenger") or None,
        airline_name=_name(airline_name) or None,
    )


def _name(value: object) -> str:
    """Free text ends up in terminals, where a control character would be a command."""
    return value if isinstance(value, str) and value.isprintable() else ""


def _local(day: list[int], clock: list[int | None] | None, zone: tzinfo) -> datetime:
    # Zeros are left out: [10] is 10:00 and [None, 36] is 00:36.
    hour, minute = [*(clock or ()), None, None][:2]
    year, month, day_of_month = day
    return datetime(year, month, day_of_month, hour or 0, minute or 0, tzinfo=zone)


def _zone(airport: str, row: list[Any], index: int, field: int) -> tzinfo:
    if site := airports().get(airport):
        return site.zone
    leg = decode(from_text(json.loads(row[8])[0]), 4, 1, 1)[index]
    offset = datetime.fromisoformat(decode(leg, field)[0].decode()).tzinfo
    if offset is None:
        raise ValueError("no offset")
    return offset


def _bags(row: list[Any], query: FareQuery) -> int | None:
    try:
        stated = int(row[4][6][0])
    except MALFORMED:
        stated = None
    # Google adds the fees for the bags asked for, but dependably only for one traveller.
    if query.terms.bags and query.party.size == 1:
        return max(stated or 0, query.terms.bags)
    return stated


def _basic(journeys: tuple[Journey, ...], query: FareQuery) -> bool | None:
    if query.cabin != "economy":
        return False
    # No row marks basic economy, and the filter for it is only known to work within the United States.
    sites = (airports().get(code) for j in journeys for s in j.segments for code in (s.origin, s.destination))
    if query.terms.no_basic and all(site and site.country_code == "US" for site in sites):
        return False
    return None


def _text(value: object, pattern: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(pattern, value):
        raise ValueError(f"expected {pattern}")
    return value

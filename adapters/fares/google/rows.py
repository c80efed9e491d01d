"""Reads one row of a results page, a nest of unnamed lists, as an offer."""

import json
from datetime import UTC, datetime, tzinfo
from typing import Any

from adapters.fares.google.wire import decode, from_text
from adapters.fares.reading import basic_on_google, journey, local_time, price, segment
from adapters.http.errors import MALFORMED
from agent.travel.fares import FareQuery
from agent.travel.offers import Offer, Segment

SOURCE = "google"
_DEPARTURE, _ARRIVAL = 2, 4


def read_row(row: Any, query: FareQuery) -> Offer | None:  # noqa: ANN401
    """None where the flight has no price. Raises one of MALFORMED where the row cannot be read."""
    listed = journey(_segment(row, index) for index in range(len(row[0][2])))
    amount = row[1][0][1] if row[1] and row[1][0] else None
    if not (total := price(amount, lambda: decode(from_text(row[1][1]), 3, 3)[0].decode())):
        return None
    journeys = (query.outbound, listed) if query.outbound else (listed,)
    return Offer(total, journeys, SOURCE, bags=_bags(row, query), basic=basic_on_google(journeys, query))


def _segment(row: list[Any], index: int) -> Segment:
    leg = row[0][2][index]
    departs = local_time(leg[3], _clock(leg[20], leg[8]), lambda: _offset(row, index, _DEPARTURE))
    arrives = local_time(leg[6], _clock(leg[21], leg[10]), lambda: _offset(row, index, _ARRIVAL))
    airline, number, _, airline_name = [*leg[22], None, None][:4]
    return segment((leg[3], leg[6]), (departs, arrives), leg[11], (airline, number), leg[17], airline_name)


def _clock(day: list[int], clock: list[int | None] | None) -> datetime:
    # Zeros are left out: [10] is 10:00 and [None, 36] is 00:36.
    hour, minute = [*(clock or ()), None, None][:2]
    year, month, day_of_month = day
    return datetime(year, month, day_of_month, hour or 0, minute or 0, tzinfo=UTC)


def _offset(row: list[Any], index: int, field: int) -> tzinfo:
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

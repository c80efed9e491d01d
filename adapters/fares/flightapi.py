"""Fares from flightapi.io, which answers with tables joined by their ids."""

import re
from datetime import datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from adapters.fares.reading import journey, local_time, price, read_fares, segment
from adapters.fares.whole_trips import WholeTripSource
from adapters.http.errors import CallError
from adapters.http.fetch import Page, Request
from agent.travel.fares import FareQuery, Fares
from agent.travel.offers import Offer, Segment

Json = dict[str, Any]
Tables = dict[str, dict[object, Json]]

_CABINS = {"economy": "Economy", "premium": "Premium_Economy", "business": "Business", "first": "First"}
_CURRENCY_IN_LINK = re.compile(r"/transport_deeplink/[^/]+/[^/]+/[^/]+/([A-Z]{3})/")
# Neither can be taken for "no flights".
_DOUBTFUL = {
    HTTPStatus.NOT_FOUND: "found nothing or does not accept this bot's key, and does not say which",
    HTTPStatus.GONE: "found nothing in time",
}


class FlightApiFares(WholeTripSource):
    name = "flightapi"
    label = "flightapi.io"

    def _ask_trips(self, query: FareQuery, now: datetime) -> Fares:
        party = query.party
        kind, days = ("roundtrip", (query.day, query.return_day)) if query.return_day else ("onewaytrip", (query.day,))
        parts = (kind, self._key, *query.origins, *query.destinations, *days)
        terms = (party.adults, party.children, party.infants, _CABINS[query.cabin], query.currency)
        path = "/".join(quote(str(part), safe="") for part in (*parts, *terms))
        return self._line.call(Request(f"{self._base_url}/{path}"), lambda page: _read(page, query), now)


def _read(page: Page, query: FareQuery) -> Fares:
    if page.status in _DOUBTFUL:
        raise CallError(_DOUBTFUL[HTTPStatus(page.status)])
    body = page.json()
    tables = {
        name: {row["id"]: row for row in body.get(name) or ()} for name in ("legs", "segments", "places", "carriers")
    }
    currency = (body.get("query") or {}).get("currency") or query.currency
    return read_fares(body["itineraries"], lambda row: _offer(row, tables, query, currency), complete=True)


def _offer(row: Json, tables: Tables, query: FareQuery, currency: str) -> Offer | None:
    legs = (tables["legs"][leg]["segment_ids"] for leg in row["leg_ids"])
    journeys = tuple(journey(_segment(tables["segments"][each], tables) for each in leg) for leg in legs)
    if len(journeys) != (2 if query.return_day else 1):
        raise ValueError("another kind of trip")
    priced = [option for option in row.get("pricing_options") or () if (option.get("price") or {}).get("amount")]
    lowest = min(priced, key=lambda option: float(option["price"]["amount"]), default=None)
    if not lowest or not (total := price(lowest["price"]["amount"], lambda: _currency(lowest) or currency)):
        return None
    return Offer(total, journeys, FlightApiFares.name, basic=None if query.cabin == "economy" else False)


def _currency(option: Json) -> str | None:
    """A price names no currency, but its seller's link does."""
    links = (item.get("url") or "" for item in option.get("items") or ())
    return next((found[1] for link in links if (found := _CURRENCY_IN_LINK.match(link))), None)


def _segment(flight: Json, tables: Tables) -> Segment:
    if flight.get("mode", "flight") != "flight":
        raise ValueError("a bus or a train")
    start, end = (tables["places"][flight[key]]["display_code"] for key in ("origin_place_id", "destination_place_id"))
    carrier = tables["carriers"][flight["marketing_carrier_id"]]
    return segment(
        (start, end),
        (local_time(start, flight["departure"]), local_time(end, flight["arrival"])),
        flight.get("duration"),
        (carrier["display_code"], str(flight["marketing_flight_number"])),
        airline_name=carrier.get("name"),
    )

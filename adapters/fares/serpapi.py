"""Fares from SerpApi's copy of Google Flights."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from adapters.fares.google.token import ALL_DAY, CABINS, carriers_of, most_stops, whole_hours
from adapters.fares.live import LiveSource
from adapters.fares.reading import (
    basic_on_google,
    journey,
    local_time,
    price,
    read_fares,
    segment,
    with_typical,
    within_us,
)
from adapters.http.serpapi import Body, SerpApi
from agent.travel.fares import FareQuery, Fares
from agent.travel.offers import Offer, Segment
from agent.travel.search import Filters

_ROUND_TRIP, _ONE_WAY = 1, 2
_MOST_STOPS_NAMED = 2


class SerpApiFares(LiveSource):
    name = "serpapi"
    label = "SerpApi"

    def _ask(self, query: FareQuery, now: datetime) -> Fares:
        parameters = _parameters(query)
        if query.outbound:
            # From the cache, which outlives a restart, or else asked for again.
            tokens = dict(self.fares(replace(query, outbound=None), now).tokens)
            if query.outbound.flights not in tokens:
                return Fares((), complete=False)
            parameters["departure_token"] = tokens[query.outbound.flights]
        return SerpApi(self._base_url, self._key, self._line).search(parameters, lambda body: _read(body, query), now)


def _parameters(query: FareQuery) -> dict[str, str | int]:
    parameters = {
        "engine": "google_flights",
        "departure_id": ",".join(query.origins),
        "arrival_id": ",".join(query.destinations),
        "outbound_date": str(query.day),
        "return_date": query.return_day and str(query.return_day),
        "type": _ROUND_TRIP if query.return_day else _ONE_WAY,
        "travel_class": CABINS[query.cabin],
        "adults": query.party.adults,
        "children": query.party.children,
        "infants_on_lap": query.party.infants,
        "currency": query.currency,
        "gl": "us",
        "hl": "en",
        "show_hidden": "true",
        "exclude_basic": "true" if _excludes_basic(query) else None,
        **_hints(query.hints),
    }
    return {name: value for name, value in parameters.items() if value and isinstance(value, str | int)}


def _excludes_basic(query: FareQuery) -> bool:
    return query.terms.no_basic and query.cabin == "economy" and within_us(query.origins + query.destinations)


def _hints(hints: tuple[Filters, ...]) -> dict[str, object]:
    """Only the hours can differ between the directions, so any other wish is sent where both have it."""
    if not hints:
        return {}
    both = Filters(**{key: wish for key, wish in hints[0].given().items() if getattr(hints[-1], key) == wish})
    stops, carriers = most_stops(both), carriers_of(both)
    return {
        "stops": stops + 1 if stops is not None and stops <= _MOST_STOPS_NAMED else None,
        "include_airlines": ",".join(carriers),
        "exclude_airlines": None if carriers else ",".join(both.not_airlines or ()),
        "max_duration": both.max_minutes,
        **{
            name: ",".join(map(str, hours))
            for name, hours in zip(("outbound_times", "return_times"), map(whole_hours, hints), strict=False)
            if hours != ALL_DAY
        },
    }


def _read(body: Body, query: FareQuery) -> Fares:
    if "error" in body:
        return Fares((), complete=False)
    if "best_flights" not in body and "other_flights" not in body:
        raise ValueError("neither flights nor word that there are none")
    currency = body.get("search_parameters", {"currency": query.currency}).get("currency", "USD")
    tokens: dict[str, str] = {}

    def read(row: Body) -> Offer | None:
        listed = journey(map(_segment, row["flights"]))
        if not (total := price(row.get("price"), lambda: currency)):
            return None
        if query.return_day and not query.outbound:
            tokens.setdefault(listed.flights, str(row["departure_token"]))
        journeys = (query.outbound, listed) if query.outbound else (listed,)
        return Offer(total, journeys, SerpApiFares.name, basic=basic_on_google(journeys, query))

    fares = read_fares(body.get("best_flights", []) + body.get("other_flights", []), read, complete=False)
    fares = replace(fares, tokens=tuple(tokens.items()))
    return with_typical(fares, lambda: body["price_insights"]["typical_price_range"])


def _segment(flight: dict[str, Any]) -> Segment:
    start, end = flight["departure_airport"], flight["arrival_airport"]
    airline, number = flight["flight_number"].split()
    return segment(
        (start["id"], end["id"]),
        (local_time(start["id"], start["time"]), local_time(end["id"], end["time"])),
        flight.get("duration"),
        (airline, number),
        flight.get("airplane"),
        flight.get("airline"),
    )

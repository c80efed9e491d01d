"""Fares from Duffel's offer requests."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from adapters.fares.google.token import search_link
from adapters.fares.reading import journey, local_time, price, read_fares, segment
from adapters.fares.whole_trips import WholeTripSource
from adapters.http.errors import MALFORMED
from adapters.http.fetch import Page, Request
from agent.travel.fares import FareQuery, Fares
from agent.travel.offers import Journey, Offer, Segment
from agent.travel.search import Cabin, Codes, Party
from agent.world.airports import airports

Json = dict[str, Any]

_CABINS = {"economy": "economy", "premium": "premium_economy", "business": "business", "first": "first"}
# Duffel wants ages, which a search does not hold. These are in every airline's bands for a child and a lap infant.
_CHILD, _INFANT = {"age": 8}, {"age": 1}
_DURATION = TypeAdapter(timedelta)


class DuffelFares(WholeTripSource):
    name = "duffel"
    label = "Duffel"
    calls_per_search = 10

    def booking_link(self, journeys: tuple[Journey, ...], party: Party, cabin: Cabin, currency: str) -> str:
        link = search_link if self._key.startswith("duffel_test_") else super().booking_link
        return link(journeys, party, cabin, currency)

    def _places(self, codes: Codes) -> Codes:
        """One city's code for several of its airports, except those, like Newark, that are also counted elsewhere."""
        cities = {
            code: site.city_codes[0] for code in codes if (site := airports().get(code)) and len(site.city_codes) == 1
        }
        shared = {city for city, count in Counter(cities.values()).items() if count > 1 and city not in airports()}
        return tuple(dict.fromkeys(cities[code] if cities.get(code) in shared else code for code in codes))

    def _ask_trips(self, query: FareQuery, now: datetime) -> Fares:
        (origin,), (destination,), party = query.origins, query.destinations, query.party
        legs = ((origin, destination, query.day), (destination, origin, query.return_day))
        search = {
            "slices": [{"origin": a, "destination": b, "departure_date": str(day)} for a, b, day in legs if day],
            "passengers": [{"type": "adult"}] * party.adults + [_CHILD] * party.children + [_INFANT] * party.infants,
            "cabin_class": _CABINS[query.cabin],
            "max_connections": 2,
        }
        # Duffel then answers with the airlines that it has heard from, before our own time runs out.
        supplier_timeout = min(max(round(self.limits.timeout * 2000 / 3), 2000), 60_000)
        request = Request(
            f"{self._base_url}/air/offer_requests",
            {"return_offers": "true", "supplier_timeout": supplier_timeout},
            {"Authorization": f"Bearer {self._key}", "Duffel-Version": "v2", "Accept": "application/json"},
            {"data": search},
        )
        return self._line.call(request, lambda page: _read(page, query), now)


def _read(page: Page, query: FareQuery) -> Fares:
    data = page.json()["data"]
    rows = [row for row in data["offers"] if not _in_another_cabin(row, query.cabin)]
    return read_fares(rows, lambda row: _offer(row, query, data.get("live_mode")), complete=True)


def _in_another_cabin(row: Json, cabin: Cabin) -> bool:
    """Airlines add their other cabins to the one that was asked for."""
    try:
        return _CABINS[cabin] not in {seat["cabin_class"] for seat in _seats(row)}
    except MALFORMED:
        return False


def _seats(row: Json) -> list[Json]:
    """What each traveller gets on each flight, lap infants aside."""
    on_laps = {
        traveller.get("id")
        for traveller in row["passengers"]
        if traveller.get("type") == "infant_without_seat" or traveller.get("age") in (0, 1)
    }
    flights = (flight for leg in row["slices"] for flight in leg["segments"])
    return [seat for flight in flights for seat in flight["passengers"] if seat["passenger_id"] not in on_laps]


def _offer(row: Json, query: FareQuery, live: object) -> Offer | None:
    journeys = tuple(journey(map(_segment, leg["segments"])) for leg in row["slices"])
    if len(journeys) != (2 if query.return_day else 1):
        raise ValueError("another kind of trip")
    if not (total := price(row.get("total_amount"), lambda: row["total_currency"])):
        return None
    bags = (sum(bag["quantity"] for bag in seat["baggages"] if bag["type"] == "checked") for seat in _seats(row))
    brands = [leg.get("fare_brand_name") or "" for leg in row["slices"]]
    refund = (row.get("conditions") or {}).get("refund_before_departure")
    return Offer(
        total,
        journeys,
        DuffelFares.name,
        bags=int(min(bags)),
        basic=_basic(brands, query.cabin),
        refundable=bool(refund["allowed"]) if refund else None,
        invented=not row.get("live_mode", live),
    )


def _basic(brands: list[str], cabin: Cabin) -> bool | None:
    if cabin != "economy":
        return False
    if any(word in brand.lower() for brand in brands for word in ("basic", "light", "saver")):
        return True
    return False if all(brands) else None


def _segment(flight: Json) -> Segment:
    start, end, carrier = flight["origin"], flight["destination"], flight["marketing_carrier"]
    departs = local_time(start["iata_code"], flight["departing_at"], lambda: ZoneInfo(start["time_zone"]))
    arrives = local_time(end["iata_code"], flight["arriving_at"], lambda: ZoneInfo(end["time_zone"]))
    return segment(
        (start["iata_code"], end["iata_code"]),
        (departs, arrives),
        _DURATION.validate_python(flight.get("duration") or 0).total_seconds() // 60,
        (carrier["iata_code"], flight["marketing_carrier_flight_number"]),
        (flight.get("aircraft") or {}).get("name"),
        carrier.get("name"),
    )

"""Real sources for a server on loopback, and each one's way of writing a list of offers."""

from collections.abc import Iterable
from dataclasses import replace

from adapters.fares.lineup import Lineup
from adapters.fares.live import LiveSource
from adapters.http.line import Line
from adapters.http.standing import Limits
from agent.travel.offers import Offer, Segment, minutes_between
from bot.sources import KINDS
from tests.fares.google_server import page_of
from tests.fares.queries import Clock

KEY = "k3y-that-must-stay-secret"


def live(name: str, url: str, clock: Clock | None = None, **limits) -> LiveSource:
    clock = clock or Clock()
    line = Line(name, KINDS[name].label, replace(Limits(interval=0), **limits), clock=clock, sleep=clock.sleep)
    return KINDS[name](url, KEY, line)


def quick(name: str, url: str, clock: Clock | None = None, **limits) -> Lineup:
    """One source, with its cache, whose waits take no time."""
    return Lineup([live(name, url, clock, **limits)])


def _local(segment: Segment) -> tuple[str, str, int]:
    departs, arrives = (time.replace(tzinfo=None).isoformat() for time in (segment.departs, segment.arrives))
    return departs, arrives, minutes_between(segment.departs, segment.arrives)


def serpapi_reply(offers: Iterable[Offer], typical: tuple[int, int] | None = None) -> dict:
    """Lists each offer's last journey, with its flights for a token."""

    def flight(segment: Segment) -> dict:
        departs, arrives, minutes = _local(segment)
        return {
            "departure_airport": {"id": segment.origin, "time": departs[:16].replace("T", " ")},
            "arrival_airport": {"id": segment.destination, "time": arrives[:16].replace("T", " ")},
            "duration": minutes,
            "airplane": segment.aircraft,
            "airline": segment.airline_name,
            "flight_number": f"{segment.airline} {segment.number}",
        }

    if not (offers := list(offers)):
        return {
            "search_information": {"flights_results_state": "Fully empty"},
            "error": "Google Flights hasn't returned any results for this query.",
        }
    rows = [
        {
            "flights": [flight(segment) for segment in offer.journeys[-1].segments],
            "price": int(offer.price.amount),
            "departure_token": offer.journeys[-1].flights,
        }
        for offer in offers
    ]
    return {
        "search_parameters": {"currency": offers[0].price.currency},
        "best_flights": rows[:3],
        "other_flights": rows[3:],
        "price_insights": {"typical_price_range": typical},
    }


def duffel_reply(offers: Iterable[Offer], live_mode: bool = True) -> dict:
    def flight(segment: Segment, bags: int) -> dict:
        departs, arrives, minutes = _local(segment)
        return {
            "origin": {"iata_code": segment.origin, "time_zone": str(segment.departs.tzinfo)},
            "destination": {"iata_code": segment.destination, "time_zone": str(segment.arrives.tzinfo)},
            "departing_at": departs,
            "arriving_at": arrives,
            "duration": f"PT{minutes // 60}H{minutes % 60}M",
            "marketing_carrier": {"iata_code": segment.airline, "name": segment.airline_name},
            "marketing_carrier_flight_number": segment.number.zfill(4),
            "aircraft": {"name": segment.aircraft},
            "passengers": [
                {"passenger_id": "a", "cabin_class": "economy", "baggages": [{"type": "checked", "quantity": bags}]},
                {"passenger_id": "infant", "cabin_class": "economy", "baggages": []},
            ],
        }

    rows = [
        {
            "live_mode": live_mode,
            "total_amount": f"{offer.price.amount:.2f}",
            "total_currency": offer.price.currency,
            "passengers": [{"id": "a", "type": "adult"}, {"id": "infant", "age": 1}],
            "conditions": {"refund_before_departure": {"allowed": bool(offer.refundable)}},
            "slices": [
                {
                    "fare_brand_name": "Basic Economy" if offer.basic else "Main",
                    "segments": [flight(segment, offer.bags or 0) for segment in journey.segments],
                }
                for journey in offer.journeys
            ],
        }
        for offer in offers
    ]
    return {"data": {"live_mode": live_mode, "offers": rows}}


def flightapi_reply(offers: Iterable[Offer]) -> dict:
    tables: dict[str, dict] = {"legs": {}, "segments": {}, "places": {}, "carriers": {}}

    def add(table: str, **row) -> int:
        return tables[table].setdefault(repr(row), {"id": len(tables[table]), **row})["id"]

    def flight(segment: Segment) -> int:
        departs, arrives, minutes = _local(segment)
        return add(
            "segments",
            origin_place_id=add("places", display_code=segment.origin),
            destination_place_id=add("places", display_code=segment.destination),
            departure=departs,
            arrival=arrives,
            duration=minutes,
            marketing_flight_number=segment.number,
            marketing_carrier_id=add("carriers", display_code=segment.airline, name=segment.airline_name),
            mode="flight",
        )

    def seller(offer: Offer, times: int) -> dict:
        link = f"/transport_deeplink/4.0/US/en-GB/{offer.price.currency}/agent/1"
        return {"price": {"amount": times * float(offer.price.amount)}, "items": [{"url": link}]}

    rows = [
        {
            "leg_ids": [add("legs", segment_ids=list(map(flight, journey.segments))) for journey in offer.journeys],
            "pricing_options": [seller(offer, 2), {"price": {}}, seller(offer, 1)],
        }
        for offer in offers
    ]
    return {"itineraries": rows, **{name: list(table.values()) for name, table in tables.items()}}


REPLIES = {"google": page_of, "serpapi": serpapi_reply, "duffel": duffel_reply, "flightapi": flightapi_reply}

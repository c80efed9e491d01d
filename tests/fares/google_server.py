"""A stand-in for Google Flights on loopback, and the pages that it serves."""

import json
from collections.abc import Iterable

from adapters.fares.google.wire import encode, to_text
from agent.travel.offers import Offer, Segment, minutes_between
from tests.fares.server import Reply, Server, recorded

__all__ = ["GoogleServer", "Reply"]
GoogleServer = Server


def recording(name: str) -> str:
    """A recorded page, or a recorded payload in a page. Skips the test where the recordings are absent."""
    text = recorded(f"google/{name}")
    return wrap(text) if name.startswith("payload_") else text


def wrap(payload: str) -> str:
    return f"<html><script>AF_initDataCallback({{key: 'ds:1', hash: '9', data:{payload}, sideChannel: {{}}}});</script>"


def page_of(offers: Iterable[Offer], typical: tuple[int, int] | None = None) -> str:
    """A page that lists each offer's last journey at the offer's price."""
    return page_of_rows([row_of(offer) for offer in offers], typical)


def page_of_rows(rows: list, typical: tuple[int, int] | None = None) -> str:
    insights = _sparse({4: [None, typical[0]], 5: [None, typical[1]]}) if typical else None
    top, others = rows[:3], rows[3:]
    return wrap(json.dumps([[None], None, [top] if top else None, [others] if others else None, None, insights]))


def row_of(offer: Offer) -> list:
    journey, amount = offer.journeys[-1], int(offer.price.amount)
    price = encode((3, encode((1, 100 * abs(amount)), (2, 2), (3, offer.price.currency))))
    times = [(1, encode((2, s.departs.isoformat()), (4, s.arrives.isoformat()))) for s in journey.segments]
    return _sparse(
        {
            0: _sparse({2: [_leg(segment) for segment in journey.segments], 9: journey.minutes}),
            1: [[None, amount], to_text(price)],
            4: _sparse({6: [offer.bags, 1]}),
            8: json.dumps([to_text(encode((4, encode((1, encode(*times))))))]),
        }
    )


def _leg(segment: Segment) -> list:
    departs, arrives = segment.departs, segment.arrives
    return _sparse(
        {
            3: segment.origin,
            6: segment.destination,
            8: [departs.hour or None, departs.minute][: 2 if departs.minute else 1],
            10: [arrives.hour or None, arrives.minute][: 2 if arrives.minute else 1],
            11: minutes_between(departs, arrives),
            17: segment.aircraft,
            20: [departs.year, departs.month, departs.day],
            21: [arrives.year, arrives.month, arrives.day],
            22: [segment.airline, segment.number, None, segment.airline_name],
        }
    )


def _sparse(items: dict[int, object]) -> list:
    return [items.get(index) for index in range(max(items) + 1)]

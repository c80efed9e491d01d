"""A stand-in for Google Flights on loopback, which gives scripted replies and records what it was asked."""

import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from adapters.fares.google.wire import encode, to_text
from agent.travel.offers import Offer, Segment, minutes_between

RECORDINGS = Path(__file__).parents[3] / "shared" / "providers" / "google"


@dataclass(frozen=True)
class Reply:
    body: str = ""
    status: int = 200
    location: str | None = None
    fault: str | None = None
    """`drop` hangs up at once, `cut` part of the way through the body, and `stall` never answers."""


@dataclass(frozen=True)
class Request:
    path: str
    parameters: dict[str, str]
    headers: dict[str, str]


class GoogleServer:
    """Use it in a `with` block, and give `url` to GoogleFares."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self._replies = [Reply(status=404)]
        self._lock = threading.Lock()
        self._closing = threading.Event()
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                with suppress(ConnectionError):
                    answer(self)

            def log_message(self, *_) -> None:
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self) -> "GoogleServer":
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_) -> None:
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies: Reply | str) -> None:
        """The next replies, in order, of which the last repeats. A string is a page."""
        with self._lock:
            self._replies = [Reply(reply) if isinstance(reply, str) else reply for reply in replies]

    def _answer(self, handler: BaseHTTPRequestHandler) -> None:
        address = urlsplit(handler.path)
        headers = {name.lower(): value for name, value in handler.headers.items()}
        with self._lock:
            self.requests.append(Request(address.path, dict(parse_qsl(address.query)), headers))
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        if reply.fault == "stall":
            self._closing.wait()
        if reply.fault in ("stall", "drop"):
            return
        body = reply.body.encode()
        handler.send_response(reply.status)
        handler.send_header("Content-Type", "text/html; charset=utf-8")
        handler.send_header("Content-Length", str(len(body)))
        if reply.location:
            handler.send_header("Location", reply.location)
        handler.end_headers()
        handler.wfile.write(body[: len(body) // 2] if reply.fault == "cut" else body)


def recording(name: str) -> str:
    """A recorded page, or a recorded payload in a page. Skips the test where the recordings are absent."""
    if not RECORDINGS.is_dir():
        pytest.skip("the Google recordings in ../shared are absent")
    text = (RECORDINGS / name).read_text(encoding="utf-8")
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
    price = encode((3, encode((1, 100 * amount), (2, 2), (3, offer.price.currency))))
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

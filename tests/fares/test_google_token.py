"""Searches become the tokens that Google's own pages use."""

import subprocess
import sys
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from zoneinfo import ZoneInfo

import pytest

from adapters.fares.google.token import booking_link, search_token
from adapters.fares.google.wire import decode, fields, from_text
from agent.travel.fares import Terms
from agent.travel.offers import Journey, Segment
from agent.travel.search import Filters, Party
from tests.fares.queries import RETURN_DAY, query

TO_DAEGU = Journey(
    (
        Segment(
            "BKK",
            "TAE",
            datetime(2026, 11, 12, 2, tzinfo=ZoneInfo("Asia/Bangkok")),
            datetime(2026, 11, 12, 9, tzinfo=ZoneInfo("Asia/Seoul")),
            "TW",
            "106",
        ),
    )
)


def message(**changes) -> bytes:
    return from_text(search_token(query(**changes)))


def values(of: bytes, *numbers: int) -> list:
    return [value for number, value in fields(of) if number in numbers]


def test_one_way():
    tfs = search_token(query("SFO", "HKG", day=date(2026, 7, 1)))
    assert tfs == "CBwQAhoeEgoyMDI2LTA3LTAxagcIARIDU0ZPcgcIARIDSEtHQAFIAXABmAEC"


def test_round_trip():
    tfs = search_token(query("CGK", "MLG", day=date(2026, 3, 26), return_day=date(2026, 4, 1)))
    assert tfs == (
        "CBwQAhoeEgoyMDI2LTAzLTI2agcIARIDQ0dLcgcIARIDTUxHGh4SCjIwMjYtMDQtMDFqBwgBEgNNTEdyBwgBEgNDR0tAAUgBcAGYAQE"
    )


def test_booking_link():
    link = urlsplit(booking_link((TO_DAEGU,), Party(), "economy", "THB"))
    assert link[:3] == ("https", "www.google.com", "/travel/flights/booking")
    assert parse_qs(link.query)["curr"] == ["THB"]
    assert parse_qs(link.query)["tfs"] == [
        "CBwQAhpBEgoyMDI2LTExLTEyIh8KA0JLSxIKMjAyNi0xMS0xMhoDVEFFKgJUVzIDMTA2KABqBwgBEgNCS0tyBwgBEgNUQUVAAUgBcAGCAQsI"
        "____________AZgBAg"
    ]


def test_several_airports_are_mirrored_on_the_return():
    out, back = decode(message(origins="JFK EWR", destinations="LHR LGW", return_day=RETURN_DAY), 3)
    assert decode(out, 13, 2) == decode(back, 14, 2) == [b"JFK", b"EWR"]
    assert decode(out, 14, 2) == decode(back, 13, 2) == [b"LHR", b"LGW"]


def test_party_cabin_and_terms():
    family = message(party=Party(adults=2, children=1, infants=1), cabin="business")
    assert (values(family, 8), values(family, 9), values(family, 13, 25)) == ([1, 1, 2, 3], [3], [])
    with_terms = message(terms=Terms(bags=2, no_basic=True))
    assert values(decode(with_terms, 13)[0], 3) == [2]
    assert values(with_terms, 25) == [1]


def test_the_return_step_pins_the_outbound_only():
    out, back = decode(message(origins="BKK", destinations="TAE", return_day=RETURN_DAY, outbound=TO_DAEGU), 3)
    assert values(decode(out, 4)[0], 1, 2, 3, 5, 6) == [b"BKK", b"2026-11-12", b"TAE", b"TW", b"106"]
    assert decode(back, 4) == []


@pytest.mark.parametrize(
    ("wishes", "expected"),
    [
        (Filters(max_stops=0), [(5, 0)]),
        (Filters(max_stops=0, stop_saves=Decimal(100)), []),
        (Filters(airlines=("DL", "B6"), not_airlines=("UA",)), [(6, b"DL"), (6, b"B6"), (7, b"UA")]),
        (Filters(alliance="star"), [(6, b"STAR_ALLIANCE")]),
        (Filters(depart_after=time(6, 30), arrive_before=time(18, 15)), [(8, 6), (9, 23), (10, 0), (11, 18)]),
        (Filters(depart_after=time(22), depart_before=time(2)), []),
        (Filters(max_minutes=600, min_layover=60, max_layover=180), [(12, 600), (17, 60), (18, 180)]),
    ],
)
def test_hints_apply_to_their_own_direction(wishes, expected):
    out, back = decode(message(return_day=RETURN_DAY, hints=(Filters(), wishes)), 3)
    assert [number for number, _ in fields(out)] == [2, 13, 14]
    assert [field for field in fields(back) if field[0] not in (2, 13, 14)] == expected


def test_the_price_cap_is_never_sent():
    assert message(hints=(Filters(max_price=Decimal(300)),)) == message()


@pytest.mark.parametrize("broken", [b"\x1a\x05ab", b"\x08", b"\x08\x80", b"\x0b", b"\xff" * 20])
def test_a_broken_message_is_rejected(broken):
    with pytest.raises(ValueError, match="protobuf"):
        decode(broken, 3)


def test_building_a_link_does_not_load_curl():
    code = "import sys, adapters.fares.google.token; sys.exit('curl_cffi' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 0

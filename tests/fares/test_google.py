"""The Google client against a loopback server: recorded pages, odd rows and every way to fail."""

from datetime import timedelta, timezone
from decimal import Decimal

import pytest

from adapters.fares.google.token import search_token
from agent.travel.fares import FaresUnavailableError, Terms
from agent.travel.money import Money
from agent.travel.offers import Layover
from agent.travel.search import Party
from agent.world.airports import airports
from tests.fares.google_server import page_of, page_of_rows, recording, row_of, wrap
from tests.fares.queries import NOW, RETURN_DAY, offer, query
from tests.fares.server import RECORDINGS, Reply
from tests.fares.sources import quick

# Rows, rows without a price, the lowest fare and the typical range.
RECORDED = {
    "page_oneway_lhr_cdg.html": (56, 0, "$79", (75, 145)),
    "page_oneway_dfw_abi.html": (5, 0, "$410", (340, 410)),
    "page_oneway_sfo_fra_unpriced.html": (160, 4, "$470", (385, 470)),
    "page_roundtrip_gcm_lhr.html": (44, 0, "$1,454", (1150, 1900)),
    "payload_oneway_jfk_lax_usd.json": (28, 0, "$289", (140, 275)),
    "payload_oneway_jfk_lax_eur.json": (28, 0, "€248", (120, 235)),
    "payload_oneway_buf_ath.json": (47, 0, "$841", (650, 950)),
    "payload_return_step_mia_hnl.json": (3, 0, "$6,616", None),
    "payload_roundtrip_lax_lhr_family_unpriced.json": (5, 5, None, None),
    "payload_no_flights.json": (0, 0, None, None),
}
ERROR_13 = wrap('[13,null,[["type.googleapis.com/travel.frontend.flights.ErrorResponse"]]], errorHasStatus: true')


@pytest.fixture
def ask(google):
    def ask(*replies, **changes):
        google.script(*replies)
        return quick("google", google.url).fares(query(**changes), NOW)

    return ask


def test_every_recording_is_covered():
    recording("page_error_13.html")
    assert {path.name for path in (RECORDINGS / "google").iterdir()} == {*RECORDED, "page_error_13.html"}


@pytest.mark.parametrize("name", RECORDED)
def test_recording(ask, name):
    fares = ask(recording(name))
    lowest = min((offer.price for offer in fares.offers), key=lambda price: price.amount, default=None)
    found = (len(fares.offers) + fares.unpriced, fares.unpriced, lowest and str(lowest), fares.typical)
    assert found == RECORDED[name]
    assert not fares.complete
    for (journey,) in (each.journeys for each in fares.offers):
        assert all(layover.minutes > 0 for layover in journey.layovers)
        assert all(segment.arrives > segment.departs for segment in journey.segments)


def test_the_recorded_error_is_a_failure_and_not_an_empty_list(ask):
    with pytest.raises(FaresUnavailableError, match="gave no answer"):
        ask(recording("page_error_13.html"))


def test_the_recorded_return_step(ask):
    (outbound,) = offer(origin="HNL", destination="MIA").journeys
    page = recording("payload_return_step_mia_hnl.json")
    first = ask(page, cabin="first", return_day=RETURN_DAY, outbound=outbound).offers[0]
    out, back = first.journeys
    assert out == outbound
    assert (first.price, first.bags, first.basic, first.refundable) == (Money(Decimal(6616), "USD"), 4, False, None)
    assert (back.flights, back.minutes) == ("AA713 AA297 MIA 2026-10-24", 1152)
    assert back.layovers == (Layover("LAX", 454),)
    assert back.arrives.isoformat() == "2026-10-24T20:22:00-10:00"
    assert (back.segments[0].aircraft, back.segments[0].airline_name) == ("Airbus A321neo", "American")


def test_a_recorded_row_gives_the_offset_of_an_unknown_airport(ask):
    assert "QQQ" not in airports()
    journey = ask(recording("payload_return_step_mia_hnl.json").replace('"HNL"', '"QQQ"')).offers[0].journeys[0]
    assert (journey.destination, journey.arrives.tzinfo, journey.minutes) == (
        "QQQ",
        timezone(-timedelta(hours=10)),
        1152,
    )


def test_the_request(ask, google):
    ask(page_of([]), currency="EUR")
    (request,) = google.requests
    assert request.path == "/travel/flights"
    assert request.parameters == {
        "tfs": search_token(query()),
        "hl": "en",
        "gl": "US",
        "curr": "EUR",
        "tfu": "EgQIABABIgA",
    }
    assert request.headers["cookie"].startswith("SOCS=CAIS")
    assert "Chrome" in request.headers["user-agent"]


def test_a_redirect_is_followed(ask):
    assert ask(Reply(status=302, location="/travel/flights/search"), page_of([offer()])).offers == (offer(),)


def test_each_row_keeps_its_own_currency(ask):
    offers = (offer(300, "CAD"), offer(200, "EUR"))
    assert ask(page_of(offers), currency="USD").offers == offers


def test_a_price_of_zero_or_none_is_counted_and_left_out(ask):
    blank = row_of(offer())
    blank[1][0] = []
    fares = ask(page_of_rows([row_of(offer(0)), blank, row_of(offer())]))
    assert (fares.offers, fares.unpriced) == ((offer(),), 2)


@pytest.mark.parametrize(
    ("stated", "asked", "adults", "known"),
    [(None, 0, 1, None), (0, 0, 1, 0), (2, 1, 1, 2), (0, 1, 1, 1), (None, 1, 1, 1), (0, 1, 2, 0), (None, 1, 2, None)],
)
def test_bags(ask, stated, asked, adults, known):
    fares = ask(page_of([offer(bags=stated)]), terms=Terms(bags=asked), party=Party(adults=adults))
    assert fares.offers[0].bags == known


@pytest.mark.parametrize(
    ("cabin", "no_basic", "destination", "basic"),
    [
        ("economy", False, "SFO", None),
        ("economy", True, "SFO", False),
        ("economy", True, "LHR", None),
        ("premium", False, "LHR", False),
    ],
)
def test_basic_economy(ask, cabin, no_basic, destination, basic):
    fares = ask(page_of([offer(destination=destination)]), cabin=cabin, terms=Terms(no_basic=no_basic, refundable=True))
    assert (fares.offers[0].basic, fares.offers[0].refundable) == (basic, None)


def damaged(path: tuple[int, ...], junk: object) -> list:
    row = inner = row_of(offer(100))
    for index in path[:-1]:
        inner = inner[index]
    inner[path[-1]] = junk
    return row


@pytest.mark.parametrize(
    ("path", "junk"),
    [
        ((0,), None),
        ((0, 2), []),
        ((0, 2, 0, 3), 7),
        ((0, 2, 0, 8), [25, 0]),
        ((0, 2, 0, 21), [2020, 1, 1]),
        ((0, 2, 0, 22), ["DL", None]),
        ((1, 0, 1), "cheap"),
        ((1, 0, 1), -5),
        ((1, 0, 1), float("nan")),
        ((1, 1), None),
        ((1, 1), ""),
        ((1, 1), "not a token"),
    ],
)
def test_a_malformed_row_loses_only_itself(ask, path, junk):
    assert ask(page_of_rows([damaged(path, junk), None, row_of(offer())])).offers == (offer(),)
    with pytest.raises(FaresUnavailableError, match="can't read"):
        ask(page_of_rows([damaged(path, junk)]))


def test_blocks_of_an_unknown_shape_are_a_failure(ask):
    with pytest.raises(FaresUnavailableError, match="can't read"):
        ask(wrap("[[null], null, 5, null]"))


def test_the_fullest_of_several_payloads_is_read(ask):
    page = "{'ds:1': {id: 'x'}}" + ERROR_13 + page_of([offer(1)]) + page_of([offer(2), offer(3)]) + page_of([])
    assert ask(page).offers == (offer(2), offer(3))


def test_results_that_mention_unusual_traffic_are_still_results(ask):
    assert ask(page_of([offer()]) + "unusual traffic").offers == (offer(),)


def test_a_row_listed_twice_is_offered_once(ask):
    assert ask(page_of([offer(), offer()])).offers == (offer(),)


@pytest.mark.parametrize("page", [ERROR_13, "<html>Flights</html>", wrap("[[null], null, [[[")])
def test_a_page_without_an_answer_is_asked_for_again(ask, page):
    assert ask(page, page, page_of([offer()])).offers == (offer(),)
    with pytest.raises(FaresUnavailableError, match="gave no answer"):
        ask(page)


@pytest.mark.parametrize(
    "refusal",
    [
        [Reply(status=302, location="/sorry/index?continue=x"), Reply("Captcha", status=503)],
        ["Our systems have detected unusual traffic from your computer network."],
    ],
    ids=["sorry", "unusual traffic"],
)
def test_googles_own_ways_of_refusing(ask, google, refusal):
    with pytest.raises(FaresUnavailableError, match="Google is refusing requests; try again in 2 minutes"):
        ask(*refusal)
    assert len(google.requests) == len(refusal)

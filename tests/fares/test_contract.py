"""What every source of fares promises."""

from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest

from adapters.fares.demo import DemoFares
from adapters.fares.google import GoogleFares
from adapters.fares.google.wire import decode, from_text
from agent.travel.fares import FareQuery, Fares, FareSource, Terms
from agent.travel.search import Party
from agent.world.airports import airports
from tests.fares.google_server import GoogleServer, page_of
from tests.fares.queries import DAY, NOW, RETURN_DAY, query


@pytest.fixture
def server():
    with GoogleServer() as running:
        yield running


@pytest.fixture(params=["demo", "google"])
def source(request, server) -> FareSource:
    return DemoFares() if request.param == "demo" else GoogleFares(server.url)


@pytest.fixture
def ask(source, server):
    def ask(asked: FareQuery) -> Fares:
        # The stand-in for Google lists the demo's flights.
        listed = DemoFares().fares(asked, NOW)
        server.script(page_of(listed.offers, listed.typical))
        return source.fares(asked, NOW)

    return ask


def test_it_describes_itself(source):
    assert (source.name, source.is_demo, source.calls_per_search) in [("demo", True, 40), ("google", False, 5)]


def test_one_way(ask, source):
    fares = ask(query("JFK EWR", "LHR LGW"))
    assert len({offer.flights for offer in fares.offers}) == len(fares.offers) > 10
    assert 0 < fares.typical[0] < fares.typical[1]
    for offer in fares.offers:
        (journey,) = offer.journeys
        assert (offer.source, offer.price.currency) == (source.name, "USD")
        assert offer.price.amount > 0
        assert (journey.origin in ("JFK", "EWR"), journey.destination in ("LHR", "LGW")) == (True, True)
        assert journey.departs.date() == DAY
        for segment in journey.segments:
            assert segment.departs.tzinfo == airports()[segment.origin].zone
            assert segment.arrives.tzinfo == airports()[segment.destination].zone


def test_a_round_trip_takes_two_steps(ask):
    trip = query("SFO", "NRT", return_day=RETURN_DAY)
    outbounds = ask(trip).offers
    for first in (outbounds[0], outbounds[-1]):
        (outbound,) = first.journeys
        seconds = ask(replace(trip, outbound=outbound)).offers
        assert min(offer.price.amount for offer in seconds) == first.price.amount
        for out, back in (offer.journeys for offer in seconds):
            assert out == outbound
            assert (back.origin, back.destination, back.departs.date()) == ("NRT", "SFO", RETURN_DAY)


def test_prices_carry_their_currency(ask):
    assert {offer.price.currency for offer in ask(query(currency="JPY")).offers} == {"JPY"}


def test_terms_are_met(ask):
    offers = ask(query(terms=Terms(bags=1, no_basic=True))).offers
    assert {(offer.bags >= 1, offer.basic) for offer in offers} == {(True, False)}


def test_no_flights_is_an_answer(ask):
    fares = ask(query("JFK", "LGA"))
    assert (fares.offers, fares.unpriced, fares.typical) == ((), 0, None)


def test_the_booking_link_is_for_the_whole_ticket(ask, source):
    trip = query(return_day=RETURN_DAY)
    journeys = ask(replace(trip, outbound=ask(trip).offers[0].journeys[0])).offers[0].journeys
    link = urlsplit(source.booking_link(journeys, Party(adults=2), "economy", "EUR"))
    parameters = parse_qs(link.query)
    token = from_text(parameters["tfs"][0])
    assert (link.scheme, link.netloc, parameters["curr"]) == ("https", "www.google.com", ["EUR"])
    assert decode(token, 3, 2) == [str(DAY).encode(), str(RETURN_DAY).encode()]
    assert decode(token, 3, 13, 2) == [b"JFK", b"SFO"]
    numbers = [segment.number.encode() for journey in journeys for segment in journey.segments]
    assert decode(token, 3, 4, 6) == ([] if source.is_demo else numbers)

"""Searches through the Google adapter, against a server on loopback."""

from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import pytest

from adapters.fares.demo import DemoFares
from agent.travel.fares import FareQuery
from agent.travel.money import Money
from agent.travel.search import Party
from tests.conftest import MONDAY, Chat
from tests.fares.google_server import Reply, page_of, recording
from tests.fares.sources import quick

ONE_WAY = ("jfk to sfo april 9", "From jfk To sfo On april 9")


def offers(origin="JFK", destination="SFO", day=9):
    query = FareQuery((origin,), (destination,), date(2027, 4, day), None, Party(), "economy", "USD")
    return DemoFares().fares(query, datetime.fromisoformat(MONDAY)).offers


def priced(offer, amount, currency="USD"):
    return replace(offer, price=Money(Decimal(amount), currency))


@pytest.fixture
def chat(database, google):
    return Chat(database, source=quick("google", google.url))


def test_refining_reuses_fresh_fares_and_stale_ones_are_fetched_again(chat, google):
    google.script(page_of(offers()))
    assert "Demo" not in chat.say(*ONE_WAY)["text"]
    assert chat.say("nonstop, cheapest", "Stops 0 Sort price")["offers"]
    assert len(google.requests) == 1
    chat.now = "2027-03-01T10:00:00-05:00"
    chat.say("again", "Find")
    assert len(google.requests) == 2


def test_the_source_is_asked_again_where_the_fares_in_hand_cannot_answer(chat, google):
    delta = [offer for offer in offers() if {s.airline for s in offer.journeys[0].segments} == {"DL"}]
    google.script(page_of(offer for offer in offers() if offer not in delta), page_of(delta))
    chat.say(*ONE_WAY)
    assert chat.say("only delta", "Only delta")["offers"]
    assert len({request.parameters["tfs"] for request in google.requests}) == 2


def test_a_round_trip_has_both_legs_at_the_return_steps_total(chat, google):
    google.script(page_of([priced(offers()[0], 400)]), page_of([priced(offers("SFO", "JFK", 30)[0], 430)]))
    (offer,) = chat.say("jfk to sfo april 9-30", "From jfk To sfo On april 9 Back 30")["offers"]
    assert offer["price"] == 430
    assert [leg["segments"][0]["departs"][:10] for leg in offer["legs"]] == ["2027-04-09", "2027-04-30"]


def test_another_currency_is_converted_and_marked(chat, google):
    google.script(page_of([priced(offers()[0], 1000, "CAD")]))
    reply = chat.say(*ONE_WAY)
    assert reply["offers"][0]["currency"] == "USD"
    assert 600 < reply["offers"][0]["price"] < 900
    assert "converted from CAD" in reply["text"]


def test_what_the_source_does_not_say_is_marked_and_ranked_last(chat, google):
    known, unknown = [offer for offer in offers() if not offer.stops][:2]
    journeys = [
        replace(offer.journeys[0], segments=(replace(offer.journeys[0].segments[0], aircraft=aircraft),))
        for offer, aircraft in ((known, "Airbus A321"), (unknown, None))
    ]
    google.script(
        page_of([replace(priced(known, price), journeys=(j,)) for price, j in zip((900, 100), journeys, strict=True)])
    )
    reply = chat.say("jfk to sfo april 9, no boeing, cheapest", "From jfk To sfo On april 9 Not boeing Sort price")
    assert [(offer["price"], offer.get("unconfirmed")) for offer in reply["offers"]] == [
        (900, None),
        (100, ["not_aircraft"]),
    ]


@pytest.mark.parametrize("failure", [Reply(status=429), Reply("<html>no data</html>"), Reply(fault="drop")])
def test_a_failing_source_is_never_no_flights_or_demo_fares(chat, google, failure):
    google.script(failure)
    reply = chat.say(*ONE_WAY)
    assert "couldn't check" in reply["text"]
    assert (reply["offers"], reply["search"]["legs"][0]["to"]) == ([], ["SFO"])


def test_rows_for_another_day_are_not_shown(chat, google):
    google.script(page_of(offers(day=10)))
    assert chat.say(*ONE_WAY)["offers"] == []


def test_no_flights(chat, google):
    google.script(recording("payload_no_flights.json"))
    assert "no flights" in chat.say(*ONE_WAY)["text"]


def test_a_family_without_fares_is_priced_as_adults_and_told(chat, google):
    google.script(page_of([]), page_of(offers()))
    reply = chat.say("jfk to sfo april 9, 2 adults 2 kids", "From jfk To sfo On april 9 Adults 2 Kids 2")
    assert reply["offers"]
    assert "these are for 4 adults" in reply["text"]

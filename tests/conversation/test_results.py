"""The buttons of a list of flights, a fare checked again, and what a group may see."""

from dataclasses import replace
from decimal import Decimal

import pytest

from agent.address import Address
from agent.travel.money import Money
from tests.conftest import Chat
from tests.shopping.sources import Counted

TRIP = ("boston to denver april 9", "From boston To denver On april 9")
ROUND = ("boston to denver april 9-16", "From boston To denver On april 9 Back 16")
OPEN_JAW = ("boston to denver april 9, then reno april 12", "From boston To denver On april 9 Then To reno On april 12")
LATER = "2027-03-01T10:00:00-05:00"


@pytest.fixture
def source():
    return Counted()


@pytest.fixture
def chat(database, source):
    return Chat(database, source=source)


def labels(chat):
    return [button.label for row in chat.answer.reply.buttons for button in row]


def dearer(offer):
    return replace(offer, price=Money(offer.price.amount + Decimal(500), "USD"))


def test_each_card_can_be_booked_opened_and_watched(chat):
    listed = chat.say(*TRIP)
    card = chat.answer.reply.cards[1]
    assert [(b.label, b.url or b.calls) for b in card.buttons] == [
        ("Book", card.links[0]),
        ("Details", "Show 2"),
        ("Watch", "Watch Pick 2"),
    ]
    assert "details of 1" in chat.answer.reply.hints[0]
    assert chat.tap("Details")["offers"] == listed["offers"][:1]
    assert [b.label for b in chat.answer.reply.sections[0].buttons] == ["Book", "Watch", "Add to calendar"]
    chat.tap("Add to calendar")
    assert "BEGIN:VEVENT" in chat.answer.reply.files[0].text


def test_separate_tickets_have_a_link_each(chat):
    chat.say(*OPEN_JAW)
    card = chat.answer.reply.cards[0]
    assert [(b.label, b.url) for b in card.buttons[:2]] == [
        ("Book leg 1", card.links[0]),
        ("Book leg 2", card.links[1]),
    ]


def test_only_buttons_that_change_the_list_are_offered(chat):
    chat.say(*TRIP)
    assert {"More", "Cheapest", "Fastest", "Nonstop", "Watch this search"} <= set(labels(chat))
    prices = [offer["price"] for offer in chat.tap("Cheapest")["offers"]]
    assert prices == sorted(prices)
    assert "Cheapest" not in labels(chat)
    assert all(len(offer["legs"][0]["segments"]) == 1 for offer in chat.tap("Nonstop")["offers"])
    assert "Nonstop" not in labels(chat)
    numbers = []
    while "More" in labels(chat):
        numbers += [offer["number"] for offer in chat.tap("More")["offers"]]
    assert numbers == list(range(6, 6 + len(numbers)))
    assert "That's all" in chat.say("more", "More")["text"]


@pytest.mark.parametrize("trip", [TRIP, ROUND, OPEN_JAW])
def test_an_old_button_checks_its_own_fare_again(chat, source, trip):
    first = chat.say(*trip)["offers"][0]
    old = chat.answer
    chat.say("reno to tampa may 4", "Reset From reno To tampa On may 4")
    chat.now, source.change = LATER, dearer
    source.taken()
    reply = chat.tap("Details", old)
    (offer,) = reply["offers"]
    assert (offer["legs"], offer["price"]) == (first["legs"], first["price"] + 500 * len(first["links"]))
    assert f"was ${first['price']:.0f}" in reply["text"]
    assert len(source.asked) == len(first["legs"])


@pytest.mark.parametrize(("change", "words"), [(lambda _: None, "no longer on sale"), (dearer, "no longer fits")])
def test_a_fare_that_has_gone_or_passed_the_limit_is_not_offered(chat, source, change, words):
    chat.say("boston to denver april 9 under $400", f"{TRIP[1]} Under $400")
    chat.now, source.change = LATER, change
    reply = chat.tap("Details")
    assert words in reply["text"]
    assert (reply["offers"], labels(chat)) == ([], ["Search again"])


def test_a_fare_that_cannot_be_checked_says_so_with_its_age(chat, source):
    assert "demo, just now" in chat.say(*TRIP)["text"]
    chat.now, source.fails_after = LATER, 0
    assert "[fare no longer confirmed; demo, 1h ago]" in chat.tap("Details")["text"].replace("basic economy; ", "")


def test_test_fares_are_marked(chat, source):
    source.change = lambda offer: replace(offer, invented=offer.journeys[0].origin == "DEN")
    chat.say(*OPEN_JAW)
    assert all("test fare, not real" in card.marks for card in chat.answer.reply.cards)


def test_a_group_sees_nothing_of_the_profile(chat, source):
    source.change = lambda offer: replace(offer, refundable=None)
    chat.say("always nonstop on delta, refundable", "Always Stops 0 Always Only delta Always Only refundable")
    asked = ("jfk to lax april 9", "From jfk To lax On april 9")
    secrets = ("your profile:", "Your profile hides", "refundable")
    assert all(secret in chat.say(*asked)["text"] for secret in secrets)

    chat.address = Address(platform="slack", id="C1", surface="group")
    reply = chat.say(*asked)
    assert reply["offers"]
    assert not chat.answer.reply.private
    assert not any(secret in " ".join([reply["text"], *labels(chat)]) for secret in secrets)
    assert chat.say("to hobart instead", "To hobart")["repairs"]
    assert chat.answer.reply.private


def test_refusals_of_the_profile_and_the_trip_both_reach_the_source(database):
    class Partial(Counted):
        def fares(self, query, now):
            return replace(super().fares(query, now), offers=(), complete=False)

    source = Partial()
    chat = Chat(database, source=source)
    chat.say("never spirit", "Always Not spirit")
    chat.say("boston to denver april 9, no united", f"{TRIP[1]} Not united")
    assert source.asked[-1].hints[0].not_airlines == ("NK", "UA")


@pytest.mark.parametrize(
    ("text", "calls", "summary"),
    [
        ("I need a flight", "Find", "Flights, 1 adult"),
        ("to chicago, economy", "To chicago Cabin economy", "Flights to Chicago, 1 adult, economy"),
        ("from heathrow or gatwick", "From heathrow From gatwick", "Flights from LHR/LGW, 1 adult"),
        ("from london in may", "From london On may", "Flights from London, any day in May, 1 adult"),
        ("from boston in january", "From boston On january", "Flights from BOS, any day in January 2028, 1 adult"),
    ],
)
def test_the_summary_names_whole_cities_and_months(chat, text, calls, summary):
    chat.say(text, calls)
    assert chat.answer.reply.summary == summary


def test_a_watched_search_is_not_offered_for_watching(chat):
    def labels():
        return [button.label for row in chat.answer.reply.buttons for button in row]

    chat.say(*TRIP)
    assert "Watch this search" in labels()
    chat.tap("Watch this search")
    chat.say("search again", "Find")
    assert "Watch this search" not in labels()

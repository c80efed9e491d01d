"""Windows of dates, several places, anywhere, and the price of a stop."""

from datetime import date, timedelta

import pytest

from agent.world.airports import airports
from tests.conftest import Chat
from tests.shopping.sources import Counted

MAY = ("boston to denver in may", "From boston To denver On may")
WEEK = ("boston to denver next week", "From boston To denver On next week")


@pytest.fixture
def source():
    return Counted()


@pytest.fixture
def chat(database, source):
    return Chat(database, source=source)


@pytest.fixture
def scarce(database, source):
    source.calls_per_search = 5
    return Chat(database, source=source)


def days(offer):
    return [date.fromisoformat(leg["segments"][0]["departs"][:10]) for leg in offer["legs"]]


def lands(offer):
    return offer["legs"][0]["segments"][-1]["to"]


def calendar(chat):
    (picture,) = chat.answer.reply.pictures
    return picture


def test_the_calendar_has_what_each_day_alone_would_give(chat):
    chat.say("boston to denver next week, nonstop", f"{WEEK[1]} Stops 0")
    picture, listing = calendar(chat), chat.answer
    assert (len(picture.fares), picture.unchecked) == (7, ())
    for day, fare in picture.fares:
        assert chat.say(f"march {day.day}, cheapest", f"On march {day.day} Sort price")["offers"][0]["price"] == fare
    best, lowest = min(picture.fares, key=lambda pair: pair[1])
    reply = chat.tap(f"{best:%a} {best.day} Mar: ${lowest}", listing)
    assert reply["search"]["legs"] == [{"from": ["BOS"], "to": ["DEN"], "date": best.isoformat()}]


def test_a_range_of_stays_and_its_best_dates(chat):
    reply = chat.say("boston to denver next week for 5-7 nights", f"{WEEK[1]} Stay 5-7 nights")
    assert all(5 <= (days(offer)[1] - days(offer)[0]).days <= 7 for offer in reply["offers"])
    lowest = min(offer["price"] for offer in reply["offers"])
    best = chat.answer.reply.buttons[0][0]
    assert best.label.endswith(f": ${lowest:.0f}")
    assert best.label in reply["text"]
    reply = chat.tap(best.label)
    assert min(offer["price"] for offer in reply["offers"]) == lowest
    assert [leg["date"] for leg in reply["search"]["legs"]] == best.calls.split()[2::2]


def test_give_or_take(chat, source):
    chat.say("boston to denver may 10-20, give or take a day", "From boston To denver On may 10 Back 20 Flex 1")
    asked = {(query.day.day, query.return_day.day) for query in source.asked}
    assert asked == {(out, back) for out in (9, 10, 11) for back in (19, 20, 21)}


@pytest.mark.parametrize(
    ("text", "calls", "trips"),
    [
        ("any weekend in june", "Days weekend On june", {(4, 6), (5, 0)}),
        ("any weekend in june, one way", "Days weekend On june Single", {(4, None), (5, None)}),
        ("a long weekend in june", "Stay long weekend On june", {(3, 6), (4, 0)}),
        ("a tuesday in june for a week", "Days tuesday On june Stay a week", {(1, 1)}),
    ],
)
def test_weekdays(chat, source, text, calls, trips):
    assert chat.say(f"boston to denver {text}", f"From boston To denver {calls}")["offers"]
    assert {(q.day.weekday(), q.return_day and q.return_day.weekday()) for q in source.asked} == trips


def test_a_one_way_in_hand_stays_one_on_a_weekend(chat):
    chat.say(*MAY)
    assert len(chat.say("only a weekend works", "Days weekend")["search"]["legs"]) == 1


def test_the_stays_of_a_multi_city_trip_hold_within_a_window(chat):
    reply = chat.say("boston to denver next week for 3 nights then reno", f"{WEEK[1]} Stay 3 nights Then To reno")
    assert reply["offers"]
    assert all(days(offer)[1] - days(offer)[0] == timedelta(3) for offer in reply["offers"])


def test_what_was_not_checked_is_said_and_can_be_asked_for(scarce, source):
    reply = scarce.say(*WEEK)
    first = {query.day.day for query in source.taken()}
    assert {9, 10, 13} < first
    assert len(first) == 5
    left = sorted(set(range(8, 15)) - first)
    assert [day.day for day in calendar(scarce).unchecked] == left
    assert f"Not checked yet: {left[0]}, {left[1]} Mar." in reply["text"]

    reply = scarce.tap("Check more dates")
    assert sorted(query.day.day for query in source.asked) == left
    assert len(calendar(scarce).fares) == 7
    assert "Not checked" not in reply["text"]


def test_more_details_and_refinements_ask_nothing_even_after_going_further(scarce, source):
    scarce.say(*MAY)
    scarce.say("search again", "Find")
    assert len(source.taken()) == 10
    for label in ("More", "Nonstop", "Cheapest", "Details"):
        assert scarce.tap(label)["offers"]
    assert scarce.say("evening", "At evening")["offers"]
    assert (len(calendar(scarce).fares), source.asked) == (10, [])


def test_paging_round_trips_asks_nothing(scarce, source):
    scarce.say("boston to denver for a week in may", f"{MAY[1]} Stay a week")
    assert len(source.taken()) <= 5
    scarce.tap("Details")
    scarce.say("more", "More")
    assert source.asked == []


def test_going_further_after_a_break_keeps_the_calendar_and_the_budget(scarce, source):
    scarce.say(*MAY)
    before, listing = dict(calendar(scarce).fares), scarce.answer
    scarce.now = "2027-03-01T09:30:00-05:00"
    source.taken()
    scarce.tap("Check more", listing)
    asked = [query.day for query in source.taken()]
    assert len(asked) == 5
    assert [day for day in asked if day in before] == [min(before, key=before.get)]
    assert len(calendar(scarce).fares) == 9
    scarce.tap("More")
    assert source.asked == []
    scarce.say("nonstop", "Stops 0")
    assert len(source.asked) <= 5
    assert {day for day, _ in calendar(scarce).fares} == {*asked, *(query.day for query in source.asked)}


def test_a_failure_part_way_leaves_days_unchecked_and_not_empty(chat, source):
    source.fails_after = 3
    reply = chat.say(*WEEK)
    assert "couldn't check everything" in reply["text"]
    assert (len(calendar(chat).unchecked), all(fare for _, fare in calendar(chat).fares)) == (4, True)
    source.fails_after = None
    chat.tap("Check more")
    assert (len(source.asked), calendar(chat).unchecked) == (7, ())


def test_destinations_stand_side_by_side(chat):
    reply = chat.say("boston to lisbon or madrid or london may 4", "From boston To lisbon To madrid To london On may 4")
    listing = chat.answer
    assert sorted(airports()[lands(offer)].city for offer in reply["offers"]) == ["Lisbon", "London", "Madrid"]
    assert len(chat.tap("More")["offers"]) == 5
    (madrid,) = (offer["price"] for offer in reply["offers"] if lands(offer) == "MAD")
    assert f"Madrid ${madrid:.0f}" in reply["text"]
    assert min(offer["price"] for offer in chat.tap("Flights to Madrid", listing)["offers"]) == madrid
    assert {"LHR", "LGW"} <= set(chat.tap("Flights to London", listing)["search"]["legs"][0]["to"])


def test_a_country_on_a_short_budget_names_the_cities_left(scarce):
    reply = scarce.say("london to italy may 4-11", "From london To italy On may 4 Back 11")
    assert "Not checked yet: Venice, Naples and Verona." in reply["text"]
    assert "Not checked" not in scarce.tap("Check more places")["text"]


def test_anywhere_lists_each_destination_once(chat, source):
    assert chat.say("boston to anywhere under $90", "From boston To anywhere Under $90")["asking"] == ["date"]
    reply = chat.say("may 4", "On may 4")
    assert (reply["search"]["anywhere"], reply["search"]["legs"][0]["to"]) == (True, [])
    source.taken()
    offers = reply["offers"]
    while page := chat.say("more", "More")["offers"]:
        offers += page
    prices, cities = [offer["price"] for offer in offers], {airports()[lands(offer)].city for offer in offers}
    assert len(cities) == len(offers) > 5
    assert prices == sorted(prices)
    assert prices[-1] <= 90
    assert chat.say("details of 7", "Show 7")["offers"] == [offers[6]]
    assert "PHL" in map(lands, offers[:5])
    assert "PHL" not in map(lands, chat.say("not philadelphia", "Not philadelphia")["offers"])
    assert chat.say("under $10", "Under $10")["repairs"][0]["changes"] == ["max_price"]
    assert source.asked == []


def test_more_at_the_end_of_the_list_checks_more_places(scarce, source):
    first = scarce.say("boston to anywhere may 4", "From boston To anywhere On may 4")["offers"]
    more = scarce.say("more", "More")["offers"]
    assert len({*map(lands, first + more)}) == len(source.asked) == 10


def test_any_flexible_search_or_one_of_its_flights_can_be_watched(chat):
    (offer, *_) = chat.say("boston to anywhere next week", "From boston To anywhere On next week")["offers"]
    listing = chat.answer
    assert f"${offer['price']:.0f}" in chat.tap("Watch this search")["text"]
    whole, one = chat.tap("Watch", listing)["watches"]
    (leg,) = one["search"]["legs"]
    assert whole["search"]["anywhere"]
    assert (lands(offer) in leg["to"], leg["date"], leg.get("until")) == (True, str(days(offer)[0]), None)


def test_a_radius_widens_narrows_and_compares(chat):
    chat.say("sfo to denver may 4", "From sfo To denver On may 4")
    reply = chat.say("or from within 150 km", "Nearby from Radius 150 km")
    assert {"SFO", "OAK", "SJC", "SMF"} <= set(reply["search"]["legs"][0]["from"])
    assert "Lowest from each:" in reply["text"]
    (leg,) = chat.say("make it 30 km", "Radius 30 km")["search"]["legs"]
    assert (leg["from"], leg["to"]) == (["SFO", "OAK"], ["DEN"])
    assert "no other sizeable airport within 20 km of DEN" in chat.say("20 km", "Nearby to Radius 20 km")["text"]


def test_a_radius_keeps_every_named_city(chat):
    chat.say("boston to lisbon or porto may 4", "From boston To lisbon To porto On may 4")
    assert chat.say("within 50 km", "Nearby to Radius 50 km")["search"]["legs"][0]["to"] == ["LIS", "OPO"]


@pytest.mark.parametrize("back", ["", " Back 16"])
def test_a_stop_must_save_enough(chat, back):
    trip = f"From boston To denver On april 9{back} Sort price"
    lowest = chat.say("boston to denver april 9-16", trip)["offers"][0]["price"]
    nonstop = chat.say("nonstop", "Stops 0")["offers"][0]["price"]
    saving = round(nonstop - lowest)
    reply = chat.say(f"unless a stop saves ${saving}", f"Saves ${saving}")
    assert reply["offers"][0]["price"] == lowest
    assert f"saves ${saving} on a nonstop" in reply["text"]
    reply = chat.say(f"unless a stop saves ${saving + 1}", f"Saves ${saving + 1}")
    assert reply["offers"][0]["price"] == nonstop
    assert "No stop saves enough" in reply["text"]


def test_a_stop_is_weighed_against_a_nonstop_to_the_same_place(chat):
    reply = chat.say(
        "boston to chicago or maui may 4, nonstop unless it saves $900",
        "From boston To chicago To maui On may 4 Saves $900",
    )
    assert "OGG" in map(lands, reply["offers"])


def test_a_new_window_without_the_wished_weekdays_drops_them(chat):
    chat.say("boston to denver, any tuesday in june", "From boston To denver Days tuesday On june")
    assert "weekdays" not in chat.say("this weekend", "On this weekend")["search"]["legs"][0]


def test_another_day_that_will_do_widens_the_dates(chat):
    chat.say("boston to denver june 3", "From boston To denver On june 3")
    leg = chat.say("june 4 is also fine", "On june 4")["search"]["legs"][0]
    assert (leg["date"], leg["until"]) == ("2027-06-03", "2027-06-04")


def test_weather_is_said_to_be_no_filter(chat):
    assert "can't choose by weather" in chat.say("somewhere warm", "To anywhere")["text"]

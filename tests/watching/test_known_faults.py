"""Faults that other flight tools have had, one test for each."""

from datetime import date

import pytest

from tests.conftest import Chat
from tests.fares.google_server import page_of
from tests.fares.sources import quick, serpapi_reply
from tests.watching.desk import TRIP, flight

ROUND_TRIP = ("bos to sfo april 9 back april 30", "From bos To sfo On april 9 Back april 30")
HOME = {"name": "DL2", "route": "SFO BOS", "leaves": "2027-04-30T08:00"}


def test_an_answer_in_another_currency_is_converted_and_marked(desk):
    desk.sell(flight(1000, currency="CAD"))
    reply = desk.say(*TRIP)
    assert reply["offers"][0]["currency"] == "USD"
    assert 600 < reply["offers"][0]["price"] < 900
    assert "converted from CAD" in reply["text"]


def test_a_threshold_is_compared_in_one_currency(desk):
    desk.sell(600)
    desk.watch("under $500", "Under $500")
    assert desk.tick(flight(480, currency="EUR")) == []
    (alert,) = desk.tick(flight(300, currency="EUR"))
    assert alert.price.currency == "USD"
    assert 300 < alert.price.amount < 500


def test_one_check_in_another_currency_costs_neither_history_nor_threshold(desk):
    desk.watch("under $250", "Under $250")
    assert desk.tick(flight(45_000, currency="JPY")) == []
    (alert,) = desk.tick(240)
    (chart,) = alert.reply.pictures
    assert (chart.currency, chart.threshold) == ("USD", 250)
    first, converted, last = (fare for _, fare in chart.prices)
    assert (first, last) == (300, 240)
    assert 250 < converted < 450


def test_a_round_trip_shows_both_legs_each_with_its_date(desk):
    desk.sell(400, flight(430, **HOME))
    reply = desk.say(*ROUND_TRIP)
    (offer,) = reply["offers"]
    assert [leg["segments"][0]["departs"][:10] for leg in offer["legs"]] == ["2027-04-09", "2027-04-30"]
    assert offer["price"] == 430
    assert [row.day for row in desk.answer.reply.cards[0].rows] == ["Fri 9 Apr", "Fri 30 Apr"]


def test_a_total_that_is_on_both_rows_is_counted_once(desk):
    desk.sell(400, flight(400, **HOME))
    assert [offer["price"] for offer in desk.watch(trip=ROUND_TRIP)["offers"]] == [400]
    (alert,) = desk.tick(350, flight(350, **HOME))
    assert (alert.price.amount, len(alert.reply.cards[0].rows)) == (350, 2)


def test_a_three_week_stay_has_the_round_trip_fare(desk):
    def answer(request):
        asked = request.parameters
        price = 500 if "return_date" in asked else 400
        homeward = "departure_token" in asked or asked["departure_id"] == "SFO"
        return serpapi_reply([flight(price, **HOME) if homeward else flight(price)])

    desk.server.script(answer)
    reply = desk.say(*ROUND_TRIP)
    assert [offer["price"] for offer in reply["offers"]] == [500]
    assert "separate tickets" not in reply["text"]


def test_two_one_ways_are_labelled(desk):
    def answer(request):
        asked = request.parameters
        one_way = flight(150, **HOME) if asked["departure_id"] == "SFO" else flight(200)
        return serpapi_reply([] if "return_date" in asked else [one_way])

    desk.server.script(answer)
    reply = desk.say(*ROUND_TRIP)
    assert reply["offers"][0]["price"] == 350
    assert "separate tickets: $200 + $150" in reply["text"]


def test_new_york_is_three_airports(desk):
    desk.say("new york to sfo april 9", "From new york To sfo On april 9")
    assert set(desk.server.requests[0].parameters["departure_id"].split(",")) == {"JFK", "LGA", "EWR"}


@pytest.mark.parametrize(("now", "zone_known"), [("2027-03-01T18:00-08:00", True), ("2027-03-02T02:00Z", False)])
def test_today_in_the_evening_in_los_angeles(desk, now, zone_known):
    desk.sell(*(flight(90, f"DL{hour}", "LAX SFO", f"2027-03-01T{hour}:00", 1) for hour in (17, 21)))
    desk.now = now
    desk.say("lax to sfo today", "From lax To sfo On today")
    reply = desk._ask("ben", text="lax to sfo today", zone_known=zone_known)
    assert [offer["legs"][0]["segments"][0]["departs"] for offer in reply["offers"]] == ["2027-03-01T21:00:00-08:00"]


@pytest.mark.parametrize(
    ("route", "leaves", "hours", "shown"),
    [
        ("FRA LAX", "2027-04-09T10:00", 12, "FRA 10:00 - LAX 13:00"),
        ("NRT HNL", "2027-04-09T09:00", 7, "NRT 09:00 - HNL 21:00-1"),
        ("LAX JFK", "2027-03-13T22:00", 5, "LAX 22:00 - JFK 07:00+1"),
        ("JFK ATL", "2027-11-06T23:30", 3, "JFK 23:30 - ATL 01:30+1"),
    ],
)
def test_durations_and_day_marks_are_true(desk, route, leaves, hours, shown):
    desk.sell(flight(500, route=route, leaves=leaves, hours=hours))
    (origin, destination), day = route.lower().split(), f"{date.fromisoformat(leaves[:10]):%B %-d}".lower()
    desk.say(f"from {origin} to {destination} {day}", f"From {origin} To {destination} On {day}")
    (row,) = desk.answer.reply.cards[0].rows
    assert (row.times, row.duration) == (shown, f"{hours}h")


@pytest.mark.parametrize("price", [0, None])
def test_a_row_without_a_price_is_never_ranked_recorded_or_alerted_on(desk, price):
    reply = serpapi_reply([flight(1, "UA9"), flight(300)])
    reply["best_flights"][0]["price"] = price
    desk.server.script(reply)
    assert [offer["price"] for offer in desk.watch("under $250", "Under $250")["offers"]] == [300]
    assert desk.tick() == []
    del reply["best_flights"][1]
    assert desk.tick() == []
    assert [fare for _, fare in desk.tick(200)[0].reply.pictures[0].prices] == [300, 300, 200]


def test_a_past_watch_ends_with_one_message_and_the_others_run(desk):
    desk.watch(trip=("bos to den march 2", "From bos To den On march 2"))
    desk.watch("under $250", "Under $250")
    assert [(alert.watch.id, alert.kind) for alert in sorted(desk.tick(200, hours=72), key=lambda a: a.watch.id)] == [
        (1, "ended"),
        (2, "drop"),
    ]
    assert desk.tick() == []
    assert [watch["id"] for watch in desk.say("my watches", "Watches")["watches"]] == [2]


def test_a_watch_asked_for_twice_is_one_and_two_thresholds_share_a_call(desk):
    desk.watch("under $250", "Under $250")
    assert len(desk.watch("under $250", "Under $250")["watches"]) == 1
    assert len(desk.watch("under $220", "Under $220")["watches"]) == 2
    desk.server.requests.clear()
    assert len(desk.tick(200)) == 2
    assert len(desk.server.requests) == 1


def test_a_family_of_four_is_searched_and_alerted_for_four(desk):
    desk.sell(1200)
    desk.watch("2 adults 2 kids, $250 each", "Adults 2 Kids 2 Each $250")
    assert desk.tick(1100) == []
    (alert,) = desk.tick(960)
    assert {(r.parameters["adults"], r.parameters["children"]) for r in desk.server.requests} == {("2", "2")}
    assert alert.price.amount == 960
    assert "2 adults, 2 children" in alert.reply.text


def test_a_week_under_the_threshold_with_restarts_is_one_alert(each_desk):
    each_desk.watch("under $250", "Under $250")
    assert each_desk.alerted(240, 240, 238, 245, 235, 240, 240, 210, 210) == [240, 210]


@pytest.mark.parametrize(
    ("source", "failure"),
    [("serpapi", {"error": "We couldn't get valid results for this search."}), ("google", page_of([])[:40])],
)
def test_a_failure_with_status_200_is_never_no_flights(database, server, source, failure):
    server.script(failure)
    text = Chat(database, source=quick(source, server.url)).say(*TRIP)["text"]
    assert "couldn't check" in text
    assert "no flights" not in text

"""When a watch speaks, and what it says."""

import pytest

from adapters.fares.demo import DemoFares
from agent.address import Address
from bot.ticks import Ticker
from storage.database import open_database
from tests.conftest import NOW, Chat
from tests.fares.sources import duffel_reply, quick
from tests.watching.desk import DOWN, TRIP, flight

UNDER = ("under $250", "Under $250")
GROUP = Address(platform="slack", id="C1", surface="group", thread="1.5")


@pytest.mark.parametrize(
    ("threshold", "prices", "alerted"),
    [
        (UNDER, (260, 250, 249, 240, 236, 251, 248), [249, 236, 248]),
        (("if it falls 15%", "Percent 15"), (400, 330, 256, 255, 250, 270, 255), [255, 255]),
        (("", ""), (295, 290, 285, 400, 280, 270), [285, 270]),
        (("I paid $420", "Paid $420"), (300, 430, 419), [419]),
        (("I paid $320, 10% less", "Paid $320 Percent 10"), (295, 288), [288]),
        (("under $200, I paid $420", "Under $200 Paid $420"), (250, 199), [199]),
    ],
)
def test_thresholds(desk, threshold, prices, alerted):
    desk.watch(*threshold)
    assert desk.alerted(*prices) == alerted


def test_a_threshold_that_is_already_met_is_said_at_once_and_only_then(desk):
    assert "already below that, at $300" in desk.watch("under $350", "Under $350")["text"]
    assert desk.alerted(300) == []
    assert "already below that, at $300" in desk.say("make it 320", "Change Under 320")["text"]
    assert desk.alerted(300, 280) == [280]


def test_an_alert_has_both_prices_the_flight_a_link_buttons_and_a_chart(each_desk):
    desk, desk.address = each_desk, GROUP
    desk.watch(*UNDER)
    desk.alerted(280, 240)
    words, picture = desk.outbox()
    assert (words.user, words.address, picture.address) == ("ana", GROUP, GROUP)
    assert "now $240, down from $280" in words.reply.text
    (card,) = words.reply.cards
    assert (card.rows[0].airlines, card.buttons[0].url) == ("Delta", card.links[0])
    assert [button.calls for button in words.reply.buttons[0]] == ["Find #1", "Pause #1", "Change #1", "Stop #1"]
    assert [fare for _, fare in picture.picture.prices] == [300, 280, 240]


def test_a_booked_flight_says_what_rebooking_saves(desk):
    desk.sell(flight(430), flight(200, "UA2", leaves="2027-04-09T15:00"))
    number = next(offer["number"] for offer in desk.say(*TRIP)["offers"] if offer["price"] == 430)
    reply = desk.say(f"I paid $420 for number {number}", f"Watch Paid $420 Pick {number}")
    assert reply["watches"][0]["below"] == 420
    assert desk.tick(flight(425), flight(100, "UA2")) == []
    assert desk.tick(flight(100, "UA2")) == []
    assert "no fare for that flight" in desk.tick()[0].reply.text
    assert "$40 less than the $420 you paid" in desk.tick(flight(380), flight(100, "UA2"))[0].reply.text


def test_a_watch_obeys_the_current_profile_and_a_group_sees_none_of_it(desk):
    desk.watch(*UNDER)
    desk.say("never united, I always fly business", "Always Not united Always Cabin business")
    assert desk.tick(300, flight(100, "UA2")) == []
    (alert,) = desk.tick(240, flight(100, "UA2"))
    assert (alert.price.amount, desk.server.requests[-1].parameters["travel_class"]) == (240, "3")
    assert not any(word in alert.reply.text for word in ("United", "business", "profile"))


def test_flights_that_a_looser_profile_admits_are_no_drop(desk):
    desk.sell(300, flight(100, "UA2"))
    desk.say("never united", "Always Not united")
    desk.watch()
    desk.say("I don't mind united any more", "Forget united")
    assert desk.tick() == []
    assert len(desk.tick(300, flight(90, "UA2"))) == 1


@pytest.mark.parametrize("threshold", [("", ""), ("if it falls 15%", "Percent 15")])
def test_a_stricter_profile_hides_no_drop(desk, threshold):
    desk.say("never spirit", "Always Not spirit")
    desk.watch(*threshold)
    desk.say("never united", "Always Not united")
    (alert,) = desk.tick(240, flight(100, "UA2"))
    assert "now $240, down from $300" in alert.reply.text


def test_a_profile_that_rules_out_the_cheapest_flight_starts_from_the_next(desk):
    desk.sell(300, flight(100, "UA2"))
    desk.watch("if it falls 15%", "Percent 15")
    desk.say("never united", "Always Not united")
    assert desk.alerted(300, 250) == [250]


def test_the_first_flight_to_fit_is_news(desk):
    desk.sell(flight(100, "UA2"))
    assert "no flight fits" in desk.watch("only delta", "Only delta")["text"]
    assert desk.tick() == []
    assert desk.alerted(300, 300) == [300]


def test_an_unconfirmed_wish_is_never_alerted_on(desk):
    desk.watch("under $250 no boeing", "Under $250 Not boeing")
    assert desk.tick(300, flight(100, "UA2", plane=None)) == []
    assert desk.tick(flight(100, "UA2", plane=None)) == []
    assert [alert.kind for alert in desk.tick()] == ["unchecked"]


def test_a_test_fare_is_never_alerted_on(desk):
    desk.watch(*UNDER)
    for live_mode, day, alerts in ((False, 2, 0), (True, 3, 1)):
        desk.server.script(duffel_reply([flight(100)], live_mode))
        ticker = Ticker(desk.engine, quick("duffel", desk.server.url))
        assert len(list(ticker.run(lambda day=day: NOW.replace(day=day), "all"))) == alerts


def test_a_day_without_a_check_is_said_once_and_changes_nothing(desk):
    desk.watch(*UNDER)
    desk.alerted(240)
    desk.server.script(DOWN)
    assert [[alert.kind for alert in desk.tick(hours=hours)] for hours in (24, 6, 18, 24)] == [
        [],
        [],
        ["unchecked"],
        [],
    ]
    assert desk.alerted(240) == []
    desk.server.script(DOWN)
    assert [len(desk.tick()) for _ in range(3)] == [0, 1, 0]


def test_a_partly_failed_check_can_prove_a_drop_but_not_a_rise(desk):
    days = [flight(400, leaves=f"2027-04-{day:02}T10:00") for day in (8, 10)]
    desk.sell(240, *days)
    desk.watch(*UNDER, trip=("bos to sfo between april 8 and 10", "From bos To sfo On april 8 Until 10"))
    desk.failing_days = {9}
    assert desk.tick() == []
    desk.failing_days = set()
    assert desk.tick() == []
    first_asked = desk.server.requests[0].parameters["outbound_date"]
    desk.failing_days = {8, 9, 10} - {int(first_asked[-2:])}
    (alert,) = desk.tick(flight(150, leaves=f"{first_asked}T10:00"))
    assert [fare for _, fare in alert.reply.pictures[0].prices] == [240, 240, 150]


def test_a_round_trip_takes_two_calls(desk):
    outbounds = [flight(400 + 10 * hour, f"DL{hour}", leaves=f"2027-04-09T{hour}:00") for hour in range(10, 20)]
    desk.sell(*outbounds, flight(500, "DL2", "SFO BOS", "2027-04-16T08:00"))
    desk.watch("back april 16", "Back april 16")
    desk.server.requests.clear()
    desk.tick()
    assert len(desk.server.requests) == 2


@pytest.mark.parametrize(("morning", "alerted"), [(230, [230]), (260, [])])
def test_an_alert_waits_for_the_morning_and_is_checked_again(desk, morning, alerted):
    desk.watch(*UNDER)
    assert desk.tick(200, hours=14) == []
    assert desk.tick(hours=8.9) == []
    assert [alert.price.amount for alert in desk.tick(morning, hours=0.1)] == alerted


def test_the_profiles_zone_decides_the_quiet_hours(desk):
    desk.watch(*UNDER)
    desk.say("my time zone is asia/tokyo", "Zone asia/tokyo")
    assert desk.tick(200) == []
    assert len(desk.tick(hours=12)) == 1


@pytest.mark.parametrize(
    "trip",
    [
        ("bos to sfo sometime in may, 5-7 nights", "From bos To sfo On may Stay 5-7 nights"),
        ("bos to portugal april 9", "From bos To portugal On april 9"),
        ("bos to anywhere april 9", "From bos To anywhere On april 9"),
    ],
)
def test_flexible_searches_can_be_watched(database, trip):
    chat = Chat(database)
    chat.say(f"watch {trip[0]} under $9000", f"Watch {trip[1]} Under $9000")
    chat.say("and number 1", "Watch Pick 1")
    chat.say("change all to under $8000", "Change all Under $8000")
    ticker = Ticker(open_database(database), DemoFares())
    alerts = list(ticker.run(lambda: NOW.replace(day=2), "local"))
    assert sorted(alert.watch.id for alert in alerts) == [1, 2]
    assert all(alert.reply.cards and "Demo" in alert.reply.text for alert in alerts)

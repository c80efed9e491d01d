"""Watches by button and in groups, the judging of a price, and the chart."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

from adapters.pictures import draw
from agent.address import Address
from agent.replies.attachments import PriceChart
from tests.conftest import NOW
from tests.watching.desk import DOWN, TRIP

GROUP = Address(platform="telegram", id="-5", surface="group")
JUDGE = ("is this a good price?", "Judge")


def test_every_change_has_a_button(desk):
    desk.watch("under $250", "Under $250")
    desk.say("reno to tampa may 4", "From reno To tampa On may 4")
    desk.say("my watches", "Watches")
    listed = desk.answer
    assert desk.tap("Pause")["watches"][0]["paused"]
    assert not desk.tap("Resume")["watches"][0]["paused"]
    desk.tap("Change")
    choices = desk.answer
    reply = desk.tap("Down 10%")
    assert (reply["watches"][0]["below"], reply["watches"][0]["percent"]) == (None, 10)
    assert "I'll tell you at $270" in reply["text"]
    assert desk.tap("Any new low", choices)["watches"][0]["percent"] is None
    assert desk.tap("See flights", listed)["offers"][0]["price"] == 300
    assert desk.tap("Stop", listed)["watches"] == []
    desk.watch()
    for label in ("Stop", "See flights"):
        reply = desk.tap(label, listed)
        assert (len(reply["watches"]), reply["text"]) == (1, "That watch has ended or been stopped.")


def test_a_group_only_hears_of_the_watch_made_in_it(desk):
    desk.watch(trip=("bos to den may 4", "From bos To den On may 4"))
    desk.address = GROUP
    desk.watch()
    assert not desk.answer.reply.private
    for words, private in (("Pause sfo", False), ("Pause den", True), ("Watches", True), ("Stop all", True)):
        desk.say(words.lower(), words)
        assert desk.answer.reply.private == private


def test_a_watch_is_kept_when_the_source_is_down(desk):
    desk.server.script(DOWN)
    assert len(desk.watch("under $350", "Under $350")["watches"]) == 1
    assert [alert.price.amount for alert in desk.tick(300, hours=0.1)] == [300]


def test_a_threshold_of_nothing_is_refused(desk):
    reply = desk.watch("under $0", "Under $0")
    assert reply["watches"] == []


def test_a_price_is_judged_by_the_usual_range_or_not_at_all(desk):
    desk.say(*TRIP)
    assert "too little" in desk.say(*JUDGE)["text"]
    desk.sell(300, typical=(320, 450))
    desk.tick()
    assert "$300, is below the usual $320 to $450" in desk.say(*JUDGE)["text"]


def test_a_price_is_judged_by_our_own_history_once_there_is_enough(desk):
    desk.watch()
    desk.alerted(340)
    assert "too little" in desk.say(*JUDGE)["text"]
    desk.alerted(360, 350, 310)
    desk.say(*TRIP, user="ben")
    reply = desk.say(*JUDGE, user="ben")
    assert "from $300 to $360, typically $340, so $310 is on the low side" in reply["text"]
    assert desk.answer.reply.pictures[0].kind == "chart"


def test_charts_are_drawn_alike_from_any_thread_and_text_stays_text():
    prices = tuple((NOW + timedelta(day), Decimal(300 - day)) for day in range(9))
    charts = [PriceChart(r"$\frac{ and $", "USD", prices[:count], Decimal(250)) for count in (1, 9)]
    with ThreadPoolExecutor(4) as pool:
        one, nine, *again = pool.map(draw, charts * 2)
    assert one.startswith(b"\x89PNG")
    assert one != nine
    assert again == [one, nine]


def test_what_follows_the_change_button_is_about_that_watch(desk):
    desk.watch()
    watched = desk.answer
    desk.say("reno to tampa may 4", "From reno To tampa On may 4")
    desk.tap("Change", watched)
    reply = desk.say("2 adults", "Adults 2")
    assert (reply["watches"][0]["search"]["adults"], reply["search"]["adults"]) == (2, 1)


def test_the_list_has_each_watchs_last_fare(desk):
    desk.watch()
    desk.tick(280)
    assert "Last seen at $280 on Tue 2 Mar" in desk.say("my watches", "Watches")["text"]


def test_a_date_or_a_place_that_names_no_watch(desk):
    desk.watch()
    assert 'No watch is for "toronto"' in desk.say("stop toronto", "Stop toronto")["text"]
    reply = desk.say("pause it until march 20", "Pause march 20")
    assert reply["watches"][0]["paused"]
    assert "no end date" in reply["text"]


def test_a_change_to_a_watch_just_stopped_is_not_made_to_another(desk):
    desk.watch("under $250", "Under $250")
    desk.watch(trip=("reno to tampa may 4", "From reno To tampa On may 4"))
    desk.say("stop 2", "Stop 2")
    reply = desk.say("make that $50", "Change Under $50")
    assert "Which watch?" in reply["text"]
    assert reply["watches"][0]["below"] == 250

"""Due times, leases, and what happens to stored watches."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, text

from agent.address import Address
from agent.travel.search import Leg, Search
from agent.watching.timing import next_check
from benchmarks import watch_tick
from benchmarks.watch_month import Month
from bot.ticks import Ticker
from storage.accounts import erase_account, merge_accounts
from storage.database import MIGRATIONS
from storage.watches import pause_chat, resume_chat
from tests.conftest import NOW
from tests.fares.sources import quick, serpapi_reply
from tests.watching.desk import Desk, flight

UNDER = ("under $250", "Under $250")
DIRECT = Address(platform="telegram", id="7")
TOMORROW = NOW + timedelta(1)


def test_a_month_gives_exactly_the_alerts_of_the_reference_model(database):
    month = Month(watches=32, days=10, seed=3)
    said = month.live(database)
    assert said == month.promised()
    assert {kind for _, _, kind, _ in said} == {"drop", "unchecked", "ended"}


def test_many_watches_cost_one_call_for_each_query(each_database, capsys):
    with pytest.raises(SystemExit, match="False"):
        watch_tick.main(300, each_database)
    assert capsys.readouterr().out.count(" 30 provider calls") == 2


@pytest.mark.parametrize(("days", "hours"), [(90, 12), (20, 6), (5, 3), (2, 1)])
def test_checks_come_more_often_as_departure_nears_and_are_spread_out(days, hours):
    day = NOW.date() + timedelta(days)
    searches = [Search(legs=(Leg(origins=("BOS",), destinations=(f"X{n}",), date=day),)) for n in range(100)]
    waits = [(next_check(search, NOW) - NOW) / timedelta(hours=hours) for search in searches]
    assert {int(4 * wait) for wait in waits} == {0, 1, 2, 3}


def test_after_downtime_a_watch_is_checked_once(desk):
    desk.watch(*UNDER)
    desk.server.requests.clear()
    for hours in (24 * 9, 0, 0):
        desk.tick(hours=hours)
    assert len(desk.server.requests) == 1


def test_neither_kind_of_tick_swallows_the_others_alerts(each_desk):
    desk = each_desk
    desk.watch(*UNDER, user="script")
    desk.address = DIRECT
    desk.watch(*UNDER, user="phone")
    assert [alert.user for alert in desk.tick(200, scope="local")] == ["script"]
    assert desk.outbox() == []
    assert [alert.user for alert in desk.tick(100, scope="chats")] == ["phone"]
    assert [alert.user for alert in desk.tick(hours=0)] == ["script"]
    assert {part.user for part in desk.outbox()} == {"phone"}


def test_workers_that_tick_together_alert_once(each_desk):
    desk, desk.address = each_desk, DIRECT
    for user in range(12):
        desk.watch(*UNDER, user=str(user))
    desk.sell(200)
    tickers = [Ticker(desk.engine, quick("serpapi", desk.server.url)) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda ticker: ticker.serve(lambda: TOMORROW, Event()), tickers)) == 12
    assert len([part for part in desk.outbox() if part.reply]) == 12


def _on_three_days(desk):
    desk.sell(*(flight(300, leaves=f"2027-04-0{day}T10:00") for day in (7, 8, 9)))
    for day in (7, 8, 9):
        desk.watch(*UNDER, trip=(f"bos to sfo april {day}", f"From bos To sfo On april {day}"))
    desk.sell(*(flight(200, leaves=f"2027-04-0{day}T10:00") for day in (7, 8, 9)))
    desk.server.requests.clear()


def test_a_slow_source_holds_no_alert_back_and_a_stop_loses_no_watch(desk):
    _on_three_days(desk)
    source, stopping = quick("serpapi", desk.server.url), Event()
    source.calls_at_once = 1
    ticker = Ticker(desk.engine, source)
    alerts = ticker.run(lambda: TOMORROW + timedelta(minutes=3 * len(desk.server.requests)), "all", stopping)
    next(alerts)
    assert len(desk.server.requests) == 1
    stopping.set()
    assert list(alerts) == []
    assert len(desk.tick()) == 2


def _rationed(desk, calls, days):
    """Ticks once a day, with so many calls to spend each time."""
    for day in range(1, days + 1):
        source = quick("serpapi", desk.server.url, budget=calls)
        source.calls_at_once = 1
        yield from Ticker(desk.engine, source).run(lambda day=day: NOW + timedelta(day), "all")


def test_watches_take_turns_at_a_short_budget_and_each_says_so_once(each_desk):
    _on_three_days(each_desk)
    alerts = list(_rationed(each_desk, calls=1, days=12))
    assert sorted(alert.watch.id for alert in alerts if alert.kind == "drop") == [1, 2, 3]
    assert sorted(alert.watch.id for alert in alerts if "budget" in alert.reply.text) == [1, 2, 3]


def test_a_check_too_dear_to_finish_does_not_starve_the_others(desk):
    desk.sell(400, flight(400, "DL2", "SFO BOS", "2027-04-30T08:00"))
    desk.watch(trip=("bos to sfo april 9 back april 30", "From bos To sfo On april 9 Back april 30"))
    desk.watch(*UNDER, user="ben")
    list(_rationed(desk, calls=0, days=1))
    desk.sell(200)
    assert [alert.user for alert in _rationed(desk, calls=1, days=4) if alert.kind == "drop"] == ["ben"]


def _meanwhile(desk, happen):
    """Ticks with a drop to $200, and lets something happen while the provider is being asked."""

    def answer(_):
        happen()
        return serpapi_reply([flight(200)])

    desk.server.script(answer, serpapi_reply([flight(200)]))
    return desk.tick()


def test_a_worker_that_outlived_its_lease_stays_silent(each_desk):
    each_desk.watch(*UNDER)
    taken_over = []
    assert _meanwhile(each_desk, lambda: taken_over.extend(each_desk.tick(hours=1))) == []
    assert len(taken_over) == 1


@pytest.mark.parametrize(
    "change",
    [
        ("pause it", "Pause"),
        ("stop it", "Stop"),
        ("make it 150", "Change Under 150"),
        ("never delta", "Always Not delta"),
    ],
)
def test_a_users_change_during_a_check_wins(each_desk, change):
    each_desk.watch(*UNDER)
    assert _meanwhile(each_desk, lambda: each_desk.say(*change)) == []
    assert each_desk.tick() == []


def test_pausing_and_changing_keep_the_history_and_pausing_what_was_told(desk):
    desk.watch(*UNDER)
    desk.alerted(240)
    desk.say("pause it", "Pause")
    assert desk.alerted(100) == []
    desk.say("resume it", "Resume")
    assert desk.alerted(239) == []
    desk.say("make it 200", "Change Under 200")
    assert [fare for _, fare in desk.tick(190)[0].reply.pictures[0].prices] == [300, 240, 239, 190]


def test_a_paused_watch_ends_too_and_undo_does_not_bring_it_back(desk):
    desk.watch(*UNDER)
    desk.say("pause it", "Pause")
    assert desk.tick() == []
    assert [alert.kind for alert in desk.tick(hours=24 * 40)] == ["ended"]
    assert desk.say("undo", "Undo")["watches"] == []


def test_a_blocked_chat_pauses_its_watches_until_it_is_unblocked(each_desk):
    desk = each_desk
    for address, below in ((DIRECT, 250), (DIRECT.but(thread="2"), 240), (DIRECT.but(id="8"), 230), (DIRECT, 220)):
        desk.address = address
        desk.watch(f"under ${below}", f"Under ${below}")
    desk.say("pause the last", "Pause last")
    with desk.engine.begin() as connection:
        assert pause_chat(connection, DIRECT) == 2
    assert [alert.watch.id for alert in desk.tick(200)] == [3]
    with desk.engine.begin() as connection:
        resume_chat(connection, DIRECT)
    assert sorted(alert.watch.id for alert in desk.tick(hours=0)) == [1, 2]


def test_linked_accounts_keep_watches_history_and_preferences(each_desk):
    desk = each_desk
    desk.say("I live in denver, never spirit", "Home denver Always Not spirit")
    desk.say("I live in boston, never united, always nonstop", "Home boston Always Not united Always Stops 0", "ben")
    desk.watch(*UNDER)
    desk.watch(*UNDER, user="ben")
    desk.address = DIRECT
    desk.watch("under $280", "Under $280", user="ben")
    assert desk.alerted(270) == [270]
    with desk.engine.begin() as connection:
        merge_accounts(connection, "ana", "ben")
        erase_account(connection, "ben")
    reply = desk.say("my watches", "Watches")
    assert reply["profile"] == {"home": ["DEN"], "not_airlines": ["NK", "UA"], "max_stops": 0}
    assert [(watch["id"], watch["below"]) for watch in reply["watches"]] == [(3, 250), (4, 280)]
    assert desk.alerted(270) == []
    assert [(alert.user, alert.watch.address) for alert in desk.tick(255)] == [("ana", DIRECT)]
    assert desk.watch()["watches"][-1]["id"] == 5


def test_an_account_can_be_linked_to_one_that_has_no_row(desk):
    desk.watch(*UNDER, user="ben")
    with desk.engine.begin() as connection:
        merge_accounts(connection, "ana", "ben")
        merge_accounts(connection, "ana", "nobody")
    (alert,) = desk.tick(200)
    assert (alert.user, len(alert.reply.pictures[0].prices)) == ("ana", 2)


def test_watches_of_the_first_release_become_due_and_an_unreadable_one_stops_nothing(each_database, server):
    search = {"legs": [{"origins": ["BOS"], "destinations": ["SFO"], "date": "2027-04-09"}]}
    threshold = {"below": {"amount": "250", "currency": "USD"}}
    with create_engine(each_database).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        connection.execute(text("INSERT INTO users VALUES ('ana', '{}', '{}')"))
        connection.execute(
            text("INSERT INTO watches VALUES ('ana', :id, :search, :threshold, false)"),
            [
                {"id": 1, "search": '{"legs": 3}', "threshold": "{}"},
                {"id": 2, "search": json.dumps(search), "threshold": json.dumps(threshold)},
            ],
        )
    assert Desk(each_database, server).alerted(200, 200) == [200]


def test_a_tick_at_any_date_checks_what_was_made_the_day_before(desk):
    desk.now = "2022-03-01T21:00:00+01:00"
    desk.sell(flight(300, leaves="2022-04-09T10:00"))
    desk.watch(*UNDER)
    assert len(desk.tick(flight(200, leaves="2022-04-09T10:00"), hours=13)) == 1

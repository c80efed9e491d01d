"""The sources as the program builds them: their order, falling over, and what workers share through the database."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from adapters.fares.lineup import Lineup
from adapters.http.errors import SpentError
from agent.travel.fares import BudgetSpentError, FaresUnavailableError
from bot.settings import Settings
from bot.sources import KINDS, SourceError, build_sources
from storage.database import open_database
from storage.tables.fares import FareRow
from tests.fares.queries import DAY, NOW, RETURN_DAY, offer, query
from tests.fares.server import Reply, Server
from tests.fares.sources import KEY, REPLIES, duffel_reply, live, serpapi_reply

TRIP = query(return_day=RETURN_DAY)
OUT, BACK = offer(400), offer(430, origin="SFO", destination="JFK")


@pytest.fixture
def servers():
    with ExitStack() as stack:
        running = {name: stack.enter_context(Server()) for name in KINDS}
        for name, server in running.items():
            server.script(REPLIES[name]([offer()]))
        yield running


@pytest.fixture
def start(servers, database):
    """Each call stands for one more worker, or for a restart."""
    engines = []

    def start(fares="google,serpapi", database=database, demo=False, on_failure=lambda _: None, **changes):
        values = {f"{name}_url": server.url for name, server in servers.items()}
        values |= {f"{name}_key": KEY for name in KINDS} | {f"{name}_per_minute": 1e6 for name in KINDS}
        engines.append(open_database(database))
        settings = Settings(_env_file=None, fares=fares, **values | changes)
        return build_sources(settings, engines[-1], demo=demo, on_failure=on_failure)

    yield start
    for engine in engines:
        engine.dispose()


def asked(servers) -> dict[str, int]:
    return {name: len(server.requests) for name, server in servers.items() if server.requests}


def on_day(number: int):
    return query(day=DAY + timedelta(number))


def test_the_order(start):
    assert [each.name for each in start("", serpapi_key=None).each] == ["google", "duffel", "flightapi"]
    assert [each.name for each in start("duffel, google, duffel").each] == ["duffel", "google"]


@pytest.mark.parametrize(("key", "message"), [(None, "Set FAREBIRD_DUFFEL_KEY"), ("a\nb", "Copy the key again")])
def test_a_named_source_needs_a_key(start, key, message):
    with pytest.raises(SourceError, match=message):
        start("duffel", duffel_key=key)


def test_the_demo_asks_nobody(start, servers):
    sources = start("duffel", demo=True, duffel_key=None)
    assert sources.chat.fares(query(), NOW) is sources.watches.fares(query(), NOW)
    assert (sources.chat.is_demo, sources.serpapi, asked(servers)) == (True, None, {})


def test_building_them_loads_no_http_library():
    code = "import sys, bot.sources; sys.exit(bool({'httpx', 'curl_cffi'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_failing_source_falls_over_and_is_not_asked_the_same_again(start, servers):
    servers["google"].script(Reply(status=400))
    failures = []
    for sources in (start(on_failure=failures.append), start()):
        for view in (sources.chat, sources.watches):
            assert [(each.source, each.seen) for each in view.fares(query(), NOW).offers] == [("serpapi", NOW)]
    assert (asked(servers), failures) == ({"google": 1, "serpapi": 1}, ["google"])


def test_where_all_fail_each_reason_is_given(start, servers):
    servers["google"].script(Reply(status=429))
    servers["serpapi"].script(Reply(status=401))
    with pytest.raises(FaresUnavailableError) as failure:
        start().chat.fares(query(), NOW)
    assert (failure.type, str(failure.value)) == (
        FaresUnavailableError,
        "Google is refusing requests, and SerpApi does not accept this bot's key; try again in 2 minutes",
    )


def test_the_second_step_goes_to_the_source_of_the_first_even_after_a_restart(start, servers):
    servers["google"].script(Reply(status=400), REPLIES["google"]([BACK]))
    servers["serpapi"].script(serpapi_reply([OUT]), serpapi_reply([BACK]))
    (outbound,) = start().chat.fares(TRIP, NOW).offers[0].journeys
    (whole,) = start().chat.fares(replace(TRIP, outbound=outbound), NOW).offers
    assert (whole.source, whole.price, whole.journeys) == ("serpapi", BACK.price, OUT.journeys + BACK.journeys)
    assert asked(servers) == {"google": 1, "serpapi": 2}
    assert servers["serpapi"].requests[1].parameters["departure_token"] == outbound.flights


@pytest.mark.parametrize("sells_it", [True, False])
def test_another_source_finishes_a_round_trip_only_if_it_sells_the_outbound(start, servers, sells_it):
    servers["google"].script(REPLIES["google"]([OUT]), Reply(status=429))
    servers["duffel"].script(duffel_reply([replace(BACK, journeys=OUT.journeys + BACK.journeys)] * sells_it))
    chat = start("google,duffel").chat
    second = replace(TRIP, outbound=chat.fares(TRIP, NOW).offers[0].journeys[0])
    if sells_it:
        assert [(each.source, each.price) for each in chat.fares(second, NOW).offers] == [("duffel", BACK.price)]
    else:
        with pytest.raises(FaresUnavailableError, match="Google is refusing"):
            chat.fares(second, NOW)


def test_identical_calls_in_flight_are_made_once(start, servers):
    everyone = threading.Barrier(8)
    servers["serpapi"].script(serpapi_reply([offer()]))
    chat = start("serpapi").chat
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: (everyone.wait(), chat.fares(query(), NOW))[1], range(8)))
    assert (len(set(answers)), asked(servers)) == (1, {"serpapi": 1})


def test_a_person_does_not_wait_behind_a_watch_for_the_same_query(start, servers):
    arrived, done = threading.Event(), threading.Event()
    reply = serpapi_reply([offer()])
    servers["serpapi"].script(lambda _: (arrived.set(), done.wait(), reply)[-1], reply)
    sources = start("serpapi")
    with ThreadPoolExecutor(1) as pool:
        watch = pool.submit(sources.watches.fares, query(), NOW)
        arrived.wait()
        found = sources.chat.fares(query(), NOW)
        done.set()
    assert found == watch.result()


def test_watches_do_not_spend_a_paid_budget_because_the_first_source_is_busy(servers):
    sources = [live("google", servers["google"].url, interval=100, burst=1), live("serpapi", servers["serpapi"].url)]
    Lineup(sources).fares(on_day(0), NOW)
    with pytest.raises(BudgetSpentError, match="waiting for Google"):
        Lineup(sources, patient=True).fares(on_day(1), NOW)
    assert Lineup(sources).fares(on_day(1), NOW).offers[0].source == "serpapi"


def test_a_watch_may_cost_more_calls_where_the_budget_is_large_and_goes_singly_where_calls_are_scarce(start):
    google, free, paid = start(google_per_minute=6), start("serpapi"), start("serpapi", serpapi_budget=5000)
    views = (google.chat, google.watches, free.watches, paid.watches)
    assert [(view.calls_per_search, view.calls_at_once) for view in views] == [(5, 4), (31, 1), (5, 1), (10, 4)]


def test_hotels_and_places_share_serpapis_budget(start):
    sources = start("serpapi", serpapi_budget=2)
    assert sources.serpapi.search({"engine": "google_hotels"}, len, NOW)
    sources.chat.fares(query(), NOW)
    with pytest.raises(SpentError):
        sources.serpapi.search({"engine": "google_maps"}, len, NOW)


def test_a_source_alone_is_really_asked(start, servers):
    sources = start()
    sources.chat.fares(query(), NOW)
    assert [each.fares(query(), NOW).offers[0].source for each in sources.each] == ["google", "serpapi"]
    assert asked(servers) == {"google": 2, "serpapi": 1}


def test_workers_share_answers_whole(start, servers, each_database):
    second_half_past_one = offer(200, "CAD", departs=datetime(2027, 11, 7, 6, 30, tzinfo=UTC), bags=1)
    servers["duffel"].script(duffel_reply([second_half_past_one], live_mode=False))
    one, other = (start("duffel", each_database).chat.fares(query(), NOW) for _ in range(2))
    assert repr(one.offers[0].journeys) == repr(other.offers[0].journeys)
    assert (one, other.offers[0].invented, asked(servers)) == (other, True, {"duffel": 1})


def test_workers_share_a_budget_of_which_watches_get_only_their_part(start, servers, each_database):
    workers = [start("serpapi", each_database, serpapi_budget=30) for _ in range(3)]

    def answered(view, days):
        with ThreadPoolExecutor(6) as pool:
            calls = [pool.submit(getattr(workers[day % 3], view).fares, on_day(day), NOW) for day in days]
        assert {type(each.exception()) for each in calls} == {type(None), BudgetSpentError}
        return sum(not each.exception() for each in calls)

    assert (answered("watches", range(20)), answered("chat", range(20, 60))) == (7, 23)
    assert asked(servers) == {"serpapi": 30}


def test_one_workers_time_out_spares_the_others(start, servers, each_database):
    servers["duffel"].script(Reply(fault="stall"))
    failures = []
    for day, timeout in enumerate((0.1, 300)):
        sources = start("duffel", each_database, source_timeout=timeout, on_failure=failures.append)
        with pytest.raises(FaresUnavailableError, match="took too long"):
            sources.chat.fares(on_day(day), NOW)
    assert failures == ["duffel"]


def test_stale_answers_are_replaced_and_pruned(start, servers, each_database):
    sources, later = start("google", each_database), NOW + timedelta(minutes=20)
    for day, now in ((0, NOW), (1, NOW), (1, later)):
        sources.chat.fares(on_day(day), now)
    assert sources.prune(later) == 1
    engine = open_database(each_database)
    with engine.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(FareRow)) == 1
    engine.dispose()
    assert start("google", each_database).chat.fares(on_day(1), later).offers[0].seen == later
    assert asked(servers) == {"google": 3}

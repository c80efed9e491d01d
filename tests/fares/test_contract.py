"""What every source of fares promises, whatever its service does."""

import logging
import traceback
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from urllib.parse import parse_qs, urlsplit
from zoneinfo import ZoneInfo

import pytest

from adapters.fares.demo import DemoFares
from adapters.fares.google.wire import decode, from_text
from agent.travel.fares import FareQuery, FaresUnavailableError
from agent.travel.offers import Journey, Offer
from agent.travel.search import Party
from agent.world.airports import airports
from tests.fares.queries import DAY, NOW, RETURN_DAY, Clock, offer, query
from tests.fares.server import Reply, Server
from tests.fares.sources import KEY, REPLIES, quick

WHOLE_TRIPS = ("duffel", "flightapi")
every = pytest.mark.parametrize("name", ["demo", *REPLIES])
real = pytest.mark.parametrize("name", REPLIES)


@cache
def listed(asked: FareQuery, whole: bool) -> tuple[Offer, ...]:
    """The demo's flights, for a stand-in to list."""
    offers = DemoFares().fares(asked, NOW).offers
    if not (whole and asked.return_day):
        return offers
    return tuple(trip for first in offers[:8] for trip in listed(replace(asked, outbound=first.journeys[0]), False))


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def source(name, server, clock):
    return DemoFares() if name == "demo" else quick(name, server.url, clock)


@pytest.fixture
def ask(name, source, server):
    def ask(asked: FareQuery):
        if name in REPLIES:
            whole = name in WHOLE_TRIPS
            server.script(REPLIES[name](listed(replace(asked, outbound=None) if whole else asked, whole)))
        return source.fares(asked, NOW)

    return ask


@pytest.fixture
def answer(name, source, server):
    """The source's reading of these replies. A list stands for a reply with those offers."""

    def answer(*replies, asked=None):
        server.script(*(REPLIES[name](reply) if isinstance(reply, list) else reply for reply in replies))
        return source.fares(asked or query(), NOW)

    return answer


@every
def test_one_way(ask, name, source):
    asked = query("JFK EWR", "LHR LGW")
    offers = ask(asked).offers
    assert (source.name, source.is_demo) == (name, name == "demo")
    assert len(offers) > 10
    assert sorted((o.flights, o.price.amount, o.minutes) for o in offers) == sorted(
        (o.flights, o.price.amount, o.minutes) for o in listed(asked, False)
    )
    for each in offers:
        (journey,) = each.journeys
        assert (each.source, each.seen, each.invented, each.price.currency) == (name, NOW, False, "USD")
        for segment in journey.segments:
            assert segment.departs.tzinfo == airports()[segment.origin].zone
            assert segment.arrives.tzinfo == airports()[segment.destination].zone


@every
def test_a_round_trip_takes_two_steps(ask, name, server):
    trip = query("SFO", "NRT", return_day=RETURN_DAY)
    outbounds = ask(trip).offers
    assert len({each.flights for each in outbounds}) == len(outbounds) > 1
    for first in (outbounds[0], outbounds[-1]):
        (outbound,) = first.journeys
        seconds = ask(replace(trip, outbound=outbound)).offers
        assert min(each.price.amount for each in seconds) == first.price.amount
        for out, back in (each.journeys for each in seconds):
            assert out == outbound
            assert (back.origin, back.destination, back.departs.date()) == ("NRT", "SFO", RETURN_DAY)
    assert len(server.requests) == {"demo": 0, "google": 3, "serpapi": 3, "duffel": 1, "flightapi": 1}[name]


@every
def test_no_flights_is_an_answer(ask):
    fares = ask(query("JFK", "LGA"))
    assert (fares.offers, fares.unpriced, fares.typical) == ((), 0, None)


@every
def test_the_booking_link_is_for_the_whole_ticket(ask, source):
    trip = query("SFO", "NRT", return_day=RETURN_DAY)
    journeys = ask(replace(trip, outbound=ask(trip).offers[0].journeys[0])).offers[0].journeys
    link = urlsplit(source.booking_link(journeys, Party(adults=2), "economy", "EUR"))
    parameters = parse_qs(link.query)
    token = from_text(parameters["tfs"][0])
    assert (link.scheme, link.netloc, parameters["curr"]) == ("https", "www.google.com", ["EUR"])
    assert decode(token, 3, 2) == [str(DAY).encode(), str(RETURN_DAY).encode()]
    assert decode(token, 3, 13, 2) == [b"SFO", b"NRT"]
    numbers = [segment.number.encode() for journey in journeys for segment in journey.segments]
    assert decode(token, 3, 4, 6) == ([] if source.is_demo else numbers)


@real
def test_an_answer_in_another_currency_is_never_relabelled(answer):
    assert [each.price for each in answer([offer(300, "CAD")]).offers] == [offer(300, "CAD").price]


@real
def test_a_price_of_zero_is_counted_and_left_out(answer):
    fares = answer([offer(0), offer(250)])
    assert ([each.price.amount for each in fares.offers], fares.unpriced) == ([250], 1)


@real
@pytest.mark.parametrize(
    "flight",
    [
        {"departs": datetime(2027, 3, 10, 0, 36, tzinfo=ZoneInfo("America/New_York"))},
        {"departs": datetime(2027, 3, 10, 0, 0, tzinfo=ZoneInfo("America/New_York"))},
        {"origin": "HND", "destination": "HNL", "departs": datetime(2027, 3, 10, 15, 30, tzinfo=UTC)},
        {"origin": "SFO", "destination": "JFK", "departs": datetime(2027, 3, 14, 5, tzinfo=UTC)},
        {"departs": datetime(2027, 11, 7, 2, 30, tzinfo=UTC)},
        {"departs": datetime(2027, 11, 7, 3, 30, tzinfo=UTC)},
    ],
    ids=["00:36", "midnight", "date line", "clocks go forward", "the first 01:30", "the second 01:30"],
)
def test_times(answer, flight):
    (sent,) = offer(**flight).journeys
    (read,) = answer([offer(**flight)], asked=query(sent.origin, sent.destination)).offers[0].journeys
    assert (read.departs.isoformat(), read.arrives.isoformat()) == (sent.departs.isoformat(), sent.arrives.isoformat())
    assert read.minutes == 360


def changed(price: int, **changes) -> Offer:
    return replace(offer(price), journeys=(Journey((replace(offer().journeys[0].segments[0], **changes),)),))


@real
@pytest.mark.parametrize(
    "broken", [offer(-5), offer(100, minutes=-60), changed(100, airline="<b>")], ids=["price", "times", "airline"]
)
def test_a_malformed_row_loses_only_itself_and_alone_is_a_failure(answer, broken):
    with pytest.raises(FaresUnavailableError, match="can't read"):
        answer([broken])
    assert [each.price.amount for each in answer([broken, offer(250)]).offers] == [250]


@real
def test_control_characters_stay_out_of_names(answer):
    (read,) = answer([changed(100, airline_name="Delta\x1b[2J")]).offers
    assert read.journeys[0].segments[0].airline_name is None


@real
@pytest.mark.parametrize(
    "body",
    ["", "<html>Down for maintenance</html>", '{"data": {"offers": [{"to', "{}", "[]", "null", '{"error": "Oops"}'],
)
def test_a_failure_with_http_200_is_never_no_flights(answer, body):
    with pytest.raises(FaresUnavailableError, match=r"can't read|gave no answer"):
        answer(body)


@real
@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        (Reply(status=503), "gave no answer"),
        (Reply(fault="drop"), "can't be reached"),
        (Reply("x" * 100, fault="cut"), "can't be reached"),
    ],
    ids=["503", "dropped", "cut off"],
)
def test_a_passing_fault_is_retried_twice(answer, server, clock, fault, problem):
    with pytest.raises(FaresUnavailableError, match=f"{problem}; try again in a minute$"):
        answer(fault)
    assert answer(fault, fault, [offer()]).offers
    assert (len(server.requests), clock.sleeps) == (6, [2, 4, 2, 4])


@real
@pytest.mark.parametrize("status", [400, 404, 410, 422])
def test_a_rejected_search_is_a_failure_that_holds_up_no_other(answer, server, status):
    with pytest.raises(FaresUnavailableError):
        answer(Reply(status=status))
    assert answer([offer()]).offers
    assert len(server.requests) == 2


@real
@pytest.mark.parametrize("status", [401, 403, 429])
def test_a_refusal_stops_all_calls_for_a_while(answer, server, clock, status):
    for reply in (Reply(status=status), [offer()]):
        with pytest.raises(FaresUnavailableError, match=r"; try again in 2 minutes$"):
            answer(reply)
    assert len(server.requests) == 1
    clock.seconds += 120
    assert answer([offer()]).offers


@real
@pytest.mark.parametrize("fault", ["stall", "drip", "drip headers"])
def test_a_slow_reply_ends_at_the_deadline_and_spares_the_next_caller(name, server, fault):
    server.script(Reply(fault=fault))
    source = quick(name, server.url, timeout=0.1)
    with pytest.raises(FaresUnavailableError, match="took too long to answer; try again in a minute"):
        source.fares(query(), NOW)
    server.script(REPLIES[name]([offer()]))
    with pytest.raises(FaresUnavailableError, match="took too long"):
        source.fares(query(), NOW + timedelta(seconds=20))


@real
def test_a_reply_over_the_size_limit_is_refused(name, server):
    server.script(REPLIES[name]([offer(price) for price in range(100, 200)]))
    with pytest.raises(FaresUnavailableError, match="can't read"):
        quick(name, server.url, max_bytes=5000).fares(query(), NOW)
    assert len(server.requests) == 1


@real
def test_an_answer_is_reused_for_a_quarter_of_an_hour_and_keeps_its_age(answer, source, server):
    answer([offer()])
    soon, later = NOW + timedelta(minutes=14), NOW + timedelta(minutes=15)
    assert (source.fares(query(), soon).offers[0].seen, len(server.requests)) == (NOW, 1)
    assert (source.fares(query(), later).offers[0].seen, len(server.requests)) == (later, 2)


@real
@pytest.mark.parametrize(
    "reply",
    [
        Reply(f'{{"error": "Invalid key {KEY}"}}', status=401),
        Reply(f'{{"error": "Failed for {KEY}"}}'),
        Reply(f"{KEY} is no JSON"),
        Reply(fault="drop"),
    ],
    ids=["401", "error", "malformed", "dropped"],
)
def test_the_key_reaches_no_log_or_traceback(answer, caplog, reply):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(FaresUnavailableError) as failure:
        answer(reply)
    assert caplog.text
    assert KEY not in caplog.text + "".join(traceback.format_exception(failure.value))

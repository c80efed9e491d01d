"""Calls are paced and paid for, people come before watches, and a failing service is left alone for a while."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from adapters.http.errors import BusyError, NoAnswerError, ServiceError, SpentError, TimedOutError
from adapters.http.fetch import Page, Request
from adapters.http.line import Line
from adapters.http.standing import Limits
from tests.fares.queries import NOW, Clock

FINE = Page(200, "{}")
DAY = 86_400


@pytest.fixture
def clock():
    return Clock()


def line_of(clock, **limits) -> Line:
    return Line("acme", "Acme", replace(Limits(interval=0), **limits), clock=clock, sleep=clock.sleep)


def call(line, outcome=FINE, now=None):
    def send(*_):
        if isinstance(result := outcome() if callable(outcome) else outcome, Exception):
            raise result
        return result

    return line.call(Request("unused"), Page.json, now, send)


def calls_until_spent(line) -> int:
    for count in range(1000):
        try:
            call(line)
        except SpentError:
            return count
    raise AssertionError("no limit")


def test_a_burst_of_eight_then_one_at_each_interval_however_long_the_rest(clock):
    line = line_of(clock, interval=10)
    for rest in (0, 10_000):
        clock.seconds += rest
        for _ in range(10):
            call(line)
    assert clock.sleeps == [10] * 4


def test_threads_queue_for_half_a_minute_and_the_rest_are_turned_away(clock):
    line = replace(line_of(clock, interval=10), sleep=clock.sleeps.append)
    with ThreadPoolExecutor(8) as pool:
        errors = [attempt.exception() for attempt in [pool.submit(call, line) for _ in range(20)]]
    assert sorted(clock.sleeps) == [10, 20, 30]
    assert [str(e) for e in errors if e] == 9 * ["too many searches are waiting for Acme; try again in a minute"]
    clock.seconds += 40
    call(line)
    assert len(clock.sleeps) == 3, "those turned away took no place"


def test_watches_leave_half_of_the_burst_and_wait_behind_people(clock):
    people = line_of(clock, interval=10)
    for _ in range(6):
        call(replace(people, background=True))
    assert clock.sleeps == [10, 10]
    for _ in range(4):
        call(people)
    assert clock.sleeps == [10, 10]
    with pytest.raises(BusyError):
        call(replace(people, background=True))


def test_a_budget_holds_for_any_31_days(clock):
    line = line_of(clock, budget=20)
    for _ in range(5):
        call(line)
    clock.seconds += 30 * DAY
    assert calls_until_spent(line) == 15
    clock.seconds += DAY
    assert calls_until_spent(line) == 5


def test_greedy_watches_get_their_share_spread_over_the_month_and_people_the_rest(clock):
    people = line_of(clock, budget=250)
    daily = []
    for _ in range(31):
        clock.seconds += DAY
        daily.append(calls_until_spent(replace(people, background=True)))
    assert (daily[0], set(daily[1:]), sum(daily)) == (64, {2, 3}, 125)
    assert calls_until_spent(people) == 125


def test_watches_never_touch_the_last_fifth(clock):
    people = line_of(clock, budget=100)
    for _ in range(78):
        call(people)
    assert (calls_until_spent(replace(people, background=True)), calls_until_spent(people)) == (2, 20)


def test_failed_searches_are_free_except_those_that_the_service_may_have_made(clock):
    line = line_of(clock, budget=5)
    for outcome in (Page(503, ""), Page(400, ""), Page(429, ""), Page(200, "junk"), TimedOutError()):
        with pytest.raises(ServiceError):
            call(line, outcome)
        clock.seconds += 3600
    assert calls_until_spent(line) == 3


def test_a_retry_with_no_room_is_still_a_failure(clock):
    line = replace(line_of(clock, interval=100, burst=1), on_failure=(failures := []).append)
    with pytest.raises(ServiceError, match="gave no answer") as failure:
        call(line, Page(503, ""))
    assert (failure.type, failures) == (ServiceError, ["acme"])


def test_nothing_is_retried_once_the_time_is_up(clock):
    def slow_fault():
        clock.seconds += 29
        return NoAnswerError()

    with pytest.raises(ServiceError):
        call(line_of(clock), slow_fault)
    assert clock.sleeps == []


def test_pauses_double_up_to_an_hour_and_an_answer_resets_them(clock):
    line = line_of(clock)
    for minutes in (2, 4, 8, 16, 32, 60, 60):
        with pytest.raises(ServiceError, match=f"^Acme is refusing requests; try again in {minutes} minutes$"):
            call(line, Page(429, ""))
        clock.seconds += 60 * minutes - 1
        with pytest.raises(ServiceError, match="try again in a minute"):
            call(line)
        clock.seconds += 1
    call(line)
    with pytest.raises(ServiceError, match="in 2 minutes"):
        call(line, Page(429, ""))


@pytest.mark.parametrize(
    ("header", "value", "minutes"),
    [
        ("retry-after", "300", 5),
        ("retry-after", "soon", 2),
        ("retry-after", "9" * 400, 60),
        ("ratelimit-reset", "", 10),
    ],
)
def test_the_service_may_say_how_long_to_wait(clock, header, value, minutes):
    value = value or format_datetime(datetime.now(UTC) + timedelta(minutes=10), usegmt=True)
    with pytest.raises(ServiceError, match=f"in {minutes} minutes"):
        call(line_of(clock), Page(429, "", {header: value}))


def test_a_queued_call_stays_home_if_a_refusal_comes_while_it_waits(clock):
    line = line_of(clock, interval=10, burst=1)

    def refused_meanwhile(_):
        with pytest.raises(ServiceError):
            call(line, Page(429, ""))

    call(line)
    with pytest.raises(ServiceError, match="refusing"):
        call(replace(line, sleep=refused_meanwhile))


def test_three_failures_in_a_row_pause_a_service(clock):
    line = line_of(clock)
    for failures in (2, 2, 3):
        call(line)
        for _ in range(failures):
            with pytest.raises(ServiceError):
                call(line, Page(500, ""))
    with pytest.raises(ServiceError, match="gave no answer"):
        call(line)


def test_after_a_hang_only_one_caller_finds_out_whether_the_service_is_back(clock):
    line, trying, back = line_of(clock), threading.Event(), threading.Event()
    with pytest.raises(ServiceError):
        call(line, TimedOutError())
    clock.seconds += 30
    with ThreadPoolExecutor(1) as pool:
        trial = pool.submit(call, line, lambda: (trying.set(), back.wait(), FINE)[-1])
        trying.wait()
        try:
            with pytest.raises(ServiceError, match="took too long"):
                call(line)
        finally:
            back.set()
    assert (trial.result(), call(line), sum(clock.sleeps)) == ({}, {}, 5)


@pytest.mark.parametrize("days", [-300, 300])
def test_pace_pauses_and_budget_follow_a_simulations_time(clock, days):
    line, start = line_of(clock, interval=10, burst=1, budget=2), NOW + timedelta(days)
    with pytest.raises(ServiceError):
        call(line, Page(429, ""), start)
    with pytest.raises(ServiceError, match="refusing"):
        call(line, now=start + timedelta(minutes=1))
    for hours in (1, 2):
        call(line, now=start + timedelta(hours=hours))
    with pytest.raises(SpentError):
        call(line, now=start + timedelta(30))
    call(line, now=start + timedelta(32))
    assert clock.sleeps == []


def test_a_simulation_that_stands_still_is_paced_and_one_that_goes_back_starts_afresh(clock):
    line, start = line_of(clock, interval=10, burst=1), NOW + timedelta(60)
    for _ in range(5):
        call(line, now=start)
    with pytest.raises(ServiceError):
        call(line, Page(429, ""), start + timedelta(30))
    call(line, now=start)
    assert clock.sleeps == [10] * 4


def test_a_simulation_leaves_the_real_budget_alone(clock):
    line = line_of(clock, budget=5)
    for _ in range(3):
        call(line, now=NOW - timedelta(minutes=1))
    with pytest.raises(ServiceError):
        call(line, Page(429, ""), NOW + timedelta(900))
    assert calls_until_spent(line) == 2

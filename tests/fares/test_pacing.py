"""Requests are spaced out, and stop for longer each time that a source refuses them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from adapters.fares.pacing import Pacer
from agent.travel.fares import FaresUnavailableError
from tests.fares.queries import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def pacer(clock):
    return Pacer("Acme", clock, clock.sleep)


def test_a_burst_of_eight_then_one_every_ten_seconds(pacer, clock):
    for _ in range(11):
        pacer.wait()
    assert clock.sleeps == [10, 10, 10]


def test_a_long_rest_earns_no_more_than_one_burst(pacer, clock):
    pacer.wait()
    clock.seconds += 10_000
    for _ in range(9):
        pacer.wait()
    assert clock.sleeps == [10]


def test_threads_queue_for_half_a_minute_and_the_rest_are_turned_away(clock):
    pacer = Pacer("Acme", clock, clock.sleeps.append)
    with ThreadPoolExecutor(8) as pool:
        errors = [attempt.exception() for attempt in [pool.submit(pacer.wait) for _ in range(20)]]
    assert sorted(clock.sleeps) == [10, 20, 30]
    assert [str(error) for error in errors if error] == 9 * [
        "too many searches are waiting for Acme; try again in a minute"
    ]
    clock.seconds += 40
    pacer.wait()
    assert len(clock.sleeps) == 3, "those turned away took no token"


def test_pauses_double_up_to_an_hour_and_an_answer_resets_them(pacer, clock):
    for minutes in (2, 4, 8, 16, 32, 60, 60):
        assert str(pacer.refused()) == f"Acme is refusing requests; try again in {minutes} minutes"
        clock.seconds += 60 * minutes - 1
        with pytest.raises(FaresUnavailableError, match="try again in a minute"):
            pacer.wait()
        clock.seconds += 1
        pacer.wait()
    pacer.answered()
    assert "in 2 minutes" in str(pacer.refused())


def test_replies_that_were_in_flight_neither_lengthen_nor_reset_a_pause(pacer, clock):
    pacer.refused()
    assert "in 2 minutes" in str(pacer.refused())
    pacer.answered()
    clock.seconds += 120
    assert "in 4 minutes" in str(pacer.refused())


def test_a_queued_request_stays_home_if_a_refusal_comes_while_it_waits(clock):
    pacer = Pacer("Acme", clock, lambda _: pacer.refused())
    for _ in range(8):
        pacer.wait()
    with pytest.raises(FaresUnavailableError, match="refusing"):
        pacer.wait()

"""The line to one service: every call waits its turn, is paid for, and is retried where that may help."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import TypeVar

from adapters.http.errors import (
    MALFORMED,
    BusyError,
    CallError,
    NoAnswerError,
    RefusedError,
    RejectedError,
    ServiceError,
    SpentError,
    TimedOutError,
    UnreadableError,
)
from adapters.http.fetch import Page, Request, fetch
from adapters.http.ledger import Ledger, MemoryLedger
from adapters.http.standing import LONGEST_TURN, Limits, Standing

log = logging.getLogger(__name__)
T = TypeVar("T")
Fetch = Callable[[Request, float, int], Page]

_CLOCK_ERROR = 60
_TRIAL_WAIT = 5
"""How many seconds the others wait for the one call that finds out whether a failing service is back."""


@dataclass(frozen=True, slots=True)
class Line:
    """Any number of threads may share one, and lines with the same name and ledger share pace, budget and pauses."""

    name: str
    label: str
    """The name as users read it."""
    limits: Limits = field(default_factory=Limits)
    ledger: Ledger = field(default_factory=MemoryLedger)
    background: bool = False
    """Whether nobody is waiting, so that its calls only take what people can spare."""
    on_failure: Callable[[str], None] = lambda _: None
    clock: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep
    simulated: float | None = None
    """A caller's time that is not the machine's. It has a standing of its own, and leaves the real one alone."""

    def call(self, request: Request, read: Callable[[Page], T], now: datetime | None = None, via: Fetch = fetch) -> T:
        """Raises ServiceError. `read` gets the reply whatever its status, and raises a CallError or MALFORMED."""
        if now and not -_CLOCK_ERROR < self.clock() - now.timestamp() < LONGEST_TURN:
            return replace(self, simulated=now.timestamp()).call(request, read, via=via)
        waits = iter(self.limits.retries)
        troubled = self._wait_turn()
        deadline = self.clock() + self.limits.timeout
        while True:
            try:
                answer = _read(read, via(request, self.limits.timeout, self.limits.max_bytes))
            except CallError as error:
                wait = next(waits, None) if isinstance(error, NoAnswerError) else None
                if wait is None or self.clock() + wait > deadline:
                    raise self._give_up(error) from None
                with self._standing() as (standing, at):
                    standing.count(at, -1, self.background)
                    standing.trial_until = 0
                self.sleep(wait)
                self._retry_turn(error)
            else:
                if troubled:
                    with self._standing() as (standing, at):
                        standing.answered(at)
                return answer

    @contextmanager
    def _standing(self) -> Iterator[tuple[Standing, float]]:
        with self.ledger.open(f"{self.name}, simulated" if self.simulated else self.name) as entry:
            standing, clock = Standing(**entry), self.clock()
            if self.simulated:
                standing = standing.moved_to(self.simulated, clock)
            yield standing, clock + standing.ahead
            entry.update(asdict(standing))

    def _wait_turn(self) -> bool:
        """Returns when one call may go, and says whether the service has failed since it last answered."""
        waited = 0.0
        while True:
            with self._standing() as (standing, at):
                self._check_pause(standing, at)
                delay = self._delay(standing, at, waited)
                on_trial = standing.is_down and at < standing.trial_until
                if on_trial and waited >= _TRIAL_WAIT:
                    raise ServiceError(f"{self.label} {standing.problem}; {_try_again(0)}")
                # A background call holds no place while it waits, so that people always go first.
                if not on_trial and not (self.background and delay):
                    standing.book(at, delay, self.limits, self.background)
                    break
            nap = _TRIAL_WAIT / 10 if on_trial else delay
            self.sleep(nap)
            waited += nap
        if delay:
            self.sleep(delay)
            with self._standing() as (standing, at):
                if at < standing.paused_until:
                    standing.count(at, -1, self.background)
            self._check_pause(standing, at)
        return bool(standing.failures or standing.pauses)

    def _retry_turn(self, error: CallError) -> None:
        try:
            self._wait_turn()
        except SpentError:
            # The service did fail, which must not pass for a lack of room.
            raise self._give_up(error, paid=False) from None

    def _delay(self, standing: Standing, at: float, waited: float) -> float:
        if not standing.can_afford(at, self.limits, self.background):
            whose = "the watches' share of " if self.background else ""
            raise SpentError(f"{whose}this bot's budget for {self.label} is spent; try again another day")
        delay = standing.delay(at, self.limits, self.background)
        if waited + delay > self.limits.longest_wait:
            raise BusyError(f"too many searches are waiting for {self.label}; {_try_again(delay)}")
        return delay

    def _check_pause(self, standing: Standing, at: float) -> None:
        if at < standing.paused_until:
            raise ServiceError(f"{self.label} {standing.problem}; {_try_again(standing.paused_until - at)}")

    def _give_up(self, error: CallError, paid: bool = True) -> ServiceError:
        log.warning("%s %s", self.label, error.problem)
        self.on_failure(self.name)
        with self._standing() as (standing, at):
            standing.trial_until = 0
            # Services charge for the searches that they carry out, even where we could not use the answer.
            if paid and not isinstance(error, TimedOutError | UnreadableError):
                standing.count(at, -1, self.background)
            if isinstance(error, RefusedError):
                standing.pause(at, error.problem, self.limits.after_refusal, error.seconds)
            elif isinstance(error, NoAnswerError | TimedOutError):
                standing.failed(at, error.problem, self.limits, hung=isinstance(error, TimedOutError))
            else:
                return RejectedError(f"{self.label} {error.problem}")
        return ServiceError(f"{self.label} {error.problem}; {_try_again(standing.paused_until - at)}")


def _read(read: Callable[[Page], T], page: Page) -> T:
    try:
        return read(page)
    except MALFORMED:
        raise UnreadableError from None


def _try_again(seconds: float) -> str:
    minutes = math.ceil(round(seconds) / 60)
    return f"try again in {minutes} minutes" if minutes > 1 else "try again in a minute"

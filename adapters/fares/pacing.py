"""Spaces out the requests to a source, and stops them for a while when it refuses."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass

from agent.travel.fares import FaresUnavailableError


@dataclass(frozen=True, slots=True)
class Limits:
    """Times are in seconds."""

    burst: int = 8
    interval: float = 10
    longest_wait: float = 30
    first_pause: float = 120
    longest_pause: float = 3600


class Pacer:
    """A token bucket with exponential back-off, which any number of threads may share."""

    def __init__(
        self, source: str, clock: Callable[[], float], sleep: Callable[[float], None], limits: Limits | None = None
    ) -> None:
        self._source = source
        self._clock = clock
        self._sleep = sleep
        self._limits = limits or Limits()
        self._lock = threading.Lock()
        self._full_at = -math.inf
        self._paused_until = -math.inf
        self._next_pause = self._limits.first_pause

    def wait(self) -> None:
        """Returns when one request may go. Raises FaresUnavailableError during a pause, or where the queue is long."""
        with self._lock:
            now = self._clock()
            self._check_pause(now)
            full_at = max(self._full_at, now) + self._limits.interval
            delay = full_at - now - self._limits.burst * self._limits.interval
            if delay > self._limits.longest_wait:
                raise FaresUnavailableError(f"too many searches are waiting for {self._source}; {_try_again(delay)}")
            self._full_at = full_at
        if delay > 0:
            self._sleep(delay)
            with self._lock:
                self._check_pause(self._clock())

    def refused(self) -> FaresUnavailableError:
        """Starts a pause, twice as long as the last one, and gives the error to raise."""
        with self._lock:
            now = self._clock()
            # Requests that were in flight together are refused together, and count once.
            if now >= self._paused_until:
                self._paused_until = now + self._next_pause
                self._next_pause = min(2 * self._next_pause, self._limits.longest_pause)
            return self._refusal(now)

    def answered(self) -> None:
        """Forgets past refusals, unless this answer was already on its way when the pause began."""
        with self._lock:
            if self._clock() >= self._paused_until:
                self._next_pause = self._limits.first_pause

    def _check_pause(self, now: float) -> None:
        if now < self._paused_until:
            raise self._refusal(now)

    def _refusal(self, now: float) -> FaresUnavailableError:
        return FaresUnavailableError(f"{self._source} is refusing requests; {_try_again(self._paused_until - now)}")


def _try_again(seconds: float) -> str:
    minutes = math.ceil(round(seconds) / 60)
    return f"try again in {minutes} minutes" if minutes > 1 else "try again in a minute"

"""The solver's time limit."""

from time import thread_time

SECONDS = 6.0


class TimeUpError(Exception):
    """The search was cut short, which proves nothing."""


class Clock:
    """Counts this thread's own work, so that waiting for a source or for a busy machine uses none of it."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self._end = thread_time() + seconds

    def left(self) -> float:
        """Raises TimeUpError where that is nothing."""
        if (seconds := self._end - thread_time()) <= 0:
            raise TimeUpError
        return seconds

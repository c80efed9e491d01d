"""A source of fares that stands in front of another."""

import threading
from collections.abc import Callable
from copy import copy
from datetime import datetime

from cachetools import TTLCache, cached

from agent.travel.fares import FRESH_FOR, FareQuery, Fares, FareSource, FaresUnavailableError

MOST_OFFERS = 50_000


class Relay:
    def __init__(self, source: FareSource) -> None:
        self.source = source
        self.name, self.is_demo, self.booking_link = source.name, source.is_demo, source.booking_link
        self.calls_per_search, self.calls_at_once = source.calls_per_search, source.calls_at_once


class SharedCalls(Relay):
    """Puts each query of one tick to the source once, even where the answer is a failure."""

    def __init__(self, source: FareSource, clock: Callable[[], datetime]) -> None:
        super().__init__(source)
        answers: TTLCache[FareQuery, Fares | FaresUnavailableError] = TTLCache(
            MOST_OFFERS,
            FRESH_FOR.total_seconds(),
            lambda: clock().timestamp(),
            lambda answer: 1 if isinstance(answer, Exception) else 1 + len(answer.offers),
        )
        self._answer = cached(answers, key=lambda query, _: query, condition=threading.Condition())(self._ask)

    def _ask(self, query: FareQuery, now: datetime) -> Fares | FaresUnavailableError:
        try:
            return self.source.fares(query, now)
        except FaresUnavailableError as failure:
            return failure.with_traceback(None)

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        if isinstance(answer := self._answer(query, now), Exception):
            raise copy(answer)
        return answer

"""Keeps a source's answers while they are fresh, so that refining a search costs no new query."""

import threading
from datetime import datetime, timedelta

from cachetools import LRUCache

from agent.travel.fares import FareQuery, Fares, FareSource

FRESH_FOR = timedelta(minutes=15)
MOST_OFFERS = 20_000


class CachedFares:
    def __init__(self, source: FareSource) -> None:
        self.name, self.is_demo, self.calls_per_search = source.name, source.is_demo, source.calls_per_search
        self.calls_at_once = source.calls_at_once
        self.booking_link = source.booking_link
        self._source = source
        self._answers: LRUCache[FareQuery, tuple[datetime, Fares]] = LRUCache(
            MOST_OFFERS, lambda kept: 1 + len(kept[1].offers)
        )
        self._lock = threading.Lock()

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        with self._lock:
            kept = self._answers.get(query)
        if kept and timedelta() <= now - kept[0] < FRESH_FOR:
            return kept[1]
        fares = self._source.fares(query, now)
        with self._lock:
            self._answers[query] = (now, fares)
        return fares

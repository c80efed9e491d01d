"""Keeps a source's answers while they are fresh, so that refining a search costs no new query."""

from datetime import datetime

from adapters.http.cache import Cache, Store
from agent.travel.fares import FRESH_FOR, FareQuery, Fares, FareSource

MOST_OFFERS = 30_000


def fare_cache(store: Store[Fares] | None = None) -> Cache[Fares]:
    return Cache(FRESH_FOR, MOST_OFFERS, lambda fares: 1 + len(fares.offers), store, _oldest)


def _oldest(fares: Fares) -> datetime | None:
    return min((offer.seen for offer in fares.offers if offer.seen), default=None)


class CachedFares:
    """For a source that has no cache of its own."""

    def __init__(self, source: FareSource) -> None:
        self.name, self.is_demo, self.calls_per_search = source.name, source.is_demo, source.calls_per_search
        self.calls_at_once = source.calls_at_once
        self.booking_link = source.booking_link
        self._source = source
        self._cache = fare_cache()

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        return self._cache.answer(query, now, lambda: self._source.fares(query, now))

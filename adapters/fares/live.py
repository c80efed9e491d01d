"""What the sources of real fares share: a line to the service, the cache, and the time on every offer."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import replace
from datetime import datetime

from adapters.fares.cached import fare_cache
from adapters.fares.google.token import booking_link
from adapters.http.cache import Cache
from adapters.http.line import Line
from agent.travel.fares import FareQuery, Fares
from agent.travel.offers import Journey
from agent.travel.search import Cabin, Party


class LiveSource(ABC):
    name: str
    label: str
    calls_per_search = 5

    def __init__(self, base_url: str, key: str, line: Line, cache: Cache[Fares] | None = None) -> None:
        self._base_url, self._key, self._line = base_url.rstrip("/"), key, line
        self._cache = cache or fare_cache()
        self.limits = line.limits

    def fares(self, query: FareQuery, now: datetime) -> Fares:
        """Raises ServiceError."""

        def ask() -> Fares:
            fares = self._ask(query, now)
            return replace(fares, offers=tuple(o if o.seen else replace(o, seen=now) for o in fares.offers))

        return self._cache.answer(self._entry(query), now, ask, self._line.background)

    def remembered(self, query: FareQuery, now: datetime) -> Fares | None:
        return self._cache.in_memory(self._entry(query), now)

    def stored(self, query: FareQuery, now: datetime) -> Fares | None:
        return self._cache.stored(self._entry(query), now)

    def booking_link(self, journeys: tuple[Journey, ...], party: Party, cabin: Cabin, currency: str) -> str:
        """Google's page of who sells these flights, as no other source gives a link that works on its own."""
        return booking_link(journeys, party, cabin, currency)

    def _entry(self, query: FareQuery) -> Hashable:
        return self.name, self._base_url, query

    @abstractmethod
    def _ask(self, query: FareQuery, now: datetime) -> Fares: ...

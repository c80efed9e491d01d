"""What the keyless guides have in common: one polite request for all that lies around a city's centre."""

import threading
from abc import abstractmethod
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, ClassVar

from anyascii import anyascii

from adapters.guides import text
from adapters.guides.whereabouts import position
from adapters.guides.worldwide import (
    ANSWERS_KEPT,
    MOST_LISTINGS,
    PLACES_FRESH_FOR,
    Listings,
    WorldwideGuide,
    distinct,
    fetched,
)
from adapters.http.cache import Cache
from adapters.http.fetch import Request
from adapters.http.line import Line
from adapters.http.standing import Limits
from agent.travel.guide import City, GuideUnavailableError, Restaurant, Sight, Stay, Visit

# No retries: a plan's next question about the city asks again.
LIMITS = Limits(interval=1, burst=1, timeout=30, max_bytes=8_000_000, retries=(), after_refusal=(30, 600))


class NearbyGuide(WorldwideGuide):
    """A request holds the city's coordinates and never its name, so no user's text reaches the service."""

    label: ClassVar[str]

    def __init__(self, base_url: str, line: Line, contact: str | None = None) -> None:
        self._base_url, self._line = base_url.rstrip("/"), line
        about = "; ".join(filter(None, ("self-hosted trip planner", contact)))
        self._headers = {"User-Agent": f"Farebird/{version('farebird')} ({text.name(anyascii(about))})"}
        self._cache: Cache[Listings] = Cache(PLACES_FRESH_FOR, ANSWERS_KEPT)
        # Both services ask for one request at a time.
        self._turn = threading.Lock()

    @abstractmethod
    def _request(self, north: float, east: float) -> Request: ...

    @abstractmethod
    def _read(self, body: dict[str, Any], city: City) -> Listings:
        """Best first."""

    def _ask(self, request: Request, visit: Visit) -> Listings:
        if not self._turn.acquire(timeout=self._line.limits.longest_wait + self._line.limits.timeout):
            raise GuideUnavailableError(f"too many plans are waiting for {self.label}; try again in a minute")
        try:
            found = self._line.call(request, lambda page: self._read(page.json(), visit.city), visit.now)
        finally:
            self._turn.release()
        return Listings(
            distinct(found.stays)[:MOST_LISTINGS],
            distinct(found.restaurants)[:MOST_LISTINGS],
            distinct(found.sights)[:MOST_LISTINGS],
        )

    def _listings(self, visit: Visit) -> Listings:
        if not (centre := position(visit.city)):
            return Listings()
        return fetched(self._cache, centre, visit.now, lambda: self._ask(self._request(*centre), visit))

    def stays(self, visit: Visit) -> Sequence[Stay]:
        return self._listings(visit).stays

    def restaurants(self, visit: Visit) -> Sequence[Restaurant]:
        return self._listings(visit).restaurants

    def sights(self, visit: Visit) -> Sequence[Sight]:
        return self._listings(visit).sights

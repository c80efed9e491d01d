"""What the guides that cover the world have in common, and how several of them answer as one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import TypeVar

from adapters.guides.costs import estimated_allowance
from adapters.guides.roads import estimated_roads
from adapters.http.cache import Cache
from adapters.http.errors import ServiceError
from agent.travel.guide import Allowance, City, GuideUnavailableError, Listing, Restaurant, Road, Sight, Stay, Visit
from agent.travel.offers import Offer
from agent.travel.search import Party
from agent.world.places import name_key

MOST_LISTINGS = 60
"""Of one kind from one source, for one city."""
PLACES_FRESH_FOR = timedelta(days=7)
ANSWERS_KEPT = 500

L = TypeVar("L", bound=Listing)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Listings:
    stays: list[Stay] = field(default_factory=list)
    restaurants: list[Restaurant] = field(default_factory=list)
    sights: list[Sight] = field(default_factory=list)


def distinct(listings: Sequence[L]) -> list[L]:
    """The first of each name."""
    first: dict[str, L] = {}
    for listing in listings:
        first.setdefault(name_key(listing.name) or listing.name, listing)
    return [listing for listing in first.values() if listing.name]


def fetched(cache: Cache[T], key: Hashable, now: datetime, ask: Callable[[], T]) -> T:
    try:
        return cache.answer(key, now, ask)
    except ServiceError as error:
        raise GuideUnavailableError(str(error)) from None


class WorldwideGuide(ABC):
    """It has no list of cities and no timetable, and estimates roads and flat costs."""

    is_demo = False
    has_flights = False
    cities_per_plan = 6

    @abstractmethod
    def stays(self, visit: Visit) -> Sequence[Stay]: ...

    @abstractmethod
    def restaurants(self, visit: Visit) -> Sequence[Restaurant]: ...

    @abstractmethod
    def sights(self, visit: Visit) -> Sequence[Sight]: ...

    def cities(self) -> Sequence[City]:
        return ()

    def allowance(self, city: City) -> Allowance:
        return estimated_allowance(city)

    def roads(self, origin: City, destination: City) -> Sequence[Road]:
        return estimated_roads(origin, destination)

    def flights(self, origin: City, destination: City, day: date, party: Party) -> Sequence[Offer]:
        return ()


class Combined(WorldwideGuide):
    """Asks its guides in turn until it has `enough` listings. One that fails is passed over if another has some."""

    def __init__(self, guides: Sequence[WorldwideGuide], enough: int) -> None:
        self._guides, self._enough = guides, enough

    def _gather(self, ask: Callable[[WorldwideGuide], Sequence[L]]) -> list[L]:
        found: list[L] = []
        failures = []
        for guide in self._guides:
            try:
                found = distinct([*found, *ask(guide)])
            except GuideUnavailableError as failure:
                failures.append(failure)
            if len(found) >= self._enough:
                break
        if failures and not found:
            raise failures[0]
        return found

    def stays(self, visit: Visit) -> Sequence[Stay]:
        return self._gather(lambda guide: guide.stays(visit))

    def restaurants(self, visit: Visit) -> Sequence[Restaurant]:
        return self._gather(lambda guide: guide.restaurants(visit))

    def sights(self, visit: Visit) -> Sequence[Sight]:
        return self._gather(lambda guide: guide.sights(visit))

"""A trip's wishes by name, as the solver assumes them, and the tests that listings have to pass."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from agent.phrases import listed
from agent.shopping.demands import Demand, demands_of
from agent.travel.guide import City, Listing, Restaurant, Rule, Sight, Stay
from agent.travel.plan import MODES, Mode, Trip
from agent.travel.profile import Profile
from agent.travel.search import Filters, Leg, Search
from agent.world.places import name_key

ROOMS = {
    "entire": "a whole place",
    "private": "a private room",
    "shared": "a shared room",
    "unshared": "no shared room",
}
TRAVELLING = {"flight": "flying", "drive": "driving", "taxi": "taxis"}
_SAME = {
    "barbecue": "bbq",
    "steakhouse": "steak",
    "taco": "mexican",
    "historic": "history",
    "historical": "history",
    "theatre": "theater",
    "hike": "hiking",
    "vineyard": "winery",
    "botanic": "botanical",
    "malay": "malaysian",
}
_TOPICS = frozenset(
    ["art", "history", "nature", "hiking", "shopping", "science", "architecture", "wildlife", "music", "archaeology"]
)
_IDLE = frozenset(["site", "trail", "cuisine", "restaurant"])


@dataclass(frozen=True, slots=True)
class Need:
    kind: str
    value: str | City | Demand | None = None

    @property
    def changes(self) -> tuple[str, ...]:
        """What giving it up changes, in the protocol's names."""
        if isinstance(self.value, Demand):
            return tuple(sorted(self.value.wish.given_keys()))
        return ({"stars": "room_type", "nights": "dates"}.get(self.kind, self.kind),)


Needs = frozenset[Need]
BUDGET, ROOM, STARS, TRANSPORT, NIGHTS = map(Need, ("budget", "room_type", "stars", "transport", "nights"))
REGION = Need("destination")
CONFIRMED = Need("confirmed")
"""That a stay's source says what the wishes ask about. The planner gives it up by itself before giving up."""


def flight_search(trip: Trip) -> Search:
    """The trip's flight wishes on three legs: the way out, any flight between two cities, and the way home."""
    out, back = trip.search.legs
    both = {key: value for key, value in out.filters.given().items() if getattr(back.filters, key) == value}
    legs = (out, Leg(filters=Filters().but(**both)), back)
    return trip.search.but(legs=legs, filters=trip.search.filters.without("max_price"))


def flight_demands(trip: Trip, profile: Profile) -> list[Demand]:
    return demands_of(flight_search(trip), profile)


def needs_of(trip: Trip, demands: Iterable[Demand]) -> list[Need]:
    """The easiest to give up first."""
    return [
        *[BUDGET] * (trip.budget is not None),
        *(Need("flight", demand) for demand in demands),
        *[ROOM] * bool(trip.room),
        *[TRANSPORT] * bool(trip.avoided),
        *(Need("sights", kind) for kind in trip.sights),
        *[STARS] * bool(trip.stars),
        *(Need("destination", each.city) for each in trip.destinations),
        *[REGION] * bool(trip.region),
        *(Need("cuisine", cuisine) for cuisine in trip.cuisines),
        *[NIGHTS] * trip.counts_nights,
        *(Need("house_rules", rule) for rule in trip.rules),
    ]


def transport_words(avoided: Iterable[Mode]) -> str:
    left = [TRAVELLING[mode] for mode in MODES if mode not in avoided]
    return f"{left[0]} only" if len(left) == 1 else f"no {listed((TRAVELLING[mode] for mode in avoided), 'or')}"


def stay_verdicts(stay: Stay, trip: Trip) -> dict[Need, bool | None]:
    """None where the source does not say."""

    def allows(rule: Rule) -> bool | None:
        return None if stay.forbids is None or rule in stay.unstated else rule not in stay.forbids

    verdicts = {Need("house_rules", rule): allows(rule) for rule in trip.rules}
    if trip.room:
        verdicts[ROOM] = stay.room and (stay.room != "shared" if trip.room == "unshared" else stay.room == trip.room)
    if trip.stars:
        verdicts[STARS] = None if stay.rating is None else stay.rating >= trip.stars
    return verdicts


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    singular = (
        re.sub(r"ies$", "y", re.sub(r"(?<=ch)es$|(?<![ise])s$|(?<=[^i]e)s$", "", w)) for w in name_key(text).split()
    )
    return frozenset(_SAME.get(word, word) for word in singular) - _IDLE


def labels(listing: Listing) -> tuple[str, ...]:
    """What its source calls it, or else its name, as a "Museum of Art" is a museum."""
    said = listing.cuisines if isinstance(listing, Restaurant) else listing.kinds if isinstance(listing, Sight) else ()
    return said or (listing.name,)


def satisfies(listing: Listing, taste: str) -> bool:
    """An art museum is a museum and is about art, but a park ride is no park. Any restaurant is a local one."""
    words = stems(taste)
    if isinstance(listing, Sight) and listing.kinds and words.isdisjoint(_TOPICS):
        return any(words <= stems(kind) and stems(kind.rpartition(" ")[2]) <= words for kind in listing.kinds)
    return taste == "local" or any(words <= stems(label) for label in labels(listing))

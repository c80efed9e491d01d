"""Adds the airports around an end of the trip."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from agent.phrases import listed
from agent.tools.turn import Turn
from agent.travel.search import Codes
from agent.world.airports import airports
from agent.world.destinations import by_city
from agent.world.places import MAX_AIRPORTS, around

DEFAULT_KM = 120
SMALLEST_SHARE = 1 / 25
"""Of the named airport's traffic: below it there are too few flights to be worth a query."""


def _near(code: str, km: float) -> list[str]:
    centre = airports()[code]
    return [site.code for site in around(centre, km) if site.rank > centre.rank * SMALLEST_SHARE]


def _named(codes: Codes) -> Sequence[Codes]:
    """The cities of an end, less those that an earlier radius added, so that a smaller one takes them out again."""
    first, *others = cities = by_city(codes)
    reach = max(airports()[codes[0]].km_to(airports()[code]) for code in codes)
    earlier = tuple(dict.fromkeys((*first, *_near(codes[0], reach))))[:MAX_AIRPORTS]
    return [first] if others and set(earlier) == set(codes) else cities


def widened(turn: Turn, codes: Codes, km: float | None, is_new: bool) -> Codes:
    """`is_new` says that this message named the end."""
    cities, km = by_city(codes) if is_new or not km else _named(codes), km or DEFAULT_KM
    named = [code for city in cities for code in city]
    in_turn = chain.from_iterable(zip_longest(*(_near(city[0], km) for city in cities)))
    found = tuple(dict.fromkeys((*named, *filter(None, in_turn))))
    most, reach = max(MAX_AIRPORTS, len(named)), f"within {km:.0f} km of {listed((city[0] for city in cities), 'or')}"
    if len(found) == len(named):
        turn.say(f"There is no other sizeable airport {reach}.")
    elif len(found) > most:
        left = listed(found[most:]) if len(found) <= 3 * most else f"{len(found) - most} smaller or farther ones"
        turn.say(f"Of the airports {reach} I search {most}, and leave out {left}.")
    return found[:most]

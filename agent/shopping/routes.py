"""The routes that a search stands for, where it has several airports at an end or no destination at all."""

from collections.abc import Sized

from agent.travel.money import Money
from agent.travel.search import Codes, Search
from agent.travel.survey import Route
from agent.world.airports import airports
from agent.world.destinations import by_city, in_one_area, likely_destinations

# A rough floor under a one-way seat, only to leave for last the places that a limit can hardly reach.
DOLLARS_A_KM = 0.05


def compares(search: Search) -> bool:
    """Whether its destinations are different places to go, and not several ways into one."""
    return search.is_simple and (search.anywhere or not in_one_area(search.legs[0].destinations))


def what_varies(routes: Sized, schedules: Sized) -> str:
    return "dates" if len(routes) == 1 else "places" if len(schedules) == 1 else "dates and places"


def _within_reach_first(search: Search, places: tuple[Codes, ...], limit: Money | None) -> list[Codes]:
    dollars = limit and limit.to("USD")
    start, seats = airports()[search.legs[0].origins[0]], len(search.legs) * search.party.size
    reach = float(dollars.amount) / seats / DOLLARS_A_KM if dollars else float("inf")
    return sorted(places, key=lambda codes: start.km_to(airports()[codes[0]]) > reach)


def routes(search: Search, dates: int, room: int, limit: Money | None = None) -> list[Route]:
    """Likeliest first. `dates` counts the sets of days, and `room` the plain searches that one message can pay for.

    A query with many airports may miss the cheapest pair, so each city gets its own where there is room for all.
    """
    leg = search.legs[0]
    if not search.is_simple:
        return [Route(leg.origins, leg.destinations)]
    if search.anywhere:
        refused = set(search.said(0).not_via or ())
        places = _within_reach_first(search, likely_destinations(leg.origins), limit)
        return [Route(leg.origins, codes) for codes in places if refused.isdisjoint(codes)]
    ends = by_city(leg.destinations)
    apart = [Route(origins, codes) for origins in by_city(leg.origins) for codes in ends]
    if len(apart) * dates <= room:
        return apart
    return [Route(leg.origins, codes) for codes in (ends if compares(search) else [leg.destinations])]

"""The sets of days on which a search could be flown."""

from datetime import date, timedelta
from itertools import islice

from agent.travel.search import Leg, Search

Schedule = tuple[date, ...]
"""A day for each leg."""

MOST = 5000


def _days(leg: Leg, today: date) -> list[date]:
    if not leg.date:
        return []
    first = max(leg.date, today)
    days = [first + timedelta(ahead) for ahead in range(((leg.until or leg.date) - first).days + 1)]
    return [day for day in days if day.weekday() in leg.weekdays] or days


def schedules(search: Search, today: date) -> list[Schedule]:
    found: list[Schedule] = [()]
    for leg in search.legs:
        if leg.date or not search.open_stay:
            days = _days(leg, today)
            longer = ((*start, day) for start in found for day in days if not start or start[-1] <= day)
        else:
            stays = range(search.open_stay[0], search.open_stay[1] + 1)
            longer = ((*start, start[-1] + timedelta(nights)) for start in found for nights in stays)
        found = list(islice(longer, MOST))
    return found


def spread(everything: list[Schedule], count: int) -> list[Schedule]:
    """At most so many, evenly spaced."""
    count = max(1, min(count, len(everything)))
    return [everything[(2 * at + 1) * len(everything) // (2 * count)] for at in range(count)] if everything else []

"""The sets of days on which a search could be flown."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from agent.travel.search import Leg, Search
from agent.travel.survey import Schedule

MOST = 10_000


def _days(leg: Leg, start: Schedule, stay: tuple[int, int] | None, today: date) -> list[date]:
    """The days on which a leg can follow the legs of `start`."""
    first, last = max(leg.date or today, today, *start), leg.until or leg.date or date.max
    if stay:
        first, last = max(first, start[-1] + timedelta(stay[0])), min(last, start[-1] + timedelta(stay[1]))
    return [first + timedelta(ahead) for ahead in range((last - first).days + 1)] if leg.date or stay else []


def _from(start: Schedule, search: Search, today: date, strictly: bool) -> Iterator[Schedule]:
    if len(start) == len(search.legs):
        yield start
        return
    leg = search.legs[len(start)]
    stay = search.legs[len(start) - 1].stay if start and (strictly or not leg.date) else None
    for day in _days(leg, start, stay, today):
        if not (strictly and leg.weekdays) or day.weekday() in leg.weekdays:
            yield from _from((*start, day), search, today, strictly)


def schedules(search: Search, today: date) -> list[Schedule]:
    """In order. Where weekdays and stays leave no day at all, the dates hold without them."""
    return list(islice(_from((), search, today, True), MOST)) or list(islice(_from((), search, today, False), MOST))


def nights(schedule: Schedule) -> int:
    return (schedule[-1] - schedule[0]).days

"""Which of a flexible search's dates and places to check next, where there are too many for one message."""

from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nsmallest
from itertools import groupby, islice
from statistics import fmean, median_low

from agent.shopping.schedules import nights
from agent.travel.money import Money
from agent.travel.search import Sort
from agent.travel.survey import Probe, Route, Schedule

WEEKDAY_COST = (1.02, 0.92, 0.93, 1.0, 1.06, 0.96, 1.08)
"""A rule of thumb, from Monday: fares are lowest midweek and on Saturdays."""
EACH_DAY_AWAY = 0.04
"""Fares run in seasons, so a day is likelier to be cheap the nearer it is to one that was."""
CHEAP_DAYS = 3
GOLDEN = 0.618034


def _weekday_cost(days: Schedule) -> float:
    return sum(WEEKDAY_COST[day.weekday()] for day in days) / len(days)


def _first_choices(schedules: Sequence[Schedule]) -> set[Schedule]:
    """One for each day of departure, with the same stay where possible, so that a calendar compares like with like."""
    usual = median_low(map(nights, schedules))
    return {min(same, key=lambda days: abs(nights(days) - usual)) for _, same in groupby(schedules, lambda d: d[0])}


def _dates_in_order(schedules: Sequence[Schedule], fares: Mapping[Probe, float], sort: Sort | None) -> list[Schedule]:
    firsts, start = _first_choices(schedules), schedules[0][0]
    levels = [(fare / _weekday_cost(probe.days), probe.days[0]) for probe, fare in fares.items()]
    usual, cheap = fmean(level for level, _ in levels) if levels else 1, nsmallest(CHEAP_DAYS, levels)

    def guess(days: Schedule) -> float:
        if sort in ("departure", "arrival", "latest"):
            return (days[0] - start).days * (-1 if sort == "latest" else 1)
        beside = (level * (1 + EACH_DAY_AWAY * abs((days[0] - day).days)) for level, day in cheap)
        return _weekday_cost(days) * min([usual, *beside])

    # Multiples of the golden ratio scatter the weeks, so that the first few span the window.
    return sorted(
        schedules, key=lambda days: (days not in firsts, guess(days), (days[0] - start).days // 7 * GOLDEN % 1)
    )


def most_promising(
    routes: Sequence[Route],
    schedules: Sequence[Schedule],
    checked: Mapping[Probe, Money | None],
    sort: Sort | None,
    count: int,
) -> list[Probe]:
    """Every place once, on the same days, and then the cheaper places on more days."""
    fares = {probe: float(lowest.amount) for probe, lowest in checked.items() if lowest}
    lowest = {probe.route: fares[probe] for probe in sorted(fares, key=fares.__getitem__, reverse=True)}
    tried = Counter(probe.route for probe in checked)
    dates = _dates_in_order(schedules, fares, sort)
    opening = next(iter(checked)).days if checked else dates[0]
    ranked = []
    for place, route in enumerate(sorted(routes, key=lambda route: lowest.get(route, float("inf"))), 1):
        order = dates if tried[route] else dict.fromkeys([opening, *dates])
        left = (probe for days in order if (probe := Probe(route, days)) not in checked)
        ranked += [(depth * place, place, probe) for depth, probe in enumerate(islice(left, count), tried[route])]
    return [probe for *_, probe in nsmallest(count, ranked)]

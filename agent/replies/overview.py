"""A flexible search at a glance: its calendar, best dates and places, and what was not checked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from itertools import groupby

from agent.phrases import counted, day, listed, nights_words
from agent.replies.attachments import FareCalendar
from agent.replies.buttons import Button
from agent.shopping.coverage import Coverage, Low
from agent.shopping.schedules import MOST, nights
from agent.travel.search import Search
from agent.travel.survey import Route, Schedule
from agent.world.destinations import by_city, city_name

BEST_DATES = 3
MOST_CODES_ON_A_BUTTON = 5
MOST_COMPARED = 10
SHORT_ENOUGH = 200


def _ranges(numbers: Iterable[int]) -> list[str]:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(set(numbers))), lambda at: at[1] - at[0]))
    return [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]


def date_ranges(days: Iterable[date]) -> str:
    """Such as "1-3, 7 May and 2-30 Jun"."""
    months = groupby(sorted(days), lambda each: each.replace(day=1))
    return listed(f"{', '.join(_ranges(each.day for each in same))} {month:%b}" for month, same in months)


def _schedule_words(some: Collection[Schedule], everything: Sequence[Schedule]) -> str:
    if len(everything[0]) > 2:
        return ", ".join(" / ".join(date_ranges([each]) for each in days) for days in sorted(some))
    stays, possible = defaultdict[date, list[int]](list), defaultdict(list)
    for days in everything:
        possible[days[0]].append(nights(days))
        stays[days[0]] += [nights(days)] * (days in some)
    leaving = defaultdict(list)
    for first, own in stays.items():
        if own:
            stay = f" for {listed(_ranges(own), 'or')} night{'s' * (own != [1])}"
            leaving["" if own == possible[first] else stay].append(first)
    word = "leaving " * (len(everything[0]) > 1)
    return "; ".join(f"{word}{date_ranges(days)}{stay}" for stay, days in leaving.items())


def _route_words(route: Route, routes: Sequence[Route]) -> str:
    several_origins = any(other.origins != route.origins for other in routes)
    return f"{city_name(route.origins)} to " * several_origins + city_name(route.destinations)


def _part(coverage: Coverage, checked: bool) -> str:
    """Those that were checked, or the others; places with the same dates are named together."""
    done: dict[Route, set[Schedule]] = {route: set() for route in coverage.routes}
    for route, days in coverage.checked:
        done[route].add(days)
    alike = defaultdict(list)
    for route, own in done.items():
        alike[frozenset(own)].append(_route_words(route, coverage.routes))
    parts = []
    for same, names in alike.items():
        if some := same if checked else set(coverage.schedules) - same:
            dates = "" if len(some) == len(coverage.schedules) else _schedule_words(some, coverage.schedules)
            parts.append(dates if len(done) == 1 else listed(names) + f" ({dates})" * bool(dates))
    return "; ".join(parts)


def unchecked_words(coverage: Coverage, search: Search) -> str | None:
    """Exactly what is left, or else what was done, or their number where both are too long to read."""
    if not coverage.unchecked:
        few = f"I tried {len(coverage.routes)} likely places, not everywhere. Name another to check it."
        return few if search.anywhere else None
    left, done = _part(coverage, checked=False), _part(coverage, checked=True)
    if len(coverage.schedules) < MOST and len(left) <= SHORT_ENOUGH:
        return f"Not checked yet: {left}."
    if len(done) <= SHORT_ENOUGH:
        return f"I checked only these so far: {done}."
    routes = counted(len({probe.route for probe in coverage.checked}), "route")
    return f"I checked only some of the dates so far: {len(coverage.checked)} searches on {routes}."


def fare_calendar(coverage: Coverage, search: Search) -> FareCalendar | None:
    checked, lowest = {probe.days[0] for probe in coverage.checked}, coverage.lowest_by(lambda low: low.days[0])
    if len(checked) < 2 or not lowest:
        return None
    possible, leg = {days[0] for days in coverage.schedules}, search.legs[0]
    ends = (listed(map(city_name, by_city(codes)), "or") for codes in (leg.origins, leg.destinations))
    stays = {nights(days) for days in coverage.schedules}
    length = nights_words(min(stays), max(stays))
    return FareCalendar(
        f"{' to '.join(ends)}, {length if len(search.legs) > 1 else 'one way'}",
        coverage.lows[0].price.currency,
        tuple((each, lowest[each].price.amount if each in lowest else None) for each in sorted(checked)),
        tuple(sorted(possible - checked)),
    )


def best_dates(coverage: Coverage, search: Search) -> list[Button]:
    """Each narrows the search to its days."""
    if len({probe.days for probe in coverage.checked}) < 2 or len(search.legs) > 2:
        return []
    second = "Back" if search.returns else "Leg 2 On"
    return [
        Button(
            f"{' to '.join(map(day, days))}: {low}",
            " ".join(f"{verb} {each}" for verb, each in zip(("Out On", second), days, strict=False)),
        )
        for days, low in list(coverage.lowest_by(lambda low: low.days).items())[:BEST_DATES]
    ]


def place_button(codes: Sequence[str]) -> Button:
    return Button(f"Flights to {city_name(codes)}", " ".join(f"To {c.lower()}" for c in codes[:MOST_CODES_ON_A_BUTTON]))


def _side_by_side(lows: Sequence[Low], codes: Sequence[str], end: str) -> tuple[list[str], list[str]]:
    """Each city with its lowest fare, cheapest first, and the cities that have none."""
    names = {code: city_name(city) for city in by_city(codes) for code in city}
    found: dict[str, Low] = {}
    for low in lows:
        found.setdefault(names[getattr(low, end)], low)
    without = [name for name in dict.fromkeys(names.values()) if name not in found]
    return [f"{name} {low}" for name, low in found.items()], without


def comparisons(coverage: Coverage) -> list[str]:
    """A line for each end at which more than one city was checked."""
    routes = dict.fromkeys(check.probe.route for check in coverage.survey.checks)
    lines = []
    for at, (word, end) in enumerate((("from", "origin"), ("to", "destination"))):
        codes = list(dict.fromkeys(code for route in routes for code in route[at]))
        fares, without = _side_by_side(coverage.lows, codes, end)
        if len(fares) + len(without) > 1:
            rest = without if len(without) <= MOST_COMPARED else [f"{len(without)} others"]
            nothing = f" I found nothing that fits {word} {listed(rest, 'or')}." if without else ""
            dearer = f", and {len(fares) - MOST_COMPARED} more" * (len(fares) > MOST_COMPARED)
            lines.append(f"Lowest {word} each: {', '.join(fares[:MOST_COMPARED])}{dearer}.{nothing}")
    return lines

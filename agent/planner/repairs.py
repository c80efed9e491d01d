"""For a trip with no plan: the smallest changes that are known to work, each with its plan."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from agent.phrases import capital, day, listed
from agent.planner.bending import to_its_cities, without
from agent.planner.check import checked
from agent.planner.frame import FEW_CITIES, LONG_TOUR, nights_needed
from agent.planner.layout import best_plan
from agent.planner.needs import BUDGET, Need, Needs
from agent.planner.problem import NOTHING
from agent.planner.solver import Solver
from agent.planner.supply import Supply
from agent.travel.guide import City
from agent.travel.plan import Repair, Trip
from agent.travel.search import Leg

SHIFT = timedelta(days=3)
MOST_OTHER_CITIES = 24
"""Tried in place of those of a trip with several. For a trip to one city, all are tried."""


def _repair(trip: Trip, solver: Solver, dropped: Needs, moved: str | None) -> Repair:
    problem, supply = solver.problem, solver.problem.supply
    plan, _ = best_plan(solver, frozenset(problem.needs) - dropped, frugal=BUDGET in dropped or trip.wants_cheapest)
    assert plan  # noqa: S101 (these wishes were found to hold together)
    words, changes = [], {key for need in dropped for key in need.changes} | ({moved} if moved else set())
    if moved == "destination":
        trip, said = to_its_cities(trip, plan)
        words.append(said)
    elif moved:
        trip = trip.on_the_days_of(plan)
        words.append(f"travel {day(plan.days[0].date)} to {day(plan.days[-1].date)}")
    for need in sorted(dropped, key=problem.rank, reverse=True):
        if need.kind != "destination":
            trip, said = without(trip, plan, need, supply)
            words.append(said)
    text = listed(dict.fromkeys(filter(None, words))) + ("" if BUDGET in dropped else f": {plan.total}")
    checked(plan, trip, supply)
    return Repair(text=capital(text), changes=tuple(sorted(changes)), trip=trip, plan=plan)


def _corrections(solver: Solver, loose: Sequence[Need], clash: Needs) -> Iterator[Needs]:
    """Sets of wishes to give up, of which no part would do. `loose` are those that may go, the first to keep first."""
    every = frozenset(solver.problem.needs)
    if not solver.any(every - set(loose)):
        return
    singles = [need for need in reversed(loose) if need in clash and solver.any(every - {need})]
    yield from (frozenset([need]) for need in singles)
    orders = [[need for need in loose if need not in singles]]
    for order in orders:
        dropped = frozenset(order)
        if solver.any(every - dropped):
            for need in order:
                dropped -= {need} if solver.any(every - (dropped - {need})) else NOTHING
            yield dropped
            if order is orders[0]:
                orders += [[other for other in order if other != need] for need in order if need in dropped]


def _other_cities(trip: Trip, cities: Sequence[City], supply: Supply) -> list[City]:
    most = FEW_CITIES - len(cities) if trip.city_count >= LONG_TOUR else MOST_OTHER_CITIES
    most = supply.cities_left if trip.city_count == 1 else min(supply.cities_left, most)
    home = [trip.origin] if trip.origin else []
    near = supply.atlas.near([*cities, *home] if trip.region or not cities else cities)
    others = (city for city in near if city.name not in (*trip.skipped, *(each.name for each in home)))
    return [*cities, *list(others)[: max(0, most)]]


def _around_its_dates(trip: Trip, any_length: bool) -> Trip:
    """`any_length` lets it be a night shorter or longer, which is no way to save money."""
    out, back = trip.search.legs
    least, most = trip.nights or nights_needed(trip)
    needed = nights_needed(trip)
    stay = (needed[0],) * 2 if most < needed[0] else (needed[1],) * 2 if least > needed[1] else (least, most)
    if out.date and not out.until and stay == (least, most):
        # A window holds the whole trip, so it has to reach to the latest return.
        out = out.but(date=out.date - SHIFT, until=out.date + SHIFT + timedelta(most))
    stay = (max(1, stay[0] - 1), stay[1] + 1) if any_length else stay
    return trip.but(search=trip.search.but(legs=(out.but(stay=stay), Leg(filters=back.filters))))


def repairs(
    solver: Solver, clash: Needs, solver_for: Callable[[Trip, Sequence[City], int], Solver]
) -> Iterator[Repair]:
    """The likeliest to be welcome first. They are worked out one by one, so a time limit keeps those found by then."""
    trip, frame, supply = solver.problem.trip, solver.problem.frame, solver.problem.supply
    loose = [need for need in reversed(solver.problem.needs) if set(trip.fixed).isdisjoint(need.changes)]
    places = [need for need in loose if need.kind == "destination"]
    wishes = [need for need in loose if need not in places]
    found = list(dict.fromkeys(_corrections(solver, wishes, clash)))
    # Leaving the dog behind or going hungry comes after going somewhere else.
    mild = [each for each in found if not any(need.kind in ("house_rules", "cuisine") for need in each)]
    first = sorted(mild, key=len)[:2]
    yield from (_repair(trip, solver, dropped, None) for dropped in first)

    if places:
        count = min(frame.count, max(1, trip.nights[1])) if trip.nights else frame.count
        wide = solver_for(trip.but(ordered=False), _other_cities(trip, frame.cities, supply), count)
        dropped = next(_corrections(wide, [*wishes, *places], NOTHING), NOTHING)
        if dropped & set(places) or (count < frame.count and wide.any(frozenset(wide.problem.needs) - dropped)):
            yield _repair(trip.but(ordered=False), wide, dropped, "destination")
    yield from (_repair(trip, solver, each, None) for each in found if each not in first)

    if "dates" not in trip.fixed:
        moved = solver_for(_around_its_dates(trip, any_length=not clash), frame.cities, frame.count)
        for dropped in _corrections(moved, wishes, NOTHING):
            if not any(each <= dropped for each in found):
                yield _repair(trip, moved, dropped, "dates")
            break

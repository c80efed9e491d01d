"""Lays a solution out day by day, and fills the free hours as far as the budget goes."""

from collections import defaultdict
from datetime import date
from math import inf

from agent.planner.encoding import Solution
from agent.planner.frame import HOME, Stop
from agent.planner.needs import BUDGET, Needs
from agent.planner.problem import Option, Problem, Way, amount
from agent.planner.pruning import TIE_BREAK
from agent.planner.solver import Solver
from agent.travel.money import Money
from agent.travel.plan import HOURS, MEALS, Day, Meal, Night, Outing, Plan, Slot, Travel

Hour = tuple[int, Slot]
"""A day and a part of it."""


def _hours(stop: Stop, arriving: Way, leaving: Way, kind: str) -> list[Hour]:
    """A stop's free hours for meals or for sights: those that have to be filled, and then the best of the rest."""
    full = [(day, slot) for day in range(stop.first + 1, stop.leave) for slot in HOURS]
    edges = [
        *((stop.first, slot) for slot in reversed(arriving.after())),
        *((stop.leave, slot) for slot in leaving.before()),
    ]
    hours = [*sorted(full, key=lambda hour: hour[1] == "afternoon"), *edges]
    return [hour for hour in hours if (hour[1] in MEALS) == (kind == "meals")]


def _placed(problem: Problem, city: int, options: list[Option], hours: list[Hour]) -> dict[Hour, Option]:
    """What the earlier plan had stays where it was. Of the rest, dinner gets the dearest."""
    days = problem.taste.earlier.days if problem.taste.earlier else ()
    was = {
        each.listing.name: (day.date.toordinal(), each.slot)
        for day in days
        for each in day.visits
        if each.city == problem.city(city)
    }
    hours = hours[: len(options)]
    placed = {was[option.what.name]: option for option in options if was.get(option.what.name) in hours}
    free = sorted((hour for hour in hours if hour not in placed), key=lambda hour: -HOURS[hour[1]][0])
    rest = sorted(
        (each for each in options if each not in placed.values()), key=lambda each: (not each.meets, -each.cost)
    )
    return placed | dict(zip(free, rest, strict=True))


def _visits(problem: Problem, solution: Solution, spare: float) -> dict[Hour, tuple[int, Option]]:
    visits: dict[Hour, tuple[int, Option]] = {}
    for kind, listed in (("meals", problem.restaurants), ("sights", problem.sights)):
        for stop in solution.stops:
            ways = (solution.chosen["way", number].what for number in (stop.number, stop.number + 1))
            hours, options = _hours(stop, next(ways), next(ways), kind), list(solution.chosen[kind, stop.number].what)
            for option in sorted(listed(stop.city), key=lambda each: each.weight(1 + TIE_BREAK)):
                if len(options) < len(hours) and option.cost <= spare and option not in options:
                    options.append(option)
                    spare -= option.cost
            visits |= {hour: (stop.city, each) for hour, each in _placed(problem, stop.city, options, hours).items()}
    return visits


def _laid_out(problem: Problem, solution: Solution, budget: int | None) -> Plan:
    """With no more spent than `budget`, in cents."""
    spare, currency = inf if budget is None else budget - solution.cost, problem.supply.currency
    parts: dict[int, dict[str, object]] = defaultdict(dict)
    for move in solution.moves:
        option = solution.chosen["way", move.number]
        parts[move.day]["travel"] = Travel(
            origin=problem.city(move.origin),
            destination=problem.city(move.destination),
            by=option.what.by,
            cost=amount(option.cost),
            leaves=option.what.leaves,
            arrives=option.what.arrives,
            lag=option.what.lag,
        )
    for stop in solution.stops:
        stay, is_last = solution.chosen["stay", stop.number], stop is solution.stops[-1]
        for day in range(stop.first, stop.leave):
            parts[day]["night"] = stay.what and Night(stay=stay.what, cost=amount(stay.cost // stop.nights))
        for day in range(stop.first, stop.leave + is_last) if problem.allowance(stop.city) else ():
            parts[day]["allowance"] = Money(amount(problem.allowance(stop.city)), currency)

    visits, days, here = _visits(problem, solution, spare), [], HOME
    for day in range(solution.moves[0].day, solution.moves[-1].day + 1):
        here = next((move.destination for move in solution.moves if move.day == day), here)
        meals, outings = [], []
        for slot in HOURS:
            if visit := visits.get((day, slot)):
                city, listing, cost = problem.city(visit[0]), visit[1].what, amount(visit[1].cost)
                if slot in MEALS:
                    meals.append(Meal(slot=slot, city=city, listing=listing, cost=cost))
                else:
                    outings.append(Outing(slot=slot, city=city, listing=listing, cost=cost))
        visited = {"meals": tuple(meals), "outings": tuple(outings)}
        days.append(Day(date=date.fromordinal(day), city=problem.city(here)).but(**visited, **parts[day]))
    return Plan(days=tuple(days), currency=currency)


def best_plan(solver: Solver, held: Needs, *, frugal: bool) -> tuple[Plan | None, bool]:
    """The cheapest plan that meets these wishes or else a well-rated one, and whether none can be cheaper."""
    solution, proven = solver.cheapest(held) if frugal else (solver.well_rated(held), False)
    if not solution:
        return None, proven
    budget = solution.cost if frugal else solver.budget if BUDGET in held else None
    return _laid_out(solver.problem, solution, budget), proven

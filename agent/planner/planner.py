"""From a complete trip to a checked plan, or else to the wishes that clash and the repairs."""

import logging
from collections.abc import Sequence

from agent.planner.check import FaultyPlanError, checked
from agent.planner.clock import Clock, TimeUpError
from agent.planner.frame import FEW_CITIES, LONG_TOUR, Frame, days_of
from agent.planner.layout import best_plan
from agent.planner.needs import CONFIRMED
from agent.planner.outcome import Brief, Outcome
from agent.planner.problem import Problem
from agent.planner.repairs import repairs
from agent.planner.scouting import scout
from agent.planner.solver import Solver
from agent.planner.supply import Supply
from agent.planner.taste import Taste
from agent.travel.guide import City
from agent.travel.plan import Trip

MOST_REPAIRS = 3
MOST_CANDIDATES = 60

log = logging.getLogger(__name__)


def candidates(brief: Brief, supply: Supply) -> list[City]:
    trip = brief.trip
    named = [each.city for each in trip.destinations]
    inside = supply.atlas.within(trip.region) if trip.region else []
    kept = [city for city in (brief.earlier.cities if brief.earlier else ()) if city in inside]
    barred = {*trip.skipped, *(city.name for city in (*named, trip.origin) if city)}
    others = [city for city in dict.fromkeys([*kept, *inside]) if city.name not in barred]
    others.sort(key=lambda city: city.name in trip.passed)
    most = FEW_CITIES if trip.city_count >= LONG_TOUR else MOST_CANDIDATES
    room = max(trip.city_count, min(most, supply.guide.cities_per_plan)) - len(named)
    supply.unasked |= len(others) > room and trip.city_count > len(named)
    return [*named, *others[:room]] if trip.city_count > len(named) else named


def _plan(solver: Solver, frugal: bool) -> Outcome:
    problem = solver.problem
    wishes = frozenset(problem.needs)
    asks_about_stays = problem.trip.room or problem.trip.stars or problem.trip.rules
    for held in (wishes | {CONFIRMED}, wishes) if asks_about_stays else (wishes,):
        plan, proven = best_plan(solver, held, frugal=frugal)
        if plan:
            return Outcome(checked(plan, problem.trip, problem.supply), proven, timed_out=frugal and not proven)
    return Outcome()


def plan_trip(brief: Brief, supply: Supply, clock: Clock) -> Outcome:
    trip, cities = brief.trip, candidates(brief, supply)
    taste = Taste(trip, supply.currency, brief.earlier, brief.cheaper)

    def solver_for(trip: Trip, cities: Sequence[City], count: int) -> Solver:
        problem = Problem(trip, Frame(cities, count, days_of(trip, supply.now.date())), supply, taste)
        if not (supply.guide.has_flights or supply.grounded) and problem.frame.days:
            scout(problem)
        return Solver(problem, clock)

    if not trip.travel_only:
        supply.fetch(cities)
    solver, outcome = solver_for(trip, cities, trip.city_count), Outcome()
    try:
        outcome = _plan(solver, trip.wants_cheapest and not brief.is_touch_up)
        outcome.is_whole = not (supply.unasked or supply.trouble)
        if outcome.plan or supply.trouble:
            return outcome
        if supply.grounded:
            supply.grounded = False
            solver = solver_for(trip, cities, trip.city_count)
        clash = solver.clash(frozenset(solver.problem.needs))
        outcome.clash = sorted(clash, key=solver.problem.rank)
        for repair in repairs(solver, clash, solver_for):
            is_new = all(repair.text != e.text and not set(e.changes) < set(repair.changes) for e in outcome.repairs)
            if is_new and repair.changes not in brief.declined:
                outcome.repairs.append(repair)
            if len(outcome.repairs) == MOST_REPAIRS:
                break
    except TimeUpError:
        outcome.timed_out = True
    except FaultyPlanError:
        log.exception("The checker refused a plan")
        outcome.is_faulty = True
    return outcome

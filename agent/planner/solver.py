"""Finds a solution, the cheapest or a well-rated one, or else the fewest wishes that clash."""

from collections.abc import Iterator
from itertools import islice, takewhile
from math import inf
from statistics import median

from agent.planner.clock import Clock, TimeUpError
from agent.planner.encoding import Formula, Solution
from agent.planner.frame import Route
from agent.planner.needs import BUDGET, Needs
from agent.planner.problem import NOTHING, Problem
from agent.planner.routes import Routes

FIRST_BATCH, GROWTH = 3, 6
CARES = (2, 0.5, 0.1)
"""How much regret counts beside money, with a budget to spend. Without one it counts as much."""
CLOSE_ENOUGH = 0.01
"""The share of a plan's cost within which a well-rated plan is not improved further."""
ROUTES_FOR_A_CORE = 50


class Solver:
    def __init__(self, problem: Problem, clock: Clock) -> None:
        self.problem, self._clock = problem, clock
        self.budget = int((problem.trip.budget or 0) * 100)
        self._found: dict[Needs, Solution | None] = {}

    def _routes(self, held: Needs, care: float = 0) -> Iterator[tuple[float, Route]]:
        return iter(Routes(self.problem, held, care, self._clock))

    def _improving(self, held: Needs) -> Iterator[Solution]:
        """Ever cheaper solutions. Z3 sees more and more routes, until none is left whose bound could beat the last."""
        most: float = self.budget if BUDGET in held else inf
        coming, routes, size = self._routes(held), list[Route](), FIRST_BATCH

        def could_win(bounded: tuple[float, Route]) -> bool:
            return bounded[0] <= most

        while batch := list(islice(takewhile(could_win, coming), size)):
            routes += [route for _, route in batch]
            formula = Formula(self.problem, routes, held, [0], self.budget)
            for solution in self._descent(formula, round(batch[0][0]), most, 0):
                most = solution.cost - 1
                yield solution
            size *= GROWTH

    def _descent(self, formula: Formula, least: int, most: float, slack: float) -> Iterator[Solution]:
        """Ever lighter solutions by bisection. The lower bound is tried first, as it is often met."""
        goal = None if most == inf else int(most)
        if not (best := formula.solve(self._clock, goal)):
            return
        yield best
        goal = least + int(slack)
        while best.weight - least > slack:
            if better := formula.solve(self._clock, min(goal, best.weight - 1)):
                yield (best := better)
            else:
                least = goal + 1
            goal = (least + best.weight) // 2

    def any(self, held: Needs) -> Solution | None:
        """None is a proof that these wishes cannot all be met. Raises TimeUpError."""
        if held not in self._found:
            self._found[held] = next(self._improving(held), None)
        return self._found[held]

    def cheapest(self, held: Needs) -> tuple[Solution | None, bool]:
        """The cheapest solution found in time, and whether there can be none cheaper."""
        best = None
        try:
            for best in self._improving(held):  # noqa: B007
                pass
        except TimeUpError:
            if not best:
                raise
            return best, False
        return best, True

    def well_rated(self, held: Needs) -> Solution | None:
        """The best balance of money and regret on the likeliest routes, with something left for travel days."""
        if not (best := self.any(held)):
            return None
        cares = CARES if BUDGET in held else (1,)
        problem, routes = self.problem, [Route(tuple(best.moves), tuple(best.stops))]
        meals = [each.cost for stop in best.stops for each in problem.restaurants(stop.city)]
        budget = max(best.cost, self.budget - int(median(meals or [0]) * 2 * len(best.stops)))
        try:
            routes += [route for care in cares for _, route in islice(self._routes(held, care), 2)]
            formula = Formula(problem, routes, held, [*cares, 0], budget)
            for best in self._descent(formula, 0, inf, best.cost * CLOSE_ENOUGH):  # noqa: B007, B020
                pass
        except TimeUpError:
            pass  # The plan in hand meets every wish.
        return best

    def clash(self, held: Needs) -> Needs:
        """Wishes that cannot all be met, though any fewer can. Empty where the trip is impossible anyway."""
        if not (routes := [route for _, route in islice(self._routes(NOTHING), ROUTES_FOR_A_CORE)]):
            return NOTHING
        formula = Formula(self.problem, routes, held, [0], self.budget)
        formula.solve(self._clock)
        # A core holds for the routes that Z3 saw, and need not be the smallest.
        clash = held if self.any(core := formula.core()) else core
        for need in sorted(clash, key=self.problem.rank, reverse=True):
            if not self.any(clash - {need}):
                clash -= {need}
        return clash

"""Lists routes from the lowest possible weight up, so that the solver is spared those that cannot win."""

from collections.abc import Iterator
from functools import cache
from heapq import heapify, heappop, heappush, nsmallest
from itertools import count
from math import inf
from typing import NamedTuple

from agent.planner.clock import Clock
from agent.planner.frame import FEW_CITIES, HOME, Move, Route, Stop
from agent.planner.needs import Need, Needs
from agent.planner.problem import Problem


class _Position(NamedTuple):
    number: int
    """Of the next move."""
    city: int
    day: int
    arrived: bool
    """Whether `day` is the first in the city, and not the day of leaving."""
    seen: int
    """A bit for each tracked city."""
    driving: bool
    ends: frozenset[int]


class Routes:
    """An A* search. A route's bound leaves out only cuisines, kinds of sight and clock times, which add to a cost."""

    def __init__(self, problem: Problem, held: Needs, care: float, clock: Clock) -> None:
        self._problem, self._held, self._care, self._clock = problem, held, care, clock
        cities = problem.frame.cities
        self._musts = [number for number, city in enumerate(cities) if Need("destination", city) in held]
        self._tracked = set(range(len(cities)) if len(cities) <= FEW_CITIES else self._musts)
        self._wanted = {need for need in held if need.kind in ("cuisine", "sights")}
        self._moving, self._stopping, self._rest = cache(self._move), cache(self._stop), cache(self._least_left)
        self._staying, self._offered = cache(self._stay), cache(self._tastes)

    def _move(self, move: Move) -> dict[tuple[bool, int], float]:
        """The least weight, by whether it is a drive and by the nights that it takes."""
        least: dict[tuple[bool, int], float] = {}
        for option in self._problem.ways(move):
            if self._held.isdisjoint(option.breaks):
                key = (option.what.mode == "drive", option.what.lag)
                least[key] = min(least.get(key, inf), option.weight(self._care))
        return least

    def _stay(self, city: int, nights: int) -> float:
        problem, stop = self._problem, Stop(0, city, 0, nights)
        beds = (each.weight(self._care) for each in problem.stays_for(stop) if self._held.isdisjoint(each.breaks))
        filling = zip(problem.to_fill(stop), (problem.restaurants(city), problem.sights(city)), strict=True)
        days = sum(sum(nsmallest(n, (each.weight(self._care) for each in options))) for n, options in filling)
        return min(beds, default=inf) + days

    def _stop(self, number: int, city: int, nights: int) -> float:
        option = self._problem.stop(Stop(number, city, 0, nights))
        if not option or not self._held.isdisjoint(option.breaks):
            return inf
        return option.weight(self._care) + self._staying(city, nights)

    def _tastes(self, city: int) -> set[Need]:
        return {need for each in (*self._problem.restaurants(city), *self._problem.sights(city)) for need in each.meets}

    def _next_cities(self, at: _Position) -> list[int]:
        left, owed = self._problem.frame.count - at.number, [city for city in self._musts if not at.seen >> city & 1]
        if self._problem.trip.ordered and owed:
            return owed[:1]
        if len(owed) >= left:
            return [] if len(owed) > left else owed or [HOME]
        return [c for c in range(len(self._problem.frame.cities)) if c != at.city and not at.seen >> c & 1]

    def _steps(self, at: _Position) -> Iterator[tuple[float, Move | Stop, _Position]]:
        number, city, day, arrived, seen, driving, ends = at
        if arrived:
            left = self._problem.frame.count - number
            for leave in range(day + 1, max(ends) - left + 1):
                if (left or leave in ends) and (weight := self._stopping(number - 1, city, leave - day)) < inf:
                    then = _Position(number, city, leave, False, seen, driving, ends)
                    yield weight, Stop(number - 1, city, day, leave), then
            return
        for to in self._next_cities(at):
            move, now_seen = Move(number, city, to, day), seen | (1 << to if to in self._tracked else 0)
            for (drives, lag), weight in self._moving(move).items():
                if drives == driving:
                    yield weight, move, _Position(number + 1, to, day + lag, True, now_seen, driving, ends)

    def _least_left(self, at: _Position) -> float:
        if at.arrived and at.city == HOME:
            return 0
        self._clock.left()
        return min((weight + self._rest(then) for weight, _, then in self._steps(at)), default=inf)

    def _can_meet(self, cities: Iterator[int] | range) -> bool:
        lacking = set(self._wanted)
        return not lacking or any(not (lacking := lacking - self._offered(city)) for city in cities)

    def __iter__(self) -> Iterator[tuple[float, Route]]:
        frame, order = self._problem.frame, count()
        if not self._can_meet(range(len(frame.cities))):
            return
        starts = [
            _Position(0, HOME, day, False, 0, car, ends) for day, ends in frame.days.items() for car in (False, True)
        ]
        # Among equal bounds the newest goes first, so that the search finishes a route before it starts another.
        queue: list[tuple[float, int, float, _Position, Route]]
        queue = [
            (bound, -next(order), 0, at, Route((), ())) for at in reversed(starts) if (bound := self._rest(at)) < inf
        ]
        heapify(queue)
        while queue:
            self._clock.left()
            bound, _, spent, at, route = heappop(queue)
            if at.arrived and at.city == HOME:
                if self._can_meet(stop.city for stop in route.stops):
                    yield bound, route
                continue
            for weight, step, then in self._steps(at):
                if isinstance(step, Stop):
                    longer = Route(route.moves, (*route.stops, step))
                elif all(stop.city != step.destination for stop in route.stops):
                    longer = Route((*route.moves, step), route.stops)
                else:
                    continue
                if (rest := self._rest(then)) < inf:
                    heappush(queue, (spent + weight + rest, -next(order), spent + weight, then, longer))

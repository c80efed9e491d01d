"""Some routes and their options as a Z3 formula, with each wish a named assumption.

The formula is SMT-LIB text, which Z3 reads far faster than Python builds terms. It holds only numbers and numbered
names: nothing that a user, a source or the model wrote.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import z3

from agent.planner.clock import Clock, TimeUpError
from agent.planner.frame import Move, Route, Stop
from agent.planner.needs import BUDGET, Need, Needs
from agent.planner.problem import Option, Problem, Way
from agent.planner.pruning import menus, unbeaten
from agent.travel.plan import MEALS, Slot

Group = tuple[str, int]
"""A plan takes exactly one option from each: the way, stop, stay, meals or sights with this number."""


@dataclass(frozen=True, slots=True)
class Solution:
    moves: list[Move]
    stops: list[Stop]
    chosen: dict[Group, Option]
    cost: int
    weight: int


def _any(terms: Iterable[str]) -> str:
    return f"(or false {' '.join(terms)})"


def _room(slots: Sequence[Slot]) -> dict[str, int]:
    meals = sum(slot in MEALS for slot in slots)
    return {"meals": meals, "sights": len(slots) - meals}


class Formula:
    """`cares` are the weights of regret that menus are made for; the first is the one that counts."""

    def __init__(
        self, problem: Problem, routes: Iterable[Route], held: Needs, cares: Sequence[float], budget: int
    ) -> None:
        self._problem, self._held, self._cares = problem, held, cares
        self._wishes = {need: f"wish{number}" for number, need in enumerate(sorted(held, key=problem.rank))}
        self._groups: dict[Group, dict[str, Option]] = defaultdict(dict)
        self._where: dict[str, Move | Stop] = {}
        self._claims: list[str] = []
        self._flags, self._numbers = [*self._wishes.values(), "car"], ["cost", "weight"]
        self._arriving: dict[tuple[int, int, int], list[str]] = defaultdict(list)
        self._leaving: dict[tuple[int, int, int], list[str]] = defaultdict(list)
        self._parts: dict[tuple[int, int, int], list[str]] = {}

        routes = list(routes)
        for move in dict.fromkeys(move for route in routes for move in route.moves):
            self._add_ways(move)
        for stop in dict.fromkeys(stop for route in routes for stop in route.stops):
            self._add_stop(stop)
        self._add_trip(budget)
        self._context = z3.Context()  # One for each formula, as a context is not safe to share between threads.
        self._solver = z3.SimpleSolver(ctx=self._context)
        declared = [*(f"{name} Bool" for name in self._flags), *(f"{name} Real" for name in self._numbers)]
        self._solver.from_string(
            "".join([*(f"(declare-const {each})" for each in declared), *(f"(assert {each})" for each in self._claims)])
        )

    def _add(self, group: Group, option: Option, *consequences: str) -> str:
        name, (kind, number) = f"x{len(self._flags)}", group
        self._flags.append(name)
        self._groups[group][name] = option
        broken = (f"(not {self._wishes[need]})" for need in sorted(option.breaks & self._held, key=self._problem.rank))
        costs = f"(>= cost_{kind}{number} {option.cost}) (>= weight_{kind}{number} {self._weight(option)})"
        self._claims.append(f"(=> {name} (and {costs} {' '.join([*broken, *consequences])}))")
        return name

    def _weight(self, option: Option) -> int:
        return round(option.weight(self._cares[0]))

    def _one_of(self, group: Group, names: Sequence[str]) -> str:
        """With the least that they cost, so that Z3 need not try each to rule them all out."""
        options, (kind, number) = [self._groups[group][name] for name in names], group
        cost, weight = min((o.cost for o in options), default=0), min(map(self._weight, options), default=0)
        return f"(and {_any(names)} (>= cost_{kind}{number} {cost}) (>= weight_{kind}{number} {weight}))"

    def _add_ways(self, move: Move) -> None:
        needs_room = any(need.kind in ("cuisine", "sights") for need in self._held)

        def drawbacks(option: Option) -> tuple[int, ...]:
            way: Way = option.what
            drives, room = way.mode == "drive", (-len(way.before()), -len(way.after())) if needs_room else ()
            return drives, -drives, way.lag, -way.lag, way.is_late, way.is_early, *room

        number = move.number
        for option in unbeaten(self._problem.ways(move), self._held, self._cares[0], drawbacks):
            way: Way = option.what
            name = self._add(
                ("way", number),
                option,
                "car" if way.mode == "drive" else "(not car)",
                *[f"late{number}"] * way.is_late,
                *[f"early{number}"] * way.is_early,
                *(f"(<= {kind}_before{number} {room})" for kind, room in _room(way.before()).items()),
                *(f"(<= {kind}_after{number} {room})" for kind, room in _room(way.after()).items()),
            )
            self._where[name] = move
            self._arriving[number, move.destination, move.day + way.lag].append(name)
            self._leaving[number, move.origin, move.day].append(name)

    def _bed_and_board(self, stop: Stop) -> list[str]:
        problem, number, full, care = self._problem, stop.number, stop.nights - 1, self._cares[0]
        stays = [self._add(("stay", number), each) for each in unbeaten(problem.stays_for(stop), self._held, care)]
        parts = [self._one_of(("stay", number), stays)]
        listed = {"meals": problem.restaurants(stop.city), "sights": problem.sights(stop.city)}
        for (kind, options), least, a_day in zip(listed.items(), problem.to_fill(stop), (3, 2), strict=True):
            made = [menu for each in self._cares for menu in menus(options, least, self._held, each)]
            names = [
                self._add(
                    (kind, number),
                    menu,
                    f"(>= (+ {a_day * full} {kind}_after{number} {kind}_before{number + 1}) {len(menu.what)})",
                )
                for menu in unbeaten(made, self._held, care, lambda menu: (len(menu.what),))
            ]
            parts.append(self._one_of((kind, number), names))
        return parts

    def _add_stop(self, stop: Stop) -> None:
        number, key = stop.number, (stop.number, stop.city, stop.nights)
        if key not in self._parts:
            self._parts[key] = self._bed_and_board(stop)
        option = self._problem.stop(stop._replace(first=0, leave=stop.nights))
        assert option  # noqa: S101 (a route has no other stops)
        name = self._add(
            ("stop", number),
            option,
            self._one_of(("way", number), self._arriving[number, stop.city, stop.first]),
            self._one_of(("way", number + 1), self._leaving[number + 1, stop.city, stop.leave]),
            # Nobody lands after midnight to leave again that same morning.
            *[f"(not (and late{number} early{number + 1}))"] * (stop.nights == 1),
            *self._parts[key],
        )
        self._where[name] = stop

    def _add_trip(self, budget: int) -> None:
        frame, claims = self._problem.frame, self._claims
        for number in range(frame.count + 1):
            self._flags += [f"late{number}", f"early{number}"]
            self._numbers += [f"{kind}_{side}{number}" for kind in ("meals", "sights") for side in ("before", "after")]
        for (kind, number), options in self._groups.items():
            self._numbers += [f"cost_{kind}{number}", f"weight_{kind}{number}"]
            claims += [self._one_of((kind, number), list(options)), f"((_ at-most 1) false {' '.join(options)})"]
        for total in ("cost", "weight"):
            claims.append(f"(= {total} (+ 0 {' '.join(f'{total}_{kind}{number}' for kind, number in self._groups)}))")

        in_city, on_day = defaultdict[int, list[str]](list), defaultdict[tuple[int, int], list[str]](list)
        for name, where in self._where.items():
            (in_city[where.city] if isinstance(where, Stop) else on_day[where.number, where.day]).append(name)
        claims += [f"((_ at-most 1) false {' '.join(names)})" for names in in_city.values()]
        for start, ends in frame.days.items():
            home = (name for end in sorted(ends) for name in on_day[frame.count, end])
            claims.append(f"(=> {_any(on_day[0, start])} {_any(home)})")

        every = [pair for group in self._groups.values() for pair in group.items()]
        for need, wish in self._wishes.items():
            if need == BUDGET:
                claims.append(f"(=> {wish} (<= cost {budget}))")
            elif need.kind in ("cuisine", "sights") or (need.kind == "destination" and need.value):
                claims.append(f"(=> {wish} {_any(name for name, option in every if need in option.meets)})")

    def solve(self, clock: Clock, heaviest: int | None = None) -> Solution | None:
        """A plan that meets every wish and weighs no more than that, or None where Z3 proves that there is none."""
        assumptions = [z3.Bool(name, self._context) for name in self._wishes.values()]
        if heaviest is not None:
            assumptions.append(z3.Real("weight", self._context) <= heaviest)
        self._solver.set(timeout=max(1, round(clock.left() * 1000)))
        verdict = self._solver.check(assumptions)
        if verdict == z3.unknown:
            raise TimeUpError
        if verdict == z3.unsat:
            return None
        model = self._solver.model()

        def is_true(name: str) -> bool:
            return bool(z3.is_true(model.eval(z3.Bool(name, self._context))))

        picks = {group: next(filter(is_true, self._groups[group])) for group in sorted(self._groups)}
        chosen = {group: self._groups[group][name] for group, name in picks.items()}
        places = [self._where[name] for name in picks.values() if name in self._where]
        return Solution(
            [place for place in places if isinstance(place, Move)],
            [place for place in places if isinstance(place, Stop)],
            chosen,
            sum(option.cost for option in chosen.values()),
            sum(map(self._weight, chosen.values())),
        )

    def core(self) -> frozenset[Need]:
        """The wishes that the last proof of impossibility rests on."""
        names = {str(assumption) for assumption in self._solver.unsat_core()}
        return frozenset(need for need, name in self._wishes.items() if name in names)

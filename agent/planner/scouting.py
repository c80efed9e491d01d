"""Spends a fare source's few calls on whole routes, the likeliest first, so that they add up to plans."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, permutations, product

from agent.planner.atlas import km_between
from agent.planner.frame import HOME, Move
from agent.planner.problem import Problem

SAME_DAY_KM = 3500
MOST_CITIES = 7
MOST_TRIED = 12
"""Of the orders, of the first days, and of the ways to share out the nights."""


def _orders(problem: Problem) -> list[tuple[int, ...]]:
    """The earlier plan's first, and then the shortest loops among the likeliest cities."""
    frame, earlier = problem.frame, problem.taste.earlier
    named = [frame.cities.index(each.city) for each in problem.trip.destinations]
    if problem.trip.ordered and len(named) == frame.count:
        return [tuple(named)]
    kept = [frame.cities.index(city) for city in (earlier.cities if earlier else ()) if city in frame.cities]
    kept = [city for city in kept if frame.cities[city].name not in problem.trip.passed]
    needed = set(named) if len(frame.cities) == frame.count or problem.trip.region else set()
    pool = list(dict.fromkeys([*named, *kept, *range(len(frame.cities))]))[:MOST_CITIES]

    def rank(order: tuple[int, ...]) -> tuple[object, ...]:
        km = sum(km_between(problem.city(a), problem.city(b)) for a, b in pairwise((HOME, *order, HOME)))
        return [city for city in order if city in kept] != kept, sum(order), km

    return sorted((order for order in permutations(pool, frame.count) if needed <= set(order)), key=rank)[:MOST_TRIED]


def _starts(problem: Problem) -> list[int]:
    """The earlier plan's first, and then spread over the window by halves."""
    days, earlier = list(problem.frame.days), problem.taste.earlier
    kept = [day for day in days if earlier and day == earlier.days[0].date.toordinal()]
    halves = (days[len(days) * odd // parts] for parts in (2, 4, 8, 16) for odd in range(1, parts, 2))
    return list(dict.fromkeys([*kept, *halves]))[:MOST_TRIED]


def _shares(problem: Problem, order: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Nights for each city but the last, which takes what is left."""
    trip, earlier, choices = problem.trip, problem.taste.earlier, []
    even = (trip.nights[0] if trip.nights else 0) // len(order)
    for city in map(problem.city, order[:-1]):
        usual = earlier.nights_in(city) if earlier and city in earlier.cities else even
        least, most = trip.nights_in(city) or (max(1, min(even, usual) - 1), max(even, usual) + 1)
        choices.append(sorted(range(least, most + 1), key=lambda nights: abs(nights - usual)))
    return product(*choices)


def _is_long(problem: Problem, move: Move) -> bool:
    return km_between(problem.city(move.origin), problem.city(move.destination)) > SAME_DAY_KM


def _walk(problem: Problem, order: Sequence[int], start: int, nights: Sequence[int]) -> None:
    ends, stops = problem.frame.days[start], (*order, HOME)

    def after(move: Move, lag: int) -> Move | None:
        day, number = move.day + lag, move.number
        if move.destination == HOME:
            return None
        if number < len(nights):
            day += nights[number]
        else:
            least, most = problem.trip.nights_in(problem.city(move.destination)) or (1, max(ends) - day)
            day = min((end for end in ends if least <= end - day <= most), default=max(ends) + 1)
        return Move(number + 1, move.destination, stops[number + 1], day) if day <= max(ends) else None

    move: Move | None = Move(0, HOME, stops[0], start)
    while move:
        # The days after a long flight are only known once it is.
        sure = [move]
        while not _is_long(problem, sure[-1]) and (following := after(sure[-1], 0)):
            sure.append(following)
        problem.supply.ask_ahead(map(problem.flight_for, sure))
        ways, is_short = problem.ways(move), not _is_long(problem, move)
        flights = [each for each in ways if each.what.mode == "flight"] or ways
        best = min(((len(e.breaks), e.what.lag * is_short, e.cost, e.what.lag) for e in flights), default=None)
        move = after(move, best[-1]) if best else None


def scout(problem: Problem) -> None:
    walks = [
        (a + b + 2 * c, order, start, nights)
        for a, order in enumerate(_orders(problem))
        for b, start in enumerate(_starts(problem))
        for c, nights in enumerate(islice(_shares(problem, order), MOST_TRIED))
    ]
    for _, order, start, nights in sorted(walks, key=lambda walk: walk[0]):
        if problem.supply.market.calls_left <= 0:
            return
        _walk(problem, order, start, nights)

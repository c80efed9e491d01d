"""The order in which offers are listed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from operator import attrgetter, itemgetter

from agent.shopping.demands import Judged
from agent.travel.search import Sort

PAGE = 5
# In the default order, a fare of twice the lowest counts as 1.
TWICE_AS_LONG = 0.6
EACH_STOP = 0.12
EACH_REPEAT = 0.15
"""For each better offer with the same first flights, on any day, so that the list is not one outbound five times."""

_COST = attrgetter("cost")
_SORTS: dict[Sort, Callable[[Judged], tuple[bool, float]]] = {
    "duration": lambda each: (bool(each.unconfirmed), each.offer.minutes),
    "departure": lambda each: (bool(each.unconfirmed), each.offer.journeys[0].departs.timestamp()),
    "arrival": lambda each: (bool(each.unconfirmed), each.offer.journeys[0].arrives.timestamp()),
    "latest": lambda each: (bool(each.unconfirmed), -each.offer.journeys[0].departs.timestamp()),
}


def cheapest(offers: Iterable[Judged]) -> Judged:
    return min(offers, key=_COST)


def fastest(offers: Iterable[Judged]) -> Judged:
    return min(offers, key=lambda each: (bool(each.unconfirmed), each.offer.minutes, each.offer.price.amount))


def _by_value(by_price: Sequence[Judged]) -> list[Judged]:
    offers = [each.offer for each in by_price]
    lowest, shortest = min([o.price.amount for o in offers]), max(1, min([o.minutes for o in offers]))
    costs = [
        float(o.price.amount / lowest) + TWICE_AS_LONG * o.minutes / shortest + EACH_STOP * o.stops for o in offers
    ]
    repeats: defaultdict[str, count[int]] = defaultdict(count)
    spread = [
        (bool(by_price[at].unconfirmed), costs[at] + EACH_REPEAT * next(repeats[offers[at].journeys[0].numbers]), at)
        for at in sorted(range(len(costs)), key=costs.__getitem__)
    ]
    ordered = [by_price[at] for _, _, at in sorted(spread, key=itemgetter(0, 1))]
    marked = {id(by_price[0]), id(fastest(by_price))}
    on_page = marked.union([id(each) for each in ordered[:PAGE] if id(each) not in marked][: PAGE - len(marked)])
    return sorted(ordered, key=lambda each: id(each) not in on_page)


def _first_of_each(offers: Iterable[Judged], kind: Callable[[Judged], Hashable]) -> list[Judged]:
    first: dict[Hashable, Judged] = {}
    for each in offers:
        first.setdefault(kind(each), each)
    return list(first.values())


def _sorted(by_price: list[Judged], sort: Sort) -> list[Judged]:
    return by_price if sort == "price" else sorted(by_price, key=_SORTS[sort])


def ranked(offers: Iterable[Judged], sort: Sort | None) -> list[Judged]:
    """Confirmed offers first, each set of flights once. By default the first page has the cheapest and the fastest."""
    by_price = _first_of_each(sorted(offers, key=_COST), attrgetter("offer.flights"))
    return _sorted(by_price, sort) if sort else by_price and _by_value(by_price)


def best_of_each(offers: Iterable[Judged], kind: Callable[[Judged], Hashable], sort: Sort) -> list[Judged]:
    """The first of each kind, in that order."""
    return _first_of_each(_sorted(sorted(offers, key=_COST), sort), kind)

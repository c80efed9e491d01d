"""The order in which offers are listed."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from agent.shopping.demands import Judged
from agent.travel.offers import Offer
from agent.travel.search import Sort

PAGE = 5
# In the default order, a fare of twice the lowest counts as 1.
TWICE_AS_LONG = 0.6
EACH_STOP = 0.12
EACH_REPEAT = 0.15
"""For each better offer with the same first flights, on any day, so that the list is not one outbound five times."""

_SORTS: dict[Sort, Callable[[Offer], float]] = {
    "price": lambda offer: float(offer.price.amount),
    "duration": lambda offer: offer.minutes,
    "departure": lambda offer: offer.journeys[0].departs.timestamp(),
    "arrival": lambda offer: offer.journeys[0].arrives.timestamp(),
    "latest": lambda offer: -offer.journeys[0].departs.timestamp(),
}


def cheapest(offers: Iterable[Judged]) -> Judged:
    return min(offers, key=lambda each: (bool(each.unconfirmed), each.amount, each.offer.minutes))


def fastest(offers: Iterable[Judged]) -> Judged:
    return min(offers, key=lambda each: (bool(each.unconfirmed), each.offer.minutes, each.amount))


def _by_value(offers: Sequence[Judged]) -> list[Judged]:
    lowest, shortest = min(e.amount for e in offers), max(1, min(e.offer.minutes for e in offers))
    costs = [
        (
            float(each.amount / lowest) + TWICE_AS_LONG * each.offer.minutes / shortest + EACH_STOP * each.offer.stops,
            each,
        )
        for each in offers
    ]
    seen: Counter[Hashable] = Counter()
    spread = []
    for cost, each in sorted(costs, key=lambda pair: pair[0]):
        first = tuple((s.airline, s.number) for s in each.offer.journeys[0].segments)
        spread.append((bool(each.unconfirmed), cost + EACH_REPEAT * seen[first], each))
        seen[first] += 1
    ordered = [each for *_, each in sorted(spread, key=lambda row: row[:2])]
    marked = {id(cheapest(offers)), id(fastest(offers))}
    others = [each for each in ordered if id(each) not in marked][: PAGE - len(marked)]
    on_page = marked | set(map(id, others))
    return sorted(ordered, key=lambda each: id(each) not in on_page)


def ranked(offers: Iterable[Judged], sort: Sort | None) -> list[Judged]:
    """Confirmed offers first, each set of flights once. By default the first page has the cheapest and the fastest."""
    best: dict[tuple[str, ...], Judged] = {}
    for each in sorted(offers, key=lambda each: (bool(each.unconfirmed), each.amount, each.offer.minutes)):
        best.setdefault(each.offer.flights, each)
    if not sort or not best:
        return _by_value(list(best.values())) if best else []
    return sorted(best.values(), key=lambda each: (bool(each.unconfirmed), _SORTS[sort](each.offer)))


def best_of_each(offers: Iterable[Judged], kind: Callable[[Judged], Hashable], sort: Sort) -> list[Judged]:
    """The first of each kind, in that order."""
    best: dict[Hashable, Judged] = {}
    for each in sorted(offers, key=lambda e: (bool(e.unconfirmed), _SORTS[sort](e.offer), e.amount, e.offer.minutes)):
        best.setdefault(kind(each), each)
    return list(best.values())
